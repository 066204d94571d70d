"""YAML files whose errors name the file, the line and the cause."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode
from ruamel.yaml.reader import ReaderError

from hallucibot_guard.errors import ConfigError, InputError, SettingError, cause_of
from hallucibot_guard.tools.schema import Location, Model, dotted, problems
from hallucibot_guard.tools.text import decode_file, read_file

MAX_BYTES = 1 << 20
MAX_VALUES = 100_000
MAX_DEPTH = 32

_WORD = re.compile(r"""[^\s'",]+""")
# A known prefix, a URL's password, or a long run of letters and digits that is no word or number.
_KEY_LIKE = re.compile(
    r"\b(?:sk|hb|pk|gsk|hf|xai|pplx|nvapi)[-_]|\bAIza|\b[^\s/:]{0,99}:[^\s/@]{1,200}@"
    r"|(?<![A-Za-z0-9])(?=[A-Za-z]*+\d)(?=\d*+[A-Za-z])[A-Za-z0-9]{16}"
)
# What the parser quotes from the file, but for one character and the names of its own tokens.
_QUOTED = re.compile(r"""\s(?!'(?:\\?.|<[a-z ]+>)')['"].*""", re.S)


@dataclass(frozen=True, slots=True)
class YamlFile:
    path: Path
    text: str = field(repr=False)
    data: Any = field(repr=False)
    lines: dict[Location, int] = field(repr=False)

    def validate(self, model: type[Model], **context: Any) -> Model:
        try:
            return model.model_validate(self.data, context={"folder": self.path.parent, **context})
        except ValidationError as error:
            lines = (self._describe(location, cause) for location, cause in problems(error))
            raise ConfigError("\n".join(lines)) from None

    def error(self, location: Location, cause: str) -> ConfigError:
        return ConfigError(self._describe(location, cause))

    def line(self, location: Location) -> int:
        return self.lines[self._present(location)]

    def _present(self, location: Location) -> Location:
        """Drop the steps that the file lacks: missing keys, and the tags of pydantic's unions."""
        present: Location = ()
        for step in location:
            if (*present, step) in self.lines:
                present = (*present, step)
        return present

    def _describe(self, location: Location, cause: str) -> str:
        shown = self._present(location)
        if location and isinstance(location[-1], str) and shown[-1:] != location[-1:]:
            shown = (*shown, location[-1])
        subject = f"{_named(shown)}: " if shown else ""
        return f"{self.path}:{self.line(location)}: {subject}{_without_keys(cause)}"


def _named(location: Location) -> str:
    return dotted(tuple(_without_keys(p) if isinstance(p, str) else p for p in location))


def _without_keys(message: str) -> str:
    """A message may repeat a wrong name or value, and that may be a key in the wrong place."""

    def shown(word: re.Match[str]) -> str:
        return "[hidden]" if _KEY_LIKE.search(word[0]) else word[0]

    return _WORD.sub(shown, message)


class YamlReader:
    """Reads files and remembers what each held, so that a change to any of them can be seen."""

    def __init__(self) -> None:
        self.seen: dict[Path, bytes | None] = {}
        self.given: dict[Path, bytes] = {}
        """These stand in for what the files hold."""

    def read(self, path: Path) -> YamlFile:
        return parse_yaml(decode_file(self.content(path), path), path)

    def content(self, path: Path) -> bytes:
        self.seen[path] = None
        content = self.seen[path] = self.given.get(path) or read_file(path, MAX_BYTES)
        return content

    def optional(self, path: Path) -> bytes | None:
        self.seen[path] = None
        return self.content(path) if path.exists() else None


def contents(paths: Iterable[Path]) -> dict[Path, bytes | None]:
    """What the files hold now, in the form of `YamlReader.seen`."""
    found: dict[Path, bytes | None] = {}
    for path in paths:
        try:
            found[path] = read_file(path, MAX_BYTES)
        except InputError:
            found[path] = None
    return found


def parse_yaml(text: str, path: Path) -> YamlFile:
    try:
        root = _parser().compose(text)
        if root is None:
            raise ConfigError(f"{path}:1: the file is empty")
        lines = _map_lines(root, path, text)
        return YamlFile(path, text, _parser().load(text), lines)
    except MarkedYAMLError as error:
        # The library's own message quotes the line, which may hold a key.
        raise ConfigError(f"{path}:{_syntax_problem(error, text)}") from None
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise ConfigError(f"{path}:{line}: not valid YAML: {error.reason}") from None
    except RecursionError:
        raise ConfigError(f"{path}:1: nested more than {MAX_DEPTH} levels deep") from None
    except (ValueError, TypeError, KeyError, AssertionError):
        raise ConfigError(f"{path}:1: not valid YAML: a date, tag or version is wrong") from None


def _parser() -> YAML:
    parser = YAML(typ="safe", pure=True)
    parser.composer.warn_double_anchors = False  # The warning prints both lines.
    return parser


def _syntax_problem(error: MarkedYAMLError, text: str) -> str:
    mark = error.problem_mark or error.context_mark
    cause = f"{mark.line + 1}: not valid YAML: {_QUOTED.sub('', str(error.problem))}"
    if "'\\t'" in cause:
        return f"{cause}; indent with spaces, not tabs"
    if ":\u00a0" in text:
        return f"{cause}; the file has a no-break space after a colon"
    if error.context_mark and error.context_mark.line != mark.line:
        return f"{cause} ({error.context} from line {error.context_mark.line + 1})"
    return cause


def _map_lines(root: Node, path: Path, text: str) -> dict[Location, int]:
    """Aliases are followed, so the limits also stop a small file that expands without bound."""
    lines: dict[Location, int] = {}
    waiting: list[tuple[Location, Node, Node]] = [((), root, root)]
    for location, label, node in waiting:
        line = label.start_mark.line + 1
        if location in lines:
            raise ConfigError(f"{path}:{line}: {_named(location)}: duplicate key")
        if len(location) > MAX_DEPTH:
            raise ConfigError(f"{path}:{line}: nested more than {MAX_DEPTH} levels deep")
        if len(waiting) > MAX_VALUES:
            raise ConfigError(f"{path}:{line}: more than {MAX_VALUES:,} values")
        lines[location] = line
        if isinstance(node, MappingNode):
            for key, value in node.value:
                if flaw := _flaw(key, value, text):
                    raise ConfigError(f"{path}:{key.start_mark.line + 1}: {flaw}")
                waiting.append(((*location, key.value), key, value))
        elif isinstance(node, SequenceNode):
            waiting += [((*location, i), item, item) for i, item in enumerate(node.value)]
    return lines


def _flaw(key: Node, value: Node, text: str) -> str | None:
    """YAML reads `{api_key:abc}`, and the `b` in `{keys: a, b}`, as a name that has no value."""
    if not isinstance(key.value, str):
        return "a key must be plain text"
    if value.value == "" and ":" not in text[key.end_mark.index : value.end_mark.index + 1]:
        return (
            f"column {key.start_mark.column + 1} has no 'name: value'; put a space after the "
            "colon, a list in [ ], and text with a comma in quotes"
        )
    return None


@contextmanager
def located(file: YamlFile, location: Location) -> Iterator[None]:
    """For a feature's own code at load. Whatever it raises gets the place that names it."""
    try:
        yield
    except Exception as error:  # noqa: BLE001 - a plugin can raise anything
        key = [error.key] if isinstance(error, SettingError) else []
        raise file.error((*location, *key), cause_of(error)) from None
