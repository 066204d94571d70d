"""The paper's labels, which are about six answers, from outcomes with any number of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

from hallucibot_training.outcomes import Outcome
from hallucibot_training.splits import question_key

AGENTS = 6
CLASSES = AGENTS + 1
MIN_ANSWERS = 5
MAX_UNKNOWN = 0.2


@dataclass(frozen=True, slots=True)
class PaperLabels:
    """The first two are chances, over all ways to draw six of the recorded answers."""

    any_wrong: float | None = None
    disagreement: float | None = None
    wrong_class: int | None = None
    """How many of six answers are wrong."""


def paper_labels(outcomes: Sequence[Outcome], choices: int) -> PaperLabels:
    """From models that each gave five answers or more; failing that, from all models together."""
    groups = [[outcome] for outcome in outcomes if outcome.n >= MIN_ANSWERS] or [list(outcomes)]
    counts = [(sum(o.wrong for o in group), sum(o.n for o in group)) for group in groups]
    if counts[0][1] < MIN_ANSWERS:
        return PaperLabels()
    known = [found for group in groups if (found := _disagreement(group, choices)) is not None]
    return PaperLabels(
        sum(1 - _all_among(n - wrong, n) for wrong, n in counts) / len(counts),
        sum(known) / len(known) if known else None,
        round(AGENTS * sum(wrong / n for wrong, n in counts) / len(counts)),
    )


def _all_among(some: int, total: int) -> float:
    drawn = min(AGENTS, total)
    return comb(some, drawn) / comb(total, drawn)


def _disagreement(group: Sequence[Outcome], choices: int) -> float | None:
    """Answers agree when all are right, or all are the same wrong one."""
    if len(group) == 1 and group[0].disagreement is not None:
        return float(group[0].disagreement)
    wrong, n = sum(o.wrong for o in group), sum(o.n for o in group)
    all_right, all_wrong = _all_among(n - wrong, n), _all_among(wrong, n)
    if choices == 2 or not all_wrong:
        return 1 - all_right - all_wrong
    said = Counter(question_key(t or "") for o in group if o.wrong == o.n for t in o.outputs or ())
    if said.total() < 2:
        return 1 - all_right if all_wrong <= MAX_UNKNOWN else None
    return 1 - all_right - all_wrong * sum(_all_among(c, said.total()) for c in said.values())
