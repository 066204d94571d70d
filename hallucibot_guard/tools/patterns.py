"""Users' globs and regular expressions, which run in time linear in the text."""

from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Annotated, Any

import re2
from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

from hallucibot_guard.tools.text import normalised

# A class of every script's letters is over a thousand times the size of ASCII's.
MAX_MEMORY = 64 << 20


@dataclass(frozen=True, slots=True)
class Regex:
    source: str
    compiled: Any = field(compare=False, repr=False)


def compile_regex(source: object) -> Regex:
    """It is normalised, as the text that it meets is."""
    if not isinstance(source, str):
        raise ValueError("expected a regular expression, in quotes")
    options = re2.Options()
    options.log_errors, options.max_mem = False, MAX_MEMORY
    try:
        return Regex(source, re2.compile(normalised(source), options))
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        raise ValueError(
            f"not a valid regular expression ({cause}); RE2 has no lookaround or backreferences"
        ) from None


def matches_any(name: str, globs: tuple[str, ...]) -> bool:
    return "*" in globs or any(name == glob or fnmatchcase(name, glob) for glob in globs)


RegexField = Annotated[
    Regex,
    PlainValidator(compile_regex),
    PlainSerializer(lambda regex: regex.source, return_type=str),
    WithJsonSchema({"type": "string"}),
]
