"""The answers that a reviewer is shown next, and the labels that have been given.

Ids are random, so records in the order of their ids are a random sample. The draw from all answers
goes up from the lowest id, and the draw from the flagged ones comes down from the highest.
"""

from collections.abc import Collection
from typing import Any, NamedTuple, get_args

import sqlalchemy as sa

from hallucibot_guard.audit.browsing import of_the_teams
from hallucibot_guard.audit.entry import timestamp
from hallucibot_guard.audit.kinds import FLAGGED, Kind, decoded
from hallucibot_guard.audit.labels import Source
from hallucibot_guard.audit.store import BATCH, AuditStore, Clause, Filter, tagged
from hallucibot_guard.audit.tables import IS_READABLE, labels, records

LATEST = 5000
"""How many labels of each source are read."""
_NOT_DRAWN = ("console", "flagged")


class Given(NamedTuple):
    id: str
    source: str
    wrong: bool
    first_wrong: bool | None
    kind: Kind


def next_at_random(store: AuditStore, where: Filter, skipped: Collection[str]) -> str | None:
    """An answer that a reviewer has judged already joins the sample when the draw reaches it.
    Passing it over would leave the sample short of flagged answers."""
    source = sa.select(labels.c.source).where(labels.c.id == records.c.id).scalar_subquery()
    query = _readable(where, skipped).add_columns(source.label("source"))
    query = query.where(sa.func.coalesce(source, "").not_in(("random", "import")))
    while True:
        with store.transaction() as connection:
            rows = connection.execute(query.order_by(records.c.id).limit(BATCH // 10)).all()
            due = next((n for n, row in enumerate(rows) if row.source not in _NOT_DRAWN), None)
            if reached := [row.id for row in rows[:due]]:
                drawn = labels.update().where(labels.c.id.in_(reached))
                connection.execute(drawn.values(source="random"))
        if due is not None or not rows:
            return None if due is None else str(rows[due].id)


def next_unreviewed(
    store: AuditStore, where: Filter, skipped: Collection[str], *, flagged: bool
) -> str | None:
    reviewed = sa.exists().where(labels.c.id == records.c.id, labels.c.source != "feedback")
    query = _readable(where, skipped).where(tagged(FLAGGED) if flagged else sa.true(), ~reviewed)
    with store.transaction() as connection:
        found: str | None = connection.scalar(query.order_by(records.c.id.desc()).limit(1))
        return found


def latest_labels(store: AuditStore, where: Filter) -> list[Given]:
    c, found = labels.c, list[Given]()
    kind = sa.select(records.c.kind).where(records.c.id == c.id, *_within(where)).scalar_subquery()
    query = sa.select(c.id, c.source, c.wrong, c.first_wrong, kind).order_by(c.time.desc())
    with store.transaction() as connection:
        for source in get_args(Source):
            rows = connection.execute(query.where(c.source == source).limit(LATEST))
            found += (Given(*row[:4], decoded(row[4])) for row in rows if row[4])
    return found


def _readable(where: Filter, skipped: Collection[str]) -> sa.Select[Any]:
    return sa.select(records.c.id).where(IS_READABLE, records.c.id.not_in(skipped), *_within(where))


def _within(where: Filter) -> list[Clause]:
    """The time is compared through an expression, which keeps the planner on the ids."""
    clauses, time = of_the_teams(where), sa.func.coalesce(records.c.time, records.c.time)
    clauses += [time >= timestamp(where.since)] if where.since else []
    return clauses + ([time < timestamp(where.until)] if where.until else [])
