"""Score a question's risk of hallucination, and apply a policy to it."""

from hallucibot_guard.asking import Ranked
from hallucibot_guard.checks.verify import Verification
from hallucibot_guard.errors import HallucibotError
from hallucibot_guard.guard import Guard
from hallucibot_guard.policy.decide import Decision, decide
from hallucibot_guard.policy.load import Policy, load_policy
from hallucibot_guard.policy.schema import Signals
from hallucibot_guard.risk.scorer import Score

__all__ = [
    "Decision",
    "Guard",
    "HallucibotError",
    "Policy",
    "Ranked",
    "Score",
    "Signals",
    "Verification",
    "decide",
    "load_policy",
]
