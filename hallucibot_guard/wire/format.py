"""What an adapter for one API must provide."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from hallucibot_guard.question.types import Turn
from hallucibot_guard.wire.amend import Amender
from hallucibot_guard.wire.jsonbody import Json

_ADDED_UP = (
    *("input_tokens", "output_tokens"),
    *("cache_creation_input_tokens", "cache_read_input_tokens"),
)


@dataclass(frozen=True, slots=True)
class Progress:
    """What a whole reply, or one event of a stream, tells us."""

    completion_id: str | None = None
    text: str = ""
    usage: Json | None = None
    state: Literal["open", "may_end", "ended", "failed"] = "open"
    calls_tool: bool = False
    other_choices: tuple[tuple[int, str], ...] = ()
    """The text of each choice but the first, with its index."""
    ends_block: bool = False
    """The answer may end after this event, or go on with another block."""
    is_filler: bool = False


@dataclass(frozen=True, slots=True)
class StoredId:
    """A request's reference to something that the upstream keeps."""

    param: str
    response_id: str | None = None


class WireFormat(Protocol):
    @property
    def amender(self) -> Amender: ...

    def prepare(self, body: Json) -> Json:
        """The same object, unless it refers to a reply that only we know."""

    def turns(self, body: Json) -> list[Turn]:
        """Raises MalformedRequestError when the conversation has the wrong shape."""

    def with_parts(self, body: Json, turn: int, parts: Sequence[str]) -> Json:
        """A copy in which one turn has other text parts."""

    def stored_ids(self, body: Json) -> list[StoredId]: ...

    def own_reply(self, body: Json, text: str, request_id: str) -> Json: ...

    def own_stream(self, body: Json, text: str, request_id: str) -> bytes: ...

    def error_event(self, error: Json, sequence: int) -> bytes: ...

    def read_reply(self, reply: Json) -> Progress: ...

    def read_event(self, data: bytes) -> Progress: ...


def total_tokens(usage: Json | None) -> int:
    counts = usage or {}
    return int(counts.get("total_tokens") or sum(counts.get(name, 0) for name in _ADDED_UP))


def progress_of(reply: Json, text: str) -> Progress:
    """The id and usage, which every format keeps under the same names."""
    completion_id, usage = reply.get("id"), reply.get("usage")
    if isinstance(usage, dict):
        usage = {name: count for name, count in usage.items() if type(count) is int}
    return Progress(
        completion_id if isinstance(completion_id, str) else None,
        text,
        usage if isinstance(usage, dict) else None,
    )
