"""The response headers that tell a client what was decided."""

import re
import string
from collections.abc import Sequence
from functools import cache
from typing import Any
from urllib.parse import quote

from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.record import VerdictRow, latest, overall, subject_of
from hallucibot_guard.question.types import Passage
from hallucibot_guard.serving.sources import sources_header
from hallucibot_guard.wire.reply import RawHeaders

OUR_PREFIX = "x-hallucibot-"
MAX_VALUE = 1000
_PLAIN = " " + string.punctuation.replace("%", "")
_is_plain = re.compile("[ -$&-~]*").fullmatch


def decision_headers(
    entry: Entry, doubted: Sequence[str] = (), passages: Sequence[Passage] = ()
) -> RawHeaders:
    """Values are percent-encoded, since rules and passages can have any name."""
    values: dict[str, Any] = {
        "id": entry["id"],
        "action": entry["action"],
        "would": _would(entry) if entry["mode"] == "shadow" else None,
        "risk": None if entry["risk"] is None else f"{entry['risk']:.4f}",
        "answer-risk": None if entry["answer_risk"] is None else f"{entry['answer_risk']:.4f}",
        "scenario": entry["scenario"],
        "skipped": entry["skipped"],
        "subject": subject_of(entry),
        "policy": entry["policy"],
        "rule": entry["rule"] or "none",
        "threshold": entry["threshold"],
        "passages": ",".join(entry["passage_ids"]),
    }
    if verdicts := entry["verdicts"]:
        values["check"] = overall(verdicts)
        values["check-detail"] = ", ".join(map(_detail, latest(verdicts)))
    values["doubted"] = " | ".join(doubted)
    given = {name: value for name, value in values.items() if value}
    if not _is_plain(joined := "".join(given.values())) or len(joined) > MAX_VALUE:
        given = {name: quote(value, safe=_PLAIN)[:MAX_VALUE] for name, value in given.items()}
    found = [(_named(name), value.strip().encode()) for name, value in given.items()]
    sources = passages and sources_header(passages)
    return [*found, (_named("sources"), sources.encode())] if sources else found


@cache
def _named(name: str) -> bytes:
    return f"{OUR_PREFIX}{name}".encode()


def _would(entry: Entry) -> str | None:
    """What the team's own policy decided, though the baseline may have acted."""
    if entry["rule_from"] != "baseline":
        return str(entry["decided"]) if entry["decided"] else None
    beside = entry["baseline_decision"].get("beside")
    return str(beside["decided"]) if beside else "pass"


def _detail(verdict: VerdictRow) -> str:
    found = f"{verdict['by']}={overall([verdict])}"
    return found + "".join(f"; {k}={verdict[k]}" for k in ("score", "reason") if k in verdict)
