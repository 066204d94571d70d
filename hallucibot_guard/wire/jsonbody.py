"""Request bodies as JSON, within limits."""

import json
import math
from collections.abc import Iterable, Iterator
from itertools import chain
from json.encoder import encode_basestring
from typing import Any, NoReturn

import orjson

from hallucibot_guard.errors import MalformedRequestError

Json = dict[str, Any]

MAX_DEPTH = 100
MAX_VALUES, MAX_FIELDS, MAX_DIGITS = 1_000_000, 1000, 100
MAX_ESCAPES, MAX_READ_BYTES = 2_000_000, 32 << 20
SLICE = 1 << 16
"""Python lets no other thread run during one call on a text, so a long one is taken in slices."""
_ENCODER = json.JSONEncoder(separators=(",", ":"))
# Servers differ on which of two such keys counts, and some ignore their case.
_DECISIVE_KEYS = frozenset({"model", "messages", "input", "previous_response_id", "system"})
_is_object = dict.__instancecheck__
_TOO_DEEP = f"The body is nested more than {MAX_DEPTH} levels deep."


def parse_body(raw: bytes) -> Json:
    if (marks := _punctuation(raw)) > MAX_VALUES and _too_many_values(raw):
        raise MalformedRequestError(f"The body holds more than {MAX_VALUES:,} JSON values.")
    if len(raw) > MAX_ESCAPES and _count(raw, b"\\") > MAX_ESCAPES:
        raise MalformedRequestError(f"The body holds more than {MAX_ESCAPES:,} backslashes.")
    try:
        body = _DECODER.decode(raw.decode().removeprefix("\ufeff"))
    except RecursionError:
        raise MalformedRequestError(_TOO_DEEP) from None
    except UnicodeDecodeError:
        raise MalformedRequestError("The body is not UTF-8 text.") from None
    except ValueError as error:
        raise MalformedRequestError(f"The body is not valid JSON: {error}.") from None
    if not isinstance(body, dict):
        raise MalformedRequestError("The body must be a JSON object.")
    keys = body.every_key if isinstance(body, _WithRepeats) else body
    if len(keys) > MAX_FIELDS:
        raise MalformedRequestError(f"The body has more than {MAX_FIELDS:,} fields.")
    if marks >= MAX_DEPTH:
        _check_depth(body)
    _check_decisive_keys(keys)
    return body


def dump_body(body: object, *, gently: bool = False) -> bytes:
    """Escapes keep lone surrogates as they came. `gently` lets other threads run meanwhile."""
    if not gently:
        return _ENCODER.encode(body).encode()
    written = bytearray()
    for piece in _pieces(body):
        written += piece.encode(errors="backslashreplace")
    return bytes(written)


def _pieces(value: object) -> Iterator[str]:
    if isinstance(value, str) and len(value) > SLICE:
        slices = (value[start : start + SLICE] for start in range(0, len(value), SLICE))
        yield from chain('"', (encode_basestring(each)[1:-1] for each in slices), '"')
    elif value and isinstance(value, list | dict):
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        for number, item in enumerate(value):
            yield "," if number else opening
            yield from _pieces(item)
            if isinstance(value, dict):
                yield from chain(":", _pieces(value[item]))
        yield closing
    else:
        yield encode_basestring(value) if isinstance(value, str) else _ENCODER.encode(value)


def object_or_empty(raw: bytes | str) -> Json:
    """For an upstream's reply, which we read if we can and relay in any case."""
    try:
        value = json.loads(raw)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def parse_to_read(raw: bytes) -> Json:
    """Quicker, but it rounds integers past 64 bits. What is past our limits is not read."""
    if len(raw) > MAX_VALUES and (len(raw) > MAX_READ_BYTES or _punctuation(raw) > MAX_VALUES):
        return {}
    try:
        value = orjson.loads(raw)
    except ValueError:
        return object_or_empty(raw)
    return value if isinstance(value, dict) else {}


def objects(value: object) -> list[Json]:
    return list(filter(_is_object, value)) if isinstance(value, list) else []


def requested_model(body: Json) -> str:
    model = body.get("model")
    if model is not None and not (isinstance(model, str) and len(model) <= 512):
        raise MalformedRequestError(
            "'model' must be a string of at most 512 characters.", param="model"
        )
    return model or ""


def _punctuation(raw: bytes) -> int:
    if len(raw) > SLICE:
        return _count(raw, b",", b"[", b"{")
    return raw.count(b",") + raw.count(b"[") + raw.count(b"{")


def _count(raw: bytes, *marks: bytes) -> int:
    starts = range(0, len(raw), SLICE)
    return sum(raw.count(mark, start, start + SLICE) for start in starts for mark in marks)


def _too_many_values(raw: bytes) -> bool:
    """Counted before parsing, where a few megabytes of `[],` would become gigabytes."""
    count, is_quoted, carried = 0, 0, b""
    for start in range(0, len(raw), SLICE):
        unescaped = (carried + raw[start : start + SLICE]).replace(b"\\\\", b"")
        carried = b"\\" * unescaped.endswith(b"\\")
        pieces = unescaped.replace(b'\\"', b"").split(b'"')
        count += _punctuation(b"".join(pieces[is_quoted::2]))
        is_quoted ^= (len(pieces) - 1) % 2
    return count > MAX_VALUES


def _check_depth(body: Json) -> None:
    level: list[Any] = [body]
    for _ in range(MAX_DEPTH):
        children = (c for v in level for c in (v.values() if isinstance(v, dict) else v))
        level = [child for child in children if isinstance(child, dict | list)]
        if not level:
            return
    raise MalformedRequestError(_TOO_DEEP)


def _check_decisive_keys(keys: Iterable[str]) -> None:
    seen = set()
    for key in keys:
        name = key.casefold()
        if name in _DECISIVE_KEYS and (name in seen or name != key):
            raise MalformedRequestError(f"'{name}' must appear once, in lower case.", param=name)
        seen.add(name)


def _finite(digits: str) -> float:
    if math.isinf(number := float(digits)):
        raise ValueError("a number is too large")
    return number


def _integer(digits: str) -> int:
    """Converting one takes time that grows with the square of its length."""
    if len(digits) > MAX_DIGITS:
        raise ValueError("a number is too large")
    return int(digits)


def _not_a_number(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


class _WithRepeats(dict[str, Any]):
    """An object in which some key came twice."""

    every_key: list[str]


def _object(pairs: list[tuple[str, Any]]) -> Json:
    if len(made := dict(pairs)) < len(pairs):
        made = _WithRepeats(made)
        made.every_key = [key for key, _ in pairs]
    return made


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_float=_finite, parse_int=_integer, parse_constant=_not_a_number
)
