"""Each recorded LLM's few numbers, from the trained network into the manifest."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from hallucibot_guard.risk.bundle import Profile
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_training.examples import Example
from hallucibot_training.metrics import fit_logistic
from hallucibot_training.network import TRAITS, RiskNetwork

MIN_QUESTIONS = 200
# In questions: what the validation rows must outweigh to move a level or a slope.
LEVEL_STRENGTH, SLOPE_STRENGTH = 20.0, 200.0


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
