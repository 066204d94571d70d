"""A rule's `check`: how the answer is checked, and what follows."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, GetPydanticSchema, model_validator

from hallucibot_guard.patterns import RegexField
from hallucibot_guard.schema import (
    Name,
    OneOrMore,
    Schema,
    Seconds,
    Share,
    field_error,
    item_or_list,
)

Method = Literal["grounding", "agreement", "citations"]
StreamMode = Literal["record", "verdict", "hold"]
STREAM_MODES: tuple[StreamMode, ...] = ("record", "verdict", "hold")
THRESHOLDS: dict[Method, float] = {"grounding": 0.8, "agreement": 0.6}

_FIELDS_OF_REACTION = {
    "pass": set(),
    "warn": {"message"},
    "block": {"message", "reply"},
    "escalate": {"retriever", "model", "otherwise"},
}
_ONLY_FOR = {"samples": "agreement", "paraphrases": "agreement", "patterns": "citations"}


class Reaction(Schema):
    """What is done with an answer."""

    action: Literal["pass", "warn", "block", "escalate"]
    message: Annotated[str, Field(min_length=1, max_length=4000)] | None = None
    """warn: what is appended. block: what the user is told instead."""
    reply: Literal["error", "message"] = "error"
    """block: a 400 error, or a 200 assistant message for chat UIs."""
    retriever: Name | None = None
    """escalate: answer again with its passages."""
    model: Name | None = None
    """escalate: the model that answers again."""
    otherwise: "Reaction | None" = None
    """escalate: for when no passage is relevant, or the second answer is no better."""

    @model_validator(mode="before")
    @classmethod
    def _bare_action(cls, data: Any) -> Any:
        if isinstance(data, str):
            raise ValueError(f"write it as {{action: {data[:20]}}}")
        return data

    @model_validator(mode="after")
    def _fits_its_action(self) -> Self:
        if stray := sorted(self.model_fields_set - _FIELDS_OF_REACTION[self.action] - {"action"}):
            raise field_error(stray[0], f"does not apply to the action '{self.action}'")
        if self.action == "escalate" and not (self.retriever or self.model):
            raise field_error("action", "escalate needs a retriever, a model or both")
        if self.otherwise and self.otherwise.action == "escalate":
            raise field_error("otherwise", "a question is answered again only once")
        return self


class Check(Schema):
    """One way to check the answer."""

    by: Method
    """Against the sources by an NLI model, against more samples, or its citations."""
    threshold: Annotated[float, Field(gt=0, le=1, strict=True)] | None = None
    """The answer fails from this score up. By default 0.8 for grounding, 0.6 for agreement."""
    share: Share = 1.0
    """Of the matching requests."""
    samples: Annotated[int, Field(ge=1, le=10, strict=True)] = 3
    """agreement: how many more answers to draw."""
    paraphrases: bool = False
    """agreement: draw them to rewordings of the question."""
    patterns: OneOrMore[RegexField] | None = None
    """citations: RE2 expressions for more things that must occur in the sources."""
    timeout: Seconds = 30
    stream: StreamMode | None = None
    """By default `hold` if anything is acted on, and else `record`."""
    on_fail: Reaction | None = None
    """By default, a failure is only recorded."""
    on_unchecked: Reaction | None = None
    """For no sources, another language, a full queue or a deadline. By default, pass."""

    @model_validator(mode="after")
    def _fits_its_method(self) -> Self:
        for name in sorted(self.model_fields_set & _ONLY_FOR.keys()):
            if self.by != _ONLY_FOR[name]:
                raise field_error(name, f"applies only to 'by: {_ONLY_FOR[name]}'")
        return self

    @property
    def fails_from(self) -> float | None:
        """None when one finding is enough."""
        return self.threshold or THRESHOLDS.get(self.by)

    @property
    def stream_mode(self) -> StreamMode:
        acts = any(each and each.action != "pass" for each in (self.on_fail, self.on_unchecked))
        return self.stream or ("hold" if acts else "record")


Checks = Annotated[
    tuple[Check, ...],
    Field(max_length=10),
    BeforeValidator(lambda value: [value] if isinstance(value, dict | str) else value),
    GetPydanticSchema(get_pydantic_json_schema=item_or_list),
]
