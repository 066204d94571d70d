"""What a scorer is, and the rule for which questions get a risk."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from hallucibot_guard.question.types import Question, Scenario, SkipReason
from hallucibot_guard.risk.language import is_foreign

Scope = Literal["factual", "all"]


@dataclass(frozen=True, slots=True)
class Prediction:
    risk: float
    factual: float
    fact_seeking: bool
    raw: Mapping[str, float] = field(default_factory=dict)
    """The outputs before calibration."""


class Scorer(Protocol):
    """Called from worker threads, several at a time."""

    bundle_id: str
    calibration_id: str

    def predict(self, question: Question, model: str | None) -> Prediction: ...


@dataclass(frozen=True, slots=True)
class Score:
    scenario: Scenario
    skipped: SkipReason | None = None
    prediction: Prediction | None = None

    @property
    def risk(self) -> float | None:
        """The calibrated chance that one sampled answer is wrong; None when not scored."""
        return self.prediction.risk if self.prediction and not self.skipped else None

    @property
    def factual(self) -> float | None:
        return self.prediction.factual if self.prediction else None

    def as_dict(self) -> dict[str, Any]:
        return {
            "risk": self.risk,
            "disagreement": None,  # No bundle of this format predicts it.
            "factual": self.factual,
            "scenario": self.scenario,
            "skipped": self.skipped,
        }


def score_question(scorer: Scorer, question: Question, model: str | None, scope: Scope) -> Score:
    if question.skipped:
        return Score(question.scenario, question.skipped)
    if is_foreign(question.text):
        return Score(question.scenario, "language")
    prediction = scorer.predict(question, model)
    wanted = scope == "all" or prediction.fact_seeking
    return Score(question.scenario, None if wanted else "not_factual", prediction)
