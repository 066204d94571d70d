"""Which headers cross the gateway."""

from collections.abc import Iterable

from hallucibot_guard.serving.headers import MAX_VALUE as MAX_VALUE
from hallucibot_guard.serving.headers import OUR_PREFIX as OUR_PREFIX
from hallucibot_guard.serving.headers import RawHeaders as RawHeaders
from hallucibot_guard.serving.headers import decision_headers as decision_headers

CREDENTIALS = frozenset(
    {"authorization", "x-api-key", "api-key", "openai-organization", "openai-project"}
)
_OF_ONE_CONNECTION = frozenset(
    {"connection", "keep-alive", "proxy-authenticate", "proxy-authorization", "te", "trailer"}
    | {"transfer-encoding", "upgrade", "content-length", "content-encoding"}
)
_NOT_SENT_UP = _OF_ONE_CONNECTION | {"host", "cookie", "expect", "accept-encoding", "content-type"}
_NOT_SENT_DOWN = _OF_ONE_CONNECTION | {"set-cookie", "date", "alt-svc"}


def for_upstream(headers: RawHeaders) -> list[tuple[str, str]]:
    return [
        (n.decode("latin-1"), v.decode(errors="replace"))
        for n, v in _without(headers, _NOT_SENT_UP)
    ]


def for_client(headers: Iterable[tuple[bytes, bytes]]) -> RawHeaders:
    return _without(list(headers), _NOT_SENT_DOWN)


def _without(headers: RawHeaders, names: frozenset[str]) -> RawHeaders:
    lowered = [(name.decode("latin-1").lower(), value) for name, value in headers]
    dropped = names
    for name, value in lowered:
        if name == "connection":
            dropped |= {listed.strip() for listed in value.decode("latin-1").lower().split(",")}
    return [
        (name.encode("latin-1"), value)
        for name, value in lowered
        if name not in dropped and not name.startswith(OUR_PREFIX)
    ]
