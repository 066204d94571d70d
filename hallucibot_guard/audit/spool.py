"""Records that wait on disk for the database. Several processes may share the folder."""

import json
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from hallucibot_guard.errors import StoreError

SEGMENT_BYTES = 1 << 20
OPEN, SEALED, REJECTED = "open.jsonl", "sealed-*.jsonl", "rejected.jsonl"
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
            if size + len(data) > self._max_bytes:
                self._counted = when, size
                raise StoreError(f"{self.folder} is at its limit of {self._max_bytes >> 20} MiB")
            self._counted = when, size + len(data)
            with open(self.folder / name, "ab", opener=_private) as file:
                file.write(data)
                is_full = name == OPEN and file.tell() >= SEGMENT_BYTES
            if is_full:
                self._seal()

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

    def remove(self, matches: Callable[[Row], bool]) -> int:
        """How many different records it removed."""
        removed = set()
        for path in self._files():
            with self._locked():
                rows = self.read(path)
                if found := {row.get("id") for row in rows if matches(row)}:
                    part = path.with_suffix(".part")
                    with open(part, "w", opener=_private) as file:
                        file.write("\n".join(json.dumps(row) for row in rows if not matches(row)))
                    part.replace(path)
                    removed |= found
        return len(removed)

    def _files(self) -> Iterator[Path]:
        """The open one first, since it may be sealed meanwhile."""
        yield from self.folder.glob(OPEN)
        yield from sorted(self.folder.glob("*.jsonl"))

    def _seal(self) -> None:
        with suppress(FileNotFoundError):
            (self.folder / OPEN).rename(self.folder / SEALED.replace("*", str(time.time_ns())))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.folder / "lock", timeout=10).acquire(poll_interval=0.002):
                yield
        except OSError as error:
            raise StoreError(f"{self.folder}: {error.strerror or 'it stays locked'}") from None


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
