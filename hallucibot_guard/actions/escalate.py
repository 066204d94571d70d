import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field, StrictBool, model_validator

from hallucibot_guard.context.features import Ability, Action
from hallucibot_guard.context.request import Decline, Forward, Request
from hallucibot_guard.llm import binding, derive
from hallucibot_guard.question.types import Passage
from hallucibot_guard.tools.schema import Name, field_error
from hallucibot_guard.tools.text import estimated_tokens, within_tokens
from hallucibot_guard.wire.prompt import Prompt

HELD_UPSTREAM = "the other model's upstream does not hold this conversation"


class Escalate(Action, name="escalate"):
    """The question gets passages to answer from, goes to another model, or both."""

    is_rehearsed, deadline = True, None

    retriever: Name | None = None
    """The name of the retriever whose passages go into the prompt."""
    model: Name | None = None
    """The model that answers in place of the client's."""
    passage_tokens: Annotated[int, Field(ge=20, le=100_000, strict=True)] = 2000
    """About how many tokens the passages may take together."""
    nearest: StrictBool = False
    """Whether to add the nearest passages even if they match poorly, and to tell the LLM to say so
    if they do not answer. It is on in a rule with `subject`."""
    show_sources: StrictBool = False
    """Whether to append the passages' titles and links to the answer."""

    @model_validator(mode="after")
    def _has_a_target(self) -> Self:
        if not (self.retriever or self.model):
            raise field_error("action", "escalate needs a retriever, a model or both")
        for key in ("passage_tokens", "nearest", "show_sources"):
            if key in self.model_fields_set and not self.retriever:
                raise field_error(key, "needs a retriever")
        return self

    @property
    def needs(self) -> Ability | None:
        return "change the model" if self.model else None

    @property
    def may_decline(self) -> bool:
        return bool(self.retriever)

    @property
    def declines_on_error(self) -> bool:  # type: ignore[override]
        """The nearest passages cannot miss, so their `otherwise` is for an outage."""
        return self.nearest

    async def run(self, request: Request) -> Forward | Decline:
        prompt = request.prompt
        if self.model and await may_move(request, prompt, self.model):
            prompt = await asyncio.to_thread(derive.with_model, prompt, self.model)
        elif not self.retriever:
            return Decline(HELD_UPSTREAM)
        if not self.retriever:
            return Forward(prompt)
        if not request.question.text:
            return Decline("there is no question to look up")
        if self.nearest:
            found = (await request.lookups.nearest(self.retriever)).passages
        elif not (found := await request.lookups.passages(self.retriever)):
            return Decline("no relevant passage was found")
        passages = within_budget(found, self.passage_tokens)
        retriever = request.lookups.name_of(self.retriever)
        told = derive.NEAREST_INSTRUCTION if self.nearest else derive.PASSAGE_INSTRUCTION
        prompt = await asyncio.to_thread(derive.with_passages, prompt, passages, told)
        return Forward(prompt, tuple(passages), retriever, shows_sources=self.show_sources)


async def may_move(request: Request, prompt: Prompt, model: str) -> bool:
    """What one account stores, such as an earlier response or a file, no other can read."""
    shares = request.llm.backend.shares_storage
    if model == prompt.model or (shares(model) and shares(prompt.model)):
        return True
    return not await asyncio.to_thread(binding.needs_its_account, prompt)


def within_budget(passages: Sequence[Passage], room: int) -> list[Passage]:
    """Only the best passage is ever cut short. A later one that does not fit is left out."""
    kept: list[Passage] = []
    for passage in passages:
        overhead = estimated_tokens(derive.fence([replace(passage, text="")]))
        text = within_tokens(passage.text, max(room - overhead, 0 if kept else room // 2))
        if text == passage.text or not kept:
            kept.append(replace(passage, text=text))
            room -= overhead + estimated_tokens(text)
    return kept
