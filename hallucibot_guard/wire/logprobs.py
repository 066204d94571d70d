"""Log-probabilities: asking for them, reading them, and hiding them from who did not ask."""

import codecs
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import orjson

from hallucibot_guard.wire.jsonbody import Json, dump_body, objects, parse_to_read
from hallucibot_guard.wire.sse import event_data, with_data

Token = tuple[str, float]
"""Its text, and the natural logarithm of its probability."""
INCLUDE = "message.output_text.logprobs"
FIRST_TOKENS = 8
_HOLDERS = ("choices", "response", "output", "item", "content", "part")


def are_asked(body: Json) -> bool:
    include = body.get("include")
    return bool(body.get("logprobs")) or (isinstance(include, list) and INCLUDE in include)


def unasked(body: Json) -> Json:
    """For a body in which we asked."""
    kept = {key: value for key, value in body.items() if key not in ("logprobs", "top_logprobs")}
    if isinstance(include := kept.get("include"), list) and INCLUDE in include:
        kept["include"] = [each for each in include if each != INCLUDE]
        return kept if kept["include"] else {k: v for k, v in kept.items() if k != "include"}
    return kept


def tokens_of(entries: Sequence[Json], answer: str) -> tuple[Token, ...]:
    """Those that spell the answer. Some servers also give the reasoning's, and an end token."""
    decoder, tokens = codecs.getincrementaldecoder("utf-8")("replace"), list[Token]()
    for entry in entries:
        if (token := _token(entry)) is None:
            return ()
        # A token can be part of a character, which only its bytes tell.
        if not token[0].isascii() or "\\x" in token[0] or not token[0]:
            with suppress(KeyError, TypeError, ValueError):
                token = decoder.decode(bytes(list(entry["bytes"]))), token[1]
        tokens.append(token)
    spelled, answer = "".join(text for text, _ in tokens), answer.strip()
    if (start := spelled.rfind(answer)) < 0:
        return tuple(tokens) if len(spelled) < 1.5 * len(answer) + 20 else ()
    kept, place = list[Token](), 0
    for token in tokens:
        if start <= place + max(len(token[0]) - 1, 0) and place < start + len(answer):
            kept.append(token)
        place += len(token[0])
    return tuple(kept)


def alternatives_of(entries: Sequence[Json]) -> tuple[tuple[Token, ...], ...]:
    tops = (objects(entry.get("top_logprobs")) for entry in entries[:FIRST_TOKENS])
    return tuple(tuple(filter(None, map(_token, top))) for top in tops)


def hidden(reply: bytes) -> bytes:
    """A whole reply, or an event's data, as if they had not been asked for."""
    if b"logprobs" not in reply or not _hide(data := parse_to_read(reply)):
        return reply
    try:
        return orjson.dumps(data)
    except TypeError:
        return dump_body(data)


def hidden_in_event(event: bytes) -> bytes:
    data = next(event_data(event), b"")
    if (changed := hidden(data)) is data:
        return event
    return with_data(event, changed)


def _hide(holder: Json) -> bool:
    """Chat has an object or null there, and Responses a list."""
    if has_some := bool(given := holder.get("logprobs")):
        holder["logprobs"] = [] if isinstance(given, list) else None
    for key in _HOLDERS:
        inner: Any = holder.get(key)
        for each in [inner] if isinstance(inner, dict) else objects(inner):
            has_some |= _hide(each)
    return has_some


def _token(entry: Json) -> Token | None:
    text, logprob = entry.get("token"), entry.get("logprob")
    if isinstance(text, str) and isinstance(logprob, int | float) and logprob < 1:
        return text, float(min(max(logprob, -9999), 0))
    return None
