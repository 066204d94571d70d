"""Run the tests that a policy file carries."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from hallucibot_guard.config.setup import Team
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
    assumes_match: bool | None = None
    """What was assumed of the documents, when the test does not say and a rule asks."""

    @property
    def passed(self) -> bool:
        right_rule = self.test.rule in (None, self.decision.rule_name)
        return right_rule and self.decision.action == self.test.expect


def run_tests(policy: Policy, guard: Guard, team: Team | None = None) -> Iterator[Result]:
    """Only the policy's own tests: its rules may rightly overrule those of one that it extends."""
    check_scores(policy, guard.scorer, team.scored_as if team else None)
    layer = policy.layers[0]
    for index, test in enumerate(layer.content.tests):
        asked = {"model": test.model, "messages": [{"role": "user", "content": test.ask}]}
        try:
            body = asked if test.request is None else test.request
            signals = test.signals or guard.signals(body, policy, team)
        except RequestError as error:
            raise layer.file.error(("tests", index, "request"), str(error)) from None
        place = f"{layer.file.path}:{layer.file.line(('tests', index))}"
        if test.retrieval is not None:
            signals = signals.model_copy(update={"retrieval": test.retrieval})
        result = Result(place, test, signals, decide(signals, policy))
        yield _either_way(result, policy) if result.decision.awaits and not test.signals else result


def _either_way(result: Result, policy: Policy) -> Result:
    """A test runs no retriever, so it passes if the documents could make it pass."""
    for match in (True, False):
        signals = result.signals.model_copy(update={"retrieval": float(match)})
        result = replace(result, decision=decide(signals, policy), assumes_match=match)
        if result.passed:
            break
    return result
