"""Workers that start at the same moment open the same new SQLite files."""

import sqlite3
import threading
from contextlib import closing

import pytest

from hallucibot_guard.audit.store import AuditStore
from hallucibot_guard.serving.rates import HostWindow


@pytest.mark.parametrize("opening", [HostWindow, lambda path: AuditStore(f"sqlite:///{path}")])
def test_a_worker_waits_for_another_that_is_making_the_file(tmp_path, opening):
    path = tmp_path / "new.db"
    with closing(sqlite3.connect(path, isolation_level=None, check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        (later := threading.Timer(0.3, other.rollback)).start()
        try:
            opening(path).close()
        finally:
            later.join()
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("wal",)
