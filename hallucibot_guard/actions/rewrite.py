import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from hallucibot_guard.audit.record import Candidate
from hallucibot_guard.context.features import Action
from hallucibot_guard.context.request import Decline, Forward, Request
from hallucibot_guard.errors import SettingError, StageError
from hallucibot_guard.llm import derive
from hallucibot_guard.llm.rewording import (
    RewriteMethod,
    instruction_for,
    parse_rewrite,
    rewriter_messages,
)
from hallucibot_guard.question import marks
from hallucibot_guard.question.finder import MAX_QUESTION
from hallucibot_guard.question.follow_up import earlier_turns, may_lack_subject, points_back
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.scorer import Scorer, is_foreign
from hallucibot_guard.risk.scoring import ScoredAs
from hallucibot_guard.tools.schema import Name, Seconds

ACCEPT_ANY = -1


class Rewrite(Action, name="rewrite"):
    """An LLM rewords the question. Of the rewrites that keep its meaning, the least risky one is
    sent."""

    names_models, declines_on_error, deadline = ("rewriter",), True, None

    method: RewriteMethod = "informed"
    """What the rewriter is told. `naive` tells it nothing about the score, `informed` says whether
    the question is risky, and `consensus` also says whether answers are likely to agree."""
    candidates: Annotated[int, Field(ge=1, le=10, strict=True)] = 1
    """How many rewrites to ask for."""
    rewriter: Name | None = None
    """The model that rewrites. By default, it is the one that the client asked for."""
    min_gain: Annotated[float, Field(ge=-1, le=1, strict=True)] = 0.02
    """A rewrite is used only if it lowers the risk by this much. With -1, any rewrite that keeps
    the meaning is used."""
    timeout: Seconds = 15
    """How many seconds to wait for the rewriter."""

    def load(self, scorer: Scorer, scored_as: ScoredAs | None) -> None:
        if self.method == "consensus" and scorer.predict(Question("?"), None).disagreement is None:
            raise SettingError("method", "the model bundle does not predict disagreement")
        from hallucibot_guard.meaning.guard import load_word_tables  # Slow to import.

        load_word_tables()

    async def run(self, request: Request) -> Forward | Decline:
        question, before = request.question, request.score.prediction
        if question.span is None or not 0 < len(question.text) <= MAX_QUESTION:
            return Decline("there is no question that can be replaced")
        asks = marks.asks_outright(question.text)
        if not (asks or (before and before.fact_seeking)):
            return Decline("the turn asks nothing")
        if before is None and self.min_gain > ACCEPT_ANY:
            return Decline("the question has no risk to lower")

        earlier = earlier_turns(request.prompt.turns)
        messages = rewriter_messages(question.text, instruction_for(self.method, before), earlier)
        try:
            replies = await request.llm.ask(messages, self.rewriter, self.candidates, self.timeout)
        except StageError as error:
            raise StageError(f"the rewriter: {error}") from None

        # Only what is worded as a question may borrow from the earlier turns.
        borrows = (asks or marks.asks(question.text) or question.standalone) and may_lack_subject(
            question.text
        )
        said = [turn.text for turn in earlier] if borrows else []
        screened = await asyncio.to_thread(_screened, replies, request, said)
        candidates = tuple(await asyncio.gather(*(self._scored(c, request) for c in screened)))
        if not (accepted := [candidate for candidate in candidates if not candidate.refused]):
            reasons = dict.fromkeys(str(candidate.refused) for candidate in candidates)
            return Decline(f"the rewrite was refused: {'; '.join(reasons)}", candidates)
        best = min(accepted, key=lambda candidate: 1 if candidate.risk is None else candidate.risk)
        reworded = best.text or ""
        prompt = await asyncio.to_thread(derive.with_text, request.prompt, question.span, reworded)
        return Forward(prompt, rewritten_question=best.text, candidates=candidates)

    async def _scored(self, candidate: Candidate, request: Request) -> Candidate:
        question, before, text = request.question, request.score.prediction, candidate.text
        if candidate.refused or not (before and text):
            return candidate
        # One that still points back names no more than the original did, and is scored as that was.
        worded = question.standalone if question.standalone and points_back(text) else text
        after = await request.scoring.predict(replace(question, text=worded, standalone=None))
        too_little = round(before.risk - after.risk, 4) < self.min_gain
        reason = "it lowers the risk by less than min_gain" if too_little else None
        return Candidate(text, after.risk, reason)


def _screened(replies: Sequence[str], request: Request, said: Sequence[str]) -> list[Candidate]:
    from hallucibot_guard.meaning.guard import changed_meaning

    candidates = []
    for text in dict.fromkeys(map(parse_rewrite, replies)):
        if not text:
            candidates.append(Candidate(None, refused="the reply holds no rewritten question"))
        elif request.score.prediction and is_foreign(text):
            candidates.append(Candidate(text, refused="it is in another language"))
        else:
            reason = changed_meaning(request.question.text, text, said)
            candidates.append(Candidate(text, refused=reason))
    return candidates
