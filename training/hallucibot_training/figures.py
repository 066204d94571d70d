"""Calibrate on the validation split and measure on the test split, from the exported graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from hallucibot_guard.errors import InputError
from hallucibot_guard.risk.bundle import Platt
from hallucibot_guard.risk.scorer import Scorer
from hallucibot_training.examples import Example
from hallucibot_training.metrics import Floats, auroc, calibration_error, fit_platt

FACTUAL_THRESHOLD = 0.5
MIN_ROWS_WITHIN = 100
RISK_LEVELS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass(frozen=True, slots=True)
class Outputs:
    """One head's logits beside its labels, for the rows of one split."""

    logits: Floats
    labels: Floats
    sources: NDArray[np.str_]

    def probabilities(self, platt: Platt) -> Floats:
        return np.array([platt.probability(logit) for logit in self.logits])


def run_split(scorer: Scorer, examples: Sequence[Example], split: str) -> dict[str, Outputs]:
    """Outcome rows judge the risk head, and ordinary prompts the factual head."""
    rows: dict[str, list[tuple[float, float, str]]] = {"risk": [], "factual": []}
    for e in tqdm([e for e in examples if e.split == split], f"Scoring {split}", mininterval=5):
        head, label = ("factual", e.factual) if e.wrong_share is None else ("risk", e.wrong_share)
        rows[head].append((scorer.predict(e.question, None).raw[head], float(label or 0), e.source))
    return {
        head: Outputs(*(np.array([row[column] for row in found]) for column in range(3)))
        for head, found in rows.items()
    }


def calibrate(validation: dict[str, Outputs]) -> dict[str, Platt]:
    for head, outputs in validation.items():
        if len(set(outputs.labels)) < 2:
            raise InputError(f"the validation rows need both kinds of label for '{head}'")
    return {
        # How many prompts seek facts is an accident of the sources, so the classes weigh the same.
        head: fit_platt(outputs.logits, outputs.labels, balanced=head == "factual")
        for head, outputs in validation.items()
    }


def measure(split: dict[str, Outputs], calibration: dict[str, Platt]) -> dict[str, Any]:
    risk, factual = split["risk"], split["factual"]
    risks, wrong = risk.probabilities(calibration["risk"]), risk.labels
    files = [risk.sources == source for source in np.unique(risk.sources)]
    within = [auroc(risks[rows], wrong[rows]) for rows in files if rows.sum() >= MIN_ROWS_WITHIN]
    scored = factual.probabilities(calibration["factual"]) >= FACTUAL_THRESHOLD
    return {
        "questions": len(risks),
        "wrong_share": _mean(wrong),
        "auroc_pooled": round(auroc(risks, wrong), 4),
        "auroc_within": _mean(np.array(within)),
        "calibration_error": round(calibration_error(risks, wrong), 4),
        "prompts": len(scored),
        "fact_seeking_scored": _mean(scored[factual.labels == 1]),
        "others_left_alone": _mean(~scored[factual.labels == 0]),
        "levels": [
            {
                "risk_at_least": level,
                "flagged": _mean(risks >= level),
                "wrong_when_flagged": _mean(wrong[risks >= level]),
                "wrong_caught": round(float(wrong[risks >= level].sum() / wrong.sum()), 4),
            }
            for level in RISK_LEVELS
        ],
    }


def _mean(values: NDArray[Any]) -> float | None:
    return round(float(values.mean()), 4) if len(values) else None
