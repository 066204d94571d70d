"""The decision. It is pure, so live traffic, policy tests and `explain` cannot differ."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from hallucibot_guard.patterns import matches_any
from hallucibot_guard.policy.conditions import NUMBERS, Conditions, Signals
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import NO_RULE, Action, Rule
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.scorer import Score

_ONLY_WHEN_NAMED = ("tool_turn", "background")
# Pydantic is slow to fill in defaults.
_NO_GAINS = dict.fromkeys(("risk_with_context", "context_gain", "model_gain", "retrieval"))


@dataclass(frozen=True, slots=True)
class Decision:
    rule: Rule | None = None
    fails_closed: bool = False
    """Scoring or a lookup failed, and `on_error` says to block."""
    awaits: Rule | None = None
    """An earlier rule that matches or not by its `retrieval`, which was not looked up."""
    signals: Signals | None = field(default=None, compare=False, repr=False)
    """What it rests on. Only `Guard.decide` fills this in."""

    @property
    def action(self) -> Action:
        if self.fails_closed:
            return "block"
        return self.rule.action if self.rule else "pass"

    @property
    def rule_name(self) -> str:
        return self.rule.name if self.rule else NO_RULE


def signals_of(question: Question, score: Score, model: str, **gains: Any) -> Signals:
    return Signals.model_construct(
        risk=score.risk,
        disagreement=score.disagreement,
        scenario=score.scenario,
        skipped=score.skipped,
        model=model,
        question=question.text,
        **_NO_GAINS | gains,
    )


def decide(signals: Signals, policy: Policy) -> Decision:
    if policy.settings.mode == "off":
        return Decision()
    needed_a_score: list[Rule | None] = []
    matched = awaits = None
    for rule in policy.rules:
        failed = list(unmet(rule.when, signals, rule))
        if not failed:
            matched = rule
            break
        if failed == ["retrieval"]:
            if not signals.has_looked_up(rule.retriever):
                awaits = awaits or rule
            elif number(signals, "retrieval", rule) is None and blocks_on_error(rule, policy):
                return Decision(rule, fails_closed=True, awaits=awaits)
        elif set(failed) <= set(NUMBERS):
            needed_a_score.append(rule)

    if signals.skipped == "error" and not _settles_an_error(matched):
        for involved in needed_a_score or [matched]:
            if blocks_on_error(involved, policy):
                return Decision(involved, fails_closed=True, awaits=awaits)
    return Decision(matched, awaits=awaits)


def number(signals: Signals, name: str, rule: Rule | None) -> float | None:
    key = (rule.retriever if name == "retrieval" else rule.model) if rule else None
    return signals.number(name, key)


def unmet(when: Conditions, signals: Signals, rule: Rule | None = None) -> Iterator[str]:
    """The names of the conditions that do not hold."""
    named = signals.skipped in (when.skipped or ())
    if not named and (when.skipped or signals.skipped in _ONLY_WHEN_NAMED):
        yield "skipped"
    for name in NUMBERS:
        if bounds := getattr(when, name):
            score = number(signals, name, rule)
            if score is None or not bounds.contains(score):
                yield name
    if when.scenario and signals.scenario not in when.scenario:
        yield "scenario"
    if when.model and not matches_any(signals.model, when.model):
        yield "model"
    if when.question_matches and not when.question_matches.compiled.search(signals.question):
        yield "question_matches"


def blocks_on_error(rule: Rule | None, policy: Policy) -> bool:
    return ((rule and rule.on_error) or policy.settings.on_error) == "block"


def _settles_an_error(rule: Rule | None) -> bool:
    return rule is not None and (rule.action == "block" or "error" in (rule.when.skipped or ()))
