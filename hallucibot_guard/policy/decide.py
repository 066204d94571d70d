"""The decision. It is pure, so live traffic, policy tests and `explain` cannot differ."""

from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from hallucibot_guard.context.features import Condition, Signal
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import NO_RULE, Rule
from hallucibot_guard.policy.values import NOT_MEASURED, Signals

Obstacle = Literal["fails", "unscored", "broken", "unmeasured"]
_ONLY_WHEN_NAMED = ("tool_turn", "background")


@dataclass(frozen=True, slots=True)
class Decision:
    rule: Rule | None = None
    fails_closed: bool = False
    """Scoring or a signal failed, and `on_error` says to block."""
    awaits: Rule | None = None
    """An earlier rule that matches or not by a signal that was not measured."""
    unmeasured: tuple[Signal, ...] = field(default=(), compare=False, repr=False)
    """Those of every such rule, in order."""
    signals: Signals | None = field(default=None, compare=False, repr=False)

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
    matched, awaits, unmeasured = None, None, list[Signal]()
    needed_a_score: list[Rule | None] = []
    for rule in policy.rules:
        found = obstacles(rule, signals, policy)
        kinds = set(found.values())
        if not kinds:
            matched = rule
            break
        if "fails" in kinds:
            continue
        if "unscored" in kinds:
            needed_a_score.append(rule)
        elif "broken" not in kinds:
            awaits = awaits or rule
            waited_for = [c for c in rule.when if isinstance(c, Signal) and c.name in found]
            unmeasured += sorted(waited_for, key=lambda signal: signal.looks_up)
        elif policy.blocks_on_error(rule):
            return Decision(rule, True, awaits, tuple(unmeasured), signals)

    if signals.skipped == "error" and not _settles_an_error(matched):
        for involved in needed_a_score or [matched]:
            if policy.blocks_on_error(involved):
                return Decision(involved, True, awaits, tuple(unmeasured), signals)
    return Decision(matched, False, awaits, tuple(unmeasured), signals)


def obstacles(rule: Rule, signals: Signals, policy: Policy | None = None) -> dict[str, Obstacle]:
    """Each condition that does not hold, and why. The rules before it are those of `policy`."""
    if signals.skipped not in _ONLY_WHEN_NAMED or signals.skipped in rule.skips:
        return _unmet(rule, signals)
    # Any client can prefill a tool's result, or imitate a title request.
    if rule.blocks_words and signals.typed is not None:
        # The "question" of a background request quotes the earlier turns.
        own = {"question": signals.typed} if signals.skipped == "background" else {}
        found = _unmet(rule, signals.model_copy(update=own))
        if found or not (policy and _may_have_passed(rule, signals, policy)):
            return found
    return {"skipped": "fails", **_unmet(rule, signals)}


def _may_have_passed(rule: Rule, signals: Signals, policy: Policy) -> bool:
    """An earlier rule may have let the question through, so its task must not be cut short."""
    earlier = takewhile(lambda each: each is not rule, policy.rules)
    letting = (each for each in earlier if not each.feature.refuses)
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
