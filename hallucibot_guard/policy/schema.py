"""A policy file. The policy owns the keys that are named here; all others are a feature's."""

import hashlib
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    GetPydanticSchema,
    InstanceOf,
    ValidationInfo,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from hallucibot_guard.context.features import (
    Action,
    Bounds,
    Check,
    Condition,
    PolicyFeature,
    Reaction,
    StreamMode,
)
from hallucibot_guard.policy.cases import PolicyTest
from hallucibot_guard.policy.registry import REMOVED, registry_of, validated
from hallucibot_guard.risk.scorer import Scope
from hallucibot_guard.signals.skipped import Skipped
from hallucibot_guard.tools.patterns import Regex, RegexField
from hallucibot_guard.tools.schema import (
    Described,
    Location,
    Name,
    Share,
    field_error,
    item_or_list,
    nearest,
)

Mode = Literal["enforce", "shadow", "off"]
OnError = Literal["pass", "block"]
NO_RULE = "none"
LENT = ("model", "retriever")
"""Keys of a rule that its conditions share with its action."""
F = TypeVar("F", bound=PolicyFeature)
Built = SkipJsonSchema[InstanceOf[F]]


class Slot(Described):
    """A mapping in which one key names a feature."""

    key: ClassVar[str] = "action"
    base: ClassVar[type[PolicyFeature]]

    @model_validator(mode="wrap")
    @classmethod
    def _with_its_feature(
        cls, data: Any, handler: Callable[[Any], Self], info: ValidationInfo
    ) -> Self:
        if isinstance(data, str):
            raise ValueError(f"write it as {{{cls.key}: {data[:20]}}}")
        return handler(cls._split(data, info) if isinstance(data, dict) else data)

    @classmethod
    def _split(cls, data: dict[Any, Any], info: ValidationInfo, *lent: str) -> dict[str, Any]:
        own = [key for key in cls.model_fields if key != "feature"]
        feature = registry_of(info).build(cls.base, cls.key, data, [*own, *lent], info.context)
        given = {key: data[key] for key in own if key in data}
        return given | {cls.key: feature.name, "feature": feature}

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """A feature's settings read as the rule's own, as they do in the file."""
            return (
                getattr(self.__dict__.get("feature"), name)
                if name[0] != "_"
                else super().__getattr__(name)
            )


class Step(Slot):
    """An action with its settings."""

    base = Action

    action: str
    feature: Built[Action]
    otherwise: "Step | None" = None
    """The action to take if this one declines, as when no passage is relevant or no rewrite is
    accepted."""

    @model_validator(mode="after")
    def _may_decline(self) -> Self:
        if self.otherwise and not self.feature.may_decline:
            raise field_error("otherwise", f"never applies: this '{self.action}' cannot miss")
        return self


class ReactionStep(Slot):
    """What is done with an answer."""

    base = Reaction

    action: str
    feature: Built[Reaction]
    otherwise: "ReactionStep | None" = None
    """The reaction to take if there is no second answer, or if the second answer is no better."""

    @model_validator(mode="after")
    def _may_decline(self) -> Self:
        if self.otherwise and not self.feature.may_decline:
            raise field_error("otherwise", f"does not apply to the reaction '{self.action}'")
        if sum(step.feature.needs == "ask again" for _, step in chain_of(self)) > 1:
            raise field_error("otherwise", "a question is answered again only once")
        return self


class CheckStep(Slot):
    """One way to check the answer, and what follows."""

    key, base = "by", Check

    by: str = "auto"
    feature: Built[Check]
    threshold: Annotated[float, Field(gt=0, le=1, strict=True)] | None = None
    """An answer fails if its score is this high or higher. Each check has its own default."""
    share: Share = 1.0
    """The share of the rule's answers that are checked. They are drawn at random."""
    at_most: Annotated[float, Field(gt=0, le=1, strict=True)] | None = None
    """The largest share of the rule's last 1,000 answers for a team that may be asked again. The
    most doubtful ones go first."""
    stream: StreamMode | None = None
    """How a streamed answer is delivered while it is checked. The default is `hold` if a reaction
    can follow, and otherwise `record`."""
    on_fail: ReactionStep | None = None
    """The reaction to an answer that fails. Without one, the failure is only recorded."""
    on_unchecked: ReactionStep | None = None
    """The reaction to an answer that gets no verdict. Without one, an answer that the check could
    not finish is withheld if `on_fail` can block, and any other is delivered."""

    # Each request reads these many times, and Pydantic's private attributes are slow to read.
    @cached_property
    def of_baseline(self) -> bool:
        return False

    @cached_property
    def is_shadow(self) -> bool:
        return False

    @property
    def budget(self) -> str:
        """Its name among the request's budgets."""
        return f"baseline {self.by}" if self.of_baseline else self.by

    def marked(self, of_baseline: bool, is_shadow: bool) -> "CheckStep":
        step = self.model_copy()
        vars(step).update(of_baseline=of_baseline, is_shadow=is_shadow)
        return step

    @classmethod
    def _split(cls, data: dict[Any, Any], info: ValidationInfo, *lent: str) -> dict[str, Any]:
        return super()._split({"by": "auto"} | data, info, *lent)

    @model_validator(mode="after")
    def _fits_its_stream(self) -> Self:
        if self.stream == "sentences" and not self.feature.judges_sentences:
            raise field_error("stream", f"'{self.by}' can judge only a whole answer")
        if self.stream == "sentences" and (not self.on_fail or self.on_fail.action == "pass"):
            raise field_error("stream", "'sentences' needs on_fail, with 'warn' or 'block'")
        if self.stream == "verdict" and not self.feature.reads_text:
            return self
        for at, step in self.reactions():
            if (
                self.stream
                and self.stream.replace("sentences", "verdict") not in step.feature.streams
            ):
                modes = " or ".join(f"'{mode}'" for mode in step.feature.streams)
                cause = f"'{step.action}' cannot follow 'stream: {self.stream}'; it needs {modes}"
                raise field_error(at, cause)
        return self

    @model_validator(mode="after")
    def _has_a_use_for_its_budget(self) -> Self:
        if self.at_most and all(step.feature.needs != "ask again" for _, step in self.reactions()):
            raise field_error("at_most", "limits 'escalate' and 'repair', and neither follows")
        return self

    def reactions(self) -> Iterator[tuple[Location, ReactionStep]]:
        yield from chain_of(self.on_fail, "on_fail")
        yield from chain_of(self.on_unchecked, "on_unchecked")

    @property
    def withholding(self) -> ReactionStep | None:
        """The step of `on_fail` that keeps a failed answer from the client."""
        return next((step for _, step in chain_of(self.on_fail) if step.feature.withholds), None)

    @cached_property
    def stream_mode(self) -> StreamMode:
        acts = any("record" not in step.feature.streams for _, step in self.reactions())
        # Calls are held in every mode that acts, so the text around them need not wait.
        return self.stream or (
            ("hold" if self.feature.reads_text else "verdict") if acts else "record"
        )


class Rule(Step):
    """The first rule whose conditions hold decides."""

    never_null = frozenset({"when", "mode", "rollout"})

    name: Name
    when: SkipJsonSchema[tuple[InstanceOf[Condition], ...]] = ()
    check: Annotated[
        tuple[CheckStep, ...],
        Field(max_length=10),
        BeforeValidator(lambda value: [value] if isinstance(value, dict | str) else value),
        GetPydanticSchema(get_pydantic_json_schema=item_or_list),
    ] = ()
    """The check to run on the answer, or a list of checks."""
    on_error: OnError | None = None
    """It replaces the policy's `on_error` when this rule's conditions cannot be measured, or its
    action fails."""
    mode: Mode = "enforce"
    """With `shadow`, a match is only recorded, and the later rules decide. With `off`, the rule is
    ignored."""
    rollout: Share = 1.0
    """The share of users to whom the rule applies. For the others, a match is only recorded."""

    @classmethod
    def _split(cls, data: dict[Any, Any], info: ValidationInfo, *lent: str) -> dict[str, Any]:
        if not isinstance(given := data.get("when", {}), dict):
            raise field_error("when", "has no value" if given is None else "expected a mapping")
        when = [_condition(str(name), value, data, info) for name, value in given.items()]
        lent = tuple(key for key in LENT for each in when if key in type(each).model_fields)
        if "subject" in given and data.get("action") == "escalate" and data.get("retriever"):
            data = {"nearest": True} | data
        return super()._split(data, info, *lent) | {"when": when}

    @model_validator(mode="after")
    def _can_match(self) -> Self:
        if self.name == NO_RULE:
            raise field_error("name", f"'{NO_RULE}' is what is reported when no rule matches")
        if self.check and self.feature.refuses:
            raise field_error("check", "never applies: a blocked question has no answer")
        if self.skips and (name := next((c.name for c in self.when if c.needs_score), None)):
            cause = f"cannot hold with '{name}': a skipped request has no {name}"
            raise field_error(("when", "skipped"), cause)
        return self

    def applies_to(self, user: str | None) -> bool:
        """Each user has one place for each rule's name, so a wider rollout drops nobody."""
        if self.mode != "enforce" or self.rollout in (0, 1) or user is None:
            return self.mode == "enforce" and self.rollout > 0
        digest = hashlib.sha256(ascii((self.name, user)).encode()).digest()
        return int.from_bytes(digest[:8]) < self.rollout * 2**64

    def checks_as(self, *, of_baseline: bool) -> tuple[CheckStep, ...]:
        marks = of_baseline, self.mode == "shadow"
        return tuple(step.marked(*marks) for step in self.check) if any(marks) else self.check

    @cached_property
    def covers_tool_turns(self) -> bool:
        return any(step.feature.reads_calls for step in self.check)

    @cached_property
    def skips(self) -> tuple[str, ...]:
        """The reasons that it names under `skipped`."""
        return next((each.any_of for each in self.when if isinstance(each, Skipped)), ())

    @cached_property
    def may_block(self) -> bool:
        return any(step.feature.refuses for _, step in chain_of(self))

    @cached_property
    def blocks_words(self) -> bool:
        return self.feature.refuses and any(each.reads == "question" for each in self.when)

    @cached_property
    def reads_only_the_caller(self) -> bool:
        """Its conditions hold for a question just as they do for the turns that follow it."""
        return all(each.name in ("key", "tags", "model") for each in self.when)

    @cached_property
    def thresholds(self) -> str:
        """That on risk comes first. The others have their name in front."""
        bounds = sorted(
            (c for c in self.when if isinstance(c, Bounds)), key=lambda c: c.name != "risk"
        )
        return "; ".join(f"{c.name} {c.expectation()}".removeprefix("risk ") for c in bounds)


S = TypeVar("S", Step, ReactionStep)


def chain_of(step: S | None, *at: str | int) -> Iterator[tuple[Location, S]]:
    """A step, and then each `otherwise`."""
    while step:
        yield at, step
        at, step = (*at, "otherwise"), step.otherwise


def _condition(name: str, value: Any, rule: dict[Any, Any], info: ValidationInfo) -> Condition:
    registry, at = registry_of(info), ("when", name)
    if name in REMOVED or value is None:
        raise field_error(at, REMOVED.get(name, "has no value"))
    if not (found := registry.find(Condition, name)):
        raise field_error(at, f"unknown key; {nearest(name, registry.all_of(Condition))}")
    if issubclass(found, Bounds) and (
        type(value) is float or (type(value) is int and not found.bare)
    ):
        raise field_error(at, f"say which side: {{at_least: {value}}} or {{below: {value}}}")
    value = {found.bare: value} if found.bare and not isinstance(value, dict) else value
    for key in LENT:
        if isinstance(value, dict) and key in found.model_fields and key not in value:
            if rule.get(key) is not None:
                value = {**value, key: rule[key]}
            elif found.model_fields[key].is_required():
                raise field_error("when", f"'{name}' needs the rule's own '{key}'")
    return validated(found, value, info.context, *at)


def _names_the_question(pattern: Regex) -> Regex:
    if "question" not in pattern.compiled.groupindex:
        raise ValueError("needs a group (?P<question>...)")
    return pattern


class PolicySettings(Described):
    mode: Mode = "enforce"
    """With `shadow`, the policy records what it would do, and changes nothing. With `off`, requests
    are only relayed. A policy does not inherit this key."""
    shadow_sample: Share = 0.0
    """In shadow mode, the share of requests whose lookups and checks are really run. They run after
    the reply."""
    score: Scope = "factual"
    """Which prompts are scored. `factual` takes those that seek a fact, and `all` also takes poems,
    code and small talk."""
    on_error: OnError = "pass"
    """What happens when the scorer, an action or a check breaks. `pass` lets the request go on, and
    `block` answers with a 503. If you do not set it, a check that can block also withholds the
    answer when it breaks."""
    honour_background: bool = True
    """Whether a chat UI's requests for titles and tags are left unscored. Any client can imitate
    such a request."""
    question_patterns: tuple[Annotated[RegexField, AfterValidator(_names_the_question)], ...] = ()
    """RE2 expressions that find the question in your own prompt templates. Each needs a group named
    `question`, and may have one named `context`."""


class PolicyFile(PolicySettings):
    """A hallucibot-guard policy."""

    never_null = frozenset({"rules"})

    version: Literal[1] = 1
    extends: Annotated[str, Field(min_length=1)] | None = None
    """The name of a starter, or the path of another policy. Its rules come after this file's, and
    its settings apply unless this file sets them."""
    rules: tuple[Rule, ...] = ()
    tests: tuple[PolicyTest, ...] = ()
