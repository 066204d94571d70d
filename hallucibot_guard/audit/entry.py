"""What is written of a record. The store and the log get nothing that has not passed here."""

from collections.abc import Collection, Iterable
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from functools import lru_cache, partial
from operator import itemgetter
from threading import Lock
from typing import Annotated, Any, Literal, NewType

import orjson
from cachetools import TTLCache, cached
from pydantic import Field, field_validator

from hallucibot_guard.audit.record import UNKNOWN, AuditRecord, VerdictRow, without_text
from hallucibot_guard.audit.redaction import KINDS, Kind, redacted
from hallucibot_guard.audit.values import storable, storable_text
from hallucibot_guard.tools.schema import Schema

Entry = NewType("Entry", dict[str, Any])

MAX_TEXT = 16_000
MAX_LABEL = 1000
# Anything shorter is a placeholder such as "none", and masking it would only mangle words.
MIN_SECRET = 8
# PostgreSQL indexes no longer value.
MAX_LABEL_BYTES = 2000
_TEXTS = (
    *("question", "rewritten_question", "candidates", "answer", "passages", "attempts"),
    *("calls", "sources", "samples", "delivered"),
)
_REMARKS = ("error", "note", "verdicts", "signals", "session_id")
_NAMES = (
    *("user", "other_users", "key_name", "key_owner"),
    *("route", "model", "model_used", "completion_id", "passage_ids"),
)
_FROM_OUTSIDE = (
    *("team", "status", "usage", "extra_tokens", "extra_cost", "risk", "factual", "raw_outputs"),
    *("trials", "candidate_decision", "baseline_decision"),
)
_HARMLESS = frozenset({None, "pass", UNKNOWN})


class Retention(Schema):
    """What is kept of a team's requests, and for how long."""

    text: Literal["none", "flagged", "all"] = "flagged"
    """Which requests have their question, rewrites and passages kept. `flagged` means those that
    were acted on, that a shadow rule or the candidate would have acted on, or that failed a
    check."""
    answers: bool = False
    """Wherever the question is kept, also keep answers, doubted words, tool calls and results,
    pasted text, samples, repairs and what the guard added."""
    keep_days: Annotated[int, Field(ge=1, le=36_500)] | None = None
    """Older records and their labels are deleted every hour. By default all are kept."""
    redact: tuple[Kind, ...] = KINDS
    """The kinds of secret to replace in kept text. `false` replaces none."""

    @field_validator("redact", mode="before")
    @classmethod
    def _all_or_none(cls, value: Any) -> Any:
        if isinstance(value, bool):
            return KINDS if value else ()
        return [value] if isinstance(value, str) else value

    def overridden_by(self, other: "Retention") -> "Retention":
        own = self.model_dump(include=set(Retention.model_fields))
        return Retention(**{**own, **other.model_dump(exclude_unset=True)})


def to_entry(record: AuditRecord, retention: Retention, secrets: Iterable[str]) -> Entry:
    values: dict[str, Any] = record._asdict()
    values["time"] = timestamp(record.time)
    values["other_users"] = list(record.other_users)
    values["candidates"] = list(map(asdict, record.candidates))

    keep = retention.text == "all" or (retention.text == "flagged" and _is_flagged(record))
    if not keep:
        values["question"] = values["rewritten_question"] = None
        values["candidates"] = _blanked(values["candidates"], "text")
        values["passages"] = []
        values["attempts"] = list(map(_without_passages, record.attempts))
    if not (keep and retention.answers):
        values |= _answer_blanked(values)
        values["verdicts"] = list(map(without_text, record.verdicts))
        values["attempts"] = list(map(_without_answer, values["attempts"]))
        values["delivered"] = record.delivered and {**record.delivered, "text": None}

    masked = [secret for secret in secrets if len(secret) >= MIN_SECRET]
    for names, limit in ((_TEXTS, MAX_TEXT), (_REMARKS, MAX_LABEL)):
        for name in filter(values.get, names):
            clean = partial(_clean, masked, limit, retention.redact)
            values[name] = storable(values[name], clean, name)
    for name in filter(values.get, _NAMES):
        if not _is_plain_label(values[name], masked):
            values[name] = storable(values[name], partial(_clean, masked, MAX_LABEL, ()))
    for name in filter(values.get, _FROM_OUTSIDE):
        values[name] = storable(values[name])
    return Entry(values)


def _is_plain_label(value: object, secrets: list[str]) -> bool:
    if type(value) is not str or len(value) > MAX_LABEL:
        return False
    return value.isascii() and value.isprintable() and not any(map(value.__contains__, secrets))


def _is_flagged(record: AuditRecord) -> bool:
    decided = {record.decided, *map(itemgetter("action"), record.trials)}
    decided.add(record.candidate_decision["decided"] if record.candidate_decision else None)
    return any(map(_has_failed, record.verdicts)) or not decided <= _HARMLESS


def _has_failed(verdict: VerdictRow) -> bool:
    return verdict["verdict"] == "fail" or "acted" in verdict


def _without_passages(attempt: dict[str, Any]) -> dict[str, Any]:
    return attempt | {"passages": []}


def _without_answer(attempt: dict[str, Any]) -> dict[str, Any]:
    return attempt | _answer_blanked(attempt)


def _answer_blanked(attempt: dict[str, Any]) -> dict[str, Any]:
    """The names and the counts stay, so that a reader sees what there was."""
    return {
        "answer": None,
        "calls": _blanked(attempt.get("calls"), "arguments"),
        "sources": _blanked(attempt.get("sources"), "text"),
        "samples": [None] * len(attempt.get("samples", ())),
        **({"correction": None} if "correction" in attempt else {}),
    }


def _blanked(rows: list[dict[str, Any]] | None, name: str) -> list[dict[str, Any]]:
    return [{**row, name: None} for row in rows] if rows else []


def as_label(text: str) -> str:
    """A name as the store would hold it."""
    return _clean([], MAX_LABEL, (), text, "")


def timestamp(moment: datetime) -> str:
    if moment.microsecond and moment.tzinfo is UTC:  # The same text, and sooner.
        return orjson.dumps(moment, option=orjson.OPT_UTC_Z)[1:-1].decode()
    return moment.isoformat(timespec="microseconds").replace("+00:00", "Z")


def days_ago(days: int) -> str:
    return timestamp(datetime.now(UTC) - timedelta(days=days))


@cached(TTLCache(4_000_000, 120, getsizeof=lambda _: MAX_TEXT), lock=Lock())
def _redacted_once(text: str, kinds: Collection[Kind]) -> str:
    """Each turn of an agent repeats the earlier tool results, and a stream is saved twice."""
    return redacted(text, kinds)


@lru_cache(512)
def _redacted_note(text: str, kinds: tuple[Kind, ...]) -> str:
    """Notes are in our own words, so the same few recur."""
    return redacted(text, kinds)


def _clean(secrets: list[str], limit: int, kinds: tuple[Kind, ...], value: str, key: str) -> str:
    # Masked before the last cut, which could otherwise leave half a key.
    text = value[: (read := limit + limit // 8)]
    for secret in secrets:
        text = text.replace(secret, "[key]")
    if kinds and key not in ("id", "source") and key not in _NAMES:
        of_short = _redacted_note if key == "note" else redacted
        text = (_redacted_once if len(text) > MAX_LABEL else of_short)(text, kinds)
    if len(value) > read:  # So could the first cut, and masks may have pulled that into view.
        text = f"{text[:-100]}…"
    text = storable_text(text)
    if limit == MAX_LABEL and not text.isascii():
        text = text.encode()[:MAX_LABEL_BYTES].decode(errors="ignore")
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
