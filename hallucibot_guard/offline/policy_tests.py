"""Run the tests that a policy file carries."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, replace

from hallucibot_guard.config.teams import Team
from hallucibot_guard.errors import RequestError
from hallucibot_guard.guard import Guard
from hallucibot_guard.policy.decide import Decision, decide
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import PolicyTest
from hallucibot_guard.policy.values import Signals
from hallucibot_guard.wire.formats import format_of
from hallucibot_guard.wire.prompt import Prompt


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
    policy.load_features(guard.scorer, team.scored_as if team else None)
    layer, team = policy.layers[0], replace(team or guard.setup.team_named(""), policy=policy)
    offline = copy.copy(guard)
    offline.resources = replace(guard.resources, retrievers={})
    for index, test in enumerate(layer.content.tests):
        place = f"{layer.file.path}:{layer.file.line(('tests', index))}"
        if test.signals:
            yield Result(place, test, test.signals, decide(test.signals, policy))
            continue
        try:
            prompt = Prompt.asking(test.ask or "", test.model)
            if test.request is not None:
                prompt = Prompt.of(format_of(test.request), test.request)
        except RequestError as error:
            raise layer.file.error(("tests", index, "request"), str(error)) from None
        request = offline.read(prompt, team)
        known = Signals.of(request.question, request.score, prompt.model)
        ruling = offline.rule_on(
            request, policy, known.model_copy(update={"retrieval": test.retrieval})
        )
        result = Result(place, test, ruling.signals, ruling.decision)
        yield _either_way(result, policy) if ruling.decision.awaits else result


def _either_way(result: Result, policy: Policy) -> Result:
    """A test runs no retriever, so it passes if the documents could make it pass."""
    for match in (True, False):
        signals = result.signals.model_copy(update={"retrieval": float(match)})
        result = replace(result, decision=decide(signals, policy), assumes_match=match)
        if result.passed:
            break
    return result
