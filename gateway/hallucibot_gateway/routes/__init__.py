"""The `/v1` routes that generate no answer."""
