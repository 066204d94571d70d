"""Score a question's risk of hallucination, and apply a policy to it."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hallucibot_guard.checks.verification import Verification
    from hallucibot_guard.errors import HallucibotError
    from hallucibot_guard.guard import Guard, Ranked
    from hallucibot_guard.pipeline.weighing import Weighing
    from hallucibot_guard.policy.decide import Decision, decide
    from hallucibot_guard.policy.load import Policy, load_policy
    from hallucibot_guard.policy.values import Signals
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
    "Weighing",
    "decide",
    "load_policy",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """On first use, so that a command loads only the modules that it needs."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = {"HallucibotError": "errors", "Verification": "checks.verification"}.get(
            name, "guard"
        )
        return getattr(import_module(f"{__name__}.{home}"), name)
