"""What a retriever is."""

from dataclasses import dataclass
from typing import Annotated, Protocol

from pydantic import Field

TopK = Annotated[int, Field(ge=1, le=20)]


@dataclass(frozen=True, slots=True)
class Passage:
    id: str
    text: str
    title: str | None = None
    score: float | None = None


class Retriever(Protocol):
    async def search(self, query: str) -> list[Passage]:
        """Only relevant passages, best first. Raises StageError when it cannot search."""
