from dataclasses import replace
from typing import Self

from pydantic import model_validator

from hallucibot_guard.actions import escalate
from hallucibot_guard.context.answer import Attempt, Retry
from hallucibot_guard.context.features import Ability, Reaction
from hallucibot_guard.context.request import Decline
from hallucibot_guard.llm import derive
from hallucibot_guard.tools.schema import Name, field_error


class Escalate(Reaction, name="escalate"):
    """Asks once more: with passages, of another model, or both."""

    deadline = None

    retriever: Name | None = None
    """Answer again with its passages."""
    model: Name | None = None
    """The model that answers again."""

    @model_validator(mode="after")
    def _has_a_target(self) -> Self:
        if not (self.retriever or self.model):
            raise field_error("action", "escalate needs a retriever, a model or both")
        return self

    @property
    def needs(self) -> Ability:
        return "ask again"

    async def react(self, attempt: Attempt) -> Retry | Decline:
        request, sent = attempt.request, attempt.sent
        model = self.model or sent.prompt.model
        if not self.retriever:
            return Retry(replace(sent, prompt=derive.with_model(sent.prompt, model)))
        # The new passages take the place of any that were sent.
        asked = replace(request, prompt=request.prompt if sent.passages else sent.prompt)
        result = await escalate.Escalate(retriever=self.retriever, model=model or None).run(asked)
        return result if isinstance(result, Decline) else Retry(result)
