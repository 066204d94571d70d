"""From the graph's outputs to chances, for the LLM that will answer."""

import re
from collections.abc import Mapping
from functools import lru_cache

from hallucibot_guard.risk.bundle import Manifest, Profile, sigmoid
from hallucibot_guard.risk.scorer import Prediction

MAX_NAME = 200
_RELEASE = re.compile(r"[-@](?:20\d\d-\d\d-\d\d|\d\d-\d\d-\d\d|20\d{6}|\d{4}|00\d|latest)(?=-|$)")


def exact_name(model: str) -> str:
    return model[:MAX_NAME].strip().lower()


@lru_cache(maxsize=256)
def family_name(model: str) -> str:
    """Without provider or release: "openai/GPT-4o-2024-08-06" is "gpt-4o"."""
    name = exact_name(model).rpartition("/")[2].removeprefix("meta-")
    return _RELEASE.sub("", name)


def profile_name(model: str | None, profiles: Mapping[str, Profile]) -> str | None:
    if not model:
        return None
    if (exact := exact_name(model)) in profiles:
        return exact
    return family if (family := family_name(model)) in profiles else None


def profile_for(model: str | None, manifest: Manifest) -> Profile:
    """Its own, or a typical LLM's."""
    if known := profile_name(model, manifest.profiles):
        return manifest.profiles[known]
    typical = manifest.calibration["risk"]
    return Profile(bias=typical.bias, weights={"risk": typical.scale})


def calibrated(raw: Mapping[str, float], manifest: Manifest, model: str | None) -> Prediction:
    logits = {name: platt.logit(raw[name]) for name, platt in manifest.calibration.items()}
    if profile := profile_name(model, manifest.profiles):
        shift = manifest.profiles[profile].logit(raw) - logits["risk"]
        logits |= {name: logits[name] + shift for name in logits.keys() & {"risk", "any_wrong"}}
    # Rounded here, so that the figure that people see is the one that rules compare.
    chances = {name: round(sigmoid(logit), 4) for name, logit in logits.items()}
    risk, factual, any_wrong = chances["risk"], chances.get("factual"), chances.get("any_wrong")
    return Prediction(
        risk,
        factual,
        factual is None or factual >= manifest.thresholds["factual"],
        raw,
        None if any_wrong is None else max(any_wrong, risk),
        chances.get("disagreement"),
        profile,
    )
