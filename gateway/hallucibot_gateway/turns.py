"""An output that several processes write whole lines to."""

import io
from pathlib import Path
from typing import TextIO


class InTurn(io.StringIO):
    """A pipe mixes the writes of two processes once a line is over 4 kB."""

    def __init__(self, stream: TextIO, folder: Path) -> None:
        self._stream, self._lock = stream, (folder / "log.lock").open("w")

    def write(self, text: str) -> int:
        import fcntl  # Windows has none, and no workers.

        fcntl.flock(self._lock, fcntl.LOCK_EX)
        try:
            written = self._stream.write(text)
            self._stream.flush()
            return written
        finally:
            fcntl.flock(self._lock, fcntl.LOCK_UN)
