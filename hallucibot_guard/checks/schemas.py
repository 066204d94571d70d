"""The values in some JSON, each with its key and its part of the schema."""

import json
import re
import time
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from hallucibot_guard.errors import UncheckableError
from hallucibot_guard.wire.jsonbody import Json, objects

MAX_SECONDS = 2.0
Path = tuple[str | int, ...]
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


class Deadline:
    """In the thread's own time, so that a busy machine gives the same verdict."""

    def __init__(self) -> None:
        self._end = time.thread_time() + MAX_SECONDS

    def require_time(self) -> None:
        if time.thread_time() > self._end:
            raise UncheckableError(f"the JSON takes more than {MAX_SECONDS:g} s to check")


class Leaf(NamedTuple):
    """A string or a number, and what is known of its place."""

    path: Path
    value: str | int | float
    schema: Json
    beside: Json
    """The nearest object that holds it."""

    @property
    def keys(self) -> list[str]:
        return [each for each in self.path if isinstance(each, str)]

    @property
    def words(self) -> list[str]:
        """Of its own key."""
        return words_of("".join(self.keys[-1:]))

    @property
    def is_listed(self) -> bool:
        """Whether the schema itself offers the value."""
        schema = self.schema
        return "enum" in schema or "const" in schema or schema.get("default") == self.value


def words_of(name: str) -> list[str]:
    """In lower case, and in the singular."""
    words = (word.lower() for word in _WORD.findall(name[:200].replace("IDs", "Ids")))
    return [re.sub(r"(?<=..)ies$", "y", w) if w.endswith("ies") else _one(w) for w in words]


def _one(word: str) -> str:
    return word if len(word) < 3 or word.endswith(("ss", "us", "is")) else word.removesuffix("s")


def pointer(path: Path) -> str:
    return "".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in path)


def parsed(text: str) -> Any:
    """Raises ValueError."""

    def refuse(name: str) -> None:
        raise ValueError(f"{name} is not a number")

    try:
        return json.loads(text, parse_constant=refuse)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def leaves(value: Any, schema: Any) -> Iterator[Leaf]:
    """In the order in which they are written."""
    waiting: list[tuple[Path, Any, list[Any], Json]] = [((), value, [schema], {})]
    while waiting:
        path, value, given, beside = waiting.pop()
        own = _alternatives(given, schema)
        if isinstance(value, dict):
            named = objects([each.get("properties") for each in own])
            waiting += (
                ((*path, key), value[key], [each.get(key) for each in named], value)
                for key in reversed(value)
            )
        elif isinstance(value, list):
            items = [each.get("items") for each in own]
            waiting += (((*path, n), value[n], items, beside) for n in reversed(range(len(value))))
        elif not isinstance(value, bool | None):
            yield Leaf(path, value, {k: v for each in own for k, v in each.items()}, beside)


def _alternatives(given: list[Any], root: Any) -> list[Json]:
    found = objects(given)
    for each in islice(found, 30):
        for key in ("anyOf", "oneOf", "allOf"):
            found += objects(each.get(key))[:30]
        if isinstance(reference := each.get("$ref"), str) and reference.startswith("#"):
            target = root
            for part in reference.split("/")[1:10]:
                target = target.get(part) if isinstance(target, dict) else None
            found += objects([target])
    return found[:30]
