"""The risk of the same question under other circumstances: with documents, or another model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.scorer import Scorer


@dataclass(frozen=True, slots=True)
class Alternatives:
    """What a policy's conditions ask about."""

    with_context: bool = False
    models: Mapping[str, tuple[bool, str]] = field(default_factory=dict)
    """For each model: whether it brings documents, and the name to score it under."""

    def __bool__(self) -> bool:
        return self.with_context or bool(self.models)


def gains(
    scorer: Scorer, question: Question, model: str | None, risk: float, wanted: Alternatives
) -> dict[str, Any]:
    """As fields of `Signals`."""
    found: dict[str, Any] = {}
    question = question.as_scored
    extractive = replace(question, scenario="extractive")
    if wanted.with_context:
        with_context = scorer.predict(extractive, model).risk
        found |= {"risk_with_context": with_context, "context_gain": round(risk - with_context, 4)}
    if wanted.models:
        found["model_gain"] = {
            name: round(risk - scorer.predict(extractive if grounded else question, alias).risk, 4)
            for name, (grounded, alias) in wanted.models.items()
        }
    return found
