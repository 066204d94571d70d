"""Write and query audit records. Every call blocks, and long ones work in batches."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from hallucibot_guard.audit.database import open_database, store_errors
from hallucibot_guard.audit.entry import Entry, timestamp
from hallucibot_guard.audit.tables import policies, records
from hallucibot_guard.config.schema import Config
from hallucibot_guard.policy.load import Policy

BATCH = 500


@dataclass(frozen=True, slots=True)
class Filter:
    team: str | None = None
    user: str | None = None
    actions: Sequence[str] = ()
    rule: str | None = None
    min_risk: float | None = None
    since: datetime | None = None
    until: datetime | None = None

    def clauses(self) -> Iterator[sa.ColumnElement[bool]]:
        for name in ("team", "user", "rule"):
            if getattr(self, name) is not None:
                yield records.c[name] == getattr(self, name)
        if self.actions:
            yield records.c.action.in_(self.actions)
        if self.min_risk is not None:
            yield records.c.risk >= self.min_risk
        if self.since:
            yield records.c.time >= timestamp(self.since)
        if self.until:
            yield records.c.time < timestamp(self.until)


class AuditStore:
    def __init__(self, url: str, *, create: bool = True) -> None:
        self._engine = open_database(url, create=create)

    def close(self) -> None:
        self._engine.dispose()

    def write(self, entries: Sequence[Entry]) -> None:
        """A later entry with the same id replaces the earlier one."""
        latest = {entry["id"]: {"signals": {}, "question_key": None, **entry} for entry in entries}
        with self._transaction() as connection:
            connection.execute(records.delete().where(records.c.id.in_(latest)))
            connection.execute(records.insert(), list(latest.values()))

    def remember(self, policy: Policy) -> None:
        if self.policy_files(policy.hash) is None:
            files = [{"name": layer.name, "text": layer.file.text} for layer in policy.layers]
            with self._transaction() as connection:
                row = {"hash": policy.hash, "name": policy.name, "files": files}
                connection.execute(policies.insert(), row)

    def policy_files(self, policy_hash: str) -> list[dict[str, str]] | None:
        with self._transaction() as connection:
            query = sa.select(policies.c.files).where(policies.c.hash == policy_hash)
            files: list[dict[str, str]] | None = connection.scalar(query)
            return files

    def search(self, where: Filter, *, newest_first: bool = False) -> Iterator[Entry]:
        """No transaction stays open between batches, however slowly the caller reads."""
        key = sa.tuple_(records.c.time, records.c.id)
        order = [c.desc() if newest_first else c.asc() for c in (records.c.time, records.c.id)]
        query = records.select().where(*where.clauses()).order_by(*order).limit(BATCH)
        batch = self._fetch(query)
        while batch:
            yield from batch
            last = sa.tuple_(sa.literal(batch[-1]["time"], records.c.time.type), batch[-1]["id"])
            batch = self._fetch(query.where(key < last if newest_first else key > last))

    def find(self, reference: str) -> list[Entry]:
        """By our id, the start of it, or the upstream's completion id."""
        by_prefix = records.c.id.between(reference, reference.ljust(32, "f"))
        matches = sa.or_(by_prefix, records.c.completion_id == reference)
        return self._fetch(records.select().where(matches).limit(2))

    def is_own_completion(self, team: str, completion_id: str) -> bool:
        own = sa.and_(records.c.completion_id == completion_id, records.c.team == team)
        return bool(self._fetch(records.select().where(own).limit(1)))

    def last_answered(self, team: str, **equal: str) -> Entry | None:
        """The team's latest record with these values that an upstream was asked for."""
        clauses = [records.c[name] == value for name, value in equal.items()]
        # Compared through an expression, so that the planner takes the other, narrower index.
        own = records.c.team.concat("") == team
        query = records.select().where(own, records.c.model_used.is_not(None), *clauses)
        return next(iter(self._fetch(query.order_by(records.c.time.desc()).limit(1))), None)

    def prune(self, config: Config) -> Iterator[int]:
        """Delete what is past its `keep_days`, and yield the size of each batch."""
        scopes: list[tuple[sa.ColumnElement[bool], int | None]] = [
            (records.c.team == name, config.audit.overridden_by(team.audit).keep_days)
            for name, team in config.teams.items()
        ]
        scopes.append((records.c.team.not_in(config.teams), config.audit.keep_days))
        for scope, days in scopes:
            while days:
                old = records.c.time < timestamp(datetime.now(UTC) - timedelta(days=days))
                batch = sa.select(records.c.id).where(scope, old).limit(BATCH)
                with self._transaction() as connection:
                    deleted = connection.execute(records.delete().where(records.c.id.in_(batch)))
                if not deleted.rowcount:
                    break
                yield deleted.rowcount

    def _fetch(self, query: sa.Executable) -> list[Entry]:
        with self._transaction() as connection:
            return [Entry(dict(row)) for row in connection.execute(query).mappings()]

    @contextmanager
    def _transaction(self) -> Iterator[sa.Connection]:
        with store_errors(self._engine.url), self._engine.begin() as connection:
            yield connection
