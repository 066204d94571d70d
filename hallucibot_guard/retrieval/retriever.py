"""What a retriever is, and one request's searches."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Annotated, ClassVar

from pydantic import Field

from hallucibot_guard.errors import StageError
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.question.follow_up import earlier_turns, points_back
from hallucibot_guard.question.types import Passage, Turn
from hallucibot_guard.risk.encoding import bounded
from hallucibot_guard.tools.feature import Feature
from hallucibot_guard.tools.text import normalised

TopK = Annotated[int, Field(ge=1, le=20)]
DEFAULT_RETRIEVER = "default"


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

    def name_of(self, reference: str) -> str:
        return retriever_name(reference, self._retrievers)

    async def passages(self, reference: str) -> list[Passage]:
        if (name := self.name_of(reference)) not in self._found:
            try:
                self._found[name] = await self._search(name) if self._question else []
            except StageError as error:
                raise StageError(f"the retriever '{name}': {error}") from None
        return self._found[name]

    async def _search(self, name: str) -> list[Passage]:
        if (retriever := self._retrievers.get(name)) is None:
            raise StageError("the config has none of that name")
        search, query = (
            partial(retriever.call, retriever.search, expected=list),
            normalised(bounded(self._question)),
        )
        found = await search(query)
        if (
            not found
            and points_back(query)
            and (before := find_question(earlier_turns(self._turns)).text)
        ):
            found = await search(normalised(bounded(f"{before} {query}")))
        if not all(isinstance(passage, Passage) for passage in found):
            raise StageError("it returned something that is no Passage")
        return found
