"""The audit record: the one mutable value of a request, which each stage fills in.

A request that is cut short thus still has a record of how far it got.
"""

import time
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from typing import Any, Literal

from hallucibot_guard.audit.ids import new_id
from hallucibot_guard.tracing import span

SCHEMA_VERSION = 3
UNKNOWN = "unknown"
"""What shadow mode decides when the decision rests on a lookup that it did not make."""

Done = Literal[
    "pass", "block", "rewrite", "escalate", "warn", "relay", "reject", "score", "feedback"
]
Outcome = Literal["complete", "streaming", "disconnected", "failed"]
Stage = Literal["score", "act", "check", "upstream", "audit", "gateway"]


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str | None
    risk: float | None = None
    refused: str | None = None


@dataclass(slots=True, kw_only=True)
class AuditRecord:
    schema_version: int = SCHEMA_VERSION
    id: str = field(default_factory=new_id)
    time: datetime = field(default_factory=lambda: datetime.now(UTC))
    team: str | None = None
    user: str | None = None
    route: str | None = None
    stream: bool = False

    policy: str | None = None
    policy_hash: str | None = None
    mode: str | None = None
    rule: str | None = None
    threshold: str | None = None
    decided: str | None = None
    action: Done = "reject"
    note: str | None = None

    status: int | None = None
    outcome: Outcome = "complete"
    failed_stage: Stage | None = None
    error: str | None = None

    risk: float | None = None
    factual: float | None = None
    scenario: str | None = None
    skipped: str | None = None
    raw_outputs: dict[str, float] = field(default_factory=dict)
    bundle_id: str | None = None
    calibration_id: str | None = None

    model: str | None = None
    model_used: str | None = None
    upstream: str | None = None
    completion_id: str | None = None
    retriever: str | None = None
    passage_ids: list[str] = field(default_factory=list)
    verdicts: list[dict[str, Any]] = field(default_factory=list)
    usage: dict[str, int] = field(default_factory=dict)
    extra_tokens: int = 0
    timings_ms: dict[str, float] = field(default_factory=dict)

    question: str | None = None
    rewritten_question: str | None = None
    candidates: list[Candidate] = field(default_factory=list)
    answer: str | None = None

    signals: dict[str, Any] = field(default_factory=dict)
    question_key: str | None = None
    passages: list[dict[str, Any]] = field(default_factory=list)

    def add_note(self, note: str) -> None:
        self.note = f"{self.note}; {note}" if self.note else note

    def close_verdicts(self) -> None:
        for verdict in self.verdicts:
            if verdict["status"] == "pending":
                verdict.update(status="skipped", reason="no whole answer reached the client")

    def fail(self, stage: Stage, cause: str) -> None:
        self.failed_stage = stage
        self.error = f"{self.error}; {cause}" if self.error else cause

    def timing(self, stage: Stage) -> AbstractContextManager[None]:
        return _Timing(self, stage)


class _Timing:
    def __init__(self, record: AuditRecord, stage: Stage) -> None:
        self._record, self._stage, self._span = record, stage, span(stage)

    def __enter__(self) -> None:
        self._start = time.perf_counter()
        self._span.__enter__()

    def __exit__(self, *error: Any) -> None:
        timings, spent = self._record.timings_ms, 1000 * (time.perf_counter() - self._start)
        timings[self._stage] = round(timings.get(self._stage, 0) + spent, 2)
        self._span.__exit__(*error)


FIELDS = tuple(f.name for f in fields(AuditRecord))
