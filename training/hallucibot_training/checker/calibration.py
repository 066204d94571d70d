"""The weights that make a chance of the model's logit and the cues, fitted on whole answers."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from hallucibot_guard.checks.weighing import Scales
from hallucibot_guard.context.checker import Checker, CheckerManifest, measured
from hallucibot_guard.errors import UncheckableError
from hallucibot_training.checker.rows import Datasets
from hallucibot_training.metrics import auroc, fit_logistic

MAX_ROWS, ROUNDS = 1000, 8
STRENGTH = 3.0
"""In rows: what the data must outweigh to move a weight from where it starts."""
# Labelled answers are reworded on purpose, and their labels often overlook a new name or word.
# Fitted freely, the cues would let a changed one pass, and an invented figure or a wrong sum.
LEAST = {"name": 0.8, "words": 0.7, "workable": 0.8, "number": 0.7, "unlikely": 1.2}

Measured = tuple[str, list[dict[str, float]], bool]
"""An answer's dataset, each of its claims' measures, and whether it is inconsistent."""


def measure_rows(checker: Checker, validation: Datasets) -> list[Measured]:
    found = []
    for name, rows in validation.items():
        for row in rows[:MAX_ROWS]:
            with suppress(UncheckableError):
                weighed = Scales(checker, [row.source], (), row.question or "").weigh(row.claim)
                found.append((name, [each.measures for each in weighed], row.inconsistent))
    return [each for each in found if each[1]]


def calibrated(manifest: CheckerManifest, rows: Sequence[Measured]) -> CheckerManifest:
    if not rows:
        return manifest
    names, datasets = list(manifest.weights), np.array([name for name, _, _ in rows])
    tables = [
        np.array([[*(measured(name, each) for name in names), 1] for each in claims])
        for _, claims, _ in rows
    ]
    wrong = np.array([row[2] for row in rows], float)
    prior = np.array([*manifest.weights.values(), manifest.bias])
    least = np.array([LEAST.get(name, -np.inf) for name in [*names, ""]])
    fitted, strength = prior.copy(), np.full(len(prior), STRENGTH)
    for _ in range(ROUNDS):
        # Which claim is an answer's worst depends on the weights, so the two are found in turn.
        worst = np.array([table[(table @ fitted).argmax()] for table in tables])
        fitted = fit_logistic(worst, wrong, prior, strength)
        prior, strength = np.where(fitted < least, least, prior), strength + 1e4 * (fitted < least)
    *weights, bias = (round(float(value), 3) for value in fitted)
    scores = np.array([(table @ fitted).max() for table in tables])
    aurocs = {
        str(name): round(auroc(scores[own], wrong[own]), 3)
        for name in dict.fromkeys(datasets)
        if 0 < wrong[own := datasets == name].mean() < 1
    }
    update = {"weights": dict(zip(names, weights, strict=True)), "bias": bias}
    figures = {**manifest.figures, "validation_auroc": aurocs}
    return manifest.model_copy(update={**update, "figures": figures})
