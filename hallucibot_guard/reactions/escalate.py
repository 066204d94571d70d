import asyncio
from dataclasses import replace
from typing import Self

from pydantic import model_validator

from hallucibot_guard.actions import escalate
from hallucibot_guard.context.answer import Attempt, Retry
from hallucibot_guard.context.features import Ability, Reaction
from hallucibot_guard.context.request import Decline
from hallucibot_guard.llm import binding, derive
from hallucibot_guard.tools.schema import Name, field_error

STORED_TWICE = "a second answer would be added to the stored conversation"


class Escalate(Reaction, name="escalate"):
    """The question is asked once more, with passages, of another model, or both."""

    deadline = None

    retriever: Name | None = None
    """The name of the retriever whose passages go into the second request."""
    model: Name | None = None
    """The model that gives the second answer."""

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
        if sent.prompt.body.get("conversation"):
            return Decline(STORED_TWICE)
        model = self.model or sent.prompt.model
        if not await escalate.may_move(request, sent.prompt, model):
            if not self.retriever:
                return Decline(escalate.HELD_UPSTREAM)
            model = sent.prompt.model
        # The new passages take the place of any that were sent.
        prompt = request.prompt if sent.passages and self.retriever else sent.prompt
        prompt = await asyncio.to_thread(derive.with_model, prompt, model)
        if model != sent.prompt.model:
            prompt = await asyncio.to_thread(binding.without_reasoning, prompt)
        if not self.retriever:
            return Retry(replace(sent, prompt=prompt))
        asked = replace(request, prompt=prompt)
        result = await escalate.Escalate(retriever=self.retriever).run(asked)
        return result if isinstance(result, Decline) else Retry(result)
