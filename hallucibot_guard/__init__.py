"""Score a question's risk of hallucination, and apply a policy to it."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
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
_HOMES = ("errors", "policy.decide", "policy.load", "risk.scorer", "asking", "guard")

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """On first use, so that a command loads only the modules that it needs."""
        for home in _HOMES if name in __all__ else ():
            if found := getattr(import_module(f"{__name__}.{home}"), name, None):
                globals()[name] = found
                return found
        if name.isidentifier() and find_spec(f"{__name__}.{name}"):
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
