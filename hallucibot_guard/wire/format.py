"""What an adapter for one API must provide, and the messages that all of them share."""

import base64
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from types import MappingProxyType
from typing import ClassVar, Literal

from hallucibot_guard.errors import MalformedRequestError
from hallucibot_guard.question.types import Turn
from hallucibot_guard.tools.read_only import read_only
from hallucibot_guard.wire.calls import Piece
from hallucibot_guard.wire.jsonbody import Json, objects
from hallucibot_guard.wire.sse import encode_event

MAX_COUNT = 2**31 // 100
_DOCUMENT_PARTS = ("file", "input_file", "document", "search_result")
_RESULTS = ("_tool_result", "search_call", "mcp_call", "interpreter_call", "_output")
Usage = Mapping[str, int]
NO_USAGE: Usage = MappingProxyType({})


@read_only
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
    opens: Literal["answer", "commentary"] | None = None
    """What the text of the events that follow is."""
    found: Sequence[Json] = ()
    """What the upstream's own tools returned, and the citations that it made of that."""
    refuses: bool = False
    logprobs: Sequence[tuple[int, list[Json]]] = ()
    """For each choice that has some: its index, and its tokens as the API gives them."""
    calls: Sequence[Piece] = ()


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
    def place(self, body: Json, turn: int) -> tuple[str, int]:
        """The key of the conversation in the body, and the turn's index in it."""

    def asking_logprobs(self, body: Json, top: int) -> Json:
        """The fields that ask for them, with the `top` alternatives of each token."""
        return {}

    def users(self, body: Json) -> list[object]:
        """Each name that the body gives for its end user, the best first."""
        return [body.get("safety_identifier"), body.get("user")]

    @abstractmethod
    def read_reply(self, reply: Json) -> Progress: ...

    @abstractmethod
    def read_event(self, data: bytes) -> Progress: ...

    @abstractmethod
    def own_reply(self, body: Json, text: str, request_id: str, usage: Usage = NO_USAGE) -> Json:
        """`usage` is what was bought for an answer that this one replaces."""

    @abstractmethod
    def own_stream(
        self, body: Json, text: str, request_id: str, usage: Usage = NO_USAGE
    ) -> bytes: ...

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

    def is_stored(self, body: Json) -> bool:
        """Whether the upstream keeps its answer, for a later request to go on from its id."""
        return False

    @abstractmethod
    def continued(self, left: list[Json], events: list[Json], *, with_text: bool) -> list[Json]:
        """A second answer's events, changed so that they go on from those that have `left`."""

    def split_delta(self, event: Json, first: str, second: str) -> tuple[Json, Json]:
        """Two events in the place of one that holds text. Only the second may end the answer."""
        return {**event, "delta": first, "logprobs": []}, {**event, "delta": second}

    def verdict_event(self, first: Json, report: Json, client: Mapping[str, str]) -> bytes:
        """`first` is an earlier event of the stream, and `client` the request's headers."""
        name = "hallucibot.verdict"
        return encode_event({"type": name, "hallucibot": report}, name)


def progress_of(reply: Json, text: str) -> Progress:
    """The id and usage, which every format keeps under the same names."""
    completion_id, usage = reply.get("id"), reply.get("usage")
    if isinstance(usage, dict):
        usage = {
            name: count
            for name, count in usage.items()
            if type(count) is int and 0 <= count <= MAX_COUNT and name.isidentifier()
        }
    return Progress(
        completion_id if isinstance(completion_id, str) else None,
        text,
        usage if isinstance(usage, dict) else None,
    )


def read_message(message: object, param: str) -> Turn:
    if not isinstance(message, dict) or not isinstance(message.get("role"), str):
        raise MalformedRequestError(f"'{param}' must be an object with a 'role'.", param=param)
    content = message.get("content")
    if not (content is None or isinstance(content, (str, list))):
        raise MalformedRequestError(
            f"'{param}.content' must be a string, an array or null.", param=f"{param}.content"
        )
    parts = text_parts(content)
    match message["role"].lower():
        case "system" | "developer":
            return Turn("system", parts)
        case "assistant":
            return Turn("assistant", parts)
        case "tool" | "function":
            return Turn("tool", parts)
        case _:
            return Turn("user", parts, attached_texts(content) if isinstance(content, list) else ())


def attached_texts(content: object) -> tuple[str, ...]:
    return tuple(_file_text(p) for p in objects(content) if p.get("type") in _DOCUMENT_PARTS)


def text_parts(content: object) -> tuple[str, ...]:
    if isinstance(content, str):
        return (content,)
    parts = content if isinstance(content, list) else [content]
    return tuple(text for part in parts if (text := text_of(part)) is not None)


def found_in(items: Iterable[Json]) -> tuple[Json, ...]:
    """Of a reply's items or blocks: the results of the upstream's own tools, and its citations."""
    found: list[Json] = []
    for item in items:
        if str(item.get("type")).endswith(_RESULTS):
            found.append(item)
            continue
        for part in (item, *objects(item.get("content"))):
            if cited := part.get("annotations") or part.get("citations"):
                found.append({"citations": cited})
            elif part is not item and str(part.get("type")).endswith("_tool_result"):
                found.append(part)
    return tuple(found)


def _file_text(part: Json) -> str:
    """Empty for a PDF, and for a file that the upstream keeps or fetches."""
    holder = next(iter(objects([part.get("file"), part.get("source")])), part)
    if holder.get("type") == "text" and isinstance(holder.get("data"), str):
        return str(holder["data"]).strip()
    if isinstance(data := holder.get("file_data"), str) and data.startswith("data:text/"):
        with suppress(ValueError):
            return base64.b64decode(data.partition(",")[2]).decode(errors="replace").strip()
    text = "\n".join(text_parts(holder.get("content"))).strip()
    return text and "\n".join([*text_parts([part.get("title"), part.get("source")]), text])


def text_of(part: object) -> str | None:
    text = part.get("text") if isinstance(part, dict) else part
    return text if isinstance(text, str) else None
