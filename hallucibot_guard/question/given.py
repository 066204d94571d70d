"""A question handed to us directly: by the command line, the score route or Python."""

from dataclasses import replace
from typing import Any

from pydantic import BaseModel, ConfigDict, field_validator

from hallucibot_guard.question.finder import find_question
from hallucibot_guard.question.types import Question, Scenario, Turn, scenario_of
from hallucibot_guard.tools.text import well_formed


class GivenQuestion(BaseModel):
    """Other fields are ignored, so that rows of a dataset can be scored as they are."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    question: str
    context: str | None = None
    choices: tuple[str, ...] | None = None
    scenario: Scenario | None = None
    model: str | None = None

    @field_validator("question", "context", mode="before")
    @classmethod
    def _as_text(cls, value: Any) -> Any:
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            value = "\n\n".join(value)
        return well_formed(value) if isinstance(value, str) else value

    @field_validator("scenario", mode="before")
    @classmethod
    def _any_spelling(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return "_".join(value.lower().replace("-", " ").split()) or None

    def found(self, **finder_options: Any) -> Question:
        """The text goes through the same finder as live traffic, and so gets the same score."""
        question = find_question([Turn("user", (self.question,))], **finder_options)
        context = (self.context or "").strip()
        if self.choices and self.question.strip():
            question = Question(self.question.strip(), choices=self.choices)
        scenario = self.scenario or scenario_of(
            has_sources=bool(context) or question.scenario == "extractive",
            has_choices=bool(question.choices),
        )
        sources = (*question.sources, context) if context else question.sources
        return replace(question, scenario=scenario, sources=sources)
