"""Measures for soft labels: each question is wrong with the weight of its wrong share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hallucibot_guard.risk.bundle import Platt

Floats = NDArray[np.float64]
CALIBRATION_BINS = 15
MIN_ROWS_WITHIN = 100
NEWTON_STEPS = 50


def auroc(scores: Floats, wrong: Floats) -> float:
    """NaN when nothing is wrong, or nothing right."""
    ranks = np.unique(scores, return_inverse=True)[1]
    positive, negative = np.bincount(ranks, wrong), np.bincount(ranks, 1 - wrong)
    pairs = positive.sum() * negative.sum()
    return float((positive * (negative.cumsum() - negative / 2)).sum() / pairs) if pairs else np.nan


def auroc_by_dataset(scores: Floats, wrong: Floats, sources: NDArray[np.str_]) -> dict[str, float]:
    """Only for datasets with enough rows."""
    names, counts = np.unique(sources, return_counts=True)
    found = {
        n: auroc(scores[sources == n], wrong[sources == n])
        for n in names[counts >= MIN_ROWS_WITHIN]
    }
    return {str(name): value for name, value in found.items() if not np.isnan(value)}


def reliability(risks: Floats, wrong: Floats) -> list[tuple[float, float, int]]:
    """Mean risk, mean wrong share and size, for bins of equal count."""
    bins = np.array_split(np.argsort(risks, kind="stable"), min(CALIBRATION_BINS, len(risks)))
    return [(float(risks[rows].mean()), float(wrong[rows].mean()), len(rows)) for rows in bins]


def calibration_error(risks: Floats, wrong: Floats) -> float:
    return sum(abs(risk - share) * n for risk, share, n in reliability(risks, wrong)) / len(risks)


def brier(risks: Floats, wrong: Floats) -> float:
    """For one sampled answer."""
    return float((wrong * (1 - risks) ** 2 + (1 - wrong) * risks**2).mean())


def log_loss(risks: Floats, wrong: Floats) -> float:
    risks = risks.clip(1e-6, 1 - 1e-6)
    return float(-(wrong * np.log(risks) + (1 - wrong) * np.log(1 - risks)).mean())


def caught(scores: Floats, wrong: Floats, flagged: Sequence[float]) -> list[float]:
    """The share of wrong answers in each top share of the traffic. Ties are split evenly."""
    ranks = np.unique(-scores, return_inverse=True)[1]
    traffic, errors = np.bincount(ranks).cumsum(), np.bincount(ranks, wrong).cumsum()
    shares = np.interp(flagged, [0, *traffic / traffic[-1]], [0, *errors / (errors[-1] or 1)])
    return [float(share) for share in shares]


def ranking(answers: Sequence[tuple[float | None, bool]]) -> dict[str, Any]:
    """How well `answer_risk` tells the wrong answers, among those that have one."""
    if not (weighed := [each for each in answers if each[0] is not None]):
        return {}
    risks, wrong = np.array(weighed, float).T
    found = {"weighed": len(risks), "auroc": auroc(risks, wrong)}
    found |= {"caught_at_30": caught(risks, wrong, [0.3])[0] if wrong.any() else np.nan}
    return dict(rounded(found | {"mean_risk": mean(risks), "wrong_share": mean(wrong)}))


def described(found: Mapping[str, Any]) -> str:
    """A `ranking`, in a sentence."""
    if found.get("auroc") is None:
        return f"{found['weighed']:,} answers have an answer_risk, but all or none are wrong."
    return (
        f"answer_risk ranks {found['weighed']:,} answers with an AUROC of {found['auroc']:.3f}. "
        f"The most doubtful 30% hold {found['caught_at_30']:.0%} of the wrong ones."
    )


def classification(flagged: NDArray[np.bool_], positive: NDArray[np.bool_]) -> dict[str, float]:
    hits = int((flagged & positive).sum())
    return {
        "accuracy": float((flagged == positive).mean()),
        "f1": 2 * hits / (int(flagged.sum() + positive.sum()) or 1),
        "precision": hits / (int(flagged.sum()) or 1),
        "recall": hits / (int(positive.sum()) or 1),
    }


def best_threshold(chances: Floats, positive: NDArray[np.bool_]) -> float:
    """The paper's search: steps of 0.001, for the highest F1. Of equals, the middle one."""
    steps = np.arange(1001) / 1000
    scores = np.array([classification(chances >= step, positive)["f1"] for step in steps])
    best = steps[scores == scores.max()]
    return float(best[len(best) // 2])


def top_k(chances: Floats, classes: NDArray[np.int64], k: int) -> float:
    ranked = np.argsort(-chances, axis=1, kind="stable")[:, :k]
    return float((ranked == classes[:, None]).any(1).mean())


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def fit_logistic(
    columns: Floats, targets: Floats, prior: Floats, strength: Floats, weights: Floats | None = None
) -> Floats:
    """Weights for the columns, each drawn towards its prior with its own strength."""
    mass = np.ones(len(targets)) if weights is None else weights

    def cost(found: Floats) -> float:
        logits = columns @ found
        misfit = mass @ (np.logaddexp(0, logits) - targets * logits)
        return float(misfit + strength @ (found - prior) ** 2 / 2)

    found = prior.astype(float)
    for _ in range(NEWTON_STEPS):
        chances = sigmoid(columns @ found)
        slope = columns.T @ (mass * (chances - targets)) + strength * (found - prior)
        curve = (columns.T * (mass * chances * (1 - chances))) @ columns + np.diag(strength)
        step = np.linalg.solve(curve, slope)
        while cost(found - step) > cost(found) and abs(step).max() > 1e-9:
            step /= 2
        found = found - step
        if abs(step).max() < 1e-7:
            break
    return found


def fit_platt(logits: Floats, targets: Floats, *, balanced: bool = False) -> Platt:
    """A weak pull towards no change keeps a handful of rows from giving a wild slope."""
    share = targets.mean()
    weights = targets / (2 * share) + (1 - targets) / (2 * (1 - share)) if balanced else None
    columns = np.column_stack([logits, np.ones(len(logits))])
    scale, bias = fit_logistic(columns, targets, np.array([1.0, 0.0]), np.array([1, 0.1]), weights)
    return Platt(scale=round(scale, 6), bias=round(bias, 6))


def rounded(value: Any) -> Any:
    """For JSON: four decimals throughout, and null for what is undefined."""
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [rounded(item) for item in value]
    if isinstance(value, float):
        return None if np.isnan(value) else round(float(value), 4)
    return value


def mean(values: Sequence[float] | NDArray[Any]) -> float:
    return float(np.mean(values)) if len(values) else np.nan


def calibration_figures(logits: Floats, wrong: Floats) -> dict[str, float]:
    risks = sigmoid(logits)
    return {
        "mean risk": float(risks.mean()),
        "AUROC": auroc(risks, wrong),
        "Brier score": brier(risks, wrong),
        "calibration error": calibration_error(risks, wrong),
    }
