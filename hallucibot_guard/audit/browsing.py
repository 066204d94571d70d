"""The console's queries. They read the index `records_by_time`, and the table only for a page."""

import time
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from typing import Any

import sqlalchemy as sa

from hallucibot_guard.audit.entry import Entry, timestamp
from hallucibot_guard.audit.store import AuditStore, Clause, Filter, Place, before, place_of
from hallucibot_guard.audit.tables import records

PAGE, STRIDE, SEARCH_SECONDS = 50, 50_000, 0.3
RISK_BINS, LATENCY_SAMPLE = 10, 5000
_NEWEST_FIRST = (records.c.time.desc(), records.c.id.desc())


@dataclass(frozen=True, slots=True)
class Page:
    entries: list[Entry]
    next: Place | None
    """Where to go on from. A page can be short of that, when its time ran out."""


def page(store: AuditStore, where: Filter, start: Place | None = None) -> Page:
    """A stride at a time, so that a search for something rare answers before it has read all."""
    found, deadline = list[Entry](), time.monotonic() + SEARCH_SECONDS
    indexed = Filter(where.team, where.user, since=where.since, until=where.until).parts()[0]
    while True:
        bounds = [before(start)] if start else []
        ahead = sa.select(records.c.time, records.c.id).where(*indexed, *bounds)
        with store.transaction() as connection:
            edge = connection.execute(
                ahead.order_by(*_NEWEST_FIRST).offset(STRIDE).limit(1)
            ).first()
        end = (edge.time, edge.id) if edge else None
        bounds += [~before(end)] if end else []
        within, room = sa.and_(sa.true(), *bounds), PAGE + 1 - len(found)
        found += islice(store.search(where, newest_first=True, also=within, at_once=room), room)
        if len(found) > PAGE:
            return Page(found[:PAGE], place_of(found[PAGE - 1]))
        if not (start := end) or time.monotonic() > deadline:
            return Page(found, end)


def first_time(store: AuditStore, where: Filter) -> str | None:
    query = sa.select(records.c.time).where(*where.clauses()).order_by(records.c.time).limit(1)
    with store.transaction() as connection:
        found: str | None = connection.scalar(query)
        return found


def tallies(
    store: AuditStore, where: Filter, start: datetime, end: datetime
) -> list[dict[str, Any]]:
    """Of the guarded requests in one stretch of time, a row for each kind."""
    c = records.c
    scaled = c.risk * RISK_BINS
    # PostgreSQL's cast rounds, and some builds of SQLite have no floor.
    tenth = sa.cast(scaled if store.is_sqlite else sa.func.floor(scaled), sa.Integer).label("bin")
    kinds = (c.team, c.action, c.decided, c.rule, c.verdict, tenth)
    spent = sa.cast(c.extra_tokens, sa.Double)  # SQLite fails when a sum of integers overflows.
    sums = (sa.func.sum(spent).label("tokens"), sa.func.sum(c.guard_ms).label("ms"))
    query = sa.select(*kinds, sa.func.count().label("requests"), *sums)
    query = query.where(*_guarded(replace(where, since=start, until=end)))
    with store.transaction() as connection:
        rows = connection.execute(query.group_by(*kinds[:-1], sa.text("bin"))).mappings()
        return [
            {**row, "tokens": int(row["tokens"] or 0), "time": timestamp(start)} for row in rows
        ]


def latest_latencies(store: AuditStore, where: Filter) -> list[float]:
    query = sa.select(records.c.guard_ms).where(*_guarded(where), records.c.guard_ms.is_not(None))
    with store.transaction() as connection:
        return sorted(connection.scalars(query.order_by(*_NEWEST_FIRST).limit(LATENCY_SAMPLE)))


def _guarded(where: Filter) -> list[Clause]:
    """The team is compared through an expression, which keeps the planner on the wide index."""
    teams = [where.team] if where.team is not None else where.teams
    own = [] if teams is None else [records.c.team.concat("").in_(teams)]
    return [*replace(where, team=None, teams=None).clauses(), records.c.action != "relay", *own]
