"""What a request's span says of it. It holds no text and no user."""

from typing import Any

from hallucibot_guard.audit.record import AuditRecord

_SHOWN = ("id", "team", "policy", "rule", "decided", "action", "risk", "skipped", "failed_stage")


def describe_span(span: Any, record: AuditRecord) -> None:
    from opentelemetry.trace import StatusCode

    values = {f"hallucibot.{name}": getattr(record, name) for name in _SHOWN}
    values["http.response.status_code"] = record.status
    span.set_attributes({name: value for name, value in values.items() if value is not None})
    if record.outcome == "failed":
        span.set_status(StatusCode.ERROR)
