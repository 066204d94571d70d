"""`${NAME}` and `${NAME:-default}` in a config's values."""

import os
import re
from dataclasses import replace
from typing import Any

from hallucibot_guard.schema import Location
from hallucibot_guard.yamlfile import YamlFile

_VARIABLE = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}")
_KEY_FIELDS = frozenset({"api_key", "keys", "reader_keys", "admin_key", "headers", "params"})


def expand(file: YamlFile, *, need_keys: bool) -> YamlFile:
    """Values are filled in after parsing, so that none can change the file's structure.

    Without `need_keys`, a key may be unset: checking a config or reading the log needs none.
    """

    def fill(match: re.Match[str], location: Location) -> str:
        name, default = match.groups()
        value = os.environ.get(name) or default
        if value is not None:
            return value
        if not need_keys and _KEY_FIELDS.intersection(location):
            return match[0]
        raise file.error(location, f"the environment variable {name} is not set, or is empty")

    def walk(value: Any, location: Location) -> Any:
        if isinstance(value, dict):
            return {key: walk(item, (*location, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [walk(item, (*location, index)) for index, item in enumerate(value)]
        if isinstance(value, str):
            return _VARIABLE.sub(lambda match: fill(match, location), value)
        return value

    return replace(file, data=walk(file.data, ()))
