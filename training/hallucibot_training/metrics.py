"""Measures for soft labels: each question is wrong with the weight of its wrong share."""

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from hallucibot_guard.risk.bundle import Platt

Floats = NDArray[np.float64]
CALIBRATION_BINS = 15


def auroc(scores: Floats, wrong: Floats) -> float:
    doubled, labels, weights = _as_both_classes(scores, wrong)
    return float(roc_auc_score(labels, doubled, sample_weight=weights))


def calibration_error(risks: Floats, wrong: Floats) -> float:
    bins = np.array_split(np.argsort(risks, kind="stable"), CALIBRATION_BINS)
    return float(sum(abs(risks[rows].sum() - wrong[rows].sum()) for rows in bins) / len(risks))


def fit_platt(logits: Floats, targets: Floats, *, balanced: bool = False) -> Platt:
    doubled, labels, weights = _as_both_classes(logits, targets)
    if balanced:
        weights = weights / np.where(labels, 2 * targets.mean(), 2 * (1 - targets.mean()))
    fitted = LogisticRegression(C=100).fit(doubled[:, None], labels, sample_weight=weights)
    return Platt(scale=round(fitted.coef_[0, 0], 6), bias=round(fitted.intercept_[0], 6))


def _as_both_classes(values: Floats, share: Floats) -> tuple[Floats, Floats, Floats]:
    labels = np.concatenate([np.ones(len(share)), np.zeros(len(share))])
    return np.concatenate([values, values]), labels, np.concatenate([share, 1 - share])
