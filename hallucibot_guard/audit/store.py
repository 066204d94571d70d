"""Write and query audit records. Every call blocks, and long ones work in batches."""

import heapq
import re
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from operator import itemgetter
from pathlib import Path
from typing import Literal

import sqlalchemy as sa

from hallucibot_guard.audit.database import (
    LOCK_WAIT_SECONDS,
    database_url,
    means_gone,
    open_database,
    store_errors,
)
from hallucibot_guard.audit.entry import Entry, as_label, days_ago, timestamp
from hallucibot_guard.audit.kinds import DONE, TRIED, WOULD
from hallucibot_guard.audit.record import SIDECAR_ROUTE
from hallucibot_guard.audit.searching import holding
from hallucibot_guard.audit.sqlite_files import SqliteFiles, require_back
from hallucibot_guard.audit.tables import (
    ENTRIES,
    POLICY_FILES,
    Upsert,
    fitted,
    labels,
    naming,
    policies,
    records,
)
from hallucibot_guard.errors import EntryRejectedError, InputError, StoreError

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
Clause = sa.ColumnElement[bool]
BATCH = 500
Label = Literal["right", "wrong", "any", "none"]
Place = tuple[str, str]
"""A record's time and id."""
place_of = itemgetter("time", "id")
_PLACE = sa.tuple_(records.c.time, records.c.id)


@dataclass(frozen=True, slots=True)
class Filter:
    team: str | None = None
    user: str | None = None
    """Any name that a record has for who asked."""
    actions: Sequence[str] = ()
    """One of them was done, at any step. `failed` and `left` are those of `kinds.py`."""
    rule: str | None = None
    """It decided, or matched and was only recorded."""
    min_risk: float | None = None
    since: datetime | None = None
    until: datetime | None = None
    max_risk: float | None = None
    text: str | None = None
    """Searched for in the question, its rewrite and the answer, in any case and spacing."""
    verdict: str | None = None
    teams: Sequence[str] | None = None
    """Those that the reader may see."""
    min_answer_risk: float | None = None
    decided: str | None = None
    would: Sequence[str] = ()
    """One of them would have been done, but for shadow mode or a rollout."""
    label: Label | None = None
    id: str | None = None
    """Ours, the start of it, or the upstream's completion id."""

    def clauses(self) -> Iterator[Clause]:
        if self.user is not None:
            yield sa.or_(*naming(as_label(self.user)))
        for name in ("team", "decided", "verdict"):
            if (value := getattr(self, name)) is not None:
                yield records.c[name] == as_label(value)
        if self.teams is not None:
            yield records.c.team.in_(self.teams)
        if self.rule is not None:
            yield (records.c.rule == as_label(self.rule)) | tagged(TRIED + self.rule)
        if self.actions:
            is_last = records.c.tags.is_(None) & records.c.action.in_(map(as_label, self.actions))
            yield sa.or_(*(tagged(DONE + action) for action in self.actions), is_last)
        if self.would:
            yield sa.or_(*(tagged(WOULD + action) for action in self.would))
        if self.label:
            yield _labelled(self.label)
        if self.id:
            yield _named(self.id)
        if self.min_risk is not None:
            yield records.c.risk >= self.min_risk
        if self.min_answer_risk is not None:
            yield records.c.answer_risk >= self.min_answer_risk
        if self.max_risk is not None:
            yield records.c.risk <= self.max_risk
        if words := as_label(self.text or "").strip():
            texts = (records.c.question, records.c.rewritten_question, records.c.answer)
            yield sa.or_(*(holding(text, words) for text in texts))
        if self.since:
            yield records.c.time >= timestamp(self.since)
        if self.until:
            yield records.c.time < timestamp(self.until)

    def parts(self) -> list[list[Clause]]:
        """The same records by several queries, since no index serves every kind of name."""
        rest = list(replace(self, user=None).clauses())
        return [rest] if self.user is None else [[*rest, by] for by in naming(as_label(self.user))]


def tagged(tag: str) -> Clause:
    return records.c.tags.contains(f"|{as_label(tag)}|", autoescape=True)


def _labelled(label: Label) -> Clause:
    own = sa.exists().where(labels.c.id == records.c.id)
    if label in ("any", "none"):
        return own if label == "any" else ~own
    return own.where(labels.c.wrong == (label == "wrong"))


def _named(reference: str) -> Clause:
    reference = as_label(reference)
    ours = reference.lower()
    return records.c.id.between(ours, ours.ljust(32, "f")) | (records.c.completion_id == reference)


def parse_time(text: str | None, flag: str, *, whole_day: bool = False) -> datetime | None:
    """With `whole_day`, a bare date or month means its end."""
    if text is None:
        return None
    given = text.strip()
    try:
        if ago := re.fullmatch(r"(\d+)([smhdw])", given.lower()):
            return datetime.now(UTC) - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
        if re.fullmatch(r"\d{4}-\d\d", given):
            first = datetime.fromisoformat(f"{given}-01").replace(tzinfo=UTC)
            return (first + timedelta(days=31)).replace(day=1) if whole_day else first
        moment = datetime.fromisoformat(given)
        if whole_day and len(given) <= len("2026-03-01"):
            moment += timedelta(days=1)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        hint = "write 2026-03, 2026-03-01, 2026-03-01T09:30, or an age such as 2h or 7d"
        raise InputError(f"{flag}: '{text}' is not a time; {hint}") from None


def before(place: Place) -> Clause:
    return _literal(place) > _PLACE


class AuditStore:
    def __init__(self, url: str, *, create: bool = True, lazy: bool = False) -> None:
        """A lazy one is opened by its first call, and again by the next if that fails."""
        self._url, self._create = url, create
        self._parsed = database_url(url)
        self._path = Path(self._parsed.database or "")
        self.is_sqlite = self._parsed.get_backend_name() == "sqlite"
        self._opened: tuple[sa.Engine, Upsert] | None = None
        self._files: SqliteFiles | None = None
        self._opening = threading.Lock()
        self.gone: str | None = None
        """Set when the file, the database or a table has vanished, until a write succeeds."""
        self.losses: list[str] = []
        """Each such cause, for a server to take and report."""
        if not lazy:
            self._open()

    def close(self) -> None:
        if self._opened:
            self._opened[1].close()
        if self._files:
            self._files.close()
        self._opened = self._files = None

    def write(self, entries: Sequence[Entry]) -> None:
        """A later entry with the same id replaces the earlier one."""
        try:
            try:
                self._write(entries)
            except EntryRejectedError:
                self._write([each if POLICY_FILES in each else fitted(each) for each in entries])
        except StoreError as error:
            if means_gone(error):
                self._lose(str(error))
            raise
        if self._opened:  # Or else it has vanished since.
            self.gone = None

    def sync(self) -> None:
        """Puts SQLite's commits beyond a power failure. It also notices a file that is gone."""
        if self._files:
            self._open()
        if files := self._files:
            with store_errors(self._parsed):
                files.sync()

    def policy_files(self, policy_hash: str) -> list[dict[str, str]] | None:
        with self.transaction() as connection:
            query = sa.select(policies.c.files).where(policies.c.hash == policy_hash)
            files: list[dict[str, str]] | None = connection.scalar(query)
            return files

    def search(
        self,
        where: Filter,
        *,
        newest_first: bool = False,
        also: Clause | None = None,
        at_once: int = BATCH,
    ) -> Iterator[Entry]:
        """No transaction stays open between batches, however slowly the caller reads."""
        order = [c.desc() if newest_first else c.asc() for c in (records.c.time, records.c.id)]
        every = (ENTRIES if also is None else ENTRIES.where(also)).order_by(*order).limit(at_once)

        def matching(clauses: list[Clause]) -> Iterator[Entry]:
            query = every.where(*clauses)
            yield from (batch := self.fetch(query))
            while len(batch) == at_once:
                last = place_of(batch[-1])
                onward = before(last) if newest_first else _literal(last) < _PLACE
                yield from (batch := self.fetch(query.where(onward)))

        return heapq.merge(*map(matching, where.parts()), key=place_of, reverse=newest_first)

    def find(self, reference: str) -> list[Entry]:
        """By our id, the start of it, or the upstream's completion id."""
        return self.fetch(ENTRIES.where(_named(reference)).limit(2))

    def is_own_completion(self, team: str, completion_id: str) -> bool:
        has_it = records.c.completion_id == as_label(completion_id)
        return self._latest(team, has_it, records.c.route != SIDECAR_ROUTE) is not None

    def last_answered(self, team: str, **equal: str) -> Entry | None:
        """The team's latest record with these values that an upstream was asked for."""
        clauses = [records.c[name] == as_label(value) for name, value in equal.items()]
        return self._latest(team, records.c.model_used.is_not(None), *clauses)

    def prune(self, by_team: Mapping[str, int | None], others: int | None) -> Iterator[int]:
        """Delete what is past its team's days, and yield the size of each batch."""
        scopes = [(records.c.team == name, days) for name, days in by_team.items()]
        for scope, days in [*scopes, (records.c.team.not_in(by_team), others)]:
            if days:
                yield from self.delete(scope, records.c.time < days_ago(days))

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
        self._maintain("VACUUM" if self.is_sqlite else "VACUUM records, labels")
        self.empty_journal()

    def empty_journal(self) -> None:
        """SQLite overwrites the rows that it deletes, but its journal has earlier copies."""
        if self.is_sqlite and self._maintain("PRAGMA wal_checkpoint(TRUNCATE)"):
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

    def _maintain(self, statement: str) -> object:
        with store_errors(self._parsed), self._open()[0].connect() as connection:
            apart = connection.execution_options(isolation_level="AUTOCOMMIT")
            result = apart.exec_driver_sql(statement)
            return result.scalar() if result.returns_rows else None

    def _write(self, entries: Sequence[Entry]) -> None:
        _, upsert = self._open()
        with store_errors(self._parsed):
            try:
                upsert.write(entries)
            except (ValueError, TypeError, LookupError, AttributeError) as error:
                raise EntryRejectedError(f"a malformed entry ({type(error).__name__})") from None

    def _open(self) -> tuple[sa.Engine, Upsert]:
        path = self._path
        with self._opening, store_errors(self._parsed):
            if self._opened and self._files and not self._files.are_in_place():
                self._lose(f"the audit store {path} was deleted, moved or replaced")
                upsert, files, self._opened, self._files = self._opened[1], self._files, None, None
                upsert.close()
                files.abandon()
            if self._opened is None:
                if self.gone and self.is_sqlite:
                    require_back(path)
                engine = open_database(self._url, create=self._create)
                self._files = SqliteFiles(path, LOCK_WAIT_SECONDS) if self.is_sqlite else None
                self._opened = engine, Upsert(engine)
            return self._opened

    def _lose(self, cause: str) -> None:
        if not self.gone:
            self.losses.append(cause)
        self.gone = cause


def _literal(place: Place) -> sa.Tuple:
    return sa.tuple_(sa.literal(place[0], records.c.time.type), sa.literal(place[1]))
