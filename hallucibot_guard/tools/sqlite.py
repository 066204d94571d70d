"""SQLite files that several processes open at once."""

import sqlite3
import time

WAIT_SECONDS, PAUSE_SECONDS = 10, 0.01


def use_wal(connection: sqlite3.Connection) -> None:
    """Of two processes that switch a new file together, SQLite refuses one at once, whatever its
    timeout, because both hold a lock for reading."""
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL").fetchall()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(PAUSE_SECONDS)
        else:
            return
