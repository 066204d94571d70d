"""The checks that one request gets."""

import random
from dataclasses import dataclass

from hallucibot_guard.audit.record import NOT_SAMPLED
from hallucibot_guard.context.answer import (
    Verdict,
)
from hallucibot_guard.context.features import STREAM_MODES, StreamMode
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import CheckStep, OnError, Rule


@dataclass(frozen=True, slots=True)
class Plan:
    checks: tuple[CheckStep, ...] = ()
    unsampled: tuple[Verdict, ...] = ()
    on_error: OnError | None = None
    """None unless the rule or the policy sets it."""

    @classmethod
    def of(cls, rule: Rule | None, policy: Policy) -> "Plan":
        if not (rule and rule.check):
            return NO_CHECKS
        drawn = [(step, random.random() < step.share) for step in rule.check]
        return cls(
            tuple(step for step, is_in in drawn if is_in),
            tuple(Verdict(step.by, "skipped", NOT_SAMPLED) for step, is_in in drawn if not is_in),
            policy.on_error_of(rule),
        )

    @property
    def stream_mode(self) -> StreamMode:
        """The strictest of its checks'."""
        modes = (step.stream_mode for step in self.checks)
        return max(modes, key=STREAM_MODES.index, default="record")

    @property
    def pending(self) -> tuple[Verdict, ...]:
        return (*(Verdict(step.by, "pending") for step in self.checks), *self.unsampled)


NO_CHECKS = Plan()
