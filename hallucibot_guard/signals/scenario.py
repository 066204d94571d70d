from hallucibot_guard.context.features import AnyOf
from hallucibot_guard.question.types import Scenario
from hallucibot_guard.tools.schema import OneOrMore


class InScenario(AnyOf, name="scenario"):
    """Whether the request brings nothing, documents, or choices."""

    any_of: OneOrMore[Scenario]
