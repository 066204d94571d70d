"""The base classes of what a policy can name. `Retriever`'s is in retrieval/."""

import math
from abc import abstractmethod
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, StrictBool, StrictInt, model_validator

from hallucibot_guard.context.answer import Answer, Attempt, Finding, Response
from hallucibot_guard.context.request import Decline, Forward, Refuse, Request
from hallucibot_guard.risk.scorer import Scorer
from hallucibot_guard.risk.scoring import ScoredAs
from hallucibot_guard.tools.feature import Feature
from hallucibot_guard.tools.schema import OneOrMore, Seconds, field_error
from hallucibot_guard.wire.prompt import Prompt

StreamMode = Literal["record", "verdict", "sentences", "hold"]
STREAM_MODES: tuple[StreamMode, ...] = ("record", "verdict", "sentences", "hold")
Ability = Literal["change the model", "ask again", "speak"]
"""To speak is to give a reply of our own as the assistant's."""
Value = bool | int | float | str


class PolicyFeature(Feature):
    names_models: ClassVar[tuple[str, ...]] = ("model",)
    """Fields whose value the team's upstreams must serve. One named `retriever` is checked too."""

    @property
    def needs(self) -> Ability | None:
        """What a host must be able to do for it."""
        return None

    def load(self, scorer: Scorer, scored_as: ScoredAs | None) -> None:
        """Called before it serves, and may block. Raises SettingError when it cannot work.

        Without `scored_as` there is no config, so any model may yet have an alias.
        """


class Condition(PolicyFeature):
    """A key under `when`. This base is for what is known of every request."""

    kind = "signal"
    bare: ClassVar[str | None] = None
    """The field that a value stands for when it is not a mapping."""
    reads: ClassVar[str | None] = None
    """Its field of `Signals`, if that has another name."""
    needs_score: ClassVar[bool] = False

    @abstractmethod
    def holds(self, value: Any) -> bool: ...

    @abstractmethod
    def expectation(self) -> str:
        """For `explain`."""


class AnyOf(Condition):
    """For a name. A subclass gives `any_of` the type of its values."""

    bare = "any_of"
    any_of: tuple[str, ...]

    def holds(self, value: Any) -> bool:
        return value in self.any_of

    def expectation(self) -> str:
        return " or ".join(self.any_of)


class Bounds(Condition):
    never_null = frozenset({"at_least", "below"})
    span: ClassVar[tuple[float, float]] = (-math.inf, math.inf)
    """The values that it can take."""

    at_least: Annotated[float, Field(strict=True)] | None = None
    below: Annotated[float, Field(strict=True)] | None = None

    @model_validator(mode="after")
    def _can_match(self) -> Self:
        low, high = self.span
        for key, bound in self._bounds().items():
            if not low <= bound <= high:
                cause = f"should be at least {low:g}, and less than or equal to {high:g}"
                raise field_error(key, cause)
        if not self.expectation():
            raise ValueError("needs at_least, below or both")
        if self.below is not None and self._bounds().get("at_least", low) >= self.below:
            raise ValueError("no score can match: at_least must be less than below")
        return self

    def holds(self, value: Any) -> bool:
        least, below = self.at_least, self.below
        return (least is None or value >= least) and (below is None or value < below)

    def expectation(self) -> str:
        return ", ".join(f"{key}={bound:g}" for key, bound in self._bounds().items())

    def _bounds(self) -> dict[str, float]:
        given = {"at_least": self.at_least, "below": self.below}
        return {key: bound for key, bound in given.items() if bound is not None}


class Signal(Bounds):
    """Something that is measured only when a rule's other conditions hold.

    A rule gives it bounds, or the values that it may equal. Further fields are its settings. One
    named `model` or `retriever` takes the rule's own.
    """

    bare: ClassVar[str | None] = "equals"
    looks_up: ClassVar[bool] = False
    """It asks another service. Shadow mode then measures only its sample, and tests never do."""

    equals: OneOrMore[StrictBool | StrictInt | str] | None = None

    @abstractmethod
    async def measure(self, request: Request) -> Value:
        """The value is recorded whatever `audit.text` says."""

    @cached_property
    def key(self) -> str:
        """Rules with the same settings share one measurement."""
        own = self.model_dump(mode="json", exclude=set(Signal.model_fields))
        return ", ".join(map(str, own.values()))

    def holds(self, value: Any) -> bool:
        if self.equals:
            return value in self.equals
        return not isinstance(value, str) and super().holds(value)

    def expectation(self) -> str:
        return " or ".join(map(str, self.equals)) if self.equals else super().expectation()


class Action(PolicyFeature):
    """What a rule does with the question."""

    kind = "action"
    refuses: ClassVar[bool] = False
    """It always does, so there is no answer to check."""
    declines_on_error: ClassVar[bool] = False
    """Under `on_error: pass`, its failure gives way to `otherwise` rather than to a pass."""
    is_rehearsed: ClassVar[bool] = False
    """It calls no LLM and has no effect, so shadow mode runs it on its sample."""

    @property
    def may_decline(self) -> bool:
        return True

    @abstractmethod
    async def run(self, request: Request) -> Forward | Refuse | Decline: ...


class Check(PolicyFeature):
    """One way to weigh an answer."""

    kind = "check"
    default_threshold: ClassVar[float | None] = 0.5
    """With None, one doubt is enough."""
    complaint: ClassVar[str] = "failed a check"
    """It ends the sentence "This answer …"."""
    uses_checker: ClassVar[bool] = False
    weighs: ClassVar[bool] = False
    """Its score is the chance that the answer is wrong, and so the record's `answer_risk`."""
    judges_sentences: ClassVar[bool] = True
    """It can judge the start of an answer, as `stream: sentences` needs."""
    reads_calls: ClassVar[bool] = False
    """It checks tool calls, so its rule covers the tool turns of its question."""
    reads_text: ClassVar[bool] = True
    """If it does not, a stream's text need not wait for its verdict."""

    timeout: Seconds = 30
    """How many seconds the check may take, including its wait in a queue."""

    async def prepare(self, request: Request) -> Prompt:
        """The prompt to send, for a check that needs more from the upstream."""
        return request.prompt

    @abstractmethod
    async def measure(self, answer: Answer) -> Finding:
        """Raises NotApplicableError with nothing to check, and UncheckableError if it cannot."""

    async def measure_start(self, answer: Answer) -> Finding:
        """For the first sentences of an answer that is still being written."""
        return await self.measure(answer)


class Reaction(PolicyFeature):
    """What follows a verdict."""

    kind = "reaction"
    streams: ClassVar[tuple[StreamMode, ...]] = ("hold",)
    """The modes that allow it. With `verdict` comes `sentences`. In both, the text has left, so
    it can only append or refuse."""
    severity: ClassVar[int] = 2
    """When several checks act, the highest goes first: 1 warns, 2 mends, 3 withholds."""
    may_decline: ClassVar[bool] = True

    @property
    def withholds(self) -> bool:
        return self.severity >= 3

    @abstractmethod
    async def react(self, attempt: Attempt) -> Response | Decline: ...
