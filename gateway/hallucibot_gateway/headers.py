"""Which headers and query parameters cross the gateway."""

import fnmatch
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from urllib.parse import unquote_plus

from hallucibot_guard.serving.headers import OUR_PREFIX
from hallucibot_guard.wire.reply import RawHeaders

KEYS = frozenset({"authorization", "x-api-key", "api-key"})
# They choose among the accounts that a key can reach, so they go only with the client's own.
ACCOUNT = (
    *("openai-organization", "openai-project"),
    *("anthropic-organization-id", "anthropic-workspace-id", "anthropic-user-profile-id"),
)
HEADERS = (
    *("accept", "accept-language", "user-agent", "x-stainless-*", "x-app", "x-title"),
    *("anthropic-version", "anthropic-beta", "openai-beta", "http-referer"),
    *("x-request-id", "x-client-request-id", "x-ms-client-request-id"),
)
QUERY = ("api-version", "beta", "limit", "order", "after", "after_id", "before_id")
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


def for_upstream(headers: RawHeaders, allowed: tuple[str, ...]) -> list[tuple[str, str]]:
    """`allowed` holds globs."""
    is_allowed, kept = _matcher(allowed), []
    for raw_name, value in _without(headers, _NOT_SENT_UP):
        if is_allowed(name := raw_name.decode("latin-1")):
            kept.append((name, value.decode(errors="replace")))
    return kept


def query_for_upstream(query: str, allowed: tuple[str, ...]) -> str:
    is_allowed = _matcher(allowed)
    named = ((unquote_plus(pair.partition("=")[0]), pair) for pair in query.split("&") if pair)
    return "&".join(pair for name, pair in named if is_allowed(name))


def for_client(headers: Iterable[tuple[bytes, bytes]]) -> RawHeaders:
    return _without(headers, _NOT_SENT_DOWN)


@lru_cache(256)
def _matcher(globs: tuple[str, ...]) -> Callable[[str], object]:
    return re.compile("|".join(map(fnmatch.translate, globs)), re.I).match


def _without(headers: Iterable[tuple[bytes, bytes]], names: frozenset[bytes]) -> RawHeaders:
    kept: RawHeaders = []
    listed: set[bytes] = set()
    for given, value in headers:
        if (name := given.lower()) == b"connection":
            listed.update(map(bytes.strip, value.lower().split(b",")))
        elif name not in names and not name.startswith(_OURS):
            kept.append((name, value))
    return [each for each in kept if each[0] not in listed] if listed - names else kept
