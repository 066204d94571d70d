"""A condition on a score that the model lacks would never match, so it is refused at load."""

from hallucibot_guard.policy.load import Policy
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.scorer import Scorer


def check_scores(policy: Policy, scorer: Scorer) -> None:
    for layer in policy.layers:
        for index, rule in enumerate(layer.content.rules):
            if rule.when.disagreement and scorer.predict(Question("?"), None).disagreement is None:
                location = ("rules", index, "when", "disagreement")
                raise layer.file.error(location, "the model bundle does not predict it")
