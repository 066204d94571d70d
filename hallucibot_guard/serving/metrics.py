"""Counters for `/metrics`. No label takes a value that a client chooses."""

from prometheus_client import CollectorRegistry, Counter, generate_latest

from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.audit.verdicts import overall


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        self._requests = self._counter("requests", "Requests, by what was done", "team", "action")
        self._failures = self._counter("failures", "Requests with a failure", "team", "stage")
        self._checks = self._counter("checks", "Checks of answers", "team", "by", "result")
        self._reloads = self._counter("reloads", "Attempts to reload the config", "result")

    def count(self, record: AuditRecord) -> None:
        self._requests.labels(record.team or "", record.action).inc()
        for verdict in record.verdicts:
            self._checks.labels(record.team or "", verdict["by"], overall([verdict])).inc()
        if record.failed_stage:
            self._failures.labels(record.team or "", record.failed_stage).inc()

    def count_reload(self, *, accepted: bool) -> None:
        self._reloads.labels("accepted" if accepted else "refused").inc()

    def render(self) -> bytes:
        return generate_latest(self._registry)

    def _counter(self, name: str, description: str, *labels: str) -> Counter:
        return Counter(f"hallucibot_{name}", description, labels, registry=self._registry)
