"""What a route hands back, and the one place where an error becomes HTTP."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass, field

from hallucibot_guard.actions.job import Refuse
from hallucibot_guard.errors import FinalError, RequestError
from hallucibot_guard.serving.headers import RawHeaders
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.jsonbody import Json, dump_body
from hallucibot_guard.wire.prompt import Prompt

BLOCKED = "hallucination_risk"
EVENT_STREAM = "text/event-stream"
MAX_REPLY_BYTES = 256 << 20


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: RawHeaders = field(default_factory=list)
    body: bytes = b""
    events: AsyncGenerator[bytes, None] | None = None
    afterwards: Callable[[], Awaitable[None]] | None = None
    """Work that must not delay the reply."""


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


def error_reply(error: RequestError, wire: WireFormat | None = None) -> Reply:
    """In OpenAI's shape, unless the format has an `error_body` of its own."""
    headers = [(name.encode(), value.encode()) for name, value in error.headers.items()]
    found, shaped = error_object(error), getattr(wire, "error_body", None)
    body = shaped(found, error.status) if shaped else {"error": found}
    return json_reply(body, error.status, headers)


def refusal(refuse: Refuse, prompt: Prompt, request_id: str) -> Reply:
    if refuse.reply == "error":
        return error_reply(FinalError(400, BLOCKED, refuse.message), prompt.format)
    if prompt.stream:
        events = prompt.format.own_stream(prompt.body, refuse.message, request_id)
        return Reply(200, [(b"content-type", EVENT_STREAM.encode())], events)
    return json_reply(prompt.format.own_reply(prompt.body, refuse.message, request_id))
