"""The part of a text that may still be the question."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Region:
    """The part of `whole` that may still be the question, and what was set aside so far."""

    whole: str
    start: int
    end: int
    sources: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.whole[self.start : self.end]

    def narrow(self, start: int, end: int, sources: Sequence[str] = ()) -> "Region":
        """Offsets count from the start of `text`. Surrounding white space is left out."""
        inner = self.whole[self.start + start : self.start + end]
        first = self.start + start + len(inner) - len(inner.lstrip())
        kept = (*self.sources, *(source.strip() for source in sources if source.strip()))
        return Region(self.whole, first, first + len(inner.strip()), kept, self.choices)
