"""The audit record. `serving/record.py` builds it, and docs/audit.md describes its fields."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from typing import Any, Literal

from hallucibot_guard.errors import Stage

SCHEMA_VERSION = 4
UNKNOWN = "unknown"
"""What shadow mode decides when the decision rests on a lookup that it did not make."""

Outcome = Literal["complete", "streaming", "disconnected", "failed"]
VerdictRow = dict[str, Any]
_GRAVEST_FIRST = ("fail", "error", "pending", "skipped", "pass")
NOT_SAMPLED = "it was not sampled"


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str | None
    risk: float | None = None
    refused: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class AuditRecord:
    schema_version: int = SCHEMA_VERSION
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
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
    action: str = "reject"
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
    attempts: list[dict[str, Any]] = field(default_factory=list)


FIELDS = tuple(f.name for f in fields(AuditRecord))


def latest(verdicts: Sequence[VerdictRow]) -> list[VerdictRow]:
    """The verdicts on the answer that the client got."""
    if not verdicts:
        return []
    attempt = max(verdict["attempt"] for verdict in verdicts)
    return [verdict for verdict in verdicts if verdict["attempt"] == attempt]


def overall(verdicts: Sequence[VerdictRow]) -> str | None:
    """A check that broke is `error` here, so that nobody takes it for a verdict of `fail`."""
    if not (own := latest(verdicts)):
        return None
    sampled = [verdict for verdict in own if verdict.get("reason") != NOT_SAMPLED] or own
    found = {each["verdict"] or each["status"].replace("failed", "error") for each in sampled}
    return next((name for name in _GRAVEST_FIRST if name in found), None)


def without_text(verdict: VerdictRow) -> VerdictRow:
    if "doubted" not in verdict:
        return verdict
    return {**verdict, "doubted": [{**doubt, "text": None} for doubt in verdict["doubted"]]}
