"""Records as the audit page shows them."""

import re
from difflib import SequenceMatcher
from typing import Any

from hallucibot_gateway.console.access import Viewer
from hallucibot_guard.audit import browsing
from hallucibot_guard.audit.entry import Entry, as_label
from hallucibot_guard.audit.export import why
from hallucibot_guard.audit.filter import Filter
from hallucibot_guard.audit.labels import labels_of
from hallucibot_guard.audit.record import overall
from hallucibot_guard.audit.store import AuditStore, Place
from hallucibot_guard.audit.tables import ENTRIES, records
from hallucibot_guard.errors import RequestError

MAX_DIFF_WORDS = 2000
_LISTED = ("id", "time", "team", "user", "action", "decided", "rule", "risk", "skipped", "status")
View = dict[str, Any]


def listing(store: AuditStore, where: Filter, start: Place | None) -> View:
    page = browsing.page(store, where, start)
    labels = labels_of(store, [entry["id"] for entry in page.entries])
    rows = [
        {name: entry[name] for name in _LISTED}
        | {"question": (entry["question"] or "")[:200], "verdict": overall(entry["verdicts"] or [])}
        | {"wrong": labels.get(entry["id"], {}).get("wrong")}
        for entry in page.entries
    ]
    return {"records": rows, "next": "_".join(page.next) if page.next else None}


def entry_for(store: AuditStore, viewer: Viewer, record_id: str) -> Entry:
    found = store.fetch(ENTRIES.where(records.c.id == as_label(record_id)))
    if not (found and viewer.sees(found[0]["team"])):
        raise RequestError(404, "unknown_id", "There is no such record.")
    return found[0]


def detail(store: AuditStore, viewer: Viewer, record_id: str) -> View:
    entry = entry_for(store, viewer, record_id)
    before, after = entry["question"], entry["rewritten_question"]
    return {
        "record": entry,
        "why": why(entry),
        "label": labels_of(store, [entry["id"]]).get(entry["id"]),
        "diff": diff(before, after) if before and after else None,
    }


def diff(before: str, after: str) -> list[tuple[str, str]]:
    """Runs of text, each with the element that shows it."""
    old, new = (re.findall(r"\s*(?:\w+|\S)", text) for text in (before, after))
    if max(len(old), len(new)) > MAX_DIFF_WORDS:
        return [("del", before), ("ins", after)]
    matcher = SequenceMatcher(None, list(map(str.strip, old)), list(map(str.strip, new)))
    runs = []
    for kind, low, high, start, end in matcher.get_opcodes():
        gone, come = "".join(old[low:high]), "".join(new[start:end])
        runs += [("span", come)] if kind == "equal" else [("del", gone), ("ins", come)]
    return [run for run in runs if run[1]]
