"""Notice that an open SQLite database has been deleted, moved or replaced.

SQLite itself goes on writing to files that nobody can find any more.
"""

import os
import sqlite3
import time
from contextlib import closing, suppress
from operator import attrgetter
from pathlib import Path

from hallucibot_guard.errors import StoreAwayError

BESIDE = ("-wal", "-shm")
SETTLE_SECONDS = 1
# No store is smaller than its first page.
LEAST_BYTES = 4096
_identity = attrgetter("st_dev", "st_ino")


class SqliteFiles:
    """The database, its journal and the journal's index, as they were when we opened them."""

    def __init__(self, path: Path, lock_wait_seconds: float) -> None:
        # While it is open, the journal stays, and no other file can take these inodes.
        self._connection = sqlite3.connect(path, lock_wait_seconds, check_same_thread=False)
        self._connection.execute("PRAGMA schema_version").fetchall()
        self._paths = [path.absolute(), *(Path(f"{path.resolve()}{end}") for end in BESIDE)]
        self._inodes = list(map(_inode, self._paths))
        # Each commit looks at these. Where SQLite cannot keep its journal, there is only one.
        self._known = {
            bytes(path): inode
            for path, inode in zip(self._paths, self._inodes, strict=True)
            if inode
        }

    def are_in_place(self) -> bool:
        try:
            found = list(map(os.stat, self._known))
        except OSError:
            return False
        is_same = [*map(_identity, found)] == [*self._known.values()]
        return is_same and self._inodes[0] is not None and found[0].st_size >= LEAST_BYTES

    def sync(self) -> None:
        """Commits reach the disk. Closing the journal is safe, since it holds no locks."""
        with suppress(FileNotFoundError), self._paths[1].open("r+b") as journal:
            os.fsync(journal.fileno())

    def abandon(self) -> None:
        """Our journal goes into our file, wherever that is now. If it stayed where it is, SQLite
        would apply it to the next file of that name, and corrupt it."""
        if _inode(path := self._paths[0]) == self._inodes[0] and path.stat().st_size < LEAST_BYTES:
            path.unlink()  # It was emptied, and the journal would fill it with fragments.
        with closing(self._connection), suppress(sqlite3.Error):
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        for path, inode in zip(self._paths[1:], self._inodes[1:], strict=True):
            if inode and _inode(path) == inode:
                path.unlink(missing_ok=True)

    def close(self) -> None:
        self._connection.close()


def require_back(path: Path) -> None:
    """We make no new file, since the old one may be moved back over it."""
    if not path.exists():
        advice = "Put it back, or restart to begin a new one"
        raise StoreAwayError(f"the audit store {path} is gone. {advice}")
    is_in_use = Path(f"{path.resolve()}-wal").exists()
    if not is_in_use and abs(time.time() - path.stat().st_mtime) < SETTLE_SECONDS:
        raise StoreAwayError(f"the audit store {path} may still be being copied")


def _inode(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_dev, found.st_ino
