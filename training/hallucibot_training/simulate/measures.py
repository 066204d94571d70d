"""The measures of the paper's Appendix D, and the four cases of its Table 19."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, slots=True)
class Ratings:
    """One question. Both lists have None for an agent that was neither right nor wrong."""

    marks: Sequence[bool | None]
    categories: Sequence[int | None]
    allowed: int
    """How many different answers there could be: the paper's k."""

    @property
    def graded(self) -> list[bool]:
        return [mark for mark in self.marks if mark is not None]

    @property
    def counts(self) -> Counter[int]:
        return Counter(category for category in self.categories if category is not None)

    @property
    def mode_is_right(self) -> bool:
        """A tie goes to the answer that came first."""
        return bool(self.marks[self.categories.index(self.counts.most_common(1)[0][0])])

    @property
    def shares(self) -> list[float]:
        return [count / self.counts.total() for count in self.counts.values()]

    @property
    def states(self) -> int:
        return max(self.allowed, len(self.counts), 2)


def measures(questions: Sequence[Ratings]) -> dict[str, float | None]:
    """None stands for a measure that these ratings leave undefined."""
    graded = [q for q in questions if q.graded]
    based = [(bool(q.marks[0]), q.mode_is_right) for q in graded if q.marks[0] is not None]
    several = [q for q in graded if len(q.graded) > 1]
    complete = [q for q in several if None not in q.marks]
    return {
        "questions": len(graded),
        "complete": len(complete),
        "base": _mean(base for base, _ in based),
        "mode": _mean(q.mode_is_right for q in graded),
        "lower": _mean(all(q.graded) for q in graded),
        "upper": _mean(any(q.graded) for q in graded),
        "difficulty": _mean(sum(q.graded) / len(q.graded) for q in graded),
        "certainty": _mean(1 + sum(p * math.log(p, q.states) for p in q.shares) for q in several),
        "gibbs_m2": _mean(_gibbs(q) for q in several),
        "fleiss_kappa": fleiss_kappa([q.counts for q in complete]),
        "cronbach_alpha": cronbach_alpha([q.graded for q in complete]),
        "consensus": _mean(base and mode for base, mode in based),
        "dissent": _mean(base and not mode for base, mode in based),
        "corrective": _mean(mode and not base for base, mode in based),
        "erroneous": _mean(not base and not mode for base, mode in based),
    }


def _gibbs(question: Ratings) -> float:
    return 1 - question.states / (question.states - 1) * (1 - sum(p * p for p in question.shares))


def fleiss_kappa(counts: Sequence[Counter[int]]) -> float | None:
    totals: Counter[int] = Counter()
    for question in counts:
        totals.update(question)
    if len(totals) < 2:
        return None
    raters = counts[0].total()
    pairs = [sum(f * (f - 1) for f in question.values()) for question in counts]
    observed = sum(pairs) / (len(counts) * raters * (raters - 1))
    chance = sum((total / totals.total()) ** 2 for total in totals.values())
    return (observed - chance) / (1 - chance)


def cronbach_alpha(marks: Sequence[Sequence[bool]]) -> float | None:
    """As in the paper, the questions are the test's items and the agents sit the test."""
    table = np.array(marks, dtype=float)
    if len(table) < 2 or not table.sum(0).var():
        return None
    return float(len(table) / (len(table) - 1) * (1 - table.var(1).sum() / table.sum(0).var()))


def _mean(values: Iterable[float]) -> float | None:
    found = list(values)
    return sum(found) / len(found) if found else None
