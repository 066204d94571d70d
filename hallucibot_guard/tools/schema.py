"""The base of every model that users write by hand, and the wording of its errors."""

import difflib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, TypeVar, get_args, get_origin
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetJsonSchemaHandler,
    GetPydanticSchema,
    SecretStr,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import PydanticCustomError

from hallucibot_guard.errors import InputError

Location = tuple[str | int, ...]
T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)


def field_error(key: str | Location, message: str) -> PydanticCustomError:
    """An error that a model raises about one of its keys, so that it points at that key's line."""
    at = (key,) if isinstance(key, str) else key
    return PydanticCustomError("field", "{message}", {"at": at, "message": message})


def nearest(name: str, valid: Iterable[str]) -> str:
    names = list(valid)
    if match := difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.5):
        return f"did you mean '{match[0]}'?"
    return f"expected one of: {', '.join(names)}" if names else "none is defined"


def near_miss(name: str, valid: Iterable[str]) -> str | None:
    """Where any name is allowed, one that is this close to ours is taken for a slip."""
    return next(iter(difflib.get_close_matches(name.lower(), list(valid), n=1, cutoff=0.8)), None)


class Schema(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)
    never_null: ClassVar[frozenset[str]] = frozenset()
    """Elsewhere null means absent. For these keys, that would silently widen a rule."""

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        for key, value in data.items():
            if key not in cls.model_fields and cls.model_config["extra"] == "forbid":
                raise field_error(str(key), f"unknown key; {nearest(str(key), cls.model_fields)}")
            if value is None and key in cls.never_null:
                raise field_error(key, "has no value")
        kinds = {key: field.annotation for key, field in cls.model_fields.items()}
        return {key: _as_word(v, kinds.get(key)) for key, v in data.items() if v is not None}


def _as_word(value: Any, kind: Any) -> Any:
    """Where a key takes some words of ours, they may come in any letter case."""
    if isinstance(value, list):
        return [_as_word(item, kind) for item in value]
    if isinstance(value, str) and (words := _words_of(kind)) and value.lower() in words:
        return value.lower()
    return value


def _words_of(kind: Any) -> tuple[object, ...]:
    if get_origin(kind) is Literal:
        return get_args(kind)
    return tuple(word for inner in get_args(kind) for word in _words_of(inner))


class Described(Schema):
    """The docstring under each field becomes the help that editors show."""


# Afterwards, so that Pydantic does not read this file's source for a class that has no fields.
Described.model_config["use_attribute_docstrings"] = True


def problems(error: ValidationError) -> Iterator[tuple[Location, str]]:
    """Where each problem is and what it is. A value that could be a key is never repeated."""
    details = error.errors()
    for detail in details:
        location, context = detail["loc"], detail.get("ctx", {})
        match detail["type"]:
            case "field":
                yield (*location, *context["at"]), detail["msg"]
            case "too_short" if len(details) > 1:
                pass  # Only the echo of an item that failed.
            case "too_short" | "string_too_short":
                yield location, "must not be empty"
            case "missing":
                yield location, "is required"
            case "literal_error":
                given = repr(detail["input"])[:40]
                if context["expected"] == detail["input"]:
                    given += ", in quotes,"
                yield location, f"{given} is not allowed; expected {context['expected']}"
            case "model_type" | "dict_type" | "model_attributes_type":
                yield location, "expected a mapping of keys to values"
            case "tuple_type" | "list_type":
                yield location, "expected a list"
            case "value_error":
                yield location, str(context["error"])
            case _:
                yield location, detail["msg"].replace("Input should", "should")


def dotted(location: Location) -> str:
    return "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in location).lstrip(".")


def describe(error: ValidationError) -> str:
    return "; ".join(f"{dotted(at)}: {cause}".removeprefix(": ") for at, cause in problems(error))


def parsed(model: type[Model], data: object, place: str = "") -> Model:
    """Raises an InputError that begins with `place`."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InputError(place + describe(error)[:500]) from None


def as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | bool) else value


def item_or_list(schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
    listed = handler(schema)
    return {"anyOf": [listed["items"], listed]}


def _beside_the_file(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    return folder / path.expanduser()


def _http_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or any(character.isspace() for character in url):
        raise ValueError("expected a URL that starts with http:// or https://")
    if parts.username or parts.password:
        raise ValueError("a URL must not hold credentials; use api_key")
    return url


def _header_safe(secret: SecretStr) -> SecretStr:
    value = secret.get_secret_value().strip()
    if not (value.isascii() and value.isprintable()):
        raise ValueError("a key must be printable ASCII")
    return SecretStr(value)


OneOrMore = Annotated[
    tuple[T, ...],
    Field(min_length=1),
    BeforeValidator(as_list),
    GetPydanticSchema(get_pydantic_json_schema=item_or_list),
]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Message = Annotated[str, Field(min_length=1, max_length=4000)]
Share = Annotated[float, Field(ge=0, le=1, strict=True)]
Seconds = Annotated[float, Field(gt=0, le=86_400)]
RelativePath = Annotated[Path, AfterValidator(_beside_the_file)]
HttpUrl = Annotated[str, AfterValidator(_http_url)]
Secret = Annotated[SecretStr, AfterValidator(_header_safe)]
