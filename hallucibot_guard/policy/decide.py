"""The decision. It is pure, so live traffic, policy tests and `explain` cannot differ."""

from collections.abc import Collection, Sequence
from dataclasses import field, replace
from itertools import takewhile
from typing import Literal, NamedTuple

from hallucibot_guard.context.features import Condition, Signal
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import NO_RULE, Rule
from hallucibot_guard.policy.values import NOT_MEASURED, Signals
from hallucibot_guard.tools.read_only import read_only

Obstacle = Literal["fails", "unscored", "broken", "unmeasured"]
ONLY_WHEN_NAMED = ("tool_turn", "background")


class Trial(NamedTuple):
    """A rule that matched, but is in shadow mode or has not been rolled out to this user."""

    rule: Rule
    unmeasured: tuple[Signal, ...] = ()
    """With any, it may match or not."""

    @property
    def is_open(self) -> bool:
        return bool(self.unmeasured)


@read_only
class Decision:
    rule: Rule | None = None
    fails_closed: bool = False
    """Scoring or a signal failed, and `on_error` says to block."""
    awaits: Rule | None = None
    """An earlier rule that matches or not by a signal that was not measured."""
    unmeasured: tuple[Signal, ...] = field(default=(), compare=False, repr=False)
    """Those of every such rule, in order."""
    signals: Signals | None = field(default=None, compare=False, repr=False)
    trials: tuple[Trial, ...] = ()
    is_carried: bool = False
    """Of a tool turn: the rule took its question, and covers what follows from that."""

    @property
    def is_open(self) -> bool:
        """Whether it, or a shadow rule, waits for a signal."""
        return bool(self.awaits) or any(trial.is_open for trial in self.trials)

    @property
    def action(self) -> str:
        if self.fails_closed:
            return "block"
        return self.rule.action if self.rule else "pass"

    @property
    def rule_name(self) -> str:
        return self.rule.name if self.rule else NO_RULE


def decide(signals: Signals, policy: Policy) -> Decision:
    if policy.settings.mode == "off":
        return Decision(signals=signals)
    own = _first_match(signals, policy, policy.rules)
    if signals.skipped != "tool_turn" or not policy.covers_tool_turns or own.action == "block":
        return own
    earlier = list(takewhile(lambda rule: rule is not own.rule, policy.rules))
    follows = policy.follows_into_tool_turns
    while earlier and not follows(earlier[-1]):
        earlier.pop()
    asked = _first_match(signals.of_its_question, policy, earlier)
    trials = (*(t for t in asked.trials if follows(t.rule)), *own.trials)
    # Where the upstream keeps the conversation, the question is not there to be blocked again.
    has_question = (signals.asked or {}).get("skipped") != "no_question"
    if policy.binds and has_question and (asked.rule or asked.fails_closed):
        own = replace(own, rule=asked.rule, fails_closed=asked.fails_closed)
    elif asked.rule and asked.rule.check and follows(asked.rule) and not asked.fails_closed:
        own = replace(own, rule=asked.rule, is_carried=True)
    return replace(
        own,
        awaits=asked.awaits or own.awaits,
        unmeasured=asked.unmeasured + own.unmeasured,
        trials=tuple({id(trial.rule): trial for trial in trials}.values()),
    )


def _first_match(signals: Signals, policy: Policy, rules: Sequence[Rule]) -> Decision:
    matched, awaits, fails_closed = None, None, False
    unmeasured: list[Signal] = []
    trials: list[Trial] = []
    needed_a_score: list[Rule | None] = []
    for rule in rules:
        found = obstacles(rule, signals, policy)
        kinds = set(found.values())
        if "fails" in kinds or rule.mode == "off":
            continue
        if not rule.applies_to(signals.user):
            # Nothing is measured for the users whom a rollout leaves out.
            if not kinds or (kinds == {"unmeasured"} and rule.mode == "shadow"):
                trials.append(Trial(rule, _waited_for(rule, found)))
        elif not kinds:
            matched = rule
            break
        elif "unscored" in kinds:
            needed_a_score.append(rule)
        elif "broken" not in kinds:
            awaits = awaits or rule
            unmeasured += _waited_for(rule, found)
        elif policy.blocks_on_error(rule):
            matched, fails_closed = rule, True
            break

    if signals.skipped == "error" and not (fails_closed or _settles_an_error(matched)):
        for involved in filter(policy.blocks_on_error, needed_a_score or [matched]):
            matched, fails_closed = involved, True
            break
    return Decision(matched, fails_closed, awaits, tuple(unmeasured), signals, tuple(trials))


def _waited_for(rule: Rule, found: Collection[str]) -> tuple[Signal, ...]:
    signals = (each for each in rule.when if isinstance(each, Signal) and each.name in found)
    return tuple(sorted(signals, key=lambda signal: signal.looks_up))


def obstacles(rule: Rule, signals: Signals, policy: Policy | None = None) -> dict[str, Obstacle]:
    """Each condition that does not hold, and why. The rules before it are those of `policy`."""
    if signals.skipped not in ONLY_WHEN_NAMED or signals.skipped in rule.skips:
        return _unmet(rule, signals)
    # Any client can prefill a tool's result, or imitate a title request.
    if rule.blocks_words and signals.typed is not None:
        # The "question" of a background request quotes the earlier turns.
        own = {"question": signals.typed} if signals.skipped == "background" else {}
        found = _unmet(rule, signals.model_copy(update=own))
        if found or not (policy and _may_have_passed(rule, signals, policy)):
            return found
    elif policy and _shuts_out(rule, policy) and not _may_have_passed(rule, signals, policy):
        return _unmet(rule, signals)
    return {"skipped": "fails", **_unmet(rule, signals)}


def _shuts_out(rule: Rule, policy: Policy) -> bool:
    """It blocks the keys or models that it names, or all but those that earlier rules name."""
    if not (rule.feature.refuses and rule.reads_only_the_caller):
        return False
    earlier = takewhile(lambda each: each is not rule, policy.rules)
    return any(each.when and each.reads_only_the_caller for each in (rule, *earlier))


def _may_have_passed(rule: Rule, signals: Signals, policy: Policy) -> bool:
    """An earlier rule may have let the question through, so its task must not be cut short."""
    earlier = takewhile(lambda each: each is not rule, policy.rules)
    letting = (
        each for each in earlier if not each.feature.refuses and each.applies_to(signals.user)
    )
    return any("fails" not in _unmet(each, signals).values() for each in letting)


def _unmet(rule: Rule, signals: Signals) -> dict[str, Obstacle]:
    found: dict[str, Obstacle] = {}
    for condition in rule.when:
        value = signals.value_of(condition)
        if condition.needs_score and signals.skipped:
            found[condition.name] = "unscored"
        elif value is NOT_MEASURED:
            found[condition.name] = "unmeasured"
        elif value is None and isinstance(condition, Signal):
            found[condition.name] = "broken"
        elif value is None or not (condition.holds(value) or _is_typed(condition, rule, signals)):
            found[condition.name] = "fails"
    return found


def _is_typed(condition: Condition, rule: Rule, signals: Signals) -> bool:
    """What a rule blocks in the question, it blocks in the words around it."""
    has_more = signals.typed and signals.typed != signals.question
    reads_more = condition.reads == "question" and rule.may_block
    return bool(has_more and reads_more and condition.holds(signals.typed))


def _settles_an_error(rule: Rule | None) -> bool:
    return rule is not None and (rule.feature.refuses or "error" in rule.skips)
