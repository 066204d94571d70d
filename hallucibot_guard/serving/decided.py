"""What a record says of the decision."""

from typing import Any

from hallucibot_guard.audit.record import UNKNOWN
from hallucibot_guard.context.request import Forward
from hallucibot_guard.policy.schema import NO_RULE
from hallucibot_guard.serving.history import History


def of_the_decision(history: History) -> dict[str, Any]:
    ruling, acted = history.ruling, history.acted
    if ruling is None:
        return {}
    decision, earlier = ruling.decision, acted.earlier_rule if acted else None
    rule, sent = decision.awaits or decision.rule, acted.result if acted else None
    return {
        "decided": "escalate" if earlier else UNKNOWN if decision.awaits else decision.action,
        "rule": rule.name if rule else None if earlier == NO_RULE else earlier,
        "threshold": (rule.thresholds or None) if rule else None,
        "signals": ruling.signals.measured,
        "candidates": list(acted.candidates) if acted else [],
        "rewritten_question": sent.rewritten_question if isinstance(sent, Forward) else None,
    }
