"""The values that a rule's conditions are held against."""

from collections.abc import Sequence
from itertools import filterfalse
from typing import Annotated, Any, Self

from pydantic import ConfigDict, Field, ValidationInfo, model_validator

from hallucibot_guard.context.features import Condition, Signal, Value
from hallucibot_guard.policy.registry import REMOVED, registry_of
from hallucibot_guard.question.types import Question, Scenario, SkipReason
from hallucibot_guard.risk.scorer import Score
from hallucibot_guard.tools.schema import Described, Share, field_error, near_miss, nearest

Gain = Annotated[float, Field(ge=-1, le=1, strict=True)]
_OF_A_SCORE = ("risk", "disagreement", "skipped")
NOT_MEASURED: Any = object()
_OWN_FIELDS = frozenset(
    {"risk", "scenario", "skipped", "model", "question", "typed", "key", "user"}
)


class Signals(Described):
    """All that a decision depends on. Any other signal is given by its name."""

    model_config = ConfigDict(extra="allow")

    risk: Share | None = None
    scenario: Scenario = "abstractive"
    skipped: SkipReason | None = None
    model: str = ""
    question: str = ""
    typed: str | None = None
    """All that the user typed since the assistant last spoke. A rule that blocks reads this too."""
    user: str | None = None
    """For `rollout`: the user, or else the key."""
    asked: dict[str, Any] | None = None
    """Of a tool turn: the `risk`, `disagreement` and `skipped` of its question."""
    key: str | None = None
    tags: tuple[str, ...] = ()
    disagreement: Share | None = None
    model_gain: Gain | dict[str, Gain | None] | None = None
    """One figure, or one for each model that rules name."""
    retrieval: Share | dict[str, Share | None] | None = None
    """One figure, or one for each retriever that was asked: null if it failed."""

    @model_validator(mode="after")
    def _can_be_so(self, info: ValidationInfo) -> Self:
        registry, ours = registry_of(info), Signals.model_fields
        for name in self.model_extra or ():
            if name in REMOVED:
                raise field_error(name, REMOVED[name])
            # In Python, nothing says which plugins there are.
            if not registry.find(Condition, name) if info.context else near_miss(name, ours):
                raise field_error(name, f"unknown key; {nearest(name, ours)}")
        for name, condition in registry.all_of(Condition).items():
            if self.skipped and condition.needs_score and self._values.get(name) is not None:
                raise field_error(name, f"a skipped request has no {name}")
        return self

    @classmethod
    def of(
        cls,
        question: Question,
        score: Score,
        model: str,
        asked: Score | None = None,
        *,
        user: str | None = None,
        key: str | None = None,
        tags: Sequence[str] = (),
    ) -> "Signals":
        # A copy of a blank one takes a fifth of the time of `model_construct`.
        vars(made := _BLANK.__copy__()).update(
            risk=score.risk,
            scenario=score.scenario,
            skipped=score.skipped,
            model=model,
            question=question.text,
            typed=question.typed,
            user=user,
            asked={name: getattr(asked, name) for name in _OF_A_SCORE} if asked else None,
            key=key,
            tags=tuple(tags),
            disagreement=score.disagreement,
        )
        return made

    @property
    def measured(self) -> dict[str, Any]:
        """Those that the record has no field for."""
        values = self._values
        names = filterfalse(_OWN_FIELDS.__contains__, values)
        return {name: values[name] for name in names if values[name] not in (None, ())}

    @property
    def of_its_question(self) -> "Signals":
        """Of a tool turn."""
        return self.model_copy(update={"skipped": None} | (self.asked or {}))

    def value_of(self, condition: Condition) -> Any:
        """Of a signal, None when measuring it failed."""
        name, extra = condition.reads or condition.name, self.__pydantic_extra__ or {}
        value = extra[name] if name in extra else self.__dict__.get(name)
        if not isinstance(condition, Signal):
            return value
        if isinstance(value, dict):
            return value.get(condition.key, NOT_MEASURED)
        return NOT_MEASURED if value is None and name not in extra else value

    def having(self, signal: Signal, value: Value | None) -> "Signals":
        known = self._values.get(signal.name)
        keyed = {**(known if isinstance(known, dict) else {}), signal.key: value}
        return self.model_copy(update={signal.name: keyed if signal.key else value})

    @property
    def _values(self) -> dict[str, Any]:
        return self.__dict__ | (self.__pydantic_extra__ or {})


_BLANK = Signals.model_construct()
