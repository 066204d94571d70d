"""A request as features see it, and what an action can make of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from cachetools import TTLCache

from hallucibot_guard.audit.record import Candidate
from hallucibot_guard.context.checker import Checker
from hallucibot_guard.errors import Failure
from hallucibot_guard.inference.queue import WorkQueue
from hallucibot_guard.llm.backend import LLM
from hallucibot_guard.question.types import Passage, Question
from hallucibot_guard.retrieval.retriever import Lookups, Retriever
from hallucibot_guard.risk.scorer import Score
from hallucibot_guard.risk.scoring import Scoring, ScoringPool
from hallucibot_guard.tools.patterns import Regex
from hallucibot_guard.tools.read_only import read_only
from hallucibot_guard.wire.prompt import Prompt

Remark = Failure | str
"""For the record: a failure, or a note."""


@dataclass(frozen=True, slots=True)
class Resources:
    """What all requests share. Checks by a model have a queue of their own, so that the quick
    ones never wait for it."""

    scoring: ScoringPool
    retrievers: Mapping[str, Retriever]
    checker: Checker | None
    model_checks: WorkQueue
    word_checks: WorkQueue
    lacking: TTLCache[object, bool]
    """What each model has lately refused or ignored, such as `n`."""


@read_only
class Request:
    prompt: Prompt
    question: Question
    score: Score
    team: str
    scoring: Scoring
    lookups: Lookups
    llm: LLM
    resources: Resources
    question_patterns: Sequence[Regex] = ()
    remarks: tuple[Failure, ...] = ()
    """Why scoring failed, if it did."""
    asked: Score | None = None
    """Of a tool turn that a rule may cover: the score of its question."""


@read_only
class Forward:
    """Send this prompt. The other fields tell the checks and the record what was put into it."""

    prompt: Prompt
    passages: tuple[Passage, ...] = ()
    retriever: str | None = None
    rewritten_question: str | None = None
    candidates: tuple[Candidate, ...] = ()
    shows_sources: bool = False
    """The passages' titles and links are appended to the answer."""
    warnings: tuple[str, ...] = ()
    """Appended to an answer that a person reads, whichever attempt gives it."""


@dataclass(frozen=True, slots=True)
class Refuse:
    """Give no answer: a 400 error, or a 200 assistant message for chat UIs."""

    message: str
    reply: Literal["error", "message"] = "error"


@dataclass(frozen=True, slots=True)
class Decline:
    """There was nothing useful to do, so `otherwise` applies. The reason is always recorded."""

    reason: str
    candidates: tuple[Candidate, ...] = ()
