"""What a record says of the decision."""

from collections.abc import Iterator
from typing import Any

from hallucibot_guard.audit.record import UNKNOWN
from hallucibot_guard.context.request import Forward
from hallucibot_guard.pipeline.binding import Side, holding
from hallucibot_guard.policy.decide import Decision
from hallucibot_guard.policy.schema import NO_RULE
from hallucibot_guard.serving.history import History


def of_the_decision(history: History) -> dict[str, Any]:
    if not history.sides:
        return {}
    side, acted = _leading(history), history.acted
    decision, earlier = side.ruling.decision, acted.earlier_rule if acted else None
    rule, sent = decision.awaits or decision.rule, acted.result if acted else None
    name = rule.name if rule else None if earlier == NO_RULE else earlier
    signals: dict[str, Any] = {}
    for each in reversed(history.sides):
        for key, value in each.ruling.signals.measured.items():
            is_keyed = isinstance(value, dict) and isinstance(signals.get(key), dict)
            signals[key] = signals[key] | value if is_keyed else value
    others = {f"{each.origin}_decision": _summary(each) for each in history.sides[1:]}
    ours = history.sides[0].ruling.decision
    if side.origin == "baseline" and (beside := ours.awaits or ours.rule):
        others["baseline_decision"]["beside"] = {"rule": beside.name, "decided": _action(ours)}
    return {
        "decided": "escalate" if earlier else _action(decision),
        "rule": name,
        "rule_from": side.origin if name else None,
        "threshold": (rule.thresholds or None) if rule else None,
        "signals": signals,
        "candidates": list(acted.candidates) if acted else [],
        "rewritten_question": sent.rewritten_question if isinstance(sent, Forward) else None,
        "trials": [*_trials(history, side)] if others or decision.trials else [],
        **others,
    }


def _leading(history: History) -> Side:
    """Whose rule acted on the request or its answer, or else whose decision was the stricter."""
    own, *others = history.sides
    bound = next((each for each in others if each.is_enforced), None) if others else None
    if bound is None:
        return own
    if bound.ruling.decision.rule and any(each.fails_closed for each in history.attempts):
        is_ours = own.is_enforced and own.policy.blocks_on_error(own.ruling.decision.rule)
        return own if is_ours else bound
    reacted = [v for attempt in history.attempts for v in attempt.verdicts if v.acted]
    acted = history.acted if history.acted and history.acted.action != "pass" else None
    if reacted and not (acted and reacted[-1].acted == "warn"):
        return bound if reacted[-1].of_baseline else own
    if acted:
        return bound if acted.origin == "baseline" else own
    return own if own.ruling.decision.awaits else holding([own, bound])


def _action(decision: Decision) -> str:
    return UNKNOWN if decision.awaits else decision.action


def _summary(side: Side) -> dict[str, Any]:
    policy, decision = side.policy, side.ruling.decision
    rule = decision.awaits or decision.rule
    return {
        "policy": policy.name,
        "policy_hash": policy.hash,
        "mode": policy.settings.mode,
        "rule": rule and rule.name,
        "decided": _action(decision),
    }


def _trials(history: History, leading: Side) -> Iterator[dict[str, Any]]:
    for side in history.sides:
        if side.origin == "candidate":
            continue
        decision = side.ruling.decision
        found = [(t.rule, UNKNOWN if t.is_open else t.rule.action) for t in decision.trials]
        if (
            side is not leading
            and not side.is_enforced
            and (rule := decision.awaits or decision.rule)
        ):
            found.append((rule, _action(decision)))
        for rule, action in found:
            row: dict[str, Any] = {"rule": rule.name, "action": action, "from": side.origin}
            if side.is_enforced and rule.mode == "enforce":
                row["rollout"] = True
            if reaction := history.would_react.get(f"{side.origin} {rule.name}"):
                row["then"] = reaction
            yield row
