"""A JSON value against a schema that came with the request, and so cannot be trusted."""

import json
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from typing import Any

import re2
from jsonschema import Draft202012Validator, FormatChecker, ValidationError, validators
from jsonschema.exceptions import UnknownType
from referencing import Registry
from referencing.exceptions import Unresolvable

from hallucibot_guard.checks.schemas import Deadline, Path
from hallucibot_guard.errors import UncheckableError
from hallucibot_guard.wire.jsonbody import Json

MAX_BREACHES, MAX_MESSAGE = 20, 300
Keyword = Callable[[Any, Any, Any, Json], Iterable[Any] | None]
_STANDARD: dict[str, Keyword] = Draft202012Validator.VALIDATORS
_FORMATS = FormatChecker(["date", "uuid", "ipv4"])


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
