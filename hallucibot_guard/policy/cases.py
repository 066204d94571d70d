"""The tests that a policy file holds."""

import json
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, ValidationInfo, model_validator

from hallucibot_guard.context.features import Action, Reaction
from hallucibot_guard.policy.registry import registry_of
from hallucibot_guard.policy.values import Signals
from hallucibot_guard.tools.schema import Described, Name, OneOrMore, Share, field_error, nearest


def _an_outcome(name: str, info: ValidationInfo) -> str:
    registry = registry_of(info)
    reactions = registry.all_of(Reaction)
    if name.lower() in reactions or registry.find(Action, name.lower()):
        return name.lower()
    known = dict.fromkeys([*registry.all_of(Action), *reactions])
    raise ValueError(f"{name[:40]!r} is not allowed; {nearest(name, known)}")


def _as_text(value: Any) -> Any:
    """YAML reads `answer: 40` as a number, and a JSON answer as a mapping."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


Text = Annotated[str, BeforeValidator(_as_text, json_schema_input_type=Any)]


class GivenCall(Described):
    name: Name
    arguments: Text = "{}"
    """A mapping, or JSON."""

    @model_validator(mode="wrap")
    @classmethod
    def _as_openai_has_it(cls, data: Any, handler: Any) -> Any:
        return handler(data.get("function", data) if isinstance(data, dict) else data)


class PolicyTest(Described):
    """One of `ask`, `request` and `signals`, perhaps an answer, and what should be done."""

    name: str | None = None
    ask: str | None = None
    """A question, scored by the real model."""
    model: str = ""
    """With `ask`: the model that the client names."""
    request: dict[str, Any] | None = None
    """A whole Chat Completions, Responses or Messages body."""
    signals: Signals | None = None
    """Given scores, so that the test does not depend on the model."""
    retrieval: Share | None = None
    """With `ask` or `request`: how well the documents match."""
    user: Text | None = None
    """For `rollout`. With none, a rollout applies."""
    key: str | None = None
    """The name of the caller's key."""
    tags: OneOrMore[Name] = ()
    """The tags of the caller's key."""
    sources: OneOrMore[Text] = ()
    """The passages that the answer should follow from."""
    answer: Text | None = None
    """The LLM's answer, which the rule's checks then judge."""
    tool_calls: OneOrMore[GivenCall] = ()
    """The LLM's calls. To test them against schemas, give `request` with its `tools`."""
    expect: Annotated[str, AfterValidator(_an_outcome)]
    """The reaction to the answer if there is one, and else the rule's action."""
    rule: str | None = None
    """The rule that should match, or `none`. A shadow rule is tested by naming it."""

    @property
    def has_answer(self) -> bool:
        return self.answer is not None or bool(self.tool_calls)

    @model_validator(mode="after")
    def _has_one_input(self) -> Self:
        if sum(given is not None for given in (self.ask, self.request, self.signals)) != 1:
            raise ValueError("needs exactly one of ask, request and signals")
        if self.retrieval is not None and self.signals:
            raise field_error("retrieval", "put it inside the signals")
        if self.model and self.ask is None:
            raise field_error("model", "goes with 'ask'; put it inside the request or signals")
        return self
