"""The actions. A new one is a module with `run`, and a line here."""

from collections.abc import Awaitable, Callable, Mapping
from types import MappingProxyType

from hallucibot_guard.actions import escalate, rewrite, simple
from hallucibot_guard.actions.job import Declined, Job, Verdict
from hallucibot_guard.policy.schema import Action, Step

Runner = Callable[[Step, Job], Awaitable[Verdict | Declined]]

ACTIONS: Mapping[Action, Runner] = MappingProxyType(
    {
        "pass": simple.let_pass,
        "block": simple.block,
        "rewrite": rewrite.run,
        "escalate": escalate.run,
    }
)
