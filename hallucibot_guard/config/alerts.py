"""Where alerts go."""

from hallucibot_guard.tools.schema import Schema, Secret


class AlertSettings(Schema):
    webhook: Secret | None = None
