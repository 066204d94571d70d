"""From a path or a starter's name to an effective policy, with `extends` followed."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hallucibot_guard.errors import ConfigError, InputError
from hallucibot_guard.policy.checks import Check, Reaction
from hallucibot_guard.policy.schema import PolicyFile, PolicySettings, Rule, Step
from hallucibot_guard.schema import Location, nearest
from hallucibot_guard.yamlfile import YamlFile, YamlReader

STARTERS = ("observe", "balanced", "strict", "rag-first", "rag-when-needed", "stronger-model")
MAX_EXTENDS = 10


@dataclass(frozen=True, slots=True)
class Layer:
    """One file of a policy."""

    name: str
    file: YamlFile
    content: PolicyFile


@dataclass(frozen=True, slots=True)
class Policy:
    name: str
    hash: str
    settings: PolicySettings
    rules: tuple[Rule, ...]
    layers: tuple[Layer, ...] = field(repr=False)
    """The policy's own file, then each that it extends."""

    @property
    def finder_options(self) -> dict[str, Any]:
        settings = self.settings
        return {
            "patterns": settings.question_patterns,
            "honour_background": settings.honour_background,
        }

    @property
    def models(self) -> set[str]:
        """Those that it can put in the place of the request's own."""
        return {step.model for _, _, step in self.actions() if step.model}

    def actions(self) -> Iterator[tuple[YamlFile, Location, Step | Reaction]]:
        """On the question, and then on the answer."""
        yield from self.steps()
        for file, location, check in self.checks():
            for key in ("on_fail", "on_unchecked"):
                if reaction := getattr(check, key):
                    yield file, (*location, key), reaction

    def checks(self) -> Iterator[tuple[YamlFile, Location, Check]]:
        for layer in self.layers:
            for index, rule in enumerate(layer.content.rules):
                for number, check in enumerate(rule.check):
                    location: Location = ("rules", index, "check")
                    is_listed = (*location, number) in layer.file.lines
                    yield layer.file, (*location, number) if is_listed else location, check

    def steps(self) -> Iterator[tuple[YamlFile, Location, Step]]:
        """Every action that the policy could take, and where it is written."""
        for layer in self.layers:
            for index, rule in enumerate(layer.content.rules):
                location: Location = ("rules", index)
                step: Step | None = rule
                while step:
                    yield layer.file, location, step
                    location, step = (*location, "otherwise"), step.otherwise


def load_policy(
    reference: str | Path, folder: Path = Path(), reader: YamlReader | None = None
) -> Policy:
    reader = reader or YamlReader()
    layers = [_read_layer(str(reference), folder, reader)]
    while parent := layers[-1].content.extends:
        child = layers[-1].file
        try:
            layer = _read_layer(parent, child.path.parent, reader)
        except ConfigError:
            raise
        except InputError as error:
            raise child.error(("extends",), str(error)) from None
        if any(layer.file.path.samefile(seen.file.path) for seen in layers):
            cycle = " -> ".join(seen.name for seen in [*layers, layer])
            raise child.error(("extends",), f"a cycle: {cycle}")
        if len(layers) > MAX_EXTENDS:
            raise child.error(("extends",), f"more than {MAX_EXTENDS} levels")
        layers.append(layer)

    texts = json.dumps([[layer.name, layer.file.text] for layer in layers])
    return Policy(
        name=layers[0].name,
        hash=hashlib.sha256(texts.encode()).hexdigest()[:16],
        settings=_merge_settings(layers),
        rules=tuple(rule for layer in layers for rule in layer.content.rules),
        layers=tuple(layers),
    )


def starter_path(name: str) -> Path:
    in_wheel = Path(__file__).parent / "starters"
    folder = in_wheel if in_wheel.is_dir() else Path(__file__).parents[2] / "policies"
    return folder / f"{name}.yaml"


def _read_layer(reference: str, folder: Path, reader: YamlReader) -> Layer:
    path = starter_path(reference) if reference in STARTERS else folder / reference
    if not path.suffix and not path.exists():
        raise InputError(f"'{reference}' is no file and no starter; {nearest(reference, STARTERS)}")
    file = reader.read(path)
    if ("upstreams",) in file.lines:
        raise file.error(("upstreams",), "this is a config, not a policy; give it with --config")
    content = file.validate(PolicyFile)
    names = set()
    for index, rule in enumerate(content.rules):
        if rule.name in names:
            raise file.error(("rules", index, "name"), f"duplicate rule name '{rule.name}'")
        names.add(rule.name)
    return Layer(path.stem, file, content)


def _merge_settings(layers: list[Layer]) -> PolicySettings:
    values = {
        name: getattr(layer.content, name)
        for layer in reversed(layers)
        for name in layer.content.model_fields_set & set(PolicySettings.model_fields)
    }
    return PolicySettings.model_construct(**{**values, "mode": layers[0].content.mode})
