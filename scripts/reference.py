"""Write docs/reference/ from the settings' classes and the command line.

Usage: python scripts/reference.py
"""

import inspect
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import typer
from pydantic import BaseModel
from pydantic.fields import FieldInfo
from sphinx.pycode import ModuleAnalyzer

from hallucibot_gateway.cli.commands import app
from hallucibot_guard.actions import ACTIONS
from hallucibot_guard.checks.built_in import CHECKS
from hallucibot_guard.config import schema as config
from hallucibot_guard.context.features import Check
from hallucibot_guard.policy import schema as policy
from hallucibot_guard.policy.cases import PolicyTest
from hallucibot_guard.reactions import REACTIONS
from hallucibot_guard.retrieval import RETRIEVERS
from hallucibot_guard.signals import SIGNALS
from hallucibot_training.checker.recipe import CheckerRecipe, Stage
from hallucibot_training.recipe import Recipe

FOLDER = Path(__file__).parents[1] / "docs" / "reference"
NOTICE = "<!-- Written by scripts/reference.py. Edit the docstrings, and run it again. -->"


def pages() -> dict[str, str]:
    parts = {"config": _config(), "policy": _policy(), "commands": _cli(), "recipes": _recipes()}
    return {
        f"{name}.md": "\n\n".join([*filter(None, blocks), NOTICE]) + "\n"
        for name, blocks in parts.items()
    }


def _config() -> Iterator[str]:
    yield "# Config keys"
    yield "These are the keys of [`hallucibot.yaml`](../configuration.md)."
    yield _keys(config.Config)
    sections = {
        "upstreams.NAME": config.UpstreamSettings,
        "teams.NAME": config.TeamSettings,
        "teams.NAME.keys": config.TeamKey,
        "audit": config.AuditSettings,
        "scorer": config.ScorerSettings,
        "checker": config.CheckerSettings,
        "limits": config.Limits,
        "litellm": config.LiteLLMSettings,
        "tracing": config.TracingSettings,
        "prices.MODEL": config.Price,
        "alerts": config.AlertSettings,
    }
    for name, settings in sections.items():
        yield f"## `{name}`\n\n{_keys(settings)}"
    yield "## `retrievers.NAME`"
    for retriever in RETRIEVERS:
        yield f"### `type: {retriever.name}`\n\n{_keys(retriever)}"


def _policy() -> Iterator[str]:
    yield "# Policy keys"
    yield "These are the keys of [a policy file](../policies.md)."
    yield _keys(policy.PolicyFile, "version", "rules", "tests")
    yield "## Rules"
    yield "Each of `rules` has a `name`, an [`action`](#actions) and perhaps [`when`](#conditions)."
    yield _keys(policy.Rule, "name", "action", "feature", "when")
    yield "## Conditions"
    yield "Bounds are written as `{at_least: 0.5, below: 0.8}`. A list matches if any entry does."
    yield _table(("Under `when`", "Takes", "Meaning"), map(_condition, SIGNALS))
    yield "## Actions"
    for action in ACTIONS:
        yield from (f"### `action: {action.name}`", _summary(action), _keys(action))
    yield "## Checks"
    yield "`by` names the check, and is `auto` by default. Every check takes these keys."
    yield _table(_HEAD, [*_rows(policy.CheckStep, "by", "feature"), *_rows(Check)])
    for check in CHECKS:
        least = check.default_threshold
        fails = f"The default `threshold` is {least}." if least else "One doubt fails the answer."
        yield from (f"### `by: {check.name}`", f"{_summary(check)} {fails}")
        yield _keys(check, *Check.model_fields)
    yield "## Reactions"
    yield "These are the actions under `on_fail` and `on_unchecked`."
    yield _keys(policy.ReactionStep, "action", "feature")
    for reaction in REACTIONS:
        yield from (f"### Reaction `{reaction.name}`", _summary(reaction), _keys(reaction))
    yield from ("## Tests", f"{_summary(PolicyTest)} Each of `tests` can have a `name`.")
    yield _keys(PolicyTest, "name")


def _recipes() -> Iterator[str]:
    yield "# Recipe keys"
    yield "[`hallucibot train --recipe`](../training.md) takes a YAML file of these keys."
    yield from ("## The scorer", _keys(Recipe), "## The checker", _keys(CheckerRecipe))
    yield from ("### Each of `stages`", _keys(Stage))


def _cli() -> Iterator[str]:
    commands = dict(_leaves(typer.main.get_command(app), "hallucibot"))
    options = {
        name: [_option(param, typer.Context(command)) for param in command.params]
        for name, command in commands.items()
    }
    uses = Counter(row for rows in options.values() for row in rows if row[0].startswith("`--"))
    shared = [row for row, count in uses.items() if count > 3]
    head = ("Option", "Default", "Meaning")
    yield "# Commands"
    yield "A command exits with 2 for bad input, and with 1 for any other failure."
    yield from ("## Shared options", _table(head, shared))
    for name, rows in options.items():
        common = ", ".join(row[0] for row in rows if row in shared)
        yield f"## `{name}`"
        yield _line(commands[name].help) + f" It takes the shared {common}." * bool(common)
        yield _table(head, (row for row in rows if row not in shared))


def _leaves(command: Any, name: str) -> Iterator[tuple[str, Any]]:
    if not hasattr(command, "commands"):
        yield name, command
    for word, each in getattr(command, "commands", {}).items():
        yield from _leaves(each, f"{name} {word}")


def _option(param: Any, context: typer.Context) -> tuple[str, str, str]:
    flags = [each for each in (*param.opts, *param.secondary_opts) if each.startswith("--")]
    choices = re.search(r"\w+(\|\w+)+", (param.get_help_record(context) or [""])[0])
    default = "required" if param.required else _value(param.default or None)
    if param.secondary_opts:
        default = f"`{flags[0 if param.default else -1]}`"
    names = ", ".join(f"`{each}`" for each in flags or [(param.metavar or param.name).upper()])
    meaning = _with_values(param.help or "", choices[0].split("|") if choices else (), default)
    repeats = param.multiple and "repeat" not in meaning.lower()
    return names, default, meaning + " It can be repeated." * repeats


def _condition(signal: Any) -> tuple[str, str, str]:
    field = signal.model_fields.get(signal.bare)
    if not (field and field.is_required()):
        takes = "Bounds"
    elif (
        words := ("true", "false") if "bool" in str(field.annotation) else _words(field.annotation)
    ):
        takes = ", ".join(f"`{word}`" for word in words)
    else:
        takes = "A pattern" if signal.bare == "pattern" else "A name or a list"
    return f"`{signal.name}`", takes, _summary(signal)


_HEAD = ("Key", "Default", "Meaning")


def _keys(settings: type, *left_out: str) -> str:
    return _table(_HEAD, _rows(settings, *left_out))


def _rows(settings: type, *left_out: str) -> Iterator[tuple[str, str, str]]:
    for name, field in _fields(settings).items():
        if name not in left_out:
            default = "required" if field.is_required() else _value(field.default)
            meaning = _with_values(_docstring(settings, name), _words(field.annotation), default)
            most = (each.le for each in field.metadata if getattr(each, "le", 0) in range(2, 101))
            yield f"`{name}`", default, meaning + "".join(f" The limit is {each}." for each in most)


def _fields(settings: type) -> Mapping[str, FieldInfo]:
    if issubclass(settings, BaseModel):
        return settings.model_fields
    return {f.name: FieldInfo.from_annotated_attribute(f.type, f.default) for f in fields(settings)}


def _docstring(settings: type, name: str) -> str:
    for owner in (each for each in settings.__mro__ if each.__module__.startswith("hallucibot")):
        found = ModuleAnalyzer.for_module(owner.__module__).find_attr_docs()
        if lines := found.get((owner.__qualname__, name)):
            return _line(" ".join(lines))
    raise SystemExit(f"error: {settings.__name__}.{name} needs a docstring")


def _words(kind: Any) -> list[str]:
    if get_origin(kind) is Literal:
        return [word for word in get_args(kind) if isinstance(word, str)]
    return [word for inner in get_args(kind) for word in _words(inner)]


def _with_values(meaning: str, words: Sequence[str], default: str) -> str:
    """They are listed unless the row already names them all."""
    is_said = all(f"`{word}`" in default + meaning for word in words)
    return meaning if is_said else f"{meaning} The values are {_listed(words)}."


def _listed(words: Sequence[str]) -> str:
    return " and ".join(", ".join(f"`{each}`" for each in words).rsplit(", ", 1))


def _value(value: Any) -> str:
    """Nothing for an absent value, or for a section that has a table of its own."""
    if isinstance(value, Path | str):
        return f"`{value}`" if str(value) else ""
    try:
        text = json.dumps(value)
    except TypeError:
        return ""
    return "" if text in ("null", "[]", "{}") else f"`{text}`"


def _summary(feature: type) -> str:
    return _line(inspect.getdoc(feature) or "")


def _line(text: str) -> str:
    return " ".join(text.split())


def _table(head: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    body = [[_line(cell).replace("|", r"\|") for cell in row] for row in rows]
    lines = (head, ["---"] * len(head), *body)
    return "\n".join("|" + "|".join(row) + "|" for row in lines) if body else ""


if __name__ == "__main__":
    for name, text in pages().items():
        (FOLDER / name).write_text(text, "utf-8")
