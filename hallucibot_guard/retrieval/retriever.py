"""What a retriever is, and one request's searches."""

import asyncio
from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import Annotated, ClassVar

from pydantic import Field

from hallucibot_guard.errors import StageError
from hallucibot_guard.question.types import Passage, Turn
from hallucibot_guard.retrieval.query import Nearest, Query
from hallucibot_guard.risk.encoding import bounded
from hallucibot_guard.tools.feature import Feature
from hallucibot_guard.tools.text import normalised

TopK = Annotated[int, Field(ge=1, le=20)]
DEFAULT_RETRIEVER = "default"
RELEVANT, NEAREST = 3, 20
"""How many passages a search gives, and how many `nearest` gives, unless `top_k` is set."""


class Retriever(Feature):
    """It is named under `retrievers` in the config, by `type`."""

    kind = "retriever"
    mend: ClassVar[str] = "Correct its settings, or start its service."
    """What `hallucibot doctor` advises when it fails."""

    def open(self) -> None:
        """Called once, before any search. It may block, and keeps its state in private fields."""

    @abstractmethod
    async def search(self, question: str) -> list[Passage]:
        """Only relevant passages, best first. Raises StageError when it cannot search."""

    async def nearest(self, query: Query) -> Nearest:
        """The best passages, however poor, for the condition `subject`."""
        asked = query.wordings[::-1] if query.follows_up else [query.text]
        found = await asyncio.gather(*(self.call(self.search, text, list) for text in asked))
        in_turn = [each for rank in zip_longest(*map(_checked, found)) for each in rank if each]
        return Nearest(list({(each.id, each.text): each for each in in_turn}.values()))

    async def aclose(self) -> None:
        """Closes the connections that belong to the running event loop."""


def retriever_name(reference: str, names: Collection[str]) -> str:
    """Starters cannot know a config's names, so `default` also means the only retriever."""
    return next(iter(names)) if reference == DEFAULT_RETRIEVER and len(names) == 1 else reference


class Lookups:
    """A condition and an action that name the same retriever share one search."""

    def __init__(
        self, retrievers: Mapping[str, Retriever], question: str, turns: Sequence[Turn]
    ) -> None:
        self._retrievers, self._question, self._turns = retrievers, question, turns
        self._found: dict[str, list[Passage]] = {}
        self._nearest: dict[str, Nearest | StageError] = {}

    @cached_property
    def query(self) -> Query:
        return Query.of(self._question, self._turns)

    def name_of(self, reference: str) -> str:
        return retriever_name(reference, self._retrievers)

    async def passages(self, reference: str) -> list[Passage]:
        if (name := self.name_of(reference)) not in self._found:
            try:
                self._found[name] = await self._search(name) if self._question else []
            except StageError as error:
                raise StageError(f"the retriever '{name}': {error}") from None
        return self._found[name]

    async def nearest(self, reference: str) -> Nearest:
        """A failure is remembered too, so that one request waits for an outage only once."""
        if (name := self.name_of(reference)) not in self._nearest:
            try:
                retriever = self._named(name)
                self._nearest[name] = await retriever.call(retriever.nearest, self.query, Nearest)
            except StageError as error:
                self._nearest[name] = StageError(f"the retriever '{name}': {error}")
        if isinstance(found := self._nearest[name], StageError):
            raise found
        return found

    def _named(self, name: str) -> Retriever:
        if name not in self._retrievers:
            raise StageError("the config has none of that name")
        return self._retrievers[name]

    async def _search(self, name: str) -> list[Passage]:
        retriever = self._named(name)
        found = await retriever.call(retriever.search, normalised(bounded(self._question)), list)
        if not found and self.query.follows_up:
            found = await retriever.call(retriever.search, self.query.wordings[-1], list)
        return _checked(found)


def _checked(found: list[Passage]) -> list[Passage]:
    if not all(isinstance(passage, Passage) for passage in found):
        raise StageError("it returned something that is no Passage")
    return found
