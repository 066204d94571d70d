"""Write and query audit records. Every call blocks, and long ones work in batches."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from hallucibot_guard.audit.database import database_url, open_database, store_errors
from hallucibot_guard.audit.entry import Entry, as_label, timestamp
from hallucibot_guard.audit.filter import Clause, Filter
from hallucibot_guard.audit.tables import ENTRIES, policies, records
from hallucibot_guard.audit.upsert import Upsert
from hallucibot_guard.errors import StoreError

BATCH = 500
Place = tuple[str, str]
"""A record's time and id."""
_PLACE = sa.tuple_(records.c.time, records.c.id)


def before(place: Place) -> Clause:
    return _literal(place) > _PLACE


class AuditStore:
    def __init__(self, url: str, *, create: bool = True, lazy: bool = False) -> None:
        """A lazy one is opened by its first call, and again by the next if that fails."""
        self._url, self._create = url, create
        self._parsed = database_url(url)
        self.is_sqlite = self._parsed.get_backend_name() == "sqlite"
        self._opened: tuple[sa.Engine, Upsert] | None = None
        self._opening = threading.Lock()
        if not lazy:
            self._open()

    def close(self) -> None:
        if self._opened:
            self._opened[0].dispose()

    def write(self, entries: Sequence[Entry]) -> None:
        """A later entry with the same id replaces the earlier one."""
        with self.transaction() as connection:
            self._open()[1].write(connection, entries)

    def policy_files(self, policy_hash: str) -> list[dict[str, str]] | None:
        with self.transaction() as connection:
            query = sa.select(policies.c.files).where(policies.c.hash == policy_hash)
            files: list[dict[str, str]] | None = connection.scalar(query)
            return files

    def search(
        self, where: Filter, *, newest_first: bool = False, also: Clause | None = None
    ) -> Iterator[Entry]:
        """No transaction stays open between batches, however slowly the caller reads."""
        order = [c.desc() if newest_first else c.asc() for c in (records.c.time, records.c.id)]
        query = ENTRIES.where(*where.clauses()).order_by(*order).limit(BATCH)
        query = query if also is None else query.where(also)
        batch = self.fetch(query)
        while batch:
            yield from batch
            last = (batch[-1]["time"], batch[-1]["id"])
            batch = self.fetch(
                query.where(before(last) if newest_first else _literal(last) < _PLACE)
            )

    def find(self, reference: str) -> list[Entry]:
        """By our id, the start of it, or the upstream's completion id."""
        reference = as_label(reference)
        by_prefix = records.c.id.between(reference, reference.ljust(32, "f"))
        matches = sa.or_(by_prefix, records.c.completion_id == reference)
        return self.fetch(ENTRIES.where(matches).limit(2))

    def is_own_completion(self, team: str, completion_id: str) -> bool:
        return self._latest(team, records.c.completion_id == as_label(completion_id)) is not None

    def last_answered(self, team: str, **equal: str) -> Entry | None:
        """The team's latest record with these values that an upstream was asked for."""
        clauses = [records.c[name] == as_label(value) for name, value in equal.items()]
        return self._latest(team, records.c.model_used.is_not(None), *clauses)

    def prune(self, by_team: Mapping[str, int | None], others: int | None) -> Iterator[int]:
        """Delete what is past its team's days, and yield the size of each batch."""
        scopes = [(records.c.team == name, days) for name, days in by_team.items()]
        for scope, days in [*scopes, (records.c.team.not_in(by_team), others)]:
            if days:
                limit = timestamp(datetime.now(UTC) - timedelta(days=days))
                yield from self.delete(scope, records.c.time < limit)

    def delete(self, *clauses: Clause) -> Iterator[int]:
        """With their labels. Yields the size of each batch."""
        batch = sa.select(records.c.id).where(*clauses).limit(BATCH)
        while True:
            with self.transaction() as connection:
                deleted = connection.execute(records.delete().where(records.c.id.in_(batch)))
            if not deleted.rowcount:
                return
            yield deleted.rowcount

    def scrub(self) -> None:
        """Deleted rows stay in a database's files until it is vacuumed."""
        with store_errors(self._parsed), self._open()[0].connect() as connection:
            apart = connection.execution_options(isolation_level="AUTOCOMMIT")
            apart.exec_driver_sql("VACUUM" if self.is_sqlite else "VACUUM records, labels")
            if self.is_sqlite and apart.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                raise StoreError("a reader keeps the database's journal from being emptied")

    def fetch(self, query: sa.Executable) -> list[Entry]:
        with self.transaction() as connection:
            return [Entry(dict(row)) for row in connection.execute(query).mappings()]

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        with store_errors(self._parsed), self._open()[0].begin() as connection:
            yield connection

    def _latest(self, team: str, *clauses: Clause) -> Entry | None:
        # Compared through an expression, so that the planner takes the other, narrower index.
        query = ENTRIES.where(records.c.team.concat("") == team, *clauses)
        return next(iter(self.fetch(query.order_by(records.c.time.desc()).limit(1))), None)

    def _open(self) -> tuple[sa.Engine, Upsert]:
        with self._opening:
            if self._opened is None:
                engine = open_database(self._url, create=self._create)
                self._opened = engine, Upsert(engine.dialect)
            return self._opened


def _literal(place: Place) -> sa.Tuple:
    return sa.tuple_(sa.literal(place[0], records.c.time.type), sa.literal(place[1]))
