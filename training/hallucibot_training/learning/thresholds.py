"""Thresholds on risk for a target. A request is flagged from the threshold up."""

import math
from dataclasses import dataclass

import numpy as np

from hallucibot_training.metrics import Floats

STEPS = 100
# A random sample would have had this many labels there, and has none.
MOST_MISSING = 5
# Where runs of tests begin, as shares of the labels. They split the error that is allowed.
STARTS = (0.05, 0.15, 0.3, 0.5, 0.75)


@dataclass(frozen=True, slots=True)
class Point:
    threshold: float
    flagged: float
    """Of all requests."""
    passed_labels: int
    wrong: float | None
    """Among the labelled requests that pass."""
    bound: float | None


@dataclass(frozen=True, slots=True)
class Traffic:
    risks: Floats
    """Of the requests that a threshold could flag."""
    requests: int
    labelled: Floats
    wrong: Floats

    def at(self, threshold: float, error: float) -> Point:
        passed = self.wrong[self.labelled < threshold]
        count, flagged = len(passed), float((self.risks >= threshold).sum() / self.requests)
        if not count or self._outruns_labels(threshold):
            return Point(threshold, flagged, count, None, None)
        bound = upper_bound(int(passed.sum()), count, error / len(STARTS))
        return Point(threshold, flagged, count, float(passed.mean()), bound)

    def _outruns_labels(self, threshold: float) -> bool:
        """As when the risky requests were blocked, and so have no answers to label."""
        beyond = ((self.risks > self.labelled.max()) & (self.risks < threshold)).mean()
        return bool(beyond * len(self.labelled) > MOST_MISSING)

    def for_share(self, share: float) -> float:
        """The one that flags the nearest share; equal scores cannot be split."""
        values, counts = np.unique(self.risks, return_counts=True)
        flagged = np.append(counts[::-1].cumsum()[::-1], 0) / self.requests
        return float(
            np.append(values, values[-1] + 1e-4)[np.abs(flagged - share).argmin()].round(4)
        )

    def for_error(self, most: float, error: float) -> float | None:
        """The highest one under which at most `most` are wrong, but for a chance of `error`.

        Exact binomial tests in fixed sequences (Learn then Test; Angelopoulos et al., 2021). The
        candidates come from the scores alone, so choosing among them costs no confidence.
        """
        ordered, best = np.sort(self.labelled), None
        ends = [*(ordered[len(ordered) * n // STEPS] for n in range(STEPS)), ordered[-1] + 1e-4]
        for start in STARTS:
            for threshold in ends[round(start * STEPS) :]:
                passed = self.wrong[self.labelled < threshold]
                if not len(passed):
                    continue
                if at_most(int(passed.sum()), len(passed), most) > error / len(STARTS):
                    break
                best = max(best or 0, round(float(threshold), 4))
        return best


def at_most(wrong: int, count: int, rate: float) -> float:
    """The chance of so few wrong answers, or fewer, at this rate."""
    if wrong >= count:
        return 1.0
    steps = np.arange(wrong)
    ratios = np.log(count - steps) - np.log(steps + 1) + math.log(rate / (1 - rate))
    logs = count * math.log1p(-rate) + np.append(0, ratios.cumsum())
    return float(np.exp(np.logaddexp.reduce(logs)))


def upper_bound(wrong: int, count: int, error: float) -> float:
    """Clopper and Pearson's."""
    low, high = 0.0, 1.0
    for _ in range(20):
        middle = (low + high) / 2
        low, high = (middle, high) if at_most(wrong, count, middle) > error else (low, middle)
    return high
