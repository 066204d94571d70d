"""Thresholds on a score for a target, and the trade-off as a picture.

A request is flagged from the threshold up.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape

import numpy as np

from hallucibot_training.metrics import Floats

STEPS = 100
STEP = 1e-4
"""Scores and thresholds have four decimals."""
# A random sample would have had this many labels there, and has none.
MOST_MISSING = 5
# Where runs of tests begin, as shares of the labels. They split the error that is allowed.
STARTS = (0.05, 0.15, 0.3, 0.5, 0.75)
WIDTH, HEIGHT, LEFT, TOP, RIGHT, BOTTOM = 720, 440, 60, 64, 690, 385
_LINES = (
    ("flagged", "Flagged", "#2563eb", ""),
    ("wrong", "Wrong among those passed", "#dc2626", ""),
    ("bound", "Its upper bound", "#dc2626", "5 4"),
)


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
    withheld: Floats = field(default_factory=lambda: np.zeros(0))
    """The risks of requests whose answer the guard kept from anybody who could label it."""

    def mirrored(self) -> "Traffic":
        """For a score of which less is worse."""
        risks, labelled, withheld = (
            (1 - s).round(4) for s in (self.risks, self.labelled, self.withheld)
        )
        return Traffic(risks, self.requests, labelled, self.wrong, withheld)

    def at(self, threshold: float, error: float) -> Point:
        passed = self.wrong[self.labelled < threshold]
        count, flagged = len(passed), float((self.risks >= threshold).sum() / self.requests)
        if not count or self._outruns_labels(threshold):
            return Point(threshold, flagged, count, None, None)
        return Point(threshold, flagged, count, float(passed.mean()), self._bound(threshold, error))

    def _bound(self, threshold: float, error: float) -> float:
        """Labels stand only for the answers that the checks let through. Any of the others may
        be wrong, so their share has a bound of its own, which takes half of the error."""
        error, unseen = error / len(STARTS), 0.0
        if len(self.withheld):
            error /= 2
            withheld, passed = (self.withheld < threshold).sum(), (self.risks < threshold).sum()
            unseen = upper_bound(int(withheld), int(passed), error)
        wrong = self.wrong[self.labelled < threshold]
        return unseen + (1 - unseen) * upper_bound(int(wrong.sum()), len(wrong), error)

    def _outruns_labels(self, threshold: float) -> bool:
        """As when the risky requests were blocked, and so have no answers to label."""
        beyond = ((self.risks > self.labelled.max()) & (self.risks < threshold)).mean()
        return bool(beyond * len(self.labelled) > MOST_MISSING)

    def for_share(self, share: float) -> float:
        """The one that flags the nearest share; equal scores cannot be split."""
        values, counts = np.unique(self.risks, return_counts=True)
        flagged = np.append(counts[::-1].cumsum()[::-1], 0) / self.requests
        return float(
            np.append(values, values[-1] + STEP)[np.abs(flagged - share).argmin()].round(4)
        )

    def for_error(self, most: float, error: float) -> float | None:
        """The highest one under which at most `most` are wrong, but for a chance of `error`.

        Exact binomial tests in fixed sequences (Learn then Test; Angelopoulos et al., 2021). The
        candidates come from the scores alone, so choosing among them costs no confidence.
        """
        ordered, best = np.sort(self.labelled), None
        ends = [*(ordered[len(ordered) * n // STEPS] for n in range(STEPS)), ordered[-1] + STEP]
        bounds = {end: self._bound(end, error) for end in set(ends) if end > ordered[0]}
        for start in STARTS:
            for threshold in filter(bounds.__contains__, ends[round(start * STEPS) :]):
                if bounds[threshold] > most:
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


@lru_cache(maxsize=4096)
def upper_bound(wrong: int, count: int, error: float) -> float:
    """Clopper and Pearson's."""
    low, high = 0.0, 1.0
    for _ in range(20):
        middle = (low + high) / 2
        low, high = (middle, high) if at_most(wrong, count, middle) > error else (low, middle)
    return high


def picture(points: Sequence[Point], chosen: float | None, name: str, side: str) -> str:
    size = f'width="{WIDTH}" height="{HEIGHT}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} ',
            'font-family="sans-serif" font-size="12">',
            f'<rect {size} fill="white"/>',
            _text(
                LEFT,
                24,
                f"What a threshold on {escape(name)} costs and buys",
                more='font-size="16"',
            ),
            _text((LEFT + RIGHT) / 2, HEIGHT - 14, f"Threshold: flagged {side}", "middle"),
            *_grid(),
            *_curves(points),
            *(() if chosen is None else _marker(min(chosen, 1))),
            "</svg>\n",
        ]
    )


def _x(value: float) -> float:
    return round(LEFT + value * (RIGHT - LEFT), 1)


def _y(value: float) -> float:
    return round(BOTTOM - value * (BOTTOM - TOP), 1)


def _text(x: float, y: float, text: str, anchor: str = "start", more: str = "") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" {more}>{text}</text>'


def _grid() -> Iterator[str]:
    for value in (n / 10 for n in range(11)):
        yield f'<path d="M{LEFT} {_y(value)}H{RIGHT}" stroke="#e5e7eb"/>'
        yield _text(LEFT - 8, _y(value) + 4, f"{value:.0%}", "end")
        yield _text(_x(value), BOTTOM + 18, f"{value:g}", "middle")


def _curves(points: Sequence[Point]) -> Iterator[str]:
    for place, (name, title, colour, dashes) in enumerate(_LINES):
        known = [(p.threshold, value) for p in points if (value := getattr(p, name)) is not None]
        if known:
            style = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
            path, left = " ".join(f"{_x(x)},{_y(y)}" for x, y in known), LEFT + 215 * place
            yield f'<polyline points="{path}" {style}/><path d="M{left} 44h22" {style}/>'
            yield _text(left + 28, 48, title)


def _marker(threshold: float) -> Iterator[str]:
    yield f'<path d="M{_x(threshold)} {TOP}V{BOTTOM}" stroke="#111827" stroke-dasharray="2 3"/>'
    side, anchor = (-6, "end") if threshold > 0.8 else (6, "start")
    yield _text(_x(threshold) + side, TOP + 16, f"proposed: {threshold:g}", anchor)
