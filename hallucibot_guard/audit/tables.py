"""The store's tables, and the statements that put entries into them, once each and in order.

A change to a table needs a migration.
"""

import hashlib
import sqlite3
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import UTC, datetime
from functools import lru_cache
from math import nan
from operator import itemgetter
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.compiler import compiles

from hallucibot_guard.audit.entry import Entry, as_label, timestamp
from hallucibot_guard.audit.kinds import encoded, kind_of, tags_of
from hallucibot_guard.audit.record import FIELDS, overall, users_of
from hallucibot_guard.audit.values import MAX_NUMBER, storable
from hallucibot_guard.tools.text import ascii_json

Row = dict[str, Any]
POLICY_FILES = "files"
"""A row with this key is a policy's text, which waits on disk as entries do."""
_OLDER_SCHEMAS: dict[str, Any] = {
    "signals": {},
    "question_key": None,
    "passages": [],
    "attempts": [],
    "other_users": [],
    "answer_risk": None,
    "answered": None,
    **{name: [] for name in ("trials", "actions", "calls", "sources", "samples")},
    **dict.fromkeys(("rule_from", "candidate_decision", "baseline_decision", "extra_cost")),
    **dict.fromkeys(("key_name", "key_owner", "session_id", "would_react", "delivered")),
}
_HAS_OTHER_USERS = sa.text("CAST(other_users AS TEXT) <> '[]'")
IS_READABLE = sa.text("readable")
FILL_BATCH = 2000
# What a record's kind depends on.
_FLAT_FIELDS = (
    *("team", "mode", "rule", "rule_from", "decided", "action", "would_react", "status", "outcome"),
    *("failed_stage", "model", "model_used", "upstream", "extra_tokens", "extra_cost", "answered"),
)
_NESTED_FIELDS = (
    *("actions", "trials", "candidate_decision", "verdicts", "candidates", "passage_ids", "calls"),
)
_FLAT, _NESTED = itemgetter(*_FLAT_FIELDS), itemgetter(*_NESTED_FIELDS)


class Timestamp(sa.TypeDecorator[str]):
    """ISO 8601 in an entry, and UTC without a zone in the database."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> datetime | None:
        return datetime.fromisoformat(value).astimezone(UTC).replace(tzinfo=None) if value else None

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> str | None:
        return timestamp(value.replace(tzinfo=UTC)) if value else None


metadata = sa.MetaData()

records = sa.Table(
    "records",
    metadata,
    sa.Column("schema_version", sa.Integer, nullable=False),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("time", Timestamp, nullable=False),
    *(sa.Column(name, sa.Text) for name in ("team", "user", "route")),
    sa.Column("stream", sa.Boolean),
    *(sa.Column(name, sa.Text) for name in ("policy", "policy_hash", "mode", "rule", "threshold")),
    *(sa.Column(name, sa.Text) for name in ("decided", "action", "note")),
    sa.Column("status", sa.Integer),
    *(sa.Column(name, sa.Text) for name in ("outcome", "failed_stage", "error")),
    *(sa.Column(name, sa.Double) for name in ("risk", "factual")),
    *(sa.Column(name, sa.Text) for name in ("scenario", "skipped")),
    sa.Column("raw_outputs", sa.JSON),
    *(sa.Column(name, sa.Text) for name in ("bundle_id", "calibration_id", "model", "model_used")),
    *(sa.Column(name, sa.Text) for name in ("upstream", "completion_id", "retriever")),
    *(sa.Column(name, sa.JSON) for name in ("passage_ids", "verdicts", "usage")),
    sa.Column("extra_tokens", sa.BigInteger),
    sa.Column("timings_ms", sa.JSON),
    *(sa.Column(name, sa.Text) for name in ("question", "rewritten_question")),
    sa.Column("candidates", sa.JSON),
    sa.Column("answer", sa.Text),
    sa.Column("signals", sa.JSON, server_default="{}"),
    sa.Column("question_key", sa.Text),
    sa.Column("passages", sa.JSON, server_default="[]"),
    sa.Column("attempts", sa.JSON, server_default="[]"),
    sa.Column("other_users", sa.JSON, server_default="[]"),
    sa.Column("answer_risk", sa.Double),
    sa.Column("answered", sa.Boolean),
    sa.Column("rule_from", sa.Text),
    sa.Column("trials", sa.JSON, server_default="[]"),
    sa.Column("candidate_decision", sa.JSON(none_as_null=True)),
    sa.Column("baseline_decision", sa.JSON(none_as_null=True)),
    sa.Column("extra_cost", sa.Double),
    *(sa.Column(name, sa.Text) for name in ("key_name", "key_owner", "session_id")),
    sa.Column("actions", sa.JSON, server_default="[]"),
    sa.Column("would_react", sa.Text),
    *(sa.Column(name, sa.JSON, server_default="[]") for name in ("calls", "sources", "samples")),
    sa.Column("delivered", sa.JSON(none_as_null=True)),
    # The store's own: which version of the record this is, and summaries for the console.
    sa.Column("revision", sa.BigInteger, server_default="0"),
    sa.Column("verdict", sa.Text),
    sa.Column("guard_ms", sa.Double),
    *(sa.Column(name, sa.Text) for name in ("kind", "tags")),
    sa.Column("readable", sa.Boolean),
    sa.Index(
        "records_by_question",
        *("question_key", "time"),
        sqlite_where=sa.text("question_key IS NOT NULL"),
    ),
    sa.Index(
        "records_by_time",
        *("time", "id", "team", "action", "decided", "rule", "risk"),
        *("verdict", "answer_risk", "guard_ms", "tags"),
    ),
    sa.Index("records_by_kind", "kind", "time", "extra_tokens", "extra_cost", "guard_ms", "risk"),
    sa.Index(
        "records_to_review", "id", "team", "time", "tags", "readable", sqlite_where=IS_READABLE
    ),
    sa.Index("records_by_team", "team", "time", "id"),
    sa.Index("records_with_other_users", "time", "id", sqlite_where=_HAS_OTHER_USERS),
    *(
        sa.Index(
            f"records_by_{name}", name, "time", "id", sqlite_where=sa.text(f'"{name}" IS NOT NULL')
        )
        for name in ("user", "key_owner", "session_id")
    ),
    sa.Index("records_by_completion", "completion_id"),
)


@sa.event.listens_for(records, "before_create")
def _as_partial_on_postgresql(_: sa.Table, connection: sa.Connection, **__: Any) -> None:
    """Not before, since naming that dialect loads it."""
    for index in records.indexes if connection.dialect.name == "postgresql" else ():
        index.dialect_options["postgresql"]["where"] = index.dialect_options["sqlite"]["where"]


_INDEXED = {column.name for index in records.indexes for column in index.columns}
ENTRIES = sa.select(*(records.c[name] for name in FIELDS))

labels = sa.Table(
    "labels",
    metadata,
    sa.Column("id", sa.Text, sa.ForeignKey("records.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("wrong", sa.Boolean, nullable=False),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("time", Timestamp, nullable=False),
    sa.Column("first_wrong", sa.Boolean),
    sa.Column("feedback_wrong", sa.Boolean),
    sa.Index("labels_by_source", "source", "time"),
)

erasures = sa.Table(
    "erasures",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("time", Timestamp, nullable=False),
    sa.Column("user_hash", sa.Text, nullable=False),
    sa.Column("team", sa.Text),
    sa.Column("removed", sa.JSON, nullable=False),
    sa.Index("erasures_by_time", "time"),
)

policies = sa.Table(
    "policies",
    metadata,
    sa.Column("hash", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("files", sa.JSON, nullable=False),
)


def insert_into(table: sa.Table, dialect: sa.Dialect) -> Any:
    """With `on_conflict_do_update`, which both of our databases have."""
    if dialect.name == "postgresql":
        from sqlalchemy.dialects.postgresql import insert as for_postgres

        return for_postgres(table)
    from sqlalchemy.dialects.sqlite import insert

    return insert(table)


class _OtherUsers(sa.FunctionElement[str]):
    """A record's `other_users` as a table."""

    name, inherit_cache = "other_users", True


@compiles(_OtherUsers)
def _as_rows(_element: _OtherUsers, compiler: Any, **_: Any) -> str:
    function = "json_each" if compiler.dialect.name == "sqlite" else "json_array_elements_text"
    return f"{function}(records.other_users)"


def naming(user: str) -> list[sa.ColumnElement[bool]]:
    """The ways in which a record names who asked. Each has its index, and no record fits two."""
    c, others = records.c, _OtherUsers().table_valued("value", name="others")
    is_other, is_not_user = sa.exists().where(others.c.value == user), c.user.is_distinct_from(user)
    is_neither = is_not_user & c.session_id.is_distinct_from(user)
    # Through an expression, so that the planner takes the owner's index.
    has_no_user = c.user.concat("").is_(None)
    return [
        c.user == user,
        sa.and_(c.session_id == user, is_not_user),
        sa.and_(_HAS_OTHER_USERS, is_neither, is_other),
        sa.and_(c.key_owner == user, has_no_user, is_neither, ~is_other),
    ]


def summaries(entry: Mapping[str, Any]) -> dict[str, Any]:
    """Most records hold no list, and are one of a few that differ in anything that counts here."""
    if any(_NESTED(entry)):
        return _summaries(entry)
    return _of_a_plain_record(_FLAT(entry), bool(entry["answer"]))


@lru_cache(maxsize=256)
def _of_a_plain_record(values: tuple[Any, ...], has_answer: bool) -> dict[str, Any]:
    flat = dict(zip(_FLAT_FIELDS, values, strict=True))
    return _summaries({**dict.fromkeys(_NESTED_FIELDS, ()), **flat, "answer": has_answer})


def _summaries(entry: Mapping[str, Any]) -> dict[str, Any]:
    kind = kind_of(entry)
    is_kept = entry["answer"] or any(call["arguments"] for call in entry["calls"] or ())
    tags = tags_of(kind, entry)
    return {"kind": encoded(kind), "tags": tags, "readable": bool(is_kept and kind.fate)}


def fill_in(connection: sa.Connection, after: str | None = None) -> str | None:
    """Summarises a batch of the records that an earlier release wrote. Returns its last id."""
    c, has_answer = records.c, records.c.answer.is_not(None).label("answer")
    needed = (c[name] for name in ("id", *_FLAT_FIELDS, *_NESTED_FIELDS))
    query = sa.select(*needed, has_answer).where(c.kind.is_(None))
    if after is not None:
        query = query.where(c.id > after).order_by(c.id)
    if not (rows := connection.execute(query.limit(FILL_BATCH)).mappings().all()):
        return None
    values = [{"own": row["id"], **summaries(dict(row))} for row in rows]
    connection.execute(records.update().where(c.id == sa.bindparam("own")), values)
    return str(rows[-1]["id"])


def user_hash(receipt_id: str, user: str) -> str:
    return hashlib.sha256(f"{receipt_id}:{user}".encode()).hexdigest()


class _Direct:
    """A statement for SQLite's own driver, on a connection that it keeps. SQLAlchemy's work on
    either takes longer than the insert."""

    def __init__(self, statement: Any, engine: sa.Engine) -> None:
        self._engine, compiled = engine, statement.compile(dialect=engine.dialect)
        # SQLAlchemy's names are a subclass of str, which a dict is slow to look up.
        names = [sys.intern(str(name)) for name in compiled.positiontup]
        self._sql, self._in_order = str(compiled), itemgetter(*names)
        kinds = [(place, records.c[name].type) for place, name in enumerate(names)]
        self._json = [(n, kind.none_as_null) for n, kind in kinds if isinstance(kind, sa.JSON)]
        self._flags = [n for n, kind in kinds if isinstance(kind, sa.Boolean)]
        self._time = names.index("time")
        self._lock = threading.RLock()
        self._kept: Any = None

    def commit(self, rows: Sequence[Row]) -> None:
        values = list(map(self._values, rows))
        with self._lock:
            if self._kept is None:
                self._kept = self._engine.raw_connection()
                self._kept.dbapi_connection.isolation_level = None
            connection = self._kept.dbapi_connection
            try:
                if len(values) == 1:
                    connection.execute(self._sql, values[0])
                else:
                    connection.execute("BEGIN")
                    connection.executemany(self._sql, values)
                    connection.execute("COMMIT")
            except BaseException as error:
                self.close()
                if isinstance(error, sqlite3.Error):
                    raise DBAPIError.instance(None, None, error, sqlite3.Error) from None
                raise

    def close(self) -> None:
        """What it has not committed is rolled back."""
        with self._lock:
            if kept := self._kept:
                self._kept = None
                kept.invalidate()

    def _values(self, row: Row) -> list[Any]:
        values = list(self._in_order(row))
        moment = timestamp(datetime.fromisoformat(row["time"]).astimezone(UTC))
        values[self._time] = moment[:-1].replace("T", " ")
        for place, may_be_null in self._json:
            if (value := values[place]) is not None or not may_be_null:
                values[place] = "[]" if type(value) is list and not value else ascii_json(value)
        # For each bool or None, the driver would search for an adapter. SQLite stores NaN as NULL.
        for place in self._flags:
            if type(values[place]) is bool:
                values[place] = int(values[place])
        return [nan if value is None else value for value in values]


class Upsert:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine, insert = engine, insert_into(records, engine.dialect)
        self._upsert = insert.on_conflict_do_update(
            index_elements=["id"],
            set_={column.name: column for column in insert.excluded if column.name != "id"},
            where=records.c.revision <= insert.excluded.revision,
        )
        self._direct = _Direct(self._upsert, engine) if engine.dialect.name == "sqlite" else None
        self._remember = insert_into(policies, engine.dialect).on_conflict_do_nothing()
        self._erased = erasures.select().where(erasures.c.time >= sa.bindparam("since"))

    def write(self, entries: Sequence[Entry]) -> None:
        """In one transaction."""
        texts, rows = _texts_and_rows(entries)
        if self._direct and rows and not texts:
            self._direct.commit(self._unerased(rows, self._engine.connect))
            return
        with self._engine.begin() as connection:
            if texts:
                connection.execute(self._remember, texts)
            if rows := self._unerased(rows, lambda: nullcontext(connection)):
                connection.execute(self._upsert, rows)
            elif not entries:
                connection.execute(records.delete().where(sa.false()))  # Can it be written at all?

    def close(self) -> None:
        """With every other connection of its engine."""
        if self._direct:
            self._direct.close()
        self._engine.dispose()

    def _unerased(
        self, rows: list[Row], connect: Callable[[], AbstractContextManager[sa.Connection]]
    ) -> list[Row]:
        if not (named := [row["time"] for row in rows if users_of(row) or row["key_owner"]]):
            return rows
        with connect() as connection:
            for receipt in connection.execute(self._erased, {"since": min(named)}).mappings():
                rows = [row for row in rows if not _erases(dict(receipt), row, users_of(row))]
                for row in rows:
                    if row["key_owner"] and _erases(dict(receipt), row, [row["key_owner"]]):
                        row["key_owner"] = None
        return rows


def _texts_and_rows(entries: Sequence[Entry]) -> tuple[list[Entry], list[Row]]:
    """The rows are the latest for each id, in one order, so that two writers cannot deadlock."""
    now, texts, latest = time.time_ns(), [], {}
    for entry in entries:
        if POLICY_FILES in entry:
            texts.append(entry)
            continue
        row = latest[entry["id"]] = {**_OLDER_SCHEMAS, "revision": now, **entry}
        row["verdict"] = overall(entry["verdicts"]) if entry["verdicts"] else None
        row["guard_ms"] = _delay(entry["timings_ms"] or {})
        row.update(summaries(row))
    return texts, list(map(latest.__getitem__, sorted(latest)))


def fitted(entry: Entry) -> Entry:
    """For an entry that the database has refused: each value as its column can hold it."""
    row = dict.fromkeys(FIELDS) | storable(entry) | {"revision": entry.get("revision", 0)}
    for name in FIELDS:
        kind, value = records.c[name].type, row[name]
        if isinstance(kind, sa.Text) and value is not None:
            row[name] = as_label(str(value)) if name in _INDEXED else str(value)
        elif isinstance(kind, sa.Integer | sa.Double):
            most = MAX_NUMBER if name == "extra_tokens" else 2**31 - 1
            row[name] = max(-most, min(value, most)) if isinstance(value, int | float) else None
    return Entry(row)


def _delay(spent: Mapping[str, float]) -> float:
    """What the client waited for. The lookups and checks after its reply are `deferred`."""
    later = spent.get("act", 0) + spent.get("check", 0) - spent.get("deferred", 0)
    return spent.get("score", 0) + max(later, 0) + spent.get("second_answer", 0)


def _erases(receipt: Mapping[str, Any], row: Mapping[str, Any], names: Sequence[str]) -> bool:
    """A request that was in flight, or waiting on another machine, when its user was erased."""
    in_scope = row["time"] <= receipt["time"] and receipt["team"] in (None, row["team"])
    hashes = (user_hash(receipt["id"], name) for name in names)
    return bool(in_scope and receipt["user_hash"] in hashes)
