"""The audit record. `serving/record.py` builds it, and docs/record.md describes its fields."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from hallucibot_guard.errors import Stage

SCHEMA_VERSION = 4
UNKNOWN = "unknown"
"""What shadow mode decides when the decision rests on a lookup that it did not make."""

Outcome = Literal["complete", "streaming", "disconnected", "failed"]
VerdictRow = dict[str, Any]
_GRAVEST_FIRST = ("fail", "error", "pending", "skipped", "pass")
_FIELD = re.compile(r"[a-z_][A-Za-z_-]{0,38}\d{0,2}|\d{0,3}")
NOT_SAMPLED = "it was not sampled"
SIDECAR_ROUTE = "/beta/litellm_basic_guardrail_api"
"""Its records hold a call id of the client's choice as `completion_id`, which proves nothing."""


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str | None
    risk: float | None = None
    refused: str | None = None


class AuditRecord(NamedTuple):
    schema_version: int = SCHEMA_VERSION
    id: str = ""
    time: datetime = datetime.fromtimestamp(0, UTC)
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
    raw_outputs: Mapping[str, float] = {}
    bundle_id: str | None = None
    calibration_id: str | None = None

    model: str | None = None
    model_used: str | None = None
    upstream: str | None = None
    completion_id: str | None = None
    retriever: str | None = None
    passage_ids: Sequence[str] = []
    verdicts: Sequence[dict[str, Any]] = []
    usage: Mapping[str, int] = {}
    extra_tokens: int = 0
    timings_ms: Mapping[str, float] = {}

    question: str | None = None
    rewritten_question: str | None = None
    candidates: Sequence[Candidate] = []
    answer: str | None = None

    signals: Mapping[str, Any] = {}
    question_key: str | None = None
    passages: Sequence[dict[str, Any]] = []
    attempts: Sequence[dict[str, Any]] = []
    other_users: Sequence[str] = []
    """The further names that the request gave for its user."""
    answer_risk: float | None = None
    answered: bool | None = None
    rule_from: str | None = None
    """Whose rule decided: "team" or "baseline"."""
    trials: Sequence[dict[str, Any]] = []
    """The rules that matched, but are in shadow or not rolled out to this user."""
    candidate_decision: Mapping[str, Any] | None = None
    baseline_decision: Mapping[str, Any] | None = None
    extra_cost: float | None = None
    key_name: str | None = None
    key_owner: str | None = None
    session_id: str | None = None
    actions: Sequence[str] = []
    """All that was done to the request and its answers, in order."""
    would_react: str | None = None
    """In shadow mode, the reaction that the rule's failed check would have caused."""
    calls: Sequence[dict[str, Any]] = []
    sources: Sequence[dict[str, Any]] = []
    samples: Sequence[str | None] = []
    delivered: Mapping[str, Any] | None = None
    """Our own words, if the client got any after the answer or in its place."""


FIELDS = AuditRecord._fields


def users_of(entry: Mapping[str, Any]) -> list[str]:
    """Every name that a record has for who asked. One of an older schema may lack the fields.

    A key's owner counts only where no user is named, since one key may serve many people.
    """
    user = entry.get("key_owner") if entry.get("user") is None else entry["user"]
    names = [user, *(entry.get("other_users") or ()), entry.get("session_id")]
    return [name for name in names if name is not None]


def subject_of(entry: Mapping[str, Any]) -> str | None:
    """The signal has a value for each retriever that was asked, and one `ours` suffices."""
    if (found := (entry["signals"] or {}).get("subject")) is None:
        return None
    values = list(found.values()) if isinstance(found, dict) else [found]
    return next((name for name in ("ours", "general") if name in values), None)


def latest(verdicts: Sequence[VerdictRow]) -> list[VerdictRow]:
    """The verdicts on the answer that the client got."""
    if len(verdicts) < 2:
        return list(verdicts)
    attempt = max(verdict["attempt"] for verdict in verdicts)
    return [verdict for verdict in verdicts if verdict["attempt"] == attempt]


def on_attempt(entry: Mapping[str, Any], number: int) -> list[VerdictRow]:
    return [verdict for verdict in entry["verdicts"] or () if verdict["attempt"] == number]


def answering_model(entry: Mapping[str, Any], number: int) -> str:
    """The model of that attempt. A record of schema 3 or before names only the last."""
    attempts = entry["attempts"] or [entry]
    return attempts[min(number, len(attempts)) - 1]["model_used"] or ""


def overall(verdicts: Sequence[VerdictRow]) -> str | None:
    """A check that broke is `error` here, so that nobody takes it for a verdict of `fail`."""
    if not (own := latest(verdicts)):
        return None
    if len(own) > 1:
        own = [verdict for verdict in own if not verdict.get("shadow")] or own
        own = [verdict for verdict in own if verdict.get("reason") != NOT_SAMPLED] or own
    found = {each["verdict"] or each["status"].replace("failed", "error") for each in own}
    return next(filter(found.__contains__, _GRAVEST_FIRST), None)


def without_text(verdict: VerdictRow) -> VerdictRow:
    quoting = (key for key in ("doubted", "supported") if key in verdict)
    return verdict | {key: list(map(_unquoted, verdict[key])) for key in quoting}


def _unquoted(part: dict[str, Any]) -> dict[str, Any]:
    """A model may use any words as a key, so a pointer keeps only what reads as a field's name."""
    part = {name: value for name, value in part.items() if name != "words"} | {"text": None}
    if pointer := part.get("pointer"):
        part["pointer"] = "/".join(s if _FIELD.fullmatch(s) else "…" for s in pointer.split("/"))
    return part
