import errno
import sqlite3
import time
from contextlib import closing

import pytest
import sqlalchemy as sa

from hallucibot_guard.audit.spool import Spool
from hallucibot_guard.audit.store import AuditStore, Filter
from hallucibot_guard.errors import StoreError
from support.gateway import BLOCK, RISKY, chat, eventually, when_risky


def sent(gateway, count, **fields):
    replies = [gateway.post(chat(stream=n % 2 == 0, **fields)) for n in range(count)]
    assert {reply.status_code for reply in replies} == {200}
    return [reply.headers["x-hallucibot-id"] for reply in replies]


def arrived(gateway):
    eventually(lambda: not gateway.services.writer.outage and not gateway.services.spool.size(), 20)
    records = gateway.records()
    assert {record["outcome"] for record in records} == {"complete"}
    return [record["id"] for record in records]


def test_requests_go_on_while_sqlite_is_locked(start):
    gateway = start()
    with closing(sqlite3.connect("audit.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        began = time.monotonic()
        ids = sent(gateway, 20)
        assert time.monotonic() - began < 3 and gateway.services.spool.size()
    assert arrived(gateway) == ids


def test_records_outlive_postgres_and_then_the_gateway(start, database):
    first = start(audit={"url": database.url})
    ids = sent(first, 3)
    database.stop()
    ids += sent(first, 6)
    assert "db-password" not in str(eventually(lambda: first.lines("audit_waiting")))
    assert first.http.get("/readyz").status_code == 200
    first.close()
    second = start(when_risky(BLOCK), audit={"url": database.url})
    ids += sent(second, 3)
    database.start()
    assert arrived(second) == ids
    assert second.services.store.policy_files(second.records()[-1]["policy_hash"])


def test_a_file_that_is_delivered_twice_or_cut_short_gives_each_record_once(start):
    gateway = start()
    ids = sent(gateway, 2)
    older = {**gateway.records()[0], "outcome": "streaming", "revision": 1}
    spool = gateway.services.spool
    spool.folder.mkdir()
    (spool.folder / "open.jsonl").write_text('{"id": "cut sho')
    spool.append([older, *gateway.records(), older])
    assert arrived(gateway) == ids


def test_waiting_files_obey_audit_text_and_erasure(start, database, cli):
    gateway = start(when_risky(BLOCK), audit={"url": database.url, "text": "none"})
    database.stop()
    for user in ("ann", "bob"):
        gateway.post(chat(RISKY, user=user))
    gateway.close()
    files = list(gateway.services.spool.folder.glob("*.jsonl"))
    assert files and not any("Copa" in file.read_text() for file in files)
    database.start()
    assert '"waiting": 1' in cli("audit", "erase", "--user", "ann").out
    assert not any('"ann"' in file.read_text() for file in files)
    assert len(arrived(start(audit={"url": database.url}))) == 1
    assert [entry["user"] for entry in AuditStore(database.url).search(Filter())] == ["bob"]


@pytest.mark.parametrize(("when_full", "status"), [("refuse", 503), ("serve", 200)])
def test_a_full_disk_does_what_the_config_says_and_mends_itself(
    start, monkeypatch, when_full, status
):
    def no_space(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def full(connection, _record, _proxy):
        connection.execute("PRAGMA max_page_count=1")

    gateway = start(audit={"when_full": when_full, "text": "all"})
    engine, long = gateway.services.store._open()[0], chat("Who said " + "so " * 5000)
    sa.event.listen(engine, "checkout", full)
    with monkeypatch.context() as patch:
        patch.setattr("hallucibot_guard.audit.spool._private", no_space)
        assert gateway.post(long).status_code == status
        assert "No space left" in eventually(gateway.lines)[0]["error"]
    assert "hallucibot_audit_lost_total 1.0" in gateway.metrics()
    sa.event.remove(engine, "checkout", full)
    engine.dispose()
    assert gateway.post(long).headers["x-hallucibot-id"] in arrived(gateway)


def test_the_waiting_folder_has_a_limit(tmp_path):
    spool = Spool(tmp_path / "waiting", max_mb=1)
    spool.append([{"text": "x" * 700_000}])
    with pytest.raises(StoreError, match="limit of 1 MiB"):
        spool.append([{"text": "x" * 700_000}])
