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
    """The call's arguments, as a mapping or as JSON."""

    @model_validator(mode="wrap")
    @classmethod
    def _as_openai_has_it(cls, data: Any, handler: Any) -> Any:
        return handler(data.get("function", data) if isinstance(data, dict) else data)


class PolicyTest(Described):
    """A test gives one of `ask`, `request` and `signals`, and says what it expects. It may also
    give the LLM's answer."""

    name: str | None = None
    ask: str | None = None
    """A question, which the real scorer then scores."""
    model: str = ""
    """The model that the client asks for. It goes only with `ask`."""
    request: dict[str, Any] | None = None
    """A whole request body, for Chat Completions, Responses or Messages."""
    signals: Signals | None = None
    """Fixed values such as `{risk: 0.9}`, so that the test does not depend on the scorer."""
    retrieval: Share | None = None
    """The score that a lookup would give, from 0 to 1. It goes with `ask` or `request`."""
    user: Text | None = None
    """The end user, who decides whether a `rollout` applies. With no user, it does apply."""
    key: str | None = None
    """The name of the caller's key."""
    tags: OneOrMore[Name] = ()
    """The tags of the caller's key."""
    sources: OneOrMore[Text] = ()
    """The passages that the answer should follow from."""
    answer: Text | None = None
    """The LLM's answer, which the rule's checks then judge."""
    tool_calls: OneOrMore[GivenCall] = ()
    """The LLM's tool calls, each with a `name` and `arguments`. To check them against the tools'
    schemas, give a `request` that has `tools`."""
    expect: Annotated[str, AfterValidator(_an_outcome)]
    """The action that should be taken. If the checks react to the given answer, name that reaction
    instead."""
    rule: str | None = None
    """The name of the rule that should match, or `none`. To test a rule in shadow mode, name it
    here."""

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
