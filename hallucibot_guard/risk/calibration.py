"""From the graph's outputs to chances: for the LLM that will answer, and refitted to a team."""

import hashlib
import math
import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from hallucibot_guard.errors import ConfigError
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.bundle import Manifest, Platt, Profile, sigmoid
from hallucibot_guard.risk.scorer import Prediction, Scorer
from hallucibot_guard.tools.schema import describe
from hallucibot_guard.tools.text import decode_file

MAX_NAME = 200
HEAD = "seeking"
_RELEASE = re.compile(r"[-@](?:20\d\d-\d\d-\d\d|\d\d-\d\d-\d\d|20\d{6}|\d{4}|00\d|latest)(?=-|$)")
SECOND = " on second answers"
SCENARIOS = ("abstractive", "extractive", "multiple_choice")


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


def with_head(raw: Mapping[str, float]) -> Mapping[str, float]:
    """The fact-seeking head, where the bundle has one, speaks for the graph's `factual`."""
    return {**raw, "factual": raw[HEAD]} if HEAD in raw else raw


def calibrated(raw: Mapping[str, float], manifest: Manifest, model: str | None) -> Prediction:
    outputs, shift, chances = with_head(raw), 0.0, {}
    if profile := profile_name(model, manifest.profiles):
        typical = manifest.calibration["risk"].logit(raw["risk"])
        shift = manifest.profiles[profile].logit(raw) - typical
    for name, platt in manifest.calibration.items():
        logit = platt.logit(outputs[name]) + shift * (name in ("risk", "any_wrong"))
        # Rounded here, so that the figure that people see is the one that rules compare.
        chances[name] = round(sigmoid(logit), 4)
    risk, factual, any_wrong = chances["risk"], chances.get("factual"), chances.get("any_wrong")
    # Teams' fits weigh the graph's own outputs, which a new head must not move.
    (of_the_graph := dict(raw)).pop(HEAD, None)
    return Prediction(
        risk,
        factual,
        factual is None or factual >= manifest.thresholds["factual"],
        of_the_graph,
        None if any_wrong is None else max(any_wrong, risk),
        chances.get("disagreement"),
        profile,
    )


def features(raw: Mapping[str, float], scenario: str | None) -> dict[str, float]:
    return {**raw, **{name: float(name == scenario) for name in SCENARIOS}}


class Spread(BaseModel):
    """How the model's raw `risk` was spread over bins."""

    edges: tuple[float, ...]
    shares: tuple[float, ...]

    @classmethod
    def of(cls, values: Sequence[float], edges: Sequence[float] | None = None) -> "Spread":
        if edges is None:
            ordered = sorted(values)
            # A hair under each decile, so that a repeated question never sits on an edge.
            edges = sorted({round(ordered[len(values) * n // 10] - 0.02, 3) for n in range(1, 10)})
        counts = [0.5] * (len(edges) + 1)
        for value in values:
            counts[bisect_right(edges, value)] += 1
        return cls(edges=tuple(edges), shares=tuple(round(c / sum(counts), 6) for c in counts))

    def distance(self, values: Sequence[float]) -> float:
        """The population stability index."""
        pairs = zip(self.shares, Spread.of(values, self.edges).shares, strict=False)
        return sum((now - then) * math.log(max(now, 1e-6) / max(then, 1e-6)) for then, now in pairs)


class Fit(BaseModel, frozen=True):
    """What one team's labels say of one model."""

    team: str
    model: str
    bundle_id: str
    time: AwareDatetime
    profile: Profile
    prior: Profile
    """The bundle's own, for this model."""
    traffic: Spread | None = None
    answers: dict[str, Platt] = {}
    """For its `answer_risk`, by the name of the check, with `SECOND` for second answers."""

    @cached_property
    def moves_risk(self) -> bool:
        return self.profile != self.prior

    @cached_property
    def id(self) -> str:
        return hashlib.sha256(self.profile.model_dump_json().encode()).hexdigest()[:12]


class FitsFile(BaseModel):
    format_version: Literal[1] = 1
    fits: tuple[Fit, ...] = ()


def parse_fits(content: bytes | None, path: Path) -> tuple[Fit, ...]:
    try:
        return FitsFile.model_validate_json(decode_file(content, path)).fits if content else ()
    except ValidationError as error:
        raise ConfigError(f"{path}:1: not a calibration file: {describe(error)[:300]}") from None


def fit_for(fits: Sequence[Fit], model: str | None, bundle_id: str | None) -> Fit | None:
    name = exact_name(model or "")
    return next((fit for fit in fits if fit.model == name and fit.bundle_id == bundle_id), None)


def _risk_fit(fits: Sequence[Fit], model: str | None, bundle_id: str) -> Fit | None:
    return fit if (fit := fit_for(fits, model, bundle_id)) and fit.moves_risk else None


def answer_fit(fit: Fit | None, name: str) -> Platt | None:
    """Second answers are to the hard questions, so their labels say little of first answers.
    Until they have a fit of their own, they take that of first answers."""
    answers = fit.answers if fit else {}
    return answers.get(name) or answers.get(name.removesuffix(SECOND))


def fitted_answer_risk(raw: float, by: str, attempt: int, fit: Fit | None) -> float:
    """0 and 1 are findings of fact, such as that the answer declines, and stay as they are."""
    platt = answer_fit(fit, by + SECOND * (attempt > 1))
    return round(sigmoid(platt.logit(log_odds(raw))), 4) if platt and 0 < raw < 1 else raw


def refitted(found: Prediction, scenario: str | None, own: Fit | None, asked: Fit) -> Prediction:
    """A model with no fit moves as the asked one does, so that gains between them stay fair."""
    known = features(found.raw, scenario)
    before = log_odds(found.risk)
    moved = before + asked.profile.logit(known) - asked.prior.logit(known)
    after = own.profile.logit(known) if own else moved
    risk, any_wrong = round(sigmoid(after), 4), found.any_wrong
    if any_wrong is not None:
        any_wrong = max(risk, round(sigmoid(log_odds(any_wrong) + after - before), 4))
    return replace(found, risk=risk, any_wrong=any_wrong)


@dataclass(slots=True)
class FittedScorer:
    base: Scorer
    fits: Sequence[Fit]
    asked: Fit
    bundle_id: str
    calibration_id: str

    def predict(self, question: Question, model: str | None) -> Prediction:
        return self.adjusted(self.base.predict(question, model), question, model)

    def adjusted(self, found: Prediction, question: Question, model: str | None) -> Prediction:
        own = _risk_fit(self.fits, model, self.bundle_id)
        return refitted(found, question.scenario, own, self.asked)


def fitted_scorer(base: Scorer, fits: Sequence[Fit], model: str | None) -> Scorer:
    """`fits` are one team's, and `model` is the one that its request names."""
    asked = _risk_fit(fits, model, base.bundle_id) if fits else None
    return FittedScorer(base, fits, asked, base.bundle_id, asked.id) if asked else base


def log_odds(chance: float) -> float:
    chance = min(max(chance, 5e-5), 1 - 5e-5)
    return math.log(chance / (1 - chance))
