"""The features that one config's files can name: ours, and those of its plugins."""

import hashlib
import importlib.metadata
import inspect
import linecache
import re
import sys
import traceback
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from types import ModuleType, new_class
from typing import Any, NoReturn, TypeVar

from pydantic import ConfigDict, ValidationError, ValidationInfo

from hallucibot_guard.actions import ACTIONS
from hallucibot_guard.context.features import STREAM_MODES, Check, Condition, Reaction, Signal
from hallucibot_guard.errors import InputError, StageError
from hallucibot_guard.reactions import REACTIONS
from hallucibot_guard.retrieval import RETRIEVERS
from hallucibot_guard.signals import SIGNALS
from hallucibot_guard.tools.feature import Feature
from hallucibot_guard.tools.schema import field_error, nearest, problems
from hallucibot_guard.tools.yamlfile import YamlReader

ENTRY_POINTS = "hallucibot_guard.plugins"
_BESIDE_CHECKS: tuple[type[Feature], ...] = (*SIGNALS, *ACTIONS, *REACTIONS, *RETRIEVERS)
REMOVED = dict.fromkeys(
    ("context_gain", "risk_with_context"),
    "was removed, since it chose no better than chance; go by 'retrieval', as rag-first does",
)
_TAKEN_NAMES = ("question", "typed", "user", "asked", "relay", "reject", "unknown", *REMOVED)
_POLICY_KEYS = {
    "action": {"action", "name", "when", "check", "on_error", "otherwise", "mode", "rollout"},
    "check": {"by", "threshold", "share", "at_most", "stream", "on_fail", "on_unchecked"},
    "reaction": {"action", "otherwise"},
}
_ASYNC = ("measure", "prepare", "run", "react", "search", "aclose")
F = TypeVar("F", bound=Feature)


def _built_in() -> tuple[type[Feature], ...]:
    """The checks are slow to import, so they wait for a policy or a plugin that needs them."""
    from hallucibot_guard.checks.built_in import CHECKS

    return (*_BESIDE_CHECKS, *CHECKS)


class Registry:
    """A `tolerant` one is for commands that only read. It stands in for a feature that it lacks."""

    def __init__(self, *, tolerant: bool = False) -> None:
        self._classes = {(each.kind, each.name): each for each in _BESIDE_CHECKS}
        self._has_installed, self.tolerant = False, tolerant
        self.missing: list[str] = []

    def add_plugin(self, reference: str, folder: Path, reader: YamlReader) -> None:
        """A Python file, or a module's name. Raises InputError when it does not load."""
        if reference.lower().endswith(".py"):
            path = folder / Path(reference).expanduser()
            self._add(reference, partial(_run_file, path, reader.content(path)))
        else:
            self._add(reference, partial(importlib.import_module, reference))

    def add_installed(self) -> None:
        """Not at every start, since listing the packages takes a while."""
        if not self._has_installed:
            self._has_installed = True
            for point in importlib.metadata.entry_points(group=ENTRY_POINTS):
                self._add(point.value, point.load)

    def all_of(self, base: type[F]) -> dict[str, type[F]]:
        if issubclass(Check, base):
            self._add_checks()
        return {name: each for (_, name), each in self._classes.items() if issubclass(each, base)}

    def find(self, base: type[F], name: str) -> type[F] | None:
        if name not in self.all_of(base):
            try:
                self.add_installed()
            except InputError as error:
                if not self.tolerant:
                    raise ValueError(f"an installed plugin does not load: {error}") from None
        if name not in (known := self.all_of(base)) and self.tolerant:
            self.missing.append(f"no plugin gives the {base.kind} '{name}'; {nearest(name, known)}")
            self._classes[base.kind, name] = _stand_in(Signal if base is Condition else base, name)
        return self.all_of(base).get(name)

    def build(
        self, base: type[F], key: str, data: dict[Any, Any], others: Collection[str], context: Any
    ) -> F:
        """The feature that `key` names, from those keys of `data` that are not among `others`."""
        given, every = data.get(key), self.all_of(base)
        found = self.find(base, given.lower()) if isinstance(given, str) else None
        if given is not None and not found:
            expected = f"expected {', '.join(map(repr, every))}, or one from the config's plugins"
            raise field_error(key, f"{repr(given)[:40]} is not allowed; {expected}")
        own = (
            found.model_fields if found else {n: 0 for f in every.values() for n in f.model_fields}
        )
        is_open = found and found.model_config["extra"] == "allow"
        for name in [] if is_open else [name for name in data if name not in (key, *own, *others)]:
            cause = f"unknown key; {nearest(str(name), [key, *own, *others])}"
            if user := next((n for n, each in every.items() if name in each.model_fields), None):
                cause = f"does not apply to the {base.kind} '{given}', only to '{key}: {user}'"
            raise field_error(str(name), cause)
        if not found:
            raise field_error(key, "is required") if others else ValueError(f"needs a '{key}'")
        fields = {n: v for n, v in data.items() if n != key and (n in own or n not in others)}
        return validated(found, fields, context)

    def _add_checks(self) -> None:
        self._classes = {(each.kind, each.name): each for each in _built_in()} | self._classes

    def _add(self, reference: str, load: Callable[[], object]) -> None:
        self._add_checks()
        try:
            loaded = load()
            names = vars(loaded).values() if isinstance(loaded, ModuleType) else [loaded]
            found = [each for each in names if inspect.isclass(each) and issubclass(each, Feature)]
            for each in (
                found := [each for each in found if each.name and each not in _built_in()]
            ):
                each.model_rebuild()
        except (Exception, SystemExit) as error:  # noqa: BLE001 - a plugin can raise anything
            raise InputError(f"{reference} does not load: {_describe(error)}") from None
        if not found:
            raise InputError(
                f'{reference} defines no feature; write: class Mine(Check, name="mine")'
            )
        for each in found:
            if flaw := self._flaw(each):
                raise InputError(f"{reference}: the class {each.__name__} {flaw}")
            self._classes[each.kind, each.name] = each

    def _flaw(self, feature: type[Feature]) -> str | None:
        kind, name = feature.kind, feature.name
        if self._classes.get((kind, name), feature) is not feature or name in _TAKEN_NAMES:
            return f"is named '{name}', which is taken"
        if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name):
            return "needs a name of up to 40 lower-case letters, digits, '_' and '-'"
        if lacking := sorted(feature.__abstractmethods__):
            return f"lacks the method '{lacking[0]}'"
        for method in filter(partial(hasattr, feature), _ASYNC):
            if not inspect.iscoroutinefunction(getattr(feature, method)):
                return f"must define '{method}' with 'async def'"
        if taken := sorted(feature.model_fields.keys() & _POLICY_KEYS.get(kind, ())):
            return f"has a field '{taken[0]}', but that key belongs to the policy"
        return None


def registry_of(info: ValidationInfo) -> Registry:
    return (info.context or {}).get("registry") or Registry()


def validated(feature: type[F], data: object, context: Any, *at: str) -> F:
    """Its errors name keys as the file has them."""
    try:
        return feature.model_validate(data, context=context)
    except ValidationError as error:
        location, cause = next(problems(error))
        shown = (step for step in location if step != getattr(feature, "bare", None))
        raise field_error((*at, *shown), cause) from None


def _run_file(path: Path, content: bytes) -> ModuleType:
    """Once for each content, so that a reload keeps a plugin that has not changed."""
    digest = hashlib.sha256(bytes(path.resolve()) + content).hexdigest()[:16]
    if (name := f"hallucibot_plugin_{digest}") not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        linecache.checkcache(module.__file__)  # Pydantic reads the fields' docstrings there.
        try:
            exec(compile(content, path, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _describe(error: BaseException) -> str:
    """With the line of the plugin's own code."""
    cause = f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"
    frames = traceback.extract_tb(error.__traceback__)
    own = next((frame for frame in frames if frame.name == "<module>"), None)
    return f"{own.filename}:{own.lineno}: {cause}" if own else cause


def _stand_in(base: type[Feature], name: str) -> type[Feature]:
    async def absent(*_: object) -> NoReturn:
        raise StageError(f"no plugin gives the {base.kind} '{name}'")

    members = dict.fromkeys(base.__abstractmethods__, absent)
    lenient: dict[str, object] = {
        "model_config": ConfigDict(extra="allow", use_attribute_docstrings=False)
    }
    lenient |= {"streams": STREAM_MODES} if base is Reaction else {}
    return new_class(
        name,
        (base,),
        {"name": name},
        lambda space: space.update(members | lenient, __module__=__name__),
    )
