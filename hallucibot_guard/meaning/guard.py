"""The meaning guard: a rewrite must ask the same thing."""

from collections.abc import Sequence

from hallucibot_guard.meaning.comparison import compare
from hallucibot_guard.meaning.rules import broken_rule, gross_change
from hallucibot_guard.meaning.trees import fitted_trees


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
