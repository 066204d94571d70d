"""The tool calls that an answer asks its client to run."""

import json
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from hallucibot_guard.tools.text import well_formed
from hallucibot_guard.wire.jsonbody import Json

MAX_CALLS, MAX_CHARACTERS = 1000, 2_000_000


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """As the model wrote them, which is JSON unless the tool takes free text."""


class Piece(NamedTuple):
    """A whole call, or as much of one as an event holds."""

    place: Hashable
    """The pieces of one call share it."""
    id: str = ""
    name: str = ""
    arguments: str = ""
    is_whole: bool = False
    """It repeats whatever came before it."""
    may_open: bool = True
    """False where the upstream's own calls have such pieces too."""


def piece_of(place: Hashable, item: Json, *, is_whole: bool = False) -> Piece:
    """`item` is a call in any of the three APIs."""
    inner = next((v for v in map(item.get, ("function", "custom")) if isinstance(v, dict)), item)
    given = inner.get("arguments") or inner.get("input") or ""
    arguments = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
    names = (item.get("call_id") or item.get("id"), inner.get("name"))
    call_id, name = (each if isinstance(each, str) else "" for each in names)
    return Piece(place, call_id, name, arguments, is_whole)


@dataclass(slots=True)
class _Growing:
    id: str = ""
    name: str = ""
    arguments: list[str] = field(default_factory=list)


class Calls:
    """Puts the pieces together."""

    def __init__(self) -> None:
        self._all: list[_Growing] = []
        self._at: dict[Hashable, _Growing] = {}
        self._named: dict[str, _Growing] = {}
        self._size = 0

    @property
    def whole(self) -> tuple[ToolCall, ...]:
        if not self._all:
            return ()
        parts = ((each.id, each.name, "".join(each.arguments)) for each in self._all)
        return tuple(ToolCall(*map(well_formed, each)) for each in parts)

    @property
    def is_too_long(self) -> bool:
        return self._size > MAX_CHARACTERS or len(self._all) > MAX_CALLS

    def add(self, pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            if self.is_too_long:
                return
            call = (piece.is_whole and self._named.get(piece.id)) or self._at.get(piece.place)
            if call is None and not piece.may_open:
                continue
            # Some servers give every call the index 0, and only its id tells it from the last.
            if call is None or (piece.name and call.name and piece.id not in ("", call.id)):
                self._all.append(call := _Growing())
            self._at[piece.place] = call
            call.id = call.id or piece.id
            if call.id:
                self._named[call.id] = call
            if piece.name != call.name:
                call.name = piece.name if piece.is_whole else (call.name + piece.name)[:1000]
            if piece.is_whole:
                self._size -= sum(map(len, call.arguments))
                call.arguments.clear()
            call.arguments.append(piece.arguments)
            self._size += len(piece.arguments)
