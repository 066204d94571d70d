"""A policy file. The field docstrings become the help that editors show."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from hallucibot_guard.patterns import Regex, RegexField
from hallucibot_guard.policy.checks import Checks
from hallucibot_guard.policy.conditions import SCORES as SCORES
from hallucibot_guard.policy.conditions import Bounds as Bounds
from hallucibot_guard.policy.conditions import Conditions as Conditions
from hallucibot_guard.policy.conditions import Signals as Signals
from hallucibot_guard.policy.described import Described
from hallucibot_guard.risk.scorer import Scope
from hallucibot_guard.schema import Name, Schema, Seconds, Share, field_error

Action = Literal["pass", "block", "rewrite", "escalate"]
Mode = Literal["enforce", "shadow", "off"]
OnError = Literal["pass", "block"]
RewriteMethod = Literal["naive", "informed", "consensus"]

NO_RULE = "none"
PASSAGE_TOKENS = 2000
_FIELDS_OF: dict[Action, set[str]] = {
    "pass": set(),
    "block": {"message", "reply"},
    "rewrite": {"method", "candidates", "rewriter", "min_gain", "timeout", "otherwise"},
    "escalate": {"retriever", "model", "passage_tokens", "otherwise"},
}


class Step(Schema):
    """An action with its settings."""

    action: Action
    message: Annotated[str, Field(min_length=1, max_length=4000)] = (
        "This question was not sent to the model, because the answer could well be wrong."
    )
    """block: what the user is told."""
    reply: Literal["error", "message"] = "error"
    """block: a 400 error, or a 200 assistant message for chat UIs."""
    retriever: Name | None = None
    """escalate: a retriever of the config, whose passages go into the prompt. Also the one that
    the condition `retrieval` asks."""
    model: Name | None = None
    """escalate: the model that answers instead."""
    passage_tokens: Annotated[int, Field(ge=20, le=100_000, strict=True)] = PASSAGE_TOKENS
    """escalate: the most that the passages may take, by estimate."""
    method: RewriteMethod = "informed"
    """rewrite: what the rewriter is told: nothing, the risk, or also the expected agreement."""
    candidates: Annotated[int, Field(ge=1, le=10, strict=True)] = 1
    """rewrite: how many rewrites to ask for. The least risky one is used."""
    rewriter: Name | None = None
    """rewrite: the model that rewrites. By default, the request's own."""
    min_gain: Annotated[float, Field(ge=-1, le=1, strict=True)] = 0.02
    """rewrite: the least fall in risk that justifies a rewrite. -1 accepts any."""
    timeout: Seconds = 15
    """rewrite: seconds to wait for the rewriter."""
    otherwise: "Step | None" = None
    """What to do when no passage is relevant or no rewrite is accepted. By default, pass."""

    @property
    def _for_conditions(self) -> tuple[str, ...]:
        return ()

    @model_validator(mode="after")
    def _fits_its_action(self) -> Self:
        own = self.model_fields_set & set(Step.model_fields)
        if stray := sorted(own - _FIELDS_OF[self.action] - {"action", *self._for_conditions}):
            raise field_error(stray[0], f"does not apply to the action '{self.action}'")
        if self.action == "escalate" and not self.retriever:
            if not self.model:
                raise field_error("action", "escalate needs a retriever, a model or both")
            if "passage_tokens" in own:
                raise field_error("passage_tokens", "needs a retriever")
            if self.otherwise:
                raise field_error("otherwise", "never applies: escalating to a model cannot miss")
        return self


class Rule(Step):
    """The first rule whose conditions hold decides."""

    never_null = frozenset({"when"})

    name: Name
    when: Conditions = Conditions()
    check: Checks = ()
    """One check of the answer, or a list."""
    on_error: OnError | None = None
    """Overrides the policy's, when this rule cannot be judged or its action fails."""

    @property
    def _for_conditions(self) -> tuple[str, ...]:
        return ("retriever",) if self.when.retrieval else ()

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        if self.check and self.action == "block":
            raise field_error("check", "never applies: a blocked question has no answer")
        if self.when.retrieval and not self.retriever:
            raise field_error("when", "'retrieval' needs the rule's own 'retriever'")
        if self.when.model_gain and not self.model:
            raise field_error("when", "'model_gain' needs the rule's own 'model'")
        return self

    @model_validator(mode="after")
    def _name_is_free(self) -> Self:
        if self.name == NO_RULE:
            raise field_error("name", f"'{NO_RULE}' is what is reported when no rule matches")
        return self


class PolicyTest(Schema):
    """One of `ask`, `request` and `signals`, and the action that the policy should choose."""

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
    expect: Action
    rule: str | None = None
    """The rule that should match, or `none`."""

    @model_validator(mode="after")
    def _has_one_input(self) -> Self:
        if sum(given is not None for given in (self.ask, self.request, self.signals)) != 1:
            raise ValueError("needs exactly one of ask, request and signals")
        if self.retrieval is not None and self.signals:
            raise field_error("retrieval", "put it inside the signals")
        if self.model and self.ask is None:
            raise field_error("model", "goes with 'ask'; put it inside the request or signals")
        return self


def _names_the_question(pattern: Regex) -> Regex:
    if "question" not in pattern.compiled.groupindex:
        raise ValueError("needs a group (?P<question>...)")
    return pattern


class PolicySettings(Schema):
    mode: Mode = "enforce"
    """shadow: record what would happen, and change nothing. off: only relay. Never inherited."""
    shadow_sample: Share = 0.0
    """In shadow mode, the share of requests that really retrieves and checks, after the reply."""
    score: Scope = "factual"
    """`all` also scores poems, code and small talk."""
    on_error: OnError = "pass"
    """When scoring or an action fails. `block` answers 503."""
    honour_background: bool = True
    """Leave a chat client's title and tag requests alone. Any client can imitate them."""
    question_patterns: tuple[Annotated[RegexField, AfterValidator(_names_the_question)], ...] = ()
    """RE2 expressions for your own templates, with the groups `question` and `context`."""


class PolicyFile(PolicySettings):
    """A hallucibot-guard policy."""

    version: Literal[1] = 1
    extends: Annotated[str, Field(min_length=1)] | None = None
    """A starter's name or a path. Its rules follow ours, and it lends its settings."""
    rules: tuple[Rule, ...] = ()
    tests: tuple[PolicyTest, ...] = ()


def json_schema() -> dict[str, Any]:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return schema | PolicyFile.model_json_schema(schema_generator=Described)
