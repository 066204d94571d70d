"""The meaning guard: a rewrite must ask the same thing.

Rules refuse some changes outright. Boosted trees, from `scripts/fit_meaning.py`, weigh the rest.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from hallucibot_guard.meaning.comparison import Changed, Comparison, Match, compare
from hallucibot_guard.meaning.literals import asks_otherwise, changed_literal, instruction_words
from hallucibot_guard.meaning.order import reverses_roles
from hallucibot_guard.meaning.words import Word
from hallucibot_guard.question.marks import asks

_LIMITS = ("before", "until", "outside", "only")
_REQUESTS = ("define", "find", "i ", "can you", "could you", "calculate", "specify", "show")
PATH = Path(__file__).with_name("trees.json")


def gross_change(original: str, candidate: str) -> str | None:
    """What can be told without reading the words."""
    if original.casefold().split() == candidate.casefold().split():
        return "it is unchanged"
    if len(candidate) > 3 * len(original) + 100:
        return "it is far longer than the question"
    still_asks = asks(candidate) or candidate.casefold().removeprefix("please ").startswith(
        _REQUESTS
    )
    if asks(original) and not still_asks:
        return "it answers instead of asking"
    return None


def broken_rule(original: str, candidate: str, found: Comparison) -> str | None:
    if reason := changed_literal(original, candidate, found.old, found.new):
        return reason
    for changed, text in ((found.dropped, original), (found.added, candidate)):
        instructions = instruction_words(text)
        if any(word.text in instructions for word in _lost(changed)):
            return "it changes a format instruction"
    if _has_name(found.dropped):
        return "it drops a name"
    if _has_name(found.added):
        return "it adds a name"
    if any(order.is_swap for order in found.orders) or reverses_roles(found.old, found.new):
        return "it swaps who does what to whom"
    if found.contrasts or _has_limit(found.dropped) or _has_limit(found.added):
        return "it changes a detail"
    if _lost(found.added) and _is_within(found.old, found.new):
        return "it adds a detail"
    if _lost(found.dropped) and _is_within(found.new, found.old):
        return "it drops a detail"
    if asks(original) and asks_otherwise(found.old, found.new):
        return "it asks for another kind of thing"
    return None


def _lost(changed: Changed) -> list[Word]:
    return [word for word, match in changed if match == Match.NONE and not word.is_light]


def _is_within(words: Sequence[Word], others: Sequence[Word]) -> bool:
    """The other text is this one with words put in."""
    remaining = (word.text for word in others)
    return all(word.text in remaining for word in words)


def _has_name(changed: Changed) -> bool:
    return any(word.is_name and match < Match.SYNONYM for word, match in changed)


def _has_limit(changed: Changed) -> bool:
    lost = [word for word, match in changed if match == Match.NONE]
    return any(w.text in _LIMITS or (w.text.endswith("est") and len(w.lemmas) > 1) for w in lost)


@dataclass(frozen=True, slots=True)
class Trees:
    usual: Mapping[str, float]
    features: list[str]
    trees: list[Any]
    """A leaf is a number. A branch is a feature's place, a bound, and two subtrees."""
    threshold: float

    def change(self, features: Mapping[str, float]) -> float:
        """Above `threshold`, the meaning has probably changed."""
        values = [features[name] for name in self.features]
        total = 0.0
        for node in self.trees:
            while isinstance(node, list):
                node = node[2] if values[node[0]] <= node[1] else node[3]
            total += node
        return total


@cache
def fitted_trees() -> Trees:
    return Trees(**json.loads(PATH.read_bytes()))


def changed_meaning(original: str, candidate: str, earlier: Sequence[str] = ()) -> str | None:
    """The reason to refuse the candidate, if there is one. It never quotes either text.

    A follow-up may take its subject from `earlier`, the texts of the turns before it.
    """
    if reason := gross_change(original, candidate):
        return reason
    found = compare(original, candidate, earlier)
    if reason := broken_rule(original, candidate, found):
        return reason
    trees = fitted_trees()
    if trees.change(found.features(trees.usual)) <= trees.threshold:
        return None
    if any(any(order.exchanges) for order in found.orders):
        return "it swaps who does what to whom"
    return "it adds, drops or changes a detail"


def load_word_tables() -> None:
    """So that no request waits for them."""
    changed_meaning("Who warms the tables?", "Who loads the tables?")
