"""Fit `answer_risk` to one LLM and its traffic, from answers that people have labelled."""

from collections.abc import Sequence

import numpy as np

from hallucibot_guard.risk.bundle import Platt
from hallucibot_guard.risk.calibration import log_odds
from hallucibot_training.metrics import Floats, fit_platt, sigmoid

LEAST_SLOPE = 0.05


def fit_answer_risk(risks: Sequence[float], wrong: Sequence[bool]) -> Platt:
    """A slope and an offset on the log-odds of the risks as the check gave them, before any fit.

    The slope stays above 0, so that answers keep their order.
    """
    logits, labels = _logits(risks), np.array(wrong, float)
    if (fit := fit_platt(logits, labels)).scale >= LEAST_SLOPE:
        return fit
    share = (labels.sum() + 1) / (len(labels) + 2)
    return Platt(scale=LEAST_SLOPE, bias=_logits([share])[0] - LEAST_SLOPE * logits.mean())


def refitted(risks: Sequence[float], fit: Platt) -> Floats:
    return sigmoid(fit.scale * _logits(risks) + fit.bias)


def _logits(risks: Sequence[float]) -> Floats:
    return np.array([log_odds(risk) for risk in risks])
