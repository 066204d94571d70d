"""The text of `hallucibot policy explain`."""

import io
from collections.abc import Iterator

from ruamel.yaml import YAML

from hallucibot_guard.policy.decide import Obstacle, decide, obstacles
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import Rule
from hallucibot_guard.policy.values import Signals
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.scorer import Score
from hallucibot_guard.tools.text import shorten

MAX_SOURCES = 50


def describe_policy(policy: Policy) -> str:
    """Valid YAML, with `extends` resolved and every setting spelled out."""
    written = (rule for layer in policy.layers for rule in layer.file.data.get("rules") or ())
    rules = [{"name": rule["name"], "when": {}} | rule for rule in written]
    text = io.StringIO()
    chain = " extends ".join(layer.name for layer in policy.layers)
    text.write(f"# {chain} (hash {policy.hash})\n")
    YAML().dump({"version": 1, **policy.settings.model_dump(mode="json"), "rules": rules}, text)
    return text.getvalue()


def describe_decision(
    signals: Signals, policy: Policy, question: Question | None = None, score: Score | None = None
) -> Iterator[str]:
    decision, mode = decide(signals, policy), policy.settings.mode
    yield f"policy    {policy.name} ({mode})"
    yield f"question  {shorten(signals.question, 200) or '-'}"
    yield from _surroundings(question) if question else ()
    yield f"scenario  {signals.scenario}"
    yield f"risk      {f'not scored: {signals.skipped}' if signals.risk is None else signals.risk}"
    others = score.as_dict() if score else {}
    names = ("any_wrong", "disagreement", "factual", "profile")
    if known := [f"{name} {others[name]}" for name in names if others.get(name) is not None]:
        yield f"also      {', '.join(known)}"
    for name, value in signals.measured.items():
        if any(condition.name == name for rule in policy.rules for condition in rule.when):
            each = value.items() if isinstance(value, dict) else [("", value)]
            yield from (f"{name} {v}" + (f" ({key})" if key else "") for key, v in each)
    yield from (f"  {rule.name}: {found}" for rule, found in rule_findings(signals, policy))
    remark = "; in shadow mode the request passes unchanged" if mode == "shadow" else ""
    if decision.awaits:
        remark += f"; unless '{decision.awaits.name}' matches: give --config to measure it"
    yield f"decision  {decision.action} (rule {decision.rule_name}){remark}"


def rule_findings(signals: Signals, policy: Policy) -> Iterator[tuple[Rule, str]]:
    reached = policy.settings.mode != "off"
    for rule in policy.rules:
        reasons = [_reason(*each, rule, signals) for each in obstacles(rule, signals).items()]
        if not reached:
            yield rule, "not reached"
        elif reasons:
            yield rule, f"no match: {'; '.join(reasons)}"
        else:
            bounds = "risk " * any(each.name == "risk" for each in rule.when) + rule.thresholds
            yield rule, "MATCH" + (f" ({bounds})" if bounds else "")
            reached = False


def _surroundings(question: Question) -> Iterator[str]:
    if question.standalone:
        yield f"scored as {shorten(question.standalone, 200)}"
    if question.choices:
        yield f"choices   {shorten(' | '.join(question.choices), 200)}"
    yield f"sources   {len(question.sources) or 'none'}"
    for place, source in enumerate(question.sources[:MAX_SOURCES], 1):
        yield f"  [{place}] {shorten(source, 160)} ({len(source):,} characters)"


def _reason(name: str, obstacle: Obstacle, rule: Rule, signals: Signals) -> str:
    condition = next((each for each in rule.when if each.name == name), None)
    if condition is None:
        return f"only a rule that names '{signals.skipped}' matches it"
    return {
        "fails": f"needs {name} {condition.expectation()}",
        "unscored": f"there is no {name}",
        "broken": f"its {name} could not be measured",
        "unmeasured": f"its {name} was not measured",
    }[obstacle]
