"""Run the tests that a policy file carries."""

from collections.abc import Iterator
from dataclasses import dataclass

from hallucibot_guard.errors import RequestError
from hallucibot_guard.guard import Guard
from hallucibot_guard.policy.decide import Decision, decide
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import PolicyTest, Signals
from hallucibot_guard.policy.scores import check_scores


@dataclass(frozen=True, slots=True)
class Result:
    place: str
    test: PolicyTest
    signals: Signals
    decision: Decision

    @property
    def passed(self) -> bool:
        right_rule = self.test.rule in (None, self.decision.rule_name)
        return right_rule and self.decision.action == self.test.expect


def run_tests(policy: Policy, guard: Guard) -> Iterator[Result]:
    """Only the policy's own tests: its rules may rightly overrule those of one that it extends."""
    check_scores(policy, guard.scorer)
    layer = policy.layers[0]
    for index, test in enumerate(layer.content.tests):
        asked = {"model": test.model, "messages": [{"role": "user", "content": test.ask}]}
        try:
            body = asked if test.request is None else test.request
            signals = test.signals or guard.signals(body, policy)
        except RequestError as error:
            raise layer.file.error(("tests", index, "request"), str(error)) from None
        place = f"{layer.file.path}:{layer.file.line(('tests', index))}"
        yield Result(place, test, signals, decide(signals, policy))
