"""What was asked, apart from how a client wrapped it, and the passages that may answer it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from hallucibot_guard.tools.read_only import read_only
from hallucibot_guard.tools.text import normalised

Scenario = Literal["abstractive", "extractive", "multiple_choice"]
SkipReason = Literal["not_factual", "no_question", "language", "tool_turn", "background", "error"]


@read_only
class Span:
    """Where a question stands: a slice of one turn's `as_sent`."""

    turn: int
    start: int
    end: int


@read_only
class Question:
    text: str
    scenario: Scenario = "abstractive"
    sources: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    span: Span | None = None
    skipped: SkipReason | None = None
    standalone: str | None = None
    """Of a follow-up: the same with its subject from the earlier turns."""
    typed: str | None = field(default=None, compare=False, repr=False)
    """All that the user typed since the assistant last spoke, without marked documents."""

    @property
    def as_scored(self) -> "Question":
        return replace(self, text=self.standalone, standalone=None) if self.standalone else self


@read_only
class Turn:
    """One message, whatever its wire format. Parts that are not text are left out."""

    role: Literal["system", "user", "assistant", "tool"]
    parts: tuple[str, ...] = ()
    """As the client sent them, so that an edit leaves the rest alone. To read them, use `text`."""
    attached: tuple[str, ...] = ()
    """The text of each document that comes as a part of its own; empty if we cannot read it."""

    @property
    def as_sent(self) -> str:
        return "\n".join(self.parts)

    @property
    def text(self) -> str:
        return normalised(self.as_sent)


def scenario_of(*, has_sources: bool, has_choices: bool) -> Scenario:
    if has_choices:
        return "multiple_choice"
    return "extractive" if has_sources else "abstractive"


def last_user_turn(turns: Sequence[Turn]) -> int | None:
    for index in range(len(turns) - 1, -1, -1):
        if turns[index].role == "user":
            return index
    return None


@dataclass(frozen=True, slots=True)
class Passage:
    id: str
    text: str
    title: str | None = None
    score: float | None = None
    url: str | None = None
    """Where a reader finds its document: an address, or a path relative to the folder."""

    def __post_init__(self) -> None:
        texts = (self.id, self.text, self.title or "", self.url or "")
        if not all(isinstance(text, str) for text in texts):
            raise TypeError("a passage's id, text, title and url are strings")
        if self.score is not None:
            object.__setattr__(self, "score", float(self.score))  # Vector stores give NumPy's.
