"""The statements that put entries into the database, once each and in their latest revision."""

import hashlib
import time
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any

import sqlalchemy as sa

from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.record import overall
from hallucibot_guard.audit.tables import erasures, policies, records

POLICY_FILES = "files"
"""A row with this key is a policy's text, which waits on disk as entries do."""
_OLDER_SCHEMAS: dict[str, Any] = {
    "signals": {},
    "question_key": None,
    "passages": [],
    "attempts": [],
}


def insert_into(table: sa.Table, dialect: sa.Dialect) -> Any:
    """With `on_conflict_do_update`, which both of our databases have."""
    if dialect.name == "postgresql":
        from sqlalchemy.dialects.postgresql import insert as for_postgres

        return for_postgres(table)
    from sqlalchemy.dialects.sqlite import insert

    return insert(table)


def user_hash(receipt_id: str, user: str) -> str:
    return hashlib.sha256(f"{receipt_id}:{user}".encode()).hexdigest()


class _Direct:
    """A statement compiled once. Binding 50 columns by name takes longer than SQLite's insert."""

    def __init__(self, statement: Any, dialect: sa.Dialect) -> None:
        compiled = statement.compile(dialect=dialect)
        self.sql, names = str(compiled), compiled.positiontup
        self._in_order = itemgetter(*names)
        kinds = (records.c[name].type.dialect_impl(dialect) for name in names)
        self._converters = [
            (place, convert)
            for place, kind in enumerate(kinds)
            if (convert := kind.bind_processor(dialect))
        ]

    def values(self, row: Mapping[str, Any]) -> tuple[Any, ...]:
        values = list(self._in_order(row))
        for place, convert in self._converters:
            values[place] = convert(values[place])
        return tuple(values)


class Upsert:
    def __init__(self, dialect: sa.Dialect) -> None:
        insert = insert_into(records, dialect)
        self._upsert = insert.on_conflict_do_update(
            index_elements=["id"],
            set_={column.name: column for column in insert.excluded if column.name != "id"},
            where=records.c.revision <= insert.excluded.revision,
        )
        self._direct = _Direct(self._upsert, dialect) if dialect.name == "sqlite" else None
        self._remember = insert_into(policies, dialect).on_conflict_do_nothing()
        self._erased = erasures.select().where(erasures.c.time >= sa.bindparam("since"))

    def write(self, connection: sa.Connection, entries: Sequence[Entry]) -> None:
        now, latest = time.time_ns(), dict[str, dict[str, Any]]()
        for entry in entries:
            if POLICY_FILES in entry:
                connection.execute(self._remember, entry)
                continue
            spent = entry["timings_ms"] or {}
            latest[entry["id"]] = {
                **_OLDER_SCHEMAS,
                "revision": now,
                **entry,
                "verdict": overall(entry["verdicts"]) if entry["verdicts"] else None,
                "guard_ms": spent.get("score", 0) + spent.get("act", 0) + spent.get("check", 0),
            }
        # In one order, so that two writers of the same records cannot deadlock.
        rows = [latest[record_id] for record_id in sorted(latest)]
        if named := [row["time"] for row in rows if row["user"] is not None]:
            for receipt in connection.execute(self._erased, {"since": min(named)}).mappings():
                rows = [row for row in rows if not _is_erased(row, dict(receipt))]
        if rows and self._direct:
            connection.exec_driver_sql(self._direct.sql, list(map(self._direct.values, rows)))
        elif rows:
            connection.execute(self._upsert, rows)
        elif not entries:
            connection.execute(records.delete().where(sa.false()))  # Can it be written at all?


def _is_erased(row: Mapping[str, Any], receipt: Mapping[str, Any]) -> bool:
    """A request that was in flight, or waiting on another machine, when its user was erased."""
    in_scope = row["time"] <= receipt["time"] and receipt["team"] in (None, row["team"])
    is_named = in_scope and row["user"] is not None
    return bool(is_named and user_hash(receipt["id"], row["user"]) == receipt["user_hash"])
