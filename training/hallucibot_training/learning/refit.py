"""A risk fitted anew to labels, and whether that beats the one in use on unseen labels."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from hallucibot_guard.risk.bundle import Platt, Profile
from hallucibot_guard.risk.calibration import (
    log_odds,
)
from hallucibot_training import metrics
from hallucibot_training.confidence.refit import LEAST_SLOPE, fit_answer_risk
from hallucibot_training.metrics import Floats
from hallucibot_training.splits import stable_hash

FOLDS, DRAWS = 5, 200
# How firmly each number is held to the bundle's, in labels' worth of evidence.
LEVEL_STRENGTH, SLOPE_STRENGTH, WEIGHT_STRENGTH = 0.2, 4.0, 16.0
Features = Mapping[str, float]
Rows = NDArray[np.bool_]
Questions = NDArray[np.intp]
"""Labels of the same question share a number."""
T = TypeVar("T", Profile, Platt)


@dataclass(frozen=True, slots=True)
class Refit(Generic[T]):
    profile: T
    old: dict[str, float]
    new: dict[str, float]
    """Each label is judged by a fit that saw no label of the same question."""
    is_better: bool


def refit(
    rows: Sequence[Features], wrong: Floats, prior: Profile, current: Profile
) -> Refit[Profile]:
    """`prior` is the bundle's profile, and `current` the one in use. The outputs are weighed anew
    only if that clearly ranks better. Otherwise the level and slope move, and the order stays."""
    names = sorted(rows[0])
    values = np.array([[row[name] for name in names] for row in rows])
    # A repeated question has the same outputs, and so stays in one fold without its text.
    questions = _numbered([json.dumps(row) for row in values.round(3).tolist()])

    def logits(profile: Profile) -> Floats:
        weights = np.array([profile.weights.get(name, 0.0) for name in names])
        return np.asarray(profile.bias + values @ weights, float)

    def reweighed(own: Rows) -> Profile:
        return _moved(prior, logits(prior)[own], wrong[own], names, values[own])

    def levelled(own: Rows) -> Profile:
        return _moved(current, logits(current)[own], wrong[own], [], values[own, :0])

    in_use, held_out = logits(current), _held_out(reweighed, logits, questions)
    if _ranks_better(held_out, in_use, wrong, questions):
        return _compared(reweighed(questions >= 0), in_use, held_out, wrong, questions)
    return _in_same_order(levelled, logits, in_use, wrong, questions)


def refit_answers(raw: Floats, wrong: Floats, keys: Sequence[str], current: Platt) -> Refit[Platt]:
    """`raw` are a check's own scores, and `keys` tell which are of the same question."""
    odds = np.array([log_odds(score) for score in raw])

    def logits(fit: Platt) -> Floats:
        return np.asarray(fit.scale * odds + fit.bias, float)

    def fitted(own: Rows) -> Platt:
        return fit_answer_risk(raw[own].tolist(), wrong[own].tolist())

    return _in_same_order(fitted, logits, logits(current), wrong, _numbered(keys))


def _moved(
    start: Profile, base: Floats, wrong: Floats, names: Sequence[str], values: Floats
) -> Profile:
    """A level, a slope on the logits of `start`, and a weight for each of `names`."""
    # Centred, so that holding a weight still does not hold the level.
    centre, base_centre = values.mean(0), base.mean()
    columns = np.column_stack([np.ones(len(base)), base - base_centre, values - centre])
    held = np.array([base_centre, 1.0, *[0.0] * len(names)])
    strength = np.array([LEVEL_STRENGTH, SLOPE_STRENGTH, *[WEIGHT_STRENGTH] * len(names)])
    level, slope, *own = metrics.fit_logistic(columns, wrong, held, strength).tolist()
    slope = slope if names else max(slope, LEAST_SLOPE)
    weights = {name: slope * weight for name, weight in start.weights.items()}
    weights |= {n: w + weights.get(n, 0.0) for n, w in zip(names, own, strict=True)}
    bias = level + slope * (start.bias - base_centre) - float(centre @ own)
    rounded = {name: round(weight, 6) for name, weight in weights.items()}
    return Profile(bias=round(bias, 4), weights=rounded, questions=len(base))


def _numbered(keys: Sequence[str]) -> Questions:
    return np.unique([stable_hash(key) % (1 << 62) for key in keys], return_inverse=True)[1]


def _held_out(
    fit: Callable[[Rows], T], logits: Callable[[T], Floats], questions: Questions
) -> Floats:
    folds, found = questions % FOLDS, np.zeros(len(questions))
    for fold in np.unique(folds):
        own = folds == fold
        found[own] = logits(fit(own if own.all() else ~own))[own]
    return found


def _ranks_better(new: Floats, old: Floats, wrong: Floats, questions: Questions) -> bool:
    """In 19 of 20 resamplings of the questions."""
    dice, size, wins = np.random.default_rng(0), questions.max() + 1, 0
    for _ in range(DRAWS):
        times = np.bincount(dice.integers(size, size=size), minlength=size)[questions]
        drawn = np.repeat(np.arange(len(wrong)), times)
        wins += metrics.auroc(new[drawn], wrong[drawn]) > metrics.auroc(old[drawn], wrong[drawn])
    return wins >= 0.95 * DRAWS


def _in_same_order(
    fit: Callable[[Rows], T],
    logits: Callable[[T], Floats],
    in_use: Floats,
    wrong: Floats,
    questions: Questions,
) -> Refit[T]:
    """The folds' levels differ, which would blur an AUROC that the fit cannot change."""
    held_out = _held_out(fit, logits, questions)
    found = _compared(fit(questions >= 0), in_use, held_out, wrong, questions)
    found.new["AUROC"] = found.old["AUROC"]
    return found


def _compared(
    fit: T, in_use: Floats, held_out: Floats, wrong: Floats, questions: Questions
) -> Refit[T]:
    old, new = figures(in_use, wrong), figures(held_out, wrong)
    gains = np.bincount(questions, _losses(in_use, wrong) - _losses(held_out, wrong))
    # Beyond its standard error, so that luck alone seldom replaces a good calibration.
    is_clear = len(gains) >= FOLDS and gains.mean() > gains.std() / len(gains) ** 0.5
    return Refit(fit, old, new, bool(is_clear and new["Brier score"] < old["Brier score"]))


def figures(logits: Floats, wrong: Floats) -> dict[str, float]:
    loss = metrics.log_loss(metrics.sigmoid(logits), wrong)
    return metrics.calibration_figures(logits, wrong) | {"log loss": loss}


def _losses(logits: Floats, wrong: Floats) -> Floats:
    losses: Floats = np.logaddexp(0, logits) - wrong * logits
    return losses
