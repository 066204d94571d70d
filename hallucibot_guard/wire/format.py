"""What an adapter for one API must provide."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from hallucibot_guard.question.types import Turn
from hallucibot_guard.wire.jsonbody import Json
from hallucibot_guard.wire.sse import encode_event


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


class WireFormat(ABC):
    """A new API is one of these, and a line in `wire/formats.py`."""

    path: ClassVar[str]
    """Its route, as it follows a base URL."""
    litellm_call: ClassVar[str]
    no_tool: ClassVar[object] = "none"
    """The `tool_choice` that forbids every tool."""

    def prepare(self, body: Json) -> Json:
        """The same object, unless it refers to a reply that only we know."""
        return body

    @abstractmethod
    def turns(self, body: Json) -> list[Turn]:
        """Raises MalformedRequestError when the conversation has the wrong shape."""

    @abstractmethod
    def with_parts(self, body: Json, turn: int, parts: Sequence[str]) -> Json:
        """A copy in which one turn has other text parts."""

    @abstractmethod
    def stored_ids(self, body: Json) -> list[StoredId]: ...

    def user(self, body: Json) -> object:
        return body.get("safety_identifier") or body.get("user")

    @abstractmethod
    def read_reply(self, reply: Json) -> Progress: ...

    @abstractmethod
    def read_event(self, data: bytes) -> Progress: ...

    @abstractmethod
    def own_reply(self, body: Json, text: str, request_id: str) -> Json: ...

    @abstractmethod
    def own_stream(self, body: Json, text: str, request_id: str) -> bytes: ...

    def error_body(self, error: Json, status: int) -> Json:
        """`error` is in OpenAI's form."""
        return {"error": error}

    @abstractmethod
    def error_event(self, error: Json, sequence: int) -> bytes: ...

    @abstractmethod
    def with_warning(self, reply: Json, text: str) -> Json: ...

    @abstractmethod
    def ending_with_warning(self, ending: Sequence[bytes], text: str) -> list[bytes]:
        """`ending` holds a stream's events from the first that may end it."""

    def verdict_event(
        self, first: Json, checks: Sequence[Json], client: Mapping[str, str]
    ) -> bytes:
        """`first` is an earlier event of the stream, and `client` the request's headers."""
        name = "hallucibot.verdict"
        return encode_event({"type": name, "hallucibot": {"checks": checks}}, name)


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
