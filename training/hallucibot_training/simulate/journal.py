"""Every reply that was paid for, appended to a file as it arrives."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from hallucibot_guard.errors import InputError

FORMAT_VERSION = 1


class Reply(BaseModel):
    model_config = ConfigDict(frozen=True)

    text: str = ""
    finish_reason: str | None = None
    refused: bool = False
    """The API marked it as a refusal."""
    tokens: int = 0
    seconds: float = 0.0


def request_key(body: Mapping[str, Any]) -> str:
    """Whatever changes the request changes its key, so a stored reply is never stale."""
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()[:32]


class Journal:
    """Reads the files of all shards in the folder, and appends to its own."""

    def __init__(self, folder: Path, name: str = "calls") -> None:
        self._path = folder / f"{name}.jsonl"
        self._replies: dict[str, Reply] = {}
        self.tokens = 0
        """What the replies in its own file cost."""
        for path in sorted(folder.glob("calls*.jsonl")):
            self._read(path)

    def get(self, body: Mapping[str, Any]) -> Reply | None:
        return self._replies.get(request_key(body))

    def add(self, body: Mapping[str, Any], reply: Reply) -> None:
        key = request_key(body)
        line = json.dumps({"format_version": FORMAT_VERSION, "key": key, **reply.model_dump()})
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("a+b") as file:
            if file.tell():
                file.seek(-1, 2)
            was_torn = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * was_torn + line.encode() + b"\n")
        self._replies[key] = reply
        self.tokens += reply.tokens

    def _read(self, path: Path) -> None:
        with path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                # A line that a kill cut short is skipped, and its call is made again.
                with suppress(ValueError, ValidationError, KeyError, TypeError):
                    row = json.loads(line)
                    if (version := row["format_version"]) != FORMAT_VERSION:
                        cause = f"format {version}, but this version reads {FORMAT_VERSION}"
                        raise InputError(f"{path}:{number}: {cause}")
                    self._replies[row["key"]] = reply = Reply.model_validate(row)
                    self.tokens += reply.tokens if path == self._path else 0
