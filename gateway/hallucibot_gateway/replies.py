"""What a route hands back, and the one place where an error becomes HTTP."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass, field

from hallucibot_gateway.headers import RawHeaders
from hallucibot_guard.errors import RequestError
from hallucibot_guard.wire.jsonbody import Json, dump_body

BLOCKED = "hallucination_risk"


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


def error_reply(error: RequestError) -> Reply:
    headers = [(name.encode(), value.encode()) for name, value in error.headers.items()]
    return json_reply({"error": error_object(error)}, error.status, headers)
