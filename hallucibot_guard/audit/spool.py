"""Records that wait on disk for the database. Several processes may share the folder."""

import json
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from hallucibot_guard.audit.entry import days_ago
from hallucibot_guard.errors import StoreError

SEGMENT_BYTES = 1 << 20
OPEN, SEALED, REJECTED = "open.jsonl", "sealed-*.jsonl", "rejected.jsonl"
TRIAL = "trial"
Row = dict[str, Any]


class Spool:
    def __init__(self, folder: Path, max_mb: int = 1024) -> None:
        self.folder, self._max_bytes = folder, max_mb << 20
        self._counted = (0.0, 0)

    def append(self, rows: Sequence[Row], name: str = OPEN) -> None:
        # It starts a new line, in case a full disk cut the last one short.
        data = b"\n" + "\n".join(map(json.dumps, rows)).encode()
        with self._locked():
            when, size = self._counted
            if time.monotonic() - when > 1:
                when, size = time.monotonic(), self.size()
            # A rejected row only moves, and a full folder must still be able to empty.
            if size + len(data) > self._max_bytes and name != REJECTED:
                self._counted = when, size
                raise StoreError(f"{self.folder} is at its limit of {self._max_bytes >> 20} MiB")
            self._counted = when, size + len(data)
            if _add(self.folder / name, data) >= SEGMENT_BYTES and name == OPEN:
                self._seal()

    def try_room(self, rows: Sequence[Row]) -> None:
        """Raises StoreError if rows of this size would still not fit. It keeps nothing."""
        try:
            self.append([{"": " " * len(json.dumps(rows))}], TRIAL)
        finally:
            with suppress(OSError):
                (self.folder / TRIAL).unlink()

    def retry_rejected(self) -> None:
        """Another release, or a mended database, may take them."""
        if (self.folder / REJECTED).exists():
            with self._locked():
                self._seal(REJECTED)

    def oldest(self) -> Path | None:
        """A file that nothing is added to any more."""
        if not any(self.folder.glob(SEALED)) and (self.folder / OPEN).exists():
            with self._locked():
                self._seal()
        return min(self.folder.glob(SEALED), default=None)

    def read(self, path: Path) -> list[Row]:
        rows = []
        with suppress(FileNotFoundError):  # Another process has delivered it.
            for line in path.read_bytes().splitlines():
                with suppress(ValueError):  # Cut short, so its request was told that it failed.
                    rows.append(json.loads(line))
        return [row for row in rows if isinstance(row, dict)]

    def done(self, path: Path) -> None:
        with self._locked():
            path.unlink(missing_ok=True)

    def size(self) -> int:
        total = 0
        for path in self.folder.glob("*.jsonl"):
            with suppress(FileNotFoundError):
                total += path.stat().st_size
        return total

    def remove(self, matches: Callable[[Row], bool], mend: Callable[[Row], Row] = dict) -> int:
        """How many different records it removed. The others stay as `mend` returns them."""
        removed = set()
        for path in self._files():
            with self._locked():
                rows = self.read(path)
                if (kept := [mend(row) for row in rows if not matches(row)]) != rows:
                    (part := self.folder / "rewritten").unlink(missing_ok=True)
                    _add(part, "\n".join(map(json.dumps, kept)).encode())
                    part.replace(path)
                    _sync_folder(self.folder)
                    removed |= {row.get("id") for row in rows if matches(row)}
        return len(removed)

    def prune(self, by_team: Mapping[str, int | None], others: int | None) -> int:
        """Remove what is past its team's days, as the store does."""

        def is_old(row: Row) -> bool:
            days = by_team.get(str(row.get("team")), others)
            return bool(days and "time" in row and str(row["time"]) < days_ago(days))

        return self.remove(is_old) if others or any(by_team.values()) else 0

    def _files(self) -> Iterator[Path]:
        """First those that may be sealed meanwhile."""
        yield from self.folder.glob(OPEN)
        yield from self.folder.glob(REJECTED)
        yield from sorted(self.folder.glob("*.jsonl"))

    def _seal(self, name: str = OPEN) -> None:
        with suppress(FileNotFoundError):
            (self.folder / name).rename(self.folder / SEALED.replace("*", str(time.time_ns())))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.folder / "lock", timeout=10).acquire(poll_interval=0.002):
                yield
        except OSError as error:
            raise StoreError(f"{self.folder}: {error.strerror or 'it stays locked'}") from None


def _add(path: Path, data: bytes) -> int:
    """Returns the file's size, once the data is on the disk itself."""
    with open(path, "ab", opener=_private) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
        size = file.tell()
    if size == len(data):
        _sync_folder(path.parent)
    return size


def _sync_folder(folder: Path) -> None:
    """A new name is lost in a power failure unless its folder is synced too."""
    with suppress(OSError):  # Windows and some network file systems cannot.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
