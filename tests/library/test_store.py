import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import create_engine, text

from hallucibot_guard.audit.database import open_database, upgrade
from hallucibot_guard.audit.entry import Retention, to_entry
from hallucibot_guard.audit.record import FIELDS, SCHEMA_VERSION
from hallucibot_guard.audit.spool import Spool
from hallucibot_guard.audit.store import BATCH, AuditStore, Filter
from hallucibot_guard.audit.tables import metadata, records
from hallucibot_guard.config.schema import Config
from hallucibot_guard.errors import StoreError
from support.records import new_record

URL = "sqlite:///audit.db"


def entries(count, **fields):
    return [to_entry(new_record(**fields), Retention(), ()) for _ in range(count)]


def test_the_migrations_the_tables_and_the_record_agree():
    open_database(URL, create=True)
    with create_engine("sqlite://").begin() as connection:
        upgrade(connection)
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        assert compare_metadata(context, metadata) == []
    own = ("revision", "verdict", "guard_ms", "kind", "tags", "readable")
    assert tuple(records.c.keys()) == (*FIELDS, *own)
    assert Path("audit.db").stat().st_mode & 0o077 == 0


def test_batches_lose_and_repeat_nothing_when_times_are_equal():
    written = entries(2 * BATCH + 1, time=datetime.now(UTC))
    store = AuditStore(URL)
    store.write(written)
    expected = sorted(written, key=lambda entry: entry["id"])
    assert list(store.search(Filter())) == expected
    assert list(store.search(Filter(), newest_first=True)) == expected[::-1]


def test_pruning_goes_by_team_and_in_batches():
    old = datetime.now(UTC) - timedelta(days=10)
    store = AuditStore(URL)
    store.write(entries(BATCH + 1, team="gone", time=old) + entries(1, team="long", time=old))
    store.write(entries(1, team="gone"))
    config = Config(
        upstreams={"u": {"base_url": "http://127.0.0.1:1"}},
        teams={"long": {"keys": "k", "audit": {"keep_days": 30}}},
        audit={"keep_days": 5},
    )
    assert list(store.prune(*config.keep_days)) == [BATCH, 1]
    assert [entry["team"] for entry in store.search(Filter())] == ["long", "gone"]


def test_a_newer_or_foreign_file_is_refused_and_left_alone():
    AuditStore(URL).close()
    with closing(sqlite3.connect("audit.db")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '99'")
    with pytest.raises(StoreError, match="from a newer version"):
        AuditStore(URL)
    Path("other.db").write_text("Not a database. " * 20)
    with pytest.raises(StoreError, match="not a database"):
        AuditStore("sqlite:///other.db")
    assert Path("other.db").read_text() == "Not a database. " * 20


def test_a_store_of_schema_1_is_migrated_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as database:
        database.executescript((Path(__file__).parent / "audit_schema_1.sql").read_text())
    store = AuditStore(f"sqlite:///{tmp_path}/old.db")
    (old,) = store.search(Filter())
    assert (old["schema_version"], old["question"], old["risk"]) == (1, "Who won?", 0.75)
    assert (old["passage_ids"], old["signals"], old["question_key"]) == (["a.md#1"], {}, None)
    store.write([{**old, "id": "new", "signals": {"retrieval": 0.5}}])
    assert store.find("new")[0]["signals"] == {"retrieval": 0.5}


@pytest.mark.parametrize("version", range(1, SCHEMA_VERSION + 1))
def test_a_store_of_every_schema_keeps_every_value(version):
    def contents(columns=None):
        with closing(sqlite3.connect("audit.db")) as database:
            database.row_factory = sqlite3.Row
            names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            tables = columns or {name: "*" for (name,) in names if name != "alembic_version"}
            return {
                name: list(map(dict, database.execute(f"SELECT {chosen} FROM {name}")))
                for name, chosen in tables.items()
            }

    with closing(sqlite3.connect("audit.db")) as database:
        database.executescript(Path(__file__).with_name(f"audit_schema_{version}.sql").read_text())
    before = {name: rows for name, rows in contents().items() if rows}
    entries = list(AuditStore(URL).search(Filter()))
    assert [entry["schema_version"] for entry in entries] == [version] * len(before["records"])
    assert contents({name: ",".join(rows[0]) for name, rows in before.items()}) == before


@pytest.mark.parametrize("version", [None, *range(1, SCHEMA_VERSION + 1)])
def test_indexes_leave_out_the_records_without_a_value_and_are_still_used(version):
    if version:
        with closing(sqlite3.connect("audit.db")) as database:
            schema = Path(__file__).with_name(f"audit_schema_{version}.sql")
            database.executescript(schema.read_text())
    AuditStore(URL).close()
    with closing(sqlite3.connect("audit.db")) as database:
        partial = {row[1] for row in database.execute("PRAGMA index_list(records)") if row[4]}
        for column, index in (("user", "records_by_user"), ("question_key", "records_by_question")):
            query = f"EXPLAIN QUERY PLAN SELECT * FROM records WHERE {column} = ? ORDER BY time"
            assert index in partial and index in str(database.execute(query, ["a"]).fetchall())


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("microsecond", [0, 120])
def test_a_row_is_stored_with_nulls_and_the_time_that_queries_compare(count, microsecond):
    moment = datetime(2026, 3, 1, 9, 30, 0, microsecond, UTC)
    with closing(AuditStore(URL)) as store:
        store.write(entries(count, time=moment))
    with closing(sqlite3.connect("audit.db")) as database:
        query = "SELECT time, typeof(user), typeof(risk), typeof(delivered), verdicts FROM records"
        row = (f"2026-03-01 09:30:00.{microsecond:06}", "null", "null", "null", "[]")
        assert database.execute(query).fetchall() == [row] * count


def test_entries_that_are_written_together_are_kept_or_refused_together():
    store, (good, bad, later) = AuditStore(URL), entries(3)
    with pytest.raises(StoreError):
        store.write([good | {"id": "a"}, bad | {"id": "b", "schema_version": None}])
    store.write([later])
    assert [entry["id"] for entry in store.search(Filter())] == [later["id"]]


def test_postgresql_gets_the_same_tables(database):
    with open_database(database.url, create=True).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        partial = "SELECT count(*) FROM pg_indexes WHERE indexdef LIKE '%.records % WHERE %'"
        assert connection.scalar(text(partial)) == 6


def test_waiting_records_are_synced_with_their_folder(monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))
    Spool(Path("waiting")).append(entries(1))
    assert synced == [Path("waiting/open.jsonl").stat().st_ino, Path("waiting").stat().st_ino]
