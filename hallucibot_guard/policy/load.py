"""From a path or a starter's name to an effective policy, with `extends` followed."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from hallucibot_guard.context.features import Action, PolicyFeature, Reaction, Signal
from hallucibot_guard.errors import ConfigError, InputError
from hallucibot_guard.policy.registry import Registry
from hallucibot_guard.policy.schema import OnError, PolicyFile, PolicySettings, Rule, chain_of
from hallucibot_guard.risk.scorer import Scorer
from hallucibot_guard.risk.scoring import ScoredAs
from hallucibot_guard.tools.schema import Location, nearest
from hallucibot_guard.tools.yamlfile import YamlFile, YamlReader, located

STARTERS = ("observe", "cascade", "balanced", "strict", "rag-first", "stronger-model", "assistant")
MAX_EXTENDS = 10
_COMMENT = re.compile(r"(?:^|\s)#")


@dataclass(frozen=True, slots=True)
class Layer:
    """One file of a policy."""

    name: str
    file: YamlFile
    content: PolicyFile


@dataclass(frozen=True)
class Policy:
    name: str
    hash: str
    settings: PolicySettings
    rules: tuple[Rule, ...]
    layers: tuple[Layer, ...] = field(repr=False)
    """The policy's own file, then each that it extends."""
    binds: bool = False
    """It is a baseline, which no client gets round by imitating a tool turn or a title request."""

    @cached_property
    def finder_options(self) -> dict[str, Any]:
        settings = self.settings
        is_set = "honour_background" in settings.model_fields_set
        return {
            "patterns": settings.question_patterns,
            "honour_background": settings.honour_background and (is_set or not self.binds),
        }

    def reads_like(self, other: "Policy") -> bool:
        ours, theirs = (
            (each.finder_options, each.settings.score, each.covers_tool_turns)
            for each in (self, other)
        )
        return ours == theirs

    @cached_property
    def covers_tool_turns(self) -> bool:
        return any(map(self.follows_into_tool_turns, self.rules))

    def follows_into_tool_turns(self, rule: Rule) -> bool:
        return self.binds or rule.covers_tool_turns

    def on_error_of(self, rule: Rule | None) -> OnError | None:
        """None when neither the rule nor any file of the policy sets it."""
        if rule and rule.on_error:
            return rule.on_error
        return self.settings.on_error if "on_error" in self.settings.model_fields_set else None

    def blocks_on_error(self, rule: Rule | None) -> bool:
        return self.on_error_of(rule) == "block"

    def features(self) -> Iterator[tuple[YamlFile, Location, PolicyFeature]]:
        """Every one that it names, and the mapping that holds its keys."""
        for layer in self.layers:
            for index, rule in enumerate(layer.content.rules):
                at: Location = ("rules", index)
                yield from ((layer.file, p, step.feature) for p, step in chain_of(rule, *at))
                yield from ((layer.file, (*at, "when", each.name), each) for each in rule.when)
                for number, check in enumerate(rule.check):
                    is_listed = (*at, "check", number) in layer.file.lines
                    place = (*at, "check", number) if is_listed else (*at, "check")
                    yield layer.file, place, check.feature
                    for inner, step in check.reactions():
                        yield layer.file, (*place, *inner), step.feature

    @cached_property
    def reads_words(self) -> bool:
        return any(each.reads == "question" for rule in self.rules for each in rule.when)

    @cached_property
    def looks_up(self) -> bool:
        conditions = (each for rule in self.rules for each in rule.when)
        return any(isinstance(each, Signal) and each.looks_up for each in conditions)

    @cached_property
    def models(self) -> set[str]:
        """Those that it can put in the place of the request's own."""
        acting = (each for _, _, each in self.features() if isinstance(each, Action | Reaction))
        return {model for each in acting if (model := getattr(each, "model", None))}

    def load_features(self, scorer: Scorer, scored_as: ScoredAs | None = None) -> None:
        for file, location, feature in self.features():
            with located(file, location):
                feature.load(scorer, scored_as)


def load_policy(
    reference: str | Path,
    folder: Path = Path(),
    reader: YamlReader | None = None,
    registry: Registry | None = None,
) -> Policy:
    """Without a config's `registry`, it can name our features and those of installed plugins."""
    reader, registry = reader or YamlReader(), registry or Registry()
    layers = [_read_layer(str(reference), folder, reader, registry)]
    while parent := layers[-1].content.extends:
        child = layers[-1].file
        try:
            layer = _read_layer(parent, child.path.parent, reader, registry)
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
        settings=merged_settings([layer.content for layer in layers]),
        rules=tuple(rule for layer in layers for rule in layer.content.rules),
        layers=tuple(layers),
    )


def starter_path(name: str) -> Path:
    in_wheel = Path(__file__).parent / "starters"
    folder = in_wheel if in_wheel.is_dir() else Path(__file__).parents[2] / "policies"
    return folder / f"{name}.yaml"


def cascade_to(model: str) -> str:
    """The starter `cascade`, with its rules for a stronger model in place of its last."""
    if not 0 < len(model := model.strip()) <= 200:
        raise InputError("--stronger needs the name of a model")
    text = re.sub(r"(?m)^#.*\n", "", starter_path("cascade").read_text("utf-8"))
    text = re.sub(r"  - name: warn\n(?:    .*\n)+", "", text)
    return text.replace("#> ", "").replace("STRONGER", json.dumps(model))


def _read_layer(reference: str, folder: Path, reader: YamlReader, registry: Registry) -> Layer:
    if reference == "rag-when-needed" and not (folder / reference).exists():
        raise InputError(
            f"'{reference}' was removed, as it chose no better than chance; use rag-first"
        )
    path = folder / reference
    if reference in STARTERS or (reference.lower() in STARTERS and not path.is_file()):
        path = starter_path(reference.lower())
    if not path.suffix and not path.exists():
        raise InputError(f"'{reference}' is no file and no starter; {nearest(reference, STARTERS)}")
    file = reader.read(path)
    if ("upstreams",) in file.lines:
        raise file.error(("upstreams",), "this is a config, not a policy; give it with --config")
    _require_whole(file)
    content = file.validate(PolicyFile, registry=registry)
    names = set()
    for index, rule in enumerate(content.rules):
        if rule.name in names:
            raise file.error(("rules", index, "name"), f"duplicate rule name '{rule.name}'")
        names.add(rule.name)
    return Layer(path.stem, file, content)


def _require_whole(file: YamlFile) -> None:
    """YAML has no end mark, and what is left of a file that was cut off lets requests pass."""
    last = max(file.lines, key=lambda location: (file.lines[location], len(location)))
    written = filter(None, (_COMMENT.split(line)[0].strip() for line in file.text.splitlines()))
    if last and ([*written][-1].endswith(f"{last[-1]}:") or file.data == {"version": 1}):
        remedy = "give it a value, or remove it"
        if last in (("rules",), ("version",)):
            remedy = "for a policy with no rules, write 'rules: []'"
        raise file.error(last, f"the file ends here, as if it was cut off; {remedy}")


def merged_settings(files: Sequence[PolicyFile]) -> PolicySettings:
    """Of a policy's own file, and then of each that it extends."""
    values = {
        name: getattr(file, name)
        for file in reversed(files)
        for name in file.model_fields_set & set(PolicySettings.model_fields)
    }
    return PolicySettings.model_construct(**{**values, "mode": files[0].mode})
