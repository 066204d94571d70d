"""Evidence about an answer, bought cheapest first, until it is enough."""

import asyncio
import re
from dataclasses import replace
from typing import ClassVar

from pydantic import field_validator

from hallucibot_guard.checks.citations import Citations
from hallucibot_guard.checks.claims import claims_of
from hallucibot_guard.checks.confidence import Confidence
from hallucibot_guard.checks.fields import read_fields, with_free_text
from hallucibot_guard.checks.grounding import Grounding, false_reports
from hallucibot_guard.checks.judge import Judge
from hallucibot_guard.checks.tools import ReadsCalls
from hallucibot_guard.context.answer import Answer, Finding
from hallucibot_guard.context.request import Request
from hallucibot_guard.errors import NotApplicableError, StageError, UncheckableError
from hallucibot_guard.risk.bundle import sigmoid
from hallucibot_guard.risk.calibration import log_odds
from hallucibot_guard.risk.scorer import Scorer
from hallucibot_guard.risk.scoring import ScoredAs
from hallucibot_guard.tools.schema import Name, Share
from hallucibot_guard.wire.prompt import Prompt

INVENTED = 1.0
"""The risk of an answer that cites what its sources lack. That is a fault, whatever else holds."""
JUDGING_SHARE = 0.9
"""Of the deadline, so that a slow judge leaves time to give what is known without it."""
_ANNOUNCES = re.compile(
    r"\b(?:let me|let's|i'll|i will|i'm going to|i am going to|i need to|i should|one moment"
    r"|a (?:moment|second)|hold on|on it)\b|^\w+ing\b|^\W*+(?:\w+\W*+){0,2}$",
    re.I,
)


class Auto(ReadsCalls, name="auto"):
    """The guard picks the evidence for each answer. Tool calls go to `tools`, and JSON drawn from
    sources goes to `fields`. Other answers go to `citations` and `grounding` if they have sources,
    and otherwise to `confidence`. A judge is asked only in doubt."""

    weighs: ClassVar[bool] = True
    complaint, uses_checker = "may be wrong", True

    model: Name | None = None
    """The model that judges. By default, it is the one that answered."""
    doubt: tuple[Share, Share] = (0.4, 0.6)
    """If the risk falls between these two numbers, the judge is asked too. For an answer without
    sources, that happens only if you set this or `model`."""

    @field_validator("doubt")
    @classmethod
    def _is_in_order(cls, doubt: tuple[float, float]) -> tuple[float, float]:
        if doubt[0] > doubt[1]:
            raise ValueError("the lower risk comes first")
        return doubt

    def load(self, scorer: Scorer, scored_as: ScoredAs | None) -> None:
        for check in (Confidence(), Grounding()):
            check.load(scorer, scored_as)

    async def prepare(self, request: Request) -> Prompt:
        is_wanted = _seeks_facts(request) and request.score.skipped != "tool_turn"
        return await Confidence().prepare(request) if is_wanted else request.prompt

    async def measure(self, answer: Answer) -> Finding:
        if faults := await false_reports(answer):
            return Finding(INVENTED, faults)
        if answer.completion.calls:
            return await self._with_calls(answer)
        read = await read_fields(answer)
        if read and (read.faults or read.is_extraction or await _has_sources(answer)):
            return _as_risk(await with_free_text(read, answer))
        return await self._as_prose(answer)

    async def _with_calls(self, answer: Answer) -> Finding:
        """Words beside a call mostly announce it. Any others are held against the sources."""
        try:
            called = await self.measure_calls(answer)
        except NotApplicableError:
            if (said := await _beside_calls(answer)).score >= 0.5:
                return said
            raise
        return called if called.doubted else await _beside_calls(answer)

    async def _as_prose(self, answer: Answer) -> Finding:
        end = asyncio.get_running_loop().time() + JUDGING_SHARE * self.timeout
        has_sources, judge = await _has_sources(answer), Judge(model=self.model)
        try:
            found = await (_by_sources(answer) if has_sources else Confidence().measure(answer))
        except NotApplicableError:
            raise
        except UncheckableError as error:
            if has_sources and answer.sources.pages:  # A judge cannot see them either.
                return await Confidence().measure(answer)
            judged = await judge.measure(answer)
            return replace(judged, note=_notes(f"a judge was asked, as {error}", judged.note))
        # A model has just told how sure it is. Asking it again costs as much, and adds little.
        may_ask = has_sources or self.model or "doubt" in self.model_fields_set
        if not (may_ask and self.doubt[0] < found.score < self.doubt[1]):
            return found
        try:
            async with asyncio.timeout_at(end):
                judged = await judge.measure(answer)
        except (StageError, TimeoutError) as error:
            cause = f"there is no second opinion: {str(error) or 'the judge took too long'}"
            return replace(found, note=_notes(found.note, cause))
        risk = _risk(log_odds(found.score) + log_odds(judged.score))
        return replace(found, score=risk, note=_notes(found.note, judged.note))

    async def measure_start(self, answer: Answer) -> Finding:
        if faults := await false_reports(answer):
            return Finding(INVENTED, faults)
        if not await _has_sources(answer):
            raise UncheckableError("with no sources, only a whole answer is weighed")
        return await _by_sources(answer)


def _seeks_facts(request: Request) -> bool:
    """A model is unsure of the words of a poem, and the poem is none the worse."""
    return request.score.skipped not in ("not_factual", "background")


async def _has_sources(answer: Answer) -> bool:
    """Raises NotApplicableError when there are none, and no fact was asked for either."""

    def read() -> bool:
        try:
            return bool(answer.sources)
        except NotApplicableError:
            if _seeks_facts(answer.request):
                return False
            raise NotApplicableError("there are no sources, and no fact was asked for") from None

    return await answer.request.resources.word_checks.run(read)


async def _beside_calls(answer: Answer) -> Finding:
    def stated() -> str:
        claims = claims_of(answer.text)
        return "\n".join(each.sentence for each in claims if not _ANNOUNCES.search(each.own))

    if not (
        answer.text.strip() and (text := await answer.request.resources.word_checks.run(stated))
    ):
        return Finding(0)
    try:
        return await _by_sources(
            Answer(answer.request, answer.sent, replace(answer.completion, choices=(text,)))
        )
    except NotApplicableError:
        return Finding(0)
    except UncheckableError as error:
        return Finding(0, note=f"the text beside the call was not checked: {error}")


async def _by_sources(answer: Answer) -> Finding:
    cited = await Citations().measure(answer)
    if cited.doubted:
        return replace(cited, score=INVENTED, note="the answer cites what is not in its sources")
    choices = answer.completion.choices
    return _as_risk(await Grounding().weigh(answer, choices, lambda: answer.sources))


def _as_risk(found: Finding) -> Finding:
    """Grounding's score is for data in which half the answers are wrong. Real traffic is better,
    so its odds are scaled until its own threshold is an even chance."""
    if found.score == 1 and any(doubt.reason for doubt in found.doubted):
        return found
    risk = _risk(log_odds(found.score) - log_odds(Grounding.default_threshold or 0.5))
    note = "the sources may not support the answer" if risk >= 0.5 else None
    return replace(found, score=risk, note=_notes(note, found.note))


def _risk(logit: float) -> float:
    return round(sigmoid(logit), 4)


def _notes(*notes: str | None) -> str | None:
    return "; ".join(filter(None, notes)) or None
