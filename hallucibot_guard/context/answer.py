"""An answer as checks see it, what they find, and what a reaction can make of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from hallucibot_guard.context.request import Forward, Refuse, Remark, Request
from hallucibot_guard.errors import Failure, StageError
from hallucibot_guard.tools.read_only import read_only
from hallucibot_guard.tools.text import well_formed
from hallucibot_guard.wire.completion import Completion
from hallucibot_guard.wire.exchange import Exchange
from hallucibot_guard.wire.sources import Sources, sources_of


class Answer:
    """All checks of one attempt share it."""

    def __init__(self, request: Request, sent: Forward, completion: Completion) -> None:
        self.request, self.sent, self.completion = request, sent, completion
        self.question, self.text = request.question.text, completion.text
        # The client's own request, since that for a second answer quotes the first.
        self.exchange = Exchange(request.prompt, sent.passages, completion.found)
        self._sources: Sources | None = None

    @property
    def sources(self) -> Sources:
        """Read on first use. Raises NotApplicableError when there are none."""
        if self._sources is None:
            found = [*self.request.prompt.found, *self.completion.found]
            patterns = self.request.question_patterns
            self._sources = sources_of(self.exchange.turns, self.sent.passages, patterns, found)
        return self._sources


@dataclass(frozen=True, slots=True)
class Doubt:
    text: str
    """A sentence or a citation of the answer."""
    score: float = 1.0
    spans: tuple[tuple[int, int], ...] = ()
    """Where the doubted words start and end in it, if the check can tell."""
    pointer: str | None = None
    """A JSON Pointer into a JSON answer, or into the arguments of a call."""
    reason: str | None = None
    """Why, in fixed words that hold nothing of the exchange."""
    source: str | None = None
    """The source that bears on it most: a passage's id, or else its number."""
    call: int | None = None
    """Of a doubt about a tool call: its place among the answer's calls."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "score", _as_score(self.score))
        # An escape in JSON can give half of a character, which no record could hold.
        object.__setattr__(self, "text", well_formed(self.text))
        object.__setattr__(self, "pointer", self.pointer and well_formed(self.pointer[:1000]))


@dataclass(frozen=True, slots=True)
class Support:
    text: str
    """A sentence of the answer."""
    source: str
    """The id of the passage that supports it, or else the source's number."""


@dataclass(frozen=True, slots=True)
class Finding:
    score: float
    """From 0 to 1. Higher is worse."""
    doubted: Sequence[Doubt] = ()
    note: str | None = None
    supported: Sequence[Support] = ()
    samples: Sequence[str] = ()
    """The other answers that it was compared with."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "score", _as_score(self.score))
        if not all(isinstance(doubt, Doubt) for doubt in self.doubted):
            raise TypeError("a finding's `doubted` holds Doubt objects")


@read_only
class Verdict:
    """A finding held against the policy's threshold, or the reason why there is none."""

    by: str
    status: Literal["pending", "checked", "skipped", "failed"]
    reason: str | None = None
    finding: Finding | None = None
    threshold: float | None = None
    acted: str | None = None
    of_baseline: bool = False
    is_shadow: bool = False

    @property
    def fails(self) -> bool:
        if self.finding is None:
            return False
        least = self.threshold
        return bool(self.finding.doubted) if least is None else self.finding.score >= least


@dataclass(frozen=True, slots=True)
class Keep:
    """Deliver the answer as it is."""


@dataclass(frozen=True, slots=True)
class Append:
    """Deliver it with a paragraph more. JSON and tool calls are left as they are."""

    text: str


@dataclass(frozen=True, slots=True)
class Replace:
    """Deliver this text in its place."""

    text: str


@dataclass(frozen=True, slots=True)
class Retry:
    """Ask once more, and check that answer too."""

    forward: Forward


Response = Keep | Append | Replace | Retry | Refuse


@read_only
class Attempt:
    """One request that was sent, its answer as far as it came, and what became of that."""

    number: int
    request: Request
    sent: Forward
    upstream: str | None
    verdicts: tuple[Verdict, ...] = ()
    completion: Completion = Completion()
    remarks: tuple[Remark, ...] = ()
    complaint: str = ""
    """For a reaction. It ends the sentence "This answer …"."""
    response: Response = Keep()
    fails_closed: bool = False

    @property
    def answer(self) -> Answer:
        return Answer(self.request, self.sent, self.completion)

    def answered(self, completion: Completion) -> "Attempt":
        broken = [Failure("upstream", completion.error)] if completion.error else []
        known = self.number, self.request, self.sent, self.upstream, self.verdicts
        return Attempt(*known, completion, (*self.remarks, *broken))

    def remarking(self, *remarks: Remark) -> "Attempt":
        return replace(self, remarks=(*self.remarks, *remarks))


def _as_score(value: float) -> float:
    """NumPy's numbers would not go into a record."""
    if not 0 <= value <= 1:
        raise StageError("a finding's score runs from 0 to 1")
    return float(value)
