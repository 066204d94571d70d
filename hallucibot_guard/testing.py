"""Helpers for testing a policy from your own test suite. None calls an LLM."""

from dataclasses import dataclass, field
from typing import Any

from hallucibot_guard.guard import Guard, PolicyLike
from hallucibot_guard.offline.explain import describe_decision
from hallucibot_guard.offline.policy_tests import run_tests
from hallucibot_guard.policy.decide import Decision, decide
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.values import Signals
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.scorer import Prediction
from hallucibot_guard.wire.jsonbody import Json


@dataclass(frozen=True)
class FixedScorer:
    """For `Guard(scorer=...)`, in tests that must not depend on the model."""

    risk: float = 0.0
    by_question: dict[str, float] = field(default_factory=dict)
    bundle_id: str = "fixed"
    calibration_id: str = "fixed"

    def predict(self, question: Question, model: str | None) -> Prediction:
        return Prediction(self.by_question.get(question.text, self.risk), 1.0, True)


def assert_decides(
    policy: PolicyLike,
    request: str | Json | Signals,
    action: str,
    *,
    rule: str | None = None,
    guard: Guard | None = None,
    **options: Any,
) -> Decision:
    """A failure explains the decision rule by rule. `options` are those of `Guard.decide`."""
    __tracebackhide__ = True
    loaded = policy if isinstance(policy, Policy) else (guard or Guard()).load_policy(policy)
    if isinstance(request, Signals):
        signals, decision = request, decide(request, loaded)
    else:
        decision = (guard or Guard()).decide(request, loaded, **options)
        signals = decision.signals or Signals()
    if decision.action != action or rule not in (None, decision.rule_name):
        expected = f"expected {action}" + (f" by the rule '{rule}'" if rule else "")
        raise AssertionError("\n".join([expected, *describe_decision(signals, loaded)]))
    return decision


def assert_policy_passes(policy: PolicyLike, guard: Guard | None = None) -> None:
    """Runs the `tests` of the policy's file, of which there must be some."""
    __tracebackhide__ = True
    guard = guard or Guard()
    results = list(run_tests(loaded := guard.load_policy(policy), guard))
    failures = [
        f"{r.place}: expected {r.test.expect}; got {r.action}, rule {r.rule}"
        for r in results
        if not r.passed
    ]
    if failures or not results:
        raise AssertionError("\n".join(failures) or f"the policy '{loaded.name}' has no tests")
