"""JSON as sentences, since tools return it, some answers are in it, and NLI models read prose."""

import json
import re
from collections.abc import Iterator
from typing import Any

MAX_FIELDS = 8
_FENCED = re.compile(r"```(?:json)?\s*(.*)```", re.S)


def as_prose(text: str) -> str:
    """Text that is not JSON stays as it is."""
    try:
        return text if (data := _parsed(text)) is None else "\n".join(_lines(data, ""))
    except RecursionError:
        return text


def is_json(text: str) -> bool:
    return _parsed(text) is not None


def _parsed(text: str) -> Any:
    text = text.strip()
    text = fenced[1] if (fenced := _FENCED.fullmatch(text)) else text
    try:
        return json.loads(text) if text.startswith(("{", "[")) else None
    except (ValueError, RecursionError):
        return None


def _lines(value: Any, name: str) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _lines(item, name)
    elif isinstance(value, dict):
        named = {re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", k).lower(): v for k, v in value.items()}
        short = {k: v for k, v in named.items() if _is_short(v)}
        facts = [f"the {key} is {_spoken(each)}" for key, each in short.items()]
        for start in range(0, len(facts), MAX_FIELDS):
            said = ", ".join(facts[start : start + MAX_FIELDS])
            yield f"For the {name}, {said}." if name else f"T{said[1:]}."
        for key, each in named.items():
            yield from () if key in short else _lines(each, key)
    else:
        yield f"The {name} is {_spoken(value)}." if name and _is_short(value) else str(value)


def _is_short(value: Any) -> bool:
    return not isinstance(value, dict | list) and len(str(value).split()) < 8


def _spoken(value: Any) -> str:
    return "unknown" if value is None else value if isinstance(value, str) else json.dumps(value)
