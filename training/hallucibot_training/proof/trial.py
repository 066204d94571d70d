"""What became of one question, with and without each of a policy's actions."""

from collections.abc import Mapping
from dataclasses import dataclass

from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import Rule
from hallucibot_guard.risk.scorer import Prediction


@dataclass(frozen=True, slots=True)
class Result:
    wrong: float
    refused: float
    """Shares of the answers. A block is a refusal."""
    tokens: float = 0.0
    seconds: float = 0.0
    changed: bool = False
    """The action applied: a rewrite was accepted, say, or a passage found."""
    flagged: bool | None = None
    """The model's class for the request as it was sent."""


@dataclass(frozen=True, slots=True)
class Trial:
    plain: Result
    under: Mapping[str, Result]
    """By the name of a rule, whether or not its conditions hold."""
    chosen: str | None
    """The rule among those that the policy took."""
    guard_seconds: float = 0.0
    """To score and decide."""


def acting_rules(policy: Policy) -> list[Rule]:
    """A rule for tool turns or background requests can meet no question of a quiz."""
    never = {"tool_turn", "background"}
    return [
        rule
        for rule in policy.rules
        if (rule.action != "pass" or any(c.on_fail or c.on_unchecked for c in rule.check))
        and not (rule.skips and never.issuperset(rule.skips))
    ]


def is_flagged(prediction: Prediction) -> bool:
    """The paper's class: any of six answers is likely to be wrong."""
    return (prediction.any_wrong or prediction.risk) >= 0.5
