"""The decision. It is pure, so live traffic, policy tests and `explain` cannot differ."""

from dataclasses import dataclass, field
from typing import Literal

from hallucibot_guard.context.features import Signal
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
        found = obstacles(rule, signals)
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


def obstacles(rule: Rule, signals: Signals) -> dict[str, Obstacle]:
    """Each condition that does not hold, and why."""
    found: dict[str, Obstacle] = {}
    if signals.skipped in _ONLY_WHEN_NAMED and signals.skipped not in rule.skips:
        found["skipped"] = "fails"
    for condition in rule.when:
        value = signals.value_of(condition)
        if condition.needs_score and signals.skipped:
            found[condition.name] = "unscored"
        elif value is NOT_MEASURED:
            found[condition.name] = "unmeasured"
        elif value is None and isinstance(condition, Signal):
            found[condition.name] = "broken"
        elif value is None or not condition.holds(value):
            found[condition.name] = "fails"
    return found


def _settles_an_error(rule: Rule | None) -> bool:
    return rule is not None and (rule.feature.refuses or "error" in rule.skips)
