"""Which headers cross the gateway."""

from collections.abc import Iterable

from hallucibot_guard.serving.headers import OUR_PREFIX
from hallucibot_guard.wire.reply import RawHeaders

CREDENTIALS = frozenset(
    {"authorization", "x-api-key", "api-key", "openai-organization", "openai-project"}
)
_OF_ONE_CONNECTION = frozenset(
    {"connection", "keep-alive", "proxy-authenticate", "proxy-authorization", "te", "trailer"}
    | {"transfer-encoding", "upgrade", "content-length", "content-encoding"}
)
_NOT_SENT_UP = frozenset(
    map(
        str.encode,
        _OF_ONE_CONNECTION | {"host", "cookie", "expect", "accept-encoding", "content-type"},
    )
)
_NOT_SENT_DOWN = frozenset(map(str.encode, _OF_ONE_CONNECTION | {"set-cookie", "date", "alt-svc"}))
_OURS = OUR_PREFIX.encode()


def for_upstream(headers: RawHeaders) -> list[tuple[str, str]]:
    kept = _without(headers, _NOT_SENT_UP)
    return [(name.decode("latin-1"), value.decode(errors="replace")) for name, value in kept]


def for_client(headers: Iterable[tuple[bytes, bytes]]) -> RawHeaders:
    return _without(list(headers), _NOT_SENT_DOWN)


def _without(headers: RawHeaders, names: frozenset[bytes]) -> RawHeaders:
    lowered = [(name.lower(), value) for name, value in headers]
    for name, value in lowered:
        if name == b"connection":
            names |= {listed.strip() for listed in value.lower().split(b",")}
    return [each for each in lowered if each[0] not in names and not each[0].startswith(_OURS)]
