"""A reply over HTTP, from an upstream or of our own making. Errors become HTTP only here."""

import asyncio
from collections.abc import AsyncGenerator
from dataclasses import field

from hallucibot_guard.errors import RequestError
from hallucibot_guard.tools.read_only import read_only
from hallucibot_guard.wire.format import NO_USAGE, Usage, WireFormat
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.jsonbody import Json, dump_body
from hallucibot_guard.wire.prompt import Prompt

BLOCKED = "hallucination_risk"
EVENT_STREAM = "text/event-stream"
MAX_REPLY_BYTES, WRITE_BYTES = 256 << 20, 1 << 20
RawHeaders = list[tuple[bytes, bytes]]
Events = AsyncGenerator[bytes, None]


@read_only
class Reply:
    status: int
    headers: RawHeaders = field(default_factory=list)
    body: bytes = b""
    events: Events | None = None
    """A stream's bytes, cut anywhere. It raises UpstreamError if it breaks."""
    source: str = "The upstream"
    """Who sent it, as the subject of an error's message."""

    @property
    def text_headers(self) -> dict[str, str]:
        return {name.decode(): value.decode() for name, value in self.headers}


async def joined(chunks: list[bytes]) -> bytes:
    """Python lets other threads run while it joins this many bytes."""
    if sum(map(len, chunks)) > WRITE_BYTES:
        return await asyncio.to_thread(b"".join, chunks)
    return b"".join(chunks)


def json_reply(content: object, status: int = 200, headers: RawHeaders | None = None) -> Reply:
    json_type = (b"content-type", b"application/json")
    return Reply(status, [json_type, *(headers or [])], dump_body(content))


def error_object(error: RequestError) -> Json:
    if error.code == BLOCKED:
        kind = BLOCKED
    elif error.status == 429:
        kind = "rate_limit_error"
    else:
        kind = "server_error" if error.status >= 500 else "invalid_request_error"
    return {"message": str(error), "type": kind, "param": error.param, "code": error.code}


def error_reply(error: RequestError, wire: WireFormat = CHAT) -> Reply:
    headers = [(name.encode(), value.encode()) for name, value in error.headers.items()]
    return json_reply(wire.error_body(error_object(error), error.status), error.status, headers)


def text_reply(text: str, prompt: Prompt, request_id: str, usage: Usage = NO_USAGE) -> Reply:
    """An assistant's turn, streamed if the prompt asks for that."""
    if prompt.stream:
        events = prompt.format.own_stream(prompt.body, text, request_id, usage)
        return Reply(200, [(b"content-type", EVENT_STREAM.encode())], events)
    return json_reply(prompt.format.own_reply(prompt.body, text, request_id, usage))
