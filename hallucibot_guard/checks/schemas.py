"""A JSON value against a schema that came with the request, and so cannot be trusted."""

import json
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import re2
from jsonschema import Draft202012Validator, FormatChecker, ValidationError, validators
from jsonschema.exceptions import UnknownType
from referencing import Registry
from referencing.exceptions import Unresolvable

from hallucibot_guard.errors import UncheckableError
from hallucibot_guard.wire.jsonbody import Json, objects

MAX_SECONDS, MAX_BREACHES, MAX_MESSAGE = 2.0, 20, 300
Path = tuple[str | int, ...]
Keyword = Callable[[Any, Any, Any, Json], Iterable[Any] | None]
_STANDARD: dict[str, Keyword] = Draft202012Validator.VALIDATORS
_FORMATS = FormatChecker(["date", "uuid", "ipv4"])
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


def breaches(value: Any, schema: Any, deadline: Deadline) -> list[tuple[Path, str]]:
    """Where the value breaks the schema, and how. A keyword that makes no sense is passed over."""
    if not isinstance(schema, dict):
        return []
    _DEADLINE.current = deadline
    try:
        validator = _Validator(
            _in_one_dialect(schema), registry=Registry(), format_checker=_FORMATS
        )
        errors = list(islice(validator.iter_errors(value), MAX_BREACHES))
    except RecursionError:
        raise UncheckableError("the JSON or its schema is nested too deeply") from None
    return [(tuple(error.absolute_path), error.message[-MAX_MESSAGE:]) for error in errors]


def _in_one_dialect(schema: Any) -> Any:
    """A `$schema` would bring back the library's own keywords, which have no limits."""
    if isinstance(schema, list):
        return [*map(_in_one_dialect, schema)]
    if not isinstance(schema, dict):
        return schema
    kept = (k for k, v in schema.items() if k not in ("$schema", "$id") or isinstance(v, dict))
    return {key: _in_one_dialect(schema[key]) for key in kept}


@lru_cache(256)
def _compiled(pattern: str) -> Any:
    options = re2.Options()
    options.log_errors, options.max_mem = False, 1 << 20
    return re2.compile(pattern, options)


def _pattern(validator: Any, pattern: str, value: Any, schema: Json) -> Iterator[Any]:
    if isinstance(value, str) and not _compiled(pattern).search(value):
        yield ValidationError(f"{value!r} does not match {pattern!r}")


def _pattern_properties(validator: Any, patterns: Json, value: Any, schema: Json) -> Iterator[Any]:
    for key in value if isinstance(value, dict) else ():
        _DEADLINE.current.require_time()
        for pattern, inner in patterns.items():
            if _compiled(pattern).search(key):
                yield from validator.descend(value[key], inner, path=key)


def _additional(validator: Any, allowed: Any, value: Any, schema: Json) -> Iterable[Any] | None:
    named = dict(schema.get("properties", {}))
    for pattern in schema.get("patternProperties", ()) if isinstance(value, dict) else ():
        _DEADLINE.current.require_time()
        named |= dict.fromkeys(filter(_compiled(pattern).search, value))
    return _STANDARD["additionalProperties"](validator, allowed, value, {"properties": named})


def _unique(validator: Any, wanted: bool, value: Any, schema: Json) -> Iterator[Any]:
    items = value if wanted and isinstance(value, list) else []
    if len({json.dumps(each, sort_keys=True) for each in items}) < len(items):
        yield ValidationError("an item is repeated")


def _multiple(validator: Any, step: float, value: Any, schema: Json) -> Iterator[Any]:
    """As floats, 19.99 is no multiple of 0.01."""
    if validator.is_type(value, "number") and Decimal(str(value)) % Decimal(str(step)):
        yield ValidationError(f"{value} is not a multiple of {step}")


def _type(validator: Any, given: Any, value: Any, schema: Json) -> Iterable[Any] | None:
    """Some providers take types in capitals, and OpenAPI's `nullable`."""
    kinds = [kind.lower() for kind in ([given] if isinstance(given, str) else given)]
    return _STANDARD["type"](validator, kinds + ["null"] * bool(schema.get("nullable")), value, {})


def _items(validator: Any, items: Any, value: Any, schema: Json) -> Iterable[Any] | None:
    return _STANDARD["prefixItems" if isinstance(items, list) else "items"](
        validator, items, value, schema
    )


def _limited(name: str, keyword: Keyword) -> Keyword:
    def apply(validator: Any, given: Any, value: Any, schema: Json) -> Iterator[Any]:
        _DEADLINE.current.require_time()
        is_elsewhere = name in ("$ref", "$dynamicRef") and not str(given).startswith("#")
        is_older = name.startswith("exclusive") and isinstance(given, bool)
        if is_elsewhere or is_older or name.startswith("unevaluated"):
            return
        with suppress(*_NONSENSE):
            yield from keyword(validator, given, value, schema) or ()

    return apply


_NONSENSE = (
    TypeError,
    AttributeError,
    ValueError,
    ArithmeticError,
    Unresolvable,
    UnknownType,
    re2.error,
)
_OWN: dict[str, Keyword] = {
    **{"pattern": _pattern, "patternProperties": _pattern_properties, "type": _type},
    **{"additionalProperties": _additional, "uniqueItems": _unique, "multipleOf": _multiple},
    "items": _items,
}
_DEADLINE = threading.local()
_Validator = validators.extend(
    Draft202012Validator, {name: _limited(name, each) for name, each in (_STANDARD | _OWN).items()}
)
