from hallucibot_guard.context.features import AnyOf
from hallucibot_guard.question.types import Scenario
from hallucibot_guard.tools.schema import OneOrMore


class InScenario(AnyOf, name="scenario"):
    """It is `extractive` if the request brings documents, `multiple_choice` if it brings choices,
    and otherwise `abstractive`."""

    any_of: OneOrMore[Scenario]
