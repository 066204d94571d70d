"""The audit record, and the store that keeps it."""
