"""What a rule can ask of a request, and the signals that answer it."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from hallucibot_guard.patterns import RegexField
from hallucibot_guard.question.types import Scenario, SkipReason
from hallucibot_guard.schema import Name, OneOrMore, Schema, Share, field_error

SCORES = ("risk", "disagreement", "risk_with_context", "context_gain", "model_gain")
NUMBERS = (*SCORES, "retrieval")
Gain = Annotated[float, Field(ge=-1, le=1, strict=True)]


class Bounds(Schema):
    """A range of scores."""

    never_null = frozenset({"at_least", "below"})

    at_least: Share | None = None
    below: Share | None = None

    @model_validator(mode="before")
    @classmethod
    def _no_bare_number(cls, data: Any) -> Any:
        if isinstance(data, int | float):
            raise ValueError(f"say which side: {{at_least: {data}}} or {{below: {data}}}")
        return data

    @model_validator(mode="after")
    def _can_match(self) -> Self:
        if self.at_least is None and self.below is None:
            raise ValueError("needs at_least, below or both")
        if self.below is not None and self._least >= self.below:
            raise ValueError("no score can match: at_least must be less than below")
        return self

    @property
    def _least(self) -> float:
        return self.at_least or 0

    def contains(self, value: float) -> bool:
        return value >= self._least and (self.below is None or value < self.below)

    def __str__(self) -> str:
        return ", ".join(f"{k}={v:g}" for k, v in self.model_dump(exclude_none=True).items())


class GainBounds(Bounds):
    """A range of falls in risk. A rise is negative."""

    at_least: Gain | None = None
    below: Gain | None = None

    @property
    def _least(self) -> float:
        return -1 if self.at_least is None else self.at_least


class Conditions(Schema):
    """All of these must hold."""

    never_null = frozenset({*NUMBERS, "scenario", "model", "question_matches", "skipped"})

    risk: Bounds | None = None
    """The chance that one sampled answer is wrong. Never matches a request that was not scored."""
    disagreement: Bounds | None = None
    """The chance that six sampled answers do not all say the same."""
    risk_with_context: Bounds | None = None
    """The risk of the same question if it came with documents."""
    context_gain: GainBounds | None = None
    """`risk` less `risk_with_context`."""
    model_gain: GainBounds | None = None
    """The fall in risk if the rule's own `model` answers."""
    retrieval: Bounds | None = None
    """How well the rule's `retriever` matches. Looked up only if the other conditions hold."""
    scenario: OneOrMore[Scenario] | None = None
    """Whether the request brings nothing, documents, or choices."""
    model: OneOrMore[Name] | None = None
    """Globs for the model that the client asked for."""
    question_matches: RegexField | None = None
    """An RE2 expression, searched for in the question."""
    skipped: OneOrMore[SkipReason] | None = None
    """Why the request was not scored."""

    @model_validator(mode="after")
    def _can_match(self) -> Self:
        for name in SCORES:
            if getattr(self, name) and self.skipped:
                cause = f"cannot hold with '{name}': a skipped request has no {name}"
                raise field_error("skipped", cause)
        return self

    def thresholds(self) -> str:
        """Those on other scores than risk have their name in front."""
        given = [(name, bounds) for name in NUMBERS if (bounds := getattr(self, name))]
        return "; ".join(f"{name} {bounds}".removeprefix("risk ") for name, bounds in given)


class Signals(Schema):
    """All that a decision depends on."""

    risk: Share | None = None
    scenario: Scenario = "abstractive"
    skipped: SkipReason | None = None
    model: str = ""
    question: str = ""
    disagreement: Share | None = None
    risk_with_context: Share | None = None
    context_gain: Gain | None = None
    """By default, `risk` less `risk_with_context`."""
    model_gain: Gain | dict[str, Gain] | None = None
    """One figure, or one for each model that rules name."""
    retrieval: Share | dict[str, Share | None] | None = None
    """One figure, or one for each retriever that was asked: null if it failed."""

    @model_validator(mode="after")
    def _skipped_has_no_risk(self) -> Self:
        for name in SCORES:
            if self.skipped and getattr(self, name) is not None:
                raise field_error(name, f"a skipped request has no {name}")
        return self

    def number(self, name: str, key: str | None = None) -> float | None:
        """`key` is the rule's model or retriever."""
        value: float | dict[str, float | None] | None = getattr(self, name)
        risk, with_context = self.risk, self.risk_with_context
        if name == "context_gain" and value is None and None not in (risk, with_context):
            return round((risk or 0) - (with_context or 0), 4)
        return value.get(key or "") if isinstance(value, dict) else value

    def has_looked_up(self, retriever: str | None) -> bool:
        found = self.retrieval
        return retriever in found if isinstance(found, dict) else found is not None

    def with_retrieval(self, retriever: str, match: float | None) -> "Signals":
        known = self.retrieval if isinstance(self.retrieval, dict) else {}
        return self.model_copy(update={"retrieval": {**known, retriever: match}})
