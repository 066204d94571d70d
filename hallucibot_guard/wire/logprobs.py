"""Log-probabilities: asking for them, reading them, and hiding them from who did not ask."""

import codecs
import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

import orjson

from hallucibot_guard.wire.jsonbody import Json, dump_body, objects, parse_to_read
from hallucibot_guard.wire.sse import event_data, with_data

Token = tuple[str, float]
"""Its text, and the natural logarithm of its probability."""
INCLUDE = "message.output_text.logprobs"
FIRST_TOKENS, LEAST = 8, -9999
_HOLDERS = ("choices", "response", "output", "item", "content", "part")


class Tokens(NamedTuple):
    """Those of one choice. The API's own objects take ten times the memory."""

    text: str = ""
    pieces: Sequence[str] = ()
    logprobs: Sequence[float] = ()

    @classmethod
    def of(cls, pairs: Sequence[Token]) -> "Tokens":
        pieces = [piece for piece, _ in pairs]
        return cls("".join(pieces), pieces, [logprob for _, logprob in pairs])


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


def tokens_of(entries: Sequence[Json], answer: str) -> Tokens:
    """Those that spell the answer. Some servers also give the reasoning's, and an end token."""
    try:
        texts, values = ([*map(itemgetter(key), entries)] for key in ("token", "logprob"))
        spelled = "".join(texts)
        if not (min(values) >= LEAST and max(values) <= 0) or math.isnan(sum(values)):
            values = list(map(_bounded, values))
    except (KeyError, TypeError, ValueError):
        return Tokens()
    if not (spelled.isascii() and all(texts)) or "\\x" in spelled:
        spelled = "".join(texts := list(_decoded(entries)))
    tokens, answer = Tokens(spelled, texts, [*map(float, values)]), answer.strip()
    if (start := spelled.rfind(answer)) < 0:
        return tokens if len(spelled) < 1.5 * len(answer) + 20 else Tokens()
    if spelled == answer and texts[-1]:
        return tokens
    starts = [*accumulate(map(len, texts), initial=0)]
    first = min(bisect_left(starts, start), bisect_right(starts, start) - 1)
    kept = slice(first, bisect_left(starts, start + len(answer)))
    return Tokens("".join(texts[kept]), texts[kept], tokens.logprobs[kept])


def _decoded(entries: Sequence[Json]) -> Iterator[str]:
    """A token can be part of a character, which only its bytes tell."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    for entry in entries:
        if not (text := entry["token"]).isascii() or "\\x" in text or not text:
            with suppress(KeyError, TypeError, ValueError):
                text = decoder.decode(bytes(list(entry["bytes"])))
        yield text


def _bounded(logprob: float) -> float:
    if not logprob < 1:
        raise ValueError("that is no log-probability")
    return float(min(max(logprob, LEAST), 0))


def alternatives_of(entries: Sequence[Json]) -> tuple[tuple[Token, ...], ...]:
    tops = (objects(entry.get("top_logprobs")) for entry in entries)
    return tuple(tuple(filter(None, map(_token, top))) for top in tops)


def hidden(reply: bytes, parsed: Json | None = None) -> bytes:
    """A whole reply, or an event's data, as if they had not been asked for. It changes `parsed`."""
    if b"logprobs" not in reply or not _hide(data := parsed or parse_to_read(reply)):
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
        if inner := holder.get(key):
            for each in [inner] if isinstance(inner, dict) else objects(inner):
                has_some |= _hide(each)
    return has_some


def _token(entry: Json) -> Token | None:
    text, logprob = entry.get("token"), entry.get("logprob")
    if isinstance(text, str) and isinstance(logprob, int | float) and logprob < 1:
        return text, _bounded(logprob)
    return None
