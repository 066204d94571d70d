"""The audit page: the filter that its query string asks for, and the records as it shows them."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from hallucibot_gateway.console.access import Viewer
from hallucibot_guard.audit import browsing
from hallucibot_guard.audit.entry import Entry, as_label, timestamp
from hallucibot_guard.audit.export import why
from hallucibot_guard.audit.labels import labels_of
from hallucibot_guard.audit.reasons import answer_reasons
from hallucibot_guard.audit.record import overall
from hallucibot_guard.audit.store import AuditStore, Filter, Place, parse_time
from hallucibot_guard.audit.tables import ENTRIES, records
from hallucibot_guard.errors import RequestError
from hallucibot_guard.tools.schema import parsed

Words = Annotated[str | None, Field(max_length=1000)]
Risk = Annotated[float | None, Field(ge=0, le=1)]
MAX_DIFF_WORDS = 2000
_LISTED = ("id", "time", "team", "user", "action", "decided", "rule", "risk", "skipped", "status")
View = dict[str, Any]


class Query(BaseModel, frozen=True, extra="forbid"):
    team: Words = None
    user: Words = None
    action: Words = None
    rule: Words = None
    verdict: Words = None
    text: Words = None
    min_risk: Risk = None
    max_risk: Risk = None
    min_answer_risk: Risk = None
    since: Words = None
    until: Words = None
    after: Words = None
    format: Literal["csv", "jsonl"] = "csv"

    @classmethod
    def of(cls, given: Mapping[str, str]) -> "Query":
        return parsed(cls, {name: value for name, value in given.items() if value})

    @property
    def filter(self) -> Filter:
        same = {
            "team",
            "user",
            "rule",
            "verdict",
            "text",
            "min_risk",
            "max_risk",
            "min_answer_risk",
        }
        return Filter(
            actions=self.action.split(",") if self.action else (),
            since=parse_time(self.since, "since"),
            until=parse_time(self.until, "until", whole_day=True),
            **self.model_dump(include=same),
        )

    @property
    def place(self) -> Place | None:
        time, _, record_id = (self.after or "").partition("_")
        moment = parse_time(time or None, "after")
        return (timestamp(moment), as_label(record_id)) if moment else None


def listing(store: AuditStore, where: Filter, start: Place | None) -> View:
    page = browsing.page(store, where, start)
    labels = labels_of(store, [entry["id"] for entry in page.entries])
    rows = [
        {name: entry[name] for name in (*_LISTED, "answer_risk")}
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
        "reasons": list(answer_reasons(entry)),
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
