"""Make any value fit the store and its exports, whatever an upstream or a plugin has sent."""

import json
import math
from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any

import orjson

from hallucibot_guard.tools.text import well_formed

# The largest integer that every reader of JSON keeps exact.
MAX_NUMBER = 2**53
MAX_DEPTH, MAX_KEYS, MAX_KEY = 16, 200, 200
_NUMBERS, _LISTS, _MAPPINGS = (int, float), (list, tuple), (dict, Mapping)


def storable_text(text: str) -> str:
    """PostgreSQL takes no NUL, and no database takes half a surrogate pair."""
    return (text if text.isascii() else well_formed(text)).replace("\0", "\ufffd")


def storable(
    value: Any,
    text: Callable[[str, str], str] = lambda text, _: storable_text(text),
    key: str = "",
    depth: int = 0,
) -> Any:
    """Strict JSON. `text` cleans each string, and is told the key that it stands under."""
    if isinstance(value, str):
        return text(value, key)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        return max(-MAX_NUMBER, min(value, MAX_NUMBER))
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if depth >= MAX_DEPTH:
        return None
    if isinstance(value, _LISTS):
        return [storable(item, text, key, depth + 1) for item in value]
    if type(value) is dict and _holds_plain_numbers(value):
        return value
    if isinstance(value, _MAPPINGS):
        return {
            storable_text(str(name)[:MAX_KEY]): storable(item, text, name, depth + 1)
            for name, item in islice(value.items(), MAX_KEYS)
        }
    return text(str(value), key)


def _holds_plain_numbers(given: dict[Any, Any]) -> bool:
    """As each record's usage and outputs do. It is told without a call for each."""
    for name, value in given.items():
        if type(name) is not str or type(value) not in _NUMBERS or not abs(value) <= MAX_NUMBER:
            return False
    return len(names := "".join(given)) < MAX_KEY and names.isidentifier()


def stored_json(data: str | bytes) -> Any:
    """Rows of earlier releases can hold what strict JSON forbids."""
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        return storable(json.loads(data))
