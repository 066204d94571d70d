"""The audit store is deleted, moved or replaced while the gateway serves."""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from hallucibot_guard.audit.spool import REJECTED, Spool
from hallucibot_guard.audit.store import AuditStore
from support.gateway import chat, eventually, run_command
from support.records import entry

STORE = Path("data/audit.db")
AUDIT = {"url": f"sqlite:///{STORE}"}


def sent(gateway, count=3):
    replies = [gateway.post(chat(stream=n % 2 == 0)) for n in range(count)]
    assert {reply.status_code for reply in replies} == {200}
    return [reply.headers["x-hallucibot-id"] for reply in replies]


def stored(*gateways):
    """As another process finds it."""
    for gateway in gateways:
        eventually(lambda services=gateway.services: not services.store.losses)
        gateway.records()
        assert not gateway.services.unready
    exported = run_command("audit", "export").stdout
    with closing(sqlite3.connect(STORE)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        ids = [found for (found,) in database.execute("SELECT id FROM records ORDER BY time")]
    assert all(each in exported for each in ids)
    return ids


@pytest.mark.parametrize(
    "remove",
    [
        STORE.unlink,
        lambda: [path.unlink() for path in STORE.parent.glob("audit.db*") if path.is_file()],
        lambda: shutil.rmtree(STORE.parent),
        lambda: STORE.write_bytes(b""),
        lambda: STORE.write_text("A stray redirection.\n"),
    ],
    ids=["the file", "all its files", "its folder", "emptied", "overwritten"],
)
def test_records_wait_for_a_restart_when_the_store_is_deleted(start, remove):
    first = start(audit=AUDIT)
    sent(first)
    first.records()
    remove()
    ids = sent(first)
    assert "is gone" in first.services.unready and not STORE.exists()
    eventually(lambda: first.lines("audit_store_gone"))
    first.close()
    assert stored(start(audit=AUDIT)) == ids


def test_an_idle_gateway_notices_and_a_store_that_comes_back_is_whole(start):
    gateway = start(audit=AUDIT)
    ids = sent(gateway)
    STORE.rename("elsewhere.db")
    eventually(lambda: gateway.services.unready)
    ids += sent(gateway)
    Path("elsewhere.db").rename(STORE)
    assert stored(gateway) == ids and len(gateway.lines("audit_store_gone")) == 1


def test_two_gateways_go_on_in_a_store_that_takes_the_place_of_theirs(start):
    with closing(AuditStore("sqlite:///backup.db")) as backup:
        backup.write([restored := entry()])
    one, other = start(audit=AUDIT), start(audit=AUDIT)
    sent(one), sent(other), one.records(), other.records()
    Path("backup.db").replace(STORE)
    ids = sent(one) + sent(other)
    assert stored(one, other) == [restored["id"], *ids]
    eventually(lambda: one.services.store.policy_files(one.records()[-1]["policy_hash"]))


def test_a_deleted_journal_loses_nothing(start):
    gateway = start(audit=AUDIT)
    ids = sent(gateway)
    Path(f"{STORE}-wal").unlink()
    ids += sent(gateway)
    assert stored(gateway) == ids


def test_records_wait_while_postgresql_lacks_their_table(start, database):
    import psycopg

    gateway = start(audit={"url": database.url})
    with psycopg.connect(database.url, autocommit=True) as connection:
        connection.execute("ALTER TABLE records RENAME TO away")
        ids = sent(gateway)
        eventually(lambda: gateway.services.unready)
        connection.execute("ALTER TABLE away RENAME TO records")
    assert [record["id"] for record in gateway.records()] == ids
    assert not gateway.services.unready


@pytest.mark.parametrize(("when_full", "status"), [("refuse", 503), ("serve", 200)])
def test_readiness_returns_with_room_though_no_request_comes(start, when_full, status):
    gateway = start(audit={"when_full": when_full, "max_waiting_mb": 1})
    Path("audit.db-waiting").write_text("A file stands where the folder should be.")
    with closing(sqlite3.connect("audit.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert gateway.post(chat()).status_code == status
        eventually(gateway.lines)
        assert bool(gateway.services.unready) == (when_full == "refuse")
        Path("audit.db-waiting").unlink()
        eventually(lambda: not gateway.services.unready)
        assert gateway.services.writer.outage and sent(gateway)


def test_a_gateway_prunes_and_retries_what_was_rejected(start):
    old = datetime.now(UTC) - timedelta(days=9)
    (store := AuditStore("sqlite:///audit.db")).write([entry(time=old, question="Zebra?")])
    huge, broken = {**entry(), "extra_tokens": 10**30}, {"id": "no time"}
    spool = Spool(Path("audit.db-waiting"))
    spool.append([entry(time=old, question="Zebra?"), huge, broken], REJECTED)
    gateway = start(audit={"keep_days": 5})
    eventually(lambda: store.find(huge["id"]) and not spool.oldest())
    assert spool.read(spool.folder / REJECTED) == [broken]
    assert eventually(lambda: gateway.lines("pruned"))[0]["records"] == 2
    files = [Path("audit.db"), Path("audit.db-wal")]
    eventually(lambda: not any(b"Zebra" in path.read_bytes() for path in files))
