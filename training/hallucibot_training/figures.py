"""What a manifest says of a trained network: each LLM's profile, its calibration, its figures.

It is calibrated on the validation split and measured on the test split, as an exported graph.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from hallucibot_guard.risk.bundle import Platt, Profile
from hallucibot_guard.risk.calibration import with_head
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_training import metrics
from hallucibot_training.examples import Example
from hallucibot_training.metrics import Floats, fit_logistic, mean
from hallucibot_training.network import TRAITS, RiskNetwork

MIN_QUESTIONS = 200
# In questions: what the validation rows must outweigh to move a level or a slope.
LEVEL_STRENGTH, SLOPE_STRENGTH = 20.0, 200.0
RISK_LEVELS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
CHANCES = ("risk", "factual", "any_wrong", "disagreement")


def learned_profiles(
    network: RiskNetwork, scorer: OnnxScorer, examples: Sequence[Example]
) -> dict[str, Profile]:
    """As learned in training, then corrected on the validation rows that each LLM answered."""
    counts = Counter(
        model for e in examples if e.split == "train" for model in {r.model for r in e.records}
    )
    # With one LLM in the data, the plain score is already its own.
    if network.recipe.target != "share" or len(counts) < 2:
        return {}
    validation = [(scorer.raw_outputs(e.question), e) for e in examples if e.split == "val"]
    weaknesses, loadings = network.levels.weakness.tolist(), network.levels.loadings.tolist()
    profiles = {}
    for model, bias, own in zip(network.catalogue.models, weaknesses, loadings, strict=True):
        if model and counts[model] >= MIN_QUESTIONS:
            weights = {"difficulty": 1.0, **dict(zip(TRAITS, own, strict=True))}
            learned = Profile(bias=bias, weights=weights, questions=counts[model])
            seen = [(raw, r.share) for raw, e in validation for r in e.records if r.model == model]
            profiles[model] = _corrected(learned, seen)
    return profiles


def _corrected(profile: Profile, seen: Sequence[tuple[Mapping[str, float], float]]) -> Profile:
    columns = np.array([(profile.logit(raw), 1.0) for raw, _ in seen]).reshape(-1, 2)
    shares = np.array([share for _, share in seen])
    strength = np.array([SLOPE_STRENGTH, LEVEL_STRENGTH]) / 4
    scale, shift = fit_logistic(columns, shares, np.array([1.0, 0.0]), strength)
    return Profile(
        bias=round(scale * profile.bias + shift, 4),
        weights={name: round(scale * weight, 4) for name, weight in profile.weights.items()},
        questions=profile.questions,
    )


@dataclass(frozen=True, slots=True)
class Outputs:
    """One head's logits beside its labels, for the rows of one split."""

    logits: Floats
    labels: Floats
    sources: NDArray[np.str_]

    def probabilities(self, platt: Platt) -> Floats:
        return metrics.sigmoid(platt.scale * self.logits + platt.bias)


def run_split(scorer: OnnxScorer, examples: Sequence[Example], split: str) -> dict[str, Outputs]:
    rows: dict[str, list[tuple[float, float, str]]] = defaultdict(list)
    for e in tqdm([e for e in examples if e.split == split], f"Scoring {split}", disable=None):
        raw = with_head(scorer.raw_outputs(e.question))
        for head, label in _labels(e):
            if head in raw and label is not None:
                rows[head].append((raw[head], float(label), e.source))
    return {
        head: Outputs(*(np.array([row[column] for row in found]) for column in range(3)))
        for head, found in rows.items()
    }


def _labels(example: Example) -> Iterator[tuple[str, float | None]]:
    """Ordinary prompts judge the factual head, and outcome rows the others."""
    yield "factual", example.factual if example.wrong_share is None else None
    yield "risk", example.wrong_share
    yield "any_wrong", example.paper.any_wrong
    yield "disagreement", example.paper.disagreement


def calibrate(validation: dict[str, Outputs]) -> dict[str, Platt]:
    """Only the heads whose labels vary."""
    return {
        # How many prompts seek facts is an accident of the sources, so the classes weigh the same.
        head: metrics.fit_platt(outputs.logits, outputs.labels, balanced=head == "factual")
        for head, outputs in validation.items()
        if len(set(outputs.labels)) > 1
    }


def measure_prompts(found: Outputs, platt: Platt, threshold: float) -> dict[str, Any]:
    scored, seeks = found.probabilities(platt) >= threshold, found.labels == 1
    return {
        "prompts": len(scored),
        "fact_seeking_scored": mean(scored[seeks]),
        "others_left_alone": mean(~scored[~seeks]),
    }


def measure(
    split: dict[str, Outputs], calibration: Mapping[str, Platt], factual_threshold: float
) -> dict[str, Any]:
    chances = {head: found.probabilities(calibration[head]) for head, found in split.items()}
    risks, wrong = chances["risk"], split["risk"].labels
    within = metrics.auroc_by_dataset(risks, wrong, split["risk"].sources)
    figures: dict[str, Any] = {
        "questions": len(risks),
        "wrong_share": mean(wrong),
        "auroc_pooled": metrics.auroc(risks, wrong),
        "auroc_within": mean(list(within.values())),
        "calibration_error": metrics.calibration_error(risks, wrong),
    }
    for head in split.keys() & {"any_wrong", "disagreement"}:
        figures[f"auroc_{head}"] = metrics.auroc(chances[head], split[head].labels)
    if "factual" in split:
        figures |= measure_prompts(split["factual"], calibration["factual"], factual_threshold)
    figures["levels"] = [
        {
            "risk_at_least": level,
            "flagged": mean(risks >= level),
            "wrong_when_flagged": mean(wrong[risks >= level]),
            "wrong_caught": float(wrong[risks >= level].sum() / (wrong.sum() or 1)),
        }
        for level in RISK_LEVELS
    ]
    return dict(sorted(metrics.rounded(figures).items()))
