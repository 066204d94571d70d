"""The replies that have been paid for, and the files that keep them between runs."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from hallucibot_guard.errors import InputError
from hallucibot_guard.wire.logprobs import Token

FORMAT_VERSION = 1
_WEIGHED = {"logprobs", "alternatives"}


class Reply(BaseModel, frozen=True):
    text: str = ""
    finish_reason: str | None = None
    refused: bool = False
    """The API marked it as a refusal."""
    tokens: int = 0
    seconds: float = 0.0
    logprobs: tuple[Token, ...] | None = None
    """None if they were not asked for."""
    alternatives: tuple[tuple[Token, ...], ...] = ()

    def as_chat(self, *, weighed: bool = True) -> dict[str, Any]:
        """As an upstream would give it."""
        choice: dict[str, Any] = {"message": {"content": self.text}}
        if weighed and self.logprobs:
            entries = [{"token": text, "logprob": value} for text, value in self.logprobs]
            for entry, top in zip(entries, self.alternatives, strict=False):
                entry["top_logprobs"] = [{"token": text, "logprob": value} for text, value in top]
            choice["logprobs"] = {"content": entries}
        return {"choices": [choice], "usage": {"total_tokens": self.tokens}}


def request_key(body: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()[:32]


class Journal:
    """Replies by endpoint and request. It reads the files of all shards in the folder, and appends
    to its own.

    A reply that is filed under its request alone belongs to the first endpoint that claims its
    model's replies.
    """

    def __init__(self, folder: Path, name: str = "calls") -> None:
        self._path = folder / f"{name}.jsonl"
        self._replies: dict[str, Reply] = {}
        self._owners: dict[str, str] = {}
        self.claimed: list[str] = []
        """The models whose replies were claimed in this run."""
        self.tokens = 0
        """What the replies in its own file cost."""
        for path in sorted(folder.glob("calls*.jsonl")):
            self._read(path)

    def get(self, endpoint: str, body: Mapping[str, Any]) -> Reply | None:
        reply = self._replies.get(request_key({endpoint: body}))
        if reply is None and self._owners.get(body["model"], endpoint) == endpoint:
            return self._replies.get(request_key(body))
        return reply

    def add(self, endpoint: str, body: Mapping[str, Any], reply: Reply) -> None:
        key = request_key({endpoint: body})
        self._append(
            {
                "key": key,
                **reply.model_dump(exclude=None if reply.logprobs is not None else _WEIGHED),
            }
        )
        self._replies[key] = reply
        self.tokens += reply.tokens

    def claim(self, endpoint: str, body: Mapping[str, Any]) -> None:
        if (model := body["model"]) not in self._owners and request_key(body) in self._replies:
            self._append({"model": model, "endpoint": endpoint})
            self._owners[model] = endpoint
            self.claimed.append(model)

    def _append(self, row: Mapping[str, Any]) -> None:
        line = json.dumps({"format_version": FORMAT_VERSION, **row})
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("a+b") as file:
            if file.tell():
                file.seek(-1, 2)
            was_torn = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * was_torn + line.encode() + b"\n")

    def _read(self, path: Path) -> None:
        with path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                # A line that a kill cut short is skipped, and its call is made again.
                with suppress(ValueError, ValidationError, KeyError, TypeError):
                    row = json.loads(line)
                    if (version := row["format_version"]) != FORMAT_VERSION:
                        cause = f"format {version}, but this version reads {FORMAT_VERSION}"
                        raise InputError(f"{path}:{number}: {cause}")
                    if "endpoint" in row:
                        self._owners.setdefault(row["model"], row["endpoint"])
                        continue
                    self._replies[row["key"]] = reply = Reply.model_validate(row)
                    self.tokens += reply.tokens if path == self._path else 0
