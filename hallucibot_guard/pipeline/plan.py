"""The checks that one request gets."""

import random
from typing import Literal

from hallucibot_guard.audit.record import NOT_SAMPLED
from hallucibot_guard.context.answer import Verdict
from hallucibot_guard.context.features import STREAM_MODES, StreamMode
from hallucibot_guard.context.request import Request
from hallucibot_guard.pipeline.binding import Side
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import CheckStep, OnError, Rule
from hallucibot_guard.tools.read_only import read_only

_LAXEST_FIRST = ("pass", None, "block")


@read_only
class Plan:
    checks: tuple[CheckStep, ...] = ()
    unsampled: tuple[Verdict, ...] = ()
    on_error: OnError | None = None
    """None unless the rule or the policy sets it."""
    baseline_request: Request | None = None
    """Where the baseline reads the request otherwise than the team's policy does."""
    baseline: Side | None = None
    """Where it is enforced. It binds a second answer too."""

    @classmethod
    def of(cls, rule: Rule | None, policy: Policy, *, of_baseline: bool = False) -> "Plan":
        if not (rule and rule.check):
            return NO_CHECKS
        steps = rule.checks_as(of_baseline=of_baseline)
        drawn = [(step, random.random() < step.share) for step in steps]
        return cls(
            tuple(step for step, is_in in drawn if is_in),
            tuple(_unmade(step, NOT_SAMPLED) for step, is_in in drawn if not is_in),
            policy.on_error_of(rule),
        )

    def __add__(self, other: "Plan") -> "Plan":
        """Both sets of checks, under the stricter `on_error`. Ours act first among equals."""
        settings = [each.on_error for each in (self, other) if each.checks]
        return Plan(
            self.checks + other.checks,
            self.unsampled + other.unsampled,
            max(settings, key=_LAXEST_FIRST.index, default=None),
            self.baseline_request or other.baseline_request,
        )

    @property
    def stream_mode(self) -> StreamMode:
        """The strictest of its checks'."""
        modes = (step.stream_mode for step in self.checks)
        return max(modes, key=STREAM_MODES.index, default="record")

    @property
    def pending(self) -> tuple[Verdict, ...]:
        return (*map(_unmade, self.checks), *self.unsampled)


def _unmade(step: CheckStep, reason: str | None = None) -> Verdict:
    status: Literal["skipped", "pending"] = "skipped" if reason else "pending"
    return Verdict(step.by, status, reason, of_baseline=step.of_baseline, is_shadow=step.is_shadow)


NO_CHECKS = Plan()
