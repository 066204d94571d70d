"""The scores that a policy's conditions need. One that the model lacks is refused at load."""

from collections.abc import Callable

from hallucibot_guard.policy.load import Policy
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.gains import Alternatives
from hallucibot_guard.risk.scorer import Scorer

ScoredAs = Callable[[str], tuple[bool, str]]
_PROBE = Question("?")


def as_named(model: str) -> tuple[bool, str]:
    return False, model


def alternatives(policy: Policy, scored_as: ScoredAs = as_named) -> Alternatives:
    rules = policy.rules
    return Alternatives(
        any(rule.when.risk_with_context or rule.when.context_gain for rule in rules),
        {
            rule.model: scored_as(rule.model)
            for rule in rules
            if rule.model and rule.when.model_gain
        },
    )


def check_scores(policy: Policy, scorer: Scorer, scored_as: ScoredAs | None = None) -> None:
    """Without `scored_as`, a model may yet have an alias, so its name is not checked."""
    for layer in policy.layers:
        for index, rule in enumerate(layer.content.rules):
            when, location = rule.when, ("rules", index, "when")
            if when.disagreement and scorer.predict(_PROBE, None).disagreement is None:
                cause = "the model bundle does not predict it"
                raise layer.file.error((*location, "disagreement"), cause)
            if rule.method == "consensus" and scorer.predict(_PROBE, None).disagreement is None:
                cause = "the model bundle does not predict disagreement"
                raise layer.file.error(("rules", index, "method"), cause)
            if when.model_gain and rule.model and scored_as:
                grounded, alias = scored_as(rule.model)
                if not (grounded or scorer.predict(_PROBE, alias).profile):
                    cause = (
                        f"the model bundle does not know '{alias}'. Give its upstream an alias "
                        "to a known model, or run: hallucibot calibrate --model"
                    )
                    raise layer.file.error((*location, "model_gain"), cause)
