"""One request's searches. A condition and an action that name the same retriever share one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from hallucibot_guard.errors import StageError
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.question.follow_up import earlier_turns, points_back
from hallucibot_guard.question.types import Turn
from hallucibot_guard.retrieval.retriever import Passage, Retriever
from hallucibot_guard.risk.encoding import bounded


@dataclass(frozen=True, slots=True)
class Lookups:
    find_retriever: Callable[[str], tuple[str, Retriever]]
    question: str
    turns: Sequence[Turn] = ()
    found: dict[str, list[Passage]] = field(default_factory=dict)

    async def passages(self, reference: str) -> list[Passage]:
        name, retriever = self.find_retriever(reference)
        if name not in self.found:
            try:
                self.found[name] = await self._search(retriever) if self.question else []
            except StageError as error:
                raise StageError(f"the retriever '{name}': {error}") from None
        return self.found[name]

    async def match(self, reference: str) -> float:
        """From 0 to 1. A service that gives no scores is taken at its word."""
        scores = [1 if p.score is None else p.score for p in await self.passages(reference)]
        return round(float(min(max([0, *scores]), 1)), 4)

    async def _search(self, retriever: Retriever) -> list[Passage]:
        query = bounded(self.question)
        found = await retriever.search(query)
        if not found and points_back(query):
            before = find_question(earlier_turns(self.turns)).text
            return await retriever.search(bounded(f"{before} {query}")) if before else []
        return found
