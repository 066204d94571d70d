"""What an action works with, and what it can come to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, runtime_checkable

from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.question.types import Question
from hallucibot_guard.retrieval.lookups import Lookups
from hallucibot_guard.retrieval.retriever import Passage, Retriever
from hallucibot_guard.risk.pool import ScoringPool
from hallucibot_guard.risk.scorer import Score
from hallucibot_guard.wire.prompt import Prompt


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    tokens: int = 0
    others: tuple[str, ...] = ()
    """The further choices of a call with `n`."""


class Completer(Protocol):
    """An LLM call of our own, on the team's upstreams. The host supplies it."""

    async def complete(self, model: str, messages: Sequence[dict[str, str]]) -> Completion:
        """Raises StageError when there is no answer."""


@runtime_checkable
class Router(Protocol):
    """A completer whose host cannot send every request to every model."""

    async def check_reach(self, model: str) -> None:
        """Raises StageError when this request may not be sent to the model."""


@dataclass(frozen=True, slots=True)
class Job:
    prompt: Prompt
    question: Question
    score: Score
    scoring_model: str
    record: AuditRecord
    pool: ScoringPool
    completer: Completer
    find_retriever: Callable[[str], tuple[str, Retriever]]
    found: dict[str, list[Passage]] = field(default_factory=dict)

    @property
    def lookups(self) -> Lookups:
        return Lookups(self.find_retriever, self.question.text, self.prompt.turns, self.found)

    async def check_reach(self, model: str) -> None:
        if model != self.prompt.model and isinstance(self.completer, Router):
            await self.completer.check_reach(model)


@dataclass(frozen=True, slots=True)
class Forward:
    prompt: Prompt
    passages: tuple[Passage, ...] = ()
    """Those that we put into it."""


@dataclass(frozen=True, slots=True)
class Refuse:
    message: str
    reply: Literal["error", "message"]


@dataclass(frozen=True, slots=True)
class Declined:
    """The action had nothing useful to do, so `otherwise` applies."""

    reason: str


Verdict = Forward | Refuse
