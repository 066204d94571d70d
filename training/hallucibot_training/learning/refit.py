"""Fit the score to one team's labels, and tell whether that is an improvement."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from hallucibot_guard.risk.bundle import Profile
from hallucibot_training import metrics
from hallucibot_training.metrics import Floats
from hallucibot_training.splits import stable_hash

MIN_LABELS, MIN_OF_EACH, FOLDS = 30, 3, 5
# How firmly each number is held to the bundle's, in labels' worth of evidence.
LEVEL_STRENGTH, SLOPE_STRENGTH, WEIGHT_STRENGTH = 0.2, 4.0, 16.0
Features = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Refit:
    profile: Profile
    old: dict[str, float]
    new: dict[str, float]
    """Each label is judged by a fit that saw no label of the same question."""
    is_better: bool


def refit(rows: Sequence[Features], wrong: Floats, prior: Profile, current: Profile) -> Refit:
    """`prior` is the bundle's profile, and `current` the one in use."""
    names = sorted(rows[0])
    values = np.array([[row[name] for name in names] for row in rows])
    base = np.array([prior.logit(row) for row in rows])
    # Centred, so that holding a weight still does not hold the level.
    centre, base_centre = values.mean(0), base.mean()
    columns = np.column_stack([np.ones(len(rows)), base - base_centre, values - centre])
    start = np.array([base_centre, 1.0, *[0.0] * len(names)])
    strength = np.array([LEVEL_STRENGTH, SLOPE_STRENGTH, *[WEIGHT_STRENGTH] * len(names)])

    # A repeated question has the same outputs, and so stays in one fold without its text.
    keys = (json.dumps(values[n].round(3).tolist()) for n in range(len(rows)))
    _, questions = np.unique([stable_hash(key) % (1 << 62) for key in keys], return_inverse=True)
    folds, held_out = questions % FOLDS, np.zeros(len(rows))
    for fold in np.unique(folds):
        rest = folds != fold
        held_out[~rest] = columns[~rest] @ metrics.fit_logistic(
            columns[rest], wrong[rest], start, strength
        )

    level, slope, *own = metrics.fit_logistic(columns, wrong, start, strength).tolist()
    weights = {n: w + slope * prior.weights.get(n, 0.0) for n, w in zip(names, own, strict=True)}
    bias = level + slope * (prior.bias - base_centre) - float(centre @ own)
    profile = Profile(
        bias=round(bias, 4),
        weights={n: round(w, 4) for n, w in weights.items()},
        questions=len(rows),
    )
    in_use = np.array([current.logit(row) for row in rows])
    old, new = figures(in_use, wrong), figures(held_out, wrong)
    gains = _losses(in_use, wrong) - _losses(held_out, wrong)
    by_question = np.bincount(questions, gains)
    # Beyond its standard error, so that luck alone seldom replaces a good calibration.
    is_clear = (
        len(by_question) >= FOLDS
        and by_question.mean() > by_question.std() / len(by_question) ** 0.5
    )
    return Refit(profile, old, new, bool(is_clear and new["Brier score"] < old["Brier score"]))


def figures(logits: Floats, wrong: Floats) -> dict[str, float]:
    loss = metrics.log_loss(metrics.sigmoid(logits), wrong)
    return metrics.calibration_figures(logits, wrong) | {"log loss": loss}


def _losses(logits: Floats, wrong: Floats) -> Floats:
    losses: Floats = np.logaddexp(0, logits) - wrong * logits
    return losses
