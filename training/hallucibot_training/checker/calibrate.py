"""Weigh a trained model's logit and the cues, on validation rows."""

from pathlib import Path

import numpy as np

from hallucibot_guard.checks.evidence import Evidence
from hallucibot_guard.checks.novelty import CUES, Novelty
from hallucibot_guard.context.checker import CheckerManifest
from hallucibot_training.checker import network
from hallucibot_training.checker.pairs import labelled_pair
from hallucibot_training.checker.recipe import CheckerRecipe
from hallucibot_training.checker.rows import Datasets
from hallucibot_training.metrics import auroc, fit_logistic

MAX_ROWS = 1000
# In rows: what the data must outweigh to move a weight from its default.
STRENGTH = 5.0
# Labelled claims are mostly small edits, and their labels often overlook a new name or number.
# Fitted freely, the cues would let a changed one pass.
LEAST = {"number": 2.0, "name": 1.8, "words": 1.0}


def calibrated(
    manifest: CheckerManifest, folder: Path, validation: Datasets, recipe: CheckerRecipe
) -> CheckerManifest:
    named = [(name, row) for name, rows in validation.items() for row in rows[:MAX_ROWS]]
    if not (named and recipe.calibrate):
        return manifest.model_copy(update={"figures": {}})
    pairs = [labelled_pair(row, whole=recipe.evidence == "whole") for _, row in named]
    texts = [(pair.evidence, pair.claim) for pair in pairs]
    model = network.load_trained(folder)
    logits = network.predict(*model, texts, manifest.labels, manifest.max_tokens)
    wrong = np.array([row.inconsistent for _, row in named], float)
    cues = [
        Novelty([row.source], Evidence([row.source]), row.question).cues(pair.claim)
        for (_, row), pair in zip(named, pairs, strict=True)
    ]
    columns = np.c_[logits, [[each[name] for name in CUES] for each in cues], wrong * 0 + 1]
    names = ("model", *CUES)
    prior = np.array([*(manifest.weights.get(name, 0) for name in names), 0])
    fitted = fit_logistic(columns, wrong, prior, np.full(len(prior), STRENGTH))
    *weights, bias = (round(float(value), 3) for value in fitted)
    weights = [max(w, LEAST.get(name, w)) for name, w in zip(names, weights, strict=True)]
    update = {"weights": dict(zip(names, weights, strict=True)), "bias": bias}
    manifest, logits = manifest.model_copy(update=update), columns @ np.array(fitted)
    sources = np.array([name for name, _ in named])
    found = {
        name: round(auroc(logits[own], wrong[own]), 3)
        for name in validation
        if 0 < wrong[own := sources == name].mean() < 1
    }
    return manifest.model_copy(update={"figures": {"validation_auroc": found}})
