"""The log: JSON lines on standard output."""

import json
import sys
import threading
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, TextIO

from hallucibot_guard.audit.entry import timestamp

_encode = json.JSONEncoder(check_circular=False).encode


class Log:
    def __init__(self, stream: TextIO | None = None, shared: Path | None = None) -> None:
        """`shared` is the scratch folder of several workers. They take turns, because a pipe mixes
        the writes of two processes once a line is over 4 kB."""
        self._stream = stream or sys.stdout
        self._turn: AbstractContextManager[object] = threading.Lock()
        if shared:
            from filelock import FileLock

            self._turn = FileLock(shared / "log.lock", poll_interval=0.0005)

    def write(
        self, level: Literal["info", "warning", "error"], event: str, **fields: object
    ) -> None:
        fields["time"] = fields.get("time") or timestamp(datetime.now(UTC))
        line = _encode({"level": level, "event": event, **fields}) + "\n"
        with suppress(OSError), self._turn:  # A closed pipe is no reason to fail requests.
            self._stream.write(line)
            self._stream.flush()
