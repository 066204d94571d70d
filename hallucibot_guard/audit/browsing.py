"""The console's queries. They read indexes, and the table only for the records that they return."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from hallucibot_guard.audit.entry import Entry, timestamp
from hallucibot_guard.audit.kinds import MAX_NAME, Kind, decoded
from hallucibot_guard.audit.store import AuditStore, Clause, Filter, Place, before, place_of
from hallucibot_guard.audit.tables import ENTRIES, fill_in, records

PAGE, STRIDE, SEARCH_SECONDS = 50, 50_000, 0.3
SHORT_ID = 4
"""From this length, few records have an id that starts so, and the index of ids finds them."""
RISK_BINS, LATENCY_SAMPLE, KINDS_AT_ONCE = 10, 5000, 5000
_NEWEST_FIRST = (records.c.time.desc(), records.c.id.desc())


@dataclass(frozen=True, slots=True)
class Page:
    entries: list[Entry]
    next: Place | None
    """Where to go on from. A page can be short of that, when its time ran out."""


class Tally(NamedTuple):
    """Of the requests of one kind."""

    kind: Kind
    requests: int
    tokens: float
    cost: float
    ms: float
    risks: tuple[int, ...]
    """How many fall into each tenth."""


def page(
    store: AuditStore,
    where: Filter,
    start: Place | None = None,
    size: int = PAGE,
    also: Sequence[Clause] = (),
) -> Page:
    """A stride at a time, so that a search for something rare answers before it has read all."""
    found, deadline = list[Place](), time.monotonic() + SEARCH_SECONDS
    stride = STRIDE // 20 if where.text else STRIDE
    if not where.text:
        where, also = replace(where, team=None, teams=None), [*also, *of_the_teams(where)]
    indexed = Filter(where.team, where.user, since=where.since, until=where.until).parts()[0]
    places = sa.select(records.c.time, records.c.id).order_by(*_NEWEST_FIRST)
    is_named = len(where.id or "") >= SHORT_ID
    while True:
        bounds, end = [before(start)] if start else [], None
        with store.transaction() as connection:
            if not is_named:
                ahead = places.where(*indexed, *bounds).offset(stride).limit(1)
                end = next(map(place_of, connection.execute(ahead).mappings()), None)
            bounds += [~before(end)] if end else []
            # Given two bounds on one side, SQLite may seek by the looser.
            span = replace(where, since=None if end else where.since)
            for part in replace(span, until=None if start else where.until).parts():
                query = places.where(*part, *bounds, *also).limit(size + 1)
                query = query.order_by(None).limit(STRIDE) if is_named else query
                found += map(place_of, connection.execute(query).mappings())
        if len(found) > size or not (start := end) or time.monotonic() > deadline:
            break
    found.sort(reverse=True)
    entries = store.fetch(ENTRIES.where(records.c.id.in_([own for _, own in found[:size]])))
    entries.sort(key=place_of, reverse=True)
    return Page(entries, found[size - 1] if len(found) > size else end)


def of_the_teams(where: Filter) -> list[Clause]:
    """Compared through an expression, which keeps the planner off the index by team."""
    teams = [where.team] if where.team is not None else where.teams
    return [] if teams is None else [records.c.team.concat("").in_(teams)]


def first_time(store: AuditStore, where: Filter) -> str | None:
    query = sa.select(records.c.time).where(*where.clauses()).order_by(records.c.time).limit(1)
    with store.transaction() as connection:
        found: str | None = connection.scalar(query)
        return found


def kinds_in(store: AuditStore, where: Filter) -> list[str]:
    """Those of its teams, at any time. Each is one step along the index."""
    kind = records.c.kind
    found = sa.select(sa.func.min(kind).label("kind")).cte("kinds", recursive=True)
    following = sa.select(sa.func.min(kind)).where(kind > found.c.kind).scalar_subquery()
    found = found.union_all(sa.select(following).where(found.c.kind.is_not(None)))
    with store.transaction() as connection:
        fill_in(connection)  # Of a replica that still ran an earlier release.
        kinds = [each for each in connection.scalars(sa.select(found.c.kind)) if each]
    teams = [where.team] if where.team is not None else where.teams
    names = None if teams is None else {team[:MAX_NAME] for team in teams}
    return [each for each in kinds if names is None or decoded(each).team in names]


def tallies(store: AuditStore, kinds: Sequence[str], start: datetime, end: datetime) -> list[Tally]:
    """The index `records_by_kind` has each kind's records in a row, so nothing is sorted."""
    c = records.c
    scaled = c.risk * (RISK_BINS - 1e-4) + 9.5e-5  # A risk has four decimals, and 1 is in the last.
    # PostgreSQL's cast rounds, and some builds of SQLite have no floor.
    tenth = sa.cast(scaled if store.is_sqlite else sa.func.floor(scaled), sa.Integer)
    tokens = sa.cast(c.extra_tokens, sa.Double)  # SQLite fails when a sum of integers overflows.
    sums = sa.func.sum(tokens), sa.func.sum(c.extra_cost), sa.func.sum(c.guard_ms)
    digits = sa.func.aggregate_strings(sa.cast(tenth, sa.Text), "")
    query = sa.select(c.kind, sa.func.count(), *sums, digits).group_by(c.kind)
    query = query.where(c.time >= timestamp(start), c.time < timestamp(end))
    found = []
    with store.transaction() as connection:
        for first in range(0, len(kinds), KINDS_AT_ONCE):
            rows = connection.execute(query.where(c.kind.in_(kinds[first : first + KINDS_AT_ONCE])))
            for kind, count, spent, cost, ms, bins in rows:
                risks = tuple(map((bins or "").count, "0123456789"))
                found.append(Tally(decoded(kind), count, spent or 0, cost or 0, ms or 0, risks))
    return found


def latest_latencies(store: AuditStore, where: Filter) -> list[float]:
    span = replace(where, team=None, teams=None).clauses()
    query = sa.select(records.c.guard_ms).where(*span, *of_the_teams(where))
    query = query.where(records.c.decided.is_not(None), records.c.guard_ms.is_not(None))
    with store.transaction() as connection:
        return sorted(connection.scalars(query.order_by(*_NEWEST_FIRST).limit(LATENCY_SAMPLE)))
