"""The audit and review pages: the filter that a query string asks for, and their records."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from hallucibot_gateway.console.access import Viewer
from hallucibot_gateway.console.story import View, outline, story
from hallucibot_guard.audit import browsing, review
from hallucibot_guard.audit.entry import Entry, as_label, timestamp
from hallucibot_guard.audit.labels import Source, labels_of, with_labels
from hallucibot_guard.audit.store import AuditStore, Filter, Label, Place, parse_time
from hallucibot_guard.audit.tables import ENTRIES, records
from hallucibot_guard.config.teams import Setup, Team
from hallucibot_guard.errors import RequestError
from hallucibot_guard.tools.schema import parsed

Words = Annotated[str | None, Field(max_length=1000)]
Risk = Annotated[float | None, Field(ge=0, le=1)]
_LISTED = (
    *("id", "time", "team", "user", "route", "action", "decided", "rule", "rule_from"),
    *("risk", "answer_risk", "skipped", "status"),
)
_NOT_FILTERS = {"action", "would", "since", "until", "after", "format", "threshold"}


class Query(BaseModel, frozen=True, extra="forbid"):
    team: Words = None
    user: Words = None
    action: Words = None
    would: Words = None
    decided: Words = None
    rule: Words = None
    verdict: Words = None
    label: Label | None = None
    id: Words = None
    text: Words = None
    min_risk: Risk = None
    max_risk: Risk = None
    min_answer_risk: Risk = None
    since: Words = None
    until: Words = None
    after: Words = None
    format: Literal["csv", "jsonl"] = "csv"
    threshold: Words = None

    @classmethod
    def of(cls, given: Mapping[str, str]) -> "Query":
        return parsed(cls, {name: value.strip() for name, value in given.items() if value.strip()})

    @property
    def filter(self) -> Filter:
        return Filter(
            actions=_names(self.action),
            would=_names(self.would),
            since=parse_time(self.since, "since"),
            until=parse_time(self.until, "until", whole_day=True),
            **self.model_dump(exclude=_NOT_FILTERS),
        )

    @property
    def place(self) -> Place | None:
        time, _, record_id = (self.after or "").partition("_")
        moment = parse_time(time or None, "after")
        return (timestamp(moment), as_label(record_id)) if moment else None


class Draw(BaseModel, frozen=True, extra="forbid"):
    """What the review page asks for. Even turns are drawn from all answers."""

    turn: int = 0
    skipped: Annotated[list[Annotated[str, Field(max_length=64)]], Field(max_length=1000)] = []


class Marking(BaseModel, frozen=True, extra="forbid"):
    id: Annotated[str, Field(max_length=1000)]
    wrong: bool
    first_wrong: bool | None = None
    source: Literal["console", "random", "flagged"] = "console"


def _names(listed: str | None) -> list[str]:
    return [name.strip().lower() for name in listed.split(",")] if listed else []


def listing(store: AuditStore, where: Filter, start: Place | None) -> View:
    page = browsing.page(store, where, start)
    rows = [
        {name: entry[name] for name in _LISTED}
        | {"question": (entry["question"] or "")[:200], "label": label, **outline(entry)}
        for entry, label in with_labels(store, page.entries)
    ]
    return {"records": rows, "next": "_".join(page.next) if page.next else None}


def entry_for(store: AuditStore, viewer: Viewer, record_id: str) -> Entry:
    found = store.fetch(ENTRIES.where(records.c.id == as_label(record_id)))
    if not (found and viewer.sees(found[0]["team"])):
        message = "There is no such record. It may have been erased, or be older than keep_days."
        raise RequestError(404, "unknown_id", message)
    return found[0]


def detail(store: AuditStore, viewer: Viewer, record_id: str) -> View:
    entry = entry_for(store, viewer, record_id)
    return story(entry) | {"label": labels_of(store, [entry["id"]]).get(entry["id"])}


def to_review(store: AuditStore, setup: Setup, viewer: Viewer, where: Filter, draw: Draw) -> View:
    """A draw counts as random only among teams that keep every answer."""
    teams = [setup.team_named(where.team)] if where.team else setup.every_team
    partial = [team.name for team in teams if not _keeps_all(team)]
    whole = replace(where, teams=None if not partial else [t.name for t in teams if _keeps_all(t)])
    whole = replace(whole, team=None) if partial else whole

    def drawn(source: Source) -> str | None:
        if source == "random":
            return review.next_at_random(store, whole, draw.skipped) if whole.teams != [] else None
        if source == "console" and not partial:
            return None
        return review.next_unreviewed(store, where, draw.skipped, flagged=source == "flagged")

    order: tuple[Source, ...] = ("flagged", "random") if draw.turn % 2 else ("random", "flagged")
    found = next(((s, own) for s in (*order, "console") if (own := drawn(s))), None)
    return {
        "source": found and found[0],
        "story": found and detail(store, viewer, found[1]),
        "labels": Counter(each.source for each in review.latest_labels(store, where)),
        "partial": partial,
        "keeps_answers": any(team.retention.answers for team in teams),
    }


def _keeps_all(team: Team) -> bool:
    return team.retention.text == "all" and team.retention.answers
