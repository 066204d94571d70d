"""Rules that can never match, because the rules before them take every request that they would."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from hallucibot_guard.context.features import AnyOf, Bounds, Condition, Signal
from hallucibot_guard.errors import ConfigError
from hallucibot_guard.policy.decide import ONLY_WHEN_NAMED
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import Rule
from hallucibot_guard.question.types import Scenario, SkipReason

MAX_STEPS = 100_000
"""A rule that takes longer to decide counts as one that can match."""
_ANY_TEXT = "\0" * 300
Quantity = tuple[str, str]
Region = dict[Quantity, frozenset[Any]]
"""The requests in which each quantity has one of these values."""


def unreachable(policy: Policy) -> Iterator[ConfigError]:
    """A rule that a file overrides, by giving its own the same name, is meant not to match."""
    values, earlier = _telling_values(policy.rules), list[tuple[Rule, str]]()
    for layer in policy.layers:
        for index, rule in enumerate(layer.content.rules):
            is_meant = rule.mode == "off" or any(each.name == rule.name for each, _ in earlier)
            taking = [(r, name) for r, name in earlier if r.mode == "enforce" and r.rollout == 1]
            if not is_meant and _is_covered(rule, [r for r, _ in taking], values):
                for each in taking[::-1]:
                    if _is_covered(rule, [kept[0] for kept in taking if kept is not each], values):
                        taking.remove(each)
                by = " and ".join(f"'{r.name}' of {name}" for r, name in taking)
                remedy = "move it up, or narrow or remove one of them"
                if any(name != layer.name for _, name in taking):
                    remedy = (
                        "narrow that, or give it this rule's name to override it. "
                        "A rule that must bind belongs in the config's baseline"
                    )
                cause = f"'{rule.name}' can never match: each of its requests goes to {by}"
                yield layer.file.error(("rules", index), f"{cause}; {remedy}")
            earlier.append((rule, layer.name))


def _is_covered(rule: Rule, earlier: Sequence[Rule], values: Region) -> bool:
    steps = 0
    for skipped in (None, *get_args(SkipReason)):
        if (whole := _region(rule, skipped, values)) is None:
            continue
        taken = [found for each in earlier if (found := _region(each, skipped, values)) is not None]
        left = [(values | whole, 0)]
        while left:
            region, place = left.pop()
            if place == len(taken) or (steps := steps + 1) > MAX_STEPS:
                return False
            if any(region[name].isdisjoint(held) for name, held in taken[place].items()):
                left.append((region, place + 1))
                continue
            for name, held in taken[place].items():
                if rest := region[name] - held:
                    left.append((region | {name: rest}, place + 1))
                region = region | {name: region[name] & held}
    return bool(earlier)


def _region(rule: Rule, skipped: str | None, values: Region) -> Region | None:
    """Where it matches among the requests that are skipped for this reason, or are scored."""
    if skipped not in rule.skips and (rule.skips or skipped in ONLY_WHEN_NAMED):
        return None
    if skipped and any(each.needs_score for each in rule.when):
        return None
    return {
        (name := _quantity(each)): frozenset(v for v in values[name] if _holds(each, v))
        for each in rule.when
        if each.name != "skipped"
    }


def _quantity(condition: Condition) -> Quantity:
    """Two different patterns are taken to be independent."""
    if condition.reads == "question":
        return "question", condition.expectation()
    return condition.name, condition.key if isinstance(condition, Signal) else ""


def _holds(condition: Condition, value: Any) -> bool:
    if condition.reads == "question":
        return bool(value) or all(map(condition.holds, ("", _ANY_TEXT, "a b\nc")))
    return value is not None and condition.holds((value,) if condition.name == "tags" else value)


def _telling_values(rules: Sequence[Rule]) -> Region:
    """For each quantity, a value on each side of every line that a rule draws."""
    found = defaultdict[Quantity, set[Any]](set)
    for condition in (each for rule in rules for each in rule.when):
        values = found[_quantity(condition)]
        if condition.name == "scenario":
            values.update(get_args(Scenario))
        elif isinstance(condition, AnyOf):
            values.update(name.replace("*", _ANY_TEXT) for name in ("*", *condition.any_of))
        elif isinstance(condition, Bounds):
            lines = [each for each in (condition.at_least, condition.below) if each is not None]
            near = (*lines, *(math.nextafter(line, -math.inf) for line in lines))
            values.update(value for value in near if value >= condition.span[0])
        else:
            values.update((True, False))
        if condition.name == "key":
            values.add(None)  # A key need have no name.
        if isinstance(condition, Signal):
            values.update((None, *(condition.equals or ())))  # Its measuring can fail.
    return {name: frozenset(values) for name, values in found.items()}
