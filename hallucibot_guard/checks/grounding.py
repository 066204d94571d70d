"""Whether an answer, or a claim that is handed to us, follows from its sources."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from pydantic import BaseModel, field_validator

from hallucibot_guard.checks.claims import claims_of, hypothesis, sentences
from hallucibot_guard.checks.evidence import Evidence, Novelty
from hallucibot_guard.context.answer import Answer, Doubt, Finding
from hallucibot_guard.context.checker import Checker
from hallucibot_guard.context.features import Check
from hallucibot_guard.errors import UncheckableError
from hallucibot_guard.meaning.guard import load_word_tables
from hallucibot_guard.question.marks import asks
from hallucibot_guard.question.types import Turn
from hallucibot_guard.risk.bundle import sigmoid
from hallucibot_guard.risk.scorer import Scorer, is_foreign
from hallucibot_guard.risk.scoring import ScoredAs
from hallucibot_guard.wire.completion import completion_of
from hallucibot_guard.wire.sources import Sources, as_prose, sources_of

MAX_CLAIMS = 200
DOUBTED_FROM = 0.5


class Grounding(Check, name="grounding"):
    """An NLI model holds each sentence against the sources."""

    default_threshold, complaint = 0.8, "is not fully supported by its sources"
    uses_checker = True

    def load(self, scorer: Scorer, scored_as: ScoredAs | None) -> None:
        load_word_tables()

    async def measure(self, answer: Answer) -> Finding:
        resources, abandoned = answer.request.resources, threading.Event()
        if (checker := resources.checker) is None:
            raise UncheckableError("no checker is loaded")
        try:
            return await resources.model_checks.run(
                lambda: check_grounding(
                    checker, answer.text, answer.sources, answer.question, abandoned.is_set
                )
            )
        finally:
            abandoned.set()


def check_grounding(
    checker: Checker,
    answer: str,
    sources: Sources,
    question: str | None = None,
    is_abandoned: Callable[[], bool] = lambda: False,
) -> Finding:
    """The sentences' odds add up, so that one bad sentence decides, and many slight doubts
    weigh a little."""
    answer, documents = as_prose(answer), [as_prose(text) for text in sources.documents]
    claims = claims_of(answer)
    if is_foreign(hypothesis(answer, question)) or all(map(is_foreign, documents)):
        raise UncheckableError("it is not in English")
    if len(claims) > MAX_CLAIMS:
        raise UncheckableError(f"the answer makes more than {MAX_CLAIMS} claims")
    if not claims:
        return Finding(0.0)

    texts = [*documents, *map(_statements, sources.told)]
    evidence = Evidence(texts)
    novelty, before, logits = Novelty(texts, evidence, question), question or "", []
    for claim in claims:
        if is_abandoned():
            raise UncheckableError("the check was abandoned")
        asserted = hypothesis(claim.text, question)
        against = checker.against(evidence.select(asserted, before), asserted)
        logits.append(checker.manifest.logit(against, novelty.cues(claim.text)))
        before = claim.text
    return _finding([claim.sentence for claim in claims], logits)


def _finding(said: Sequence[str], logits: Sequence[float]) -> Finding:
    score, each = sigmoid(float(np.logaddexp.reduce(logits))), list(map(sigmoid, logits))
    least = min(DOUBTED_FROM, max(each)) if score >= DOUBTED_FROM else DOUBTED_FROM
    doubted = (Doubt(text, round(p, 4)) for text, p in zip(said, each, strict=True) if p >= least)
    return Finding(round(score, 4), tuple(doubted))


def _statements(text: str) -> str:
    """A question's premise is not evidence."""
    said = (sentence for line in text.splitlines() for sentence in sentences(line))
    return "\n".join(sentence for sentence in said if not asks(sentence))


class GivenClaim(BaseModel, frozen=True, coerce_numbers_to_str=True):
    """Other fields are ignored, so that rows of a dataset can be checked as they are."""

    source: str
    claim: str
    question: str | None = None

    @field_validator("source", mode="before")
    @classmethod
    def _as_text(cls, value: Any) -> Any:
        is_several = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return "\n\n".join(value) if is_several else value


@dataclass(frozen=True, slots=True)
class Verification:
    inconsistency: float | None
    """From 0 to 1; None when it could not be checked."""
    doubted: tuple[Doubt, ...] = ()
    skipped: str | None = None

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def verify(
    checker: Checker, claim: str, documents: Sequence[str], question: str | None = None
) -> Verification:
    completion = completion_of(claim)
    try:
        completion.require_whole()
        sources = sources_of([Turn("tool", (text,)) for text in documents], ())
        found = check_grounding(checker, completion.text, sources, question)
    except UncheckableError as error:
        return Verification(None, skipped=str(error))
    return Verification(found.score, tuple(found.doubted))
