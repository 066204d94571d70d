"""Log-probabilities: asking for them, reading them, and hiding them from who did not ask."""

import codecs
import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, pairwise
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
    """Those of one choice, without the objects that the API spends on each."""

    text: str = ""
    edges: Sequence[int] = (0,)
    """Where each starts in the text, and where the last ends."""
    logprobs: Sequence[float] = ()

    @classmethod
    def of(cls, pieces: Sequence[str], logprobs: Sequence[float]) -> "Tokens":
        return cls("".join(pieces), [0, *accumulate(map(len, pieces))], logprobs)

    @property
    def pairs(self) -> tuple[Token, ...]:
        pieces = (self.text[start:end] for start, end in pairwise(self.edges))
        return tuple(zip(pieces, map(float, self.logprobs), strict=True))

    def holding(self, start: int, end: int) -> Sequence[float]:
        """The log-probabilities of those that spell that part of the text."""
        edges = self.edges  # The tokens that share the bytes of one character all start at it.
        first = bisect_left(edges, edges[bisect_right(edges, start) - 1])
        return self.logprobs[first : bisect_left(edges, end)]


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
        texts, values = [each["token"] for each in entries], [each["logprob"] for each in entries]
        if not (min(values) >= LEAST and max(values) <= 0) or math.isnan(sum(values)):
            values = list(map(_bounded, values))
        tokens, answer = Tokens.of(texts, values), answer.strip()
    except (KeyError, TypeError, ValueError):
        return Tokens()
    if not (tokens.text.isascii() and all(texts)) or "\\x" in tokens.text:
        tokens = Tokens.of(texts := list(_decoded(entries)), values)
    if (start := tokens.text.rfind(answer)) < 0:
        return tokens if len(tokens.text) < 1.5 * len(answer) + 20 else Tokens()
    first = min(bisect_left(tokens.edges, start), bisect_right(tokens.edges, start) - 1)
    last = bisect_left(tokens.edges, start + len(answer))
    is_whole = last - first == len(texts)
    return tokens if is_whole else Tokens.of(texts[first:last], values[first:last])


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
