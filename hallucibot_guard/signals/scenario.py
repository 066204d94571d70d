from hallucibot_guard.context.features import Condition
from hallucibot_guard.question.types import Scenario
from hallucibot_guard.tools.schema import OneOrMore


class InScenario(Condition, name="scenario"):
    """Whether the request brings nothing, documents, or choices."""

    bare = "any_of"

    any_of: OneOrMore[Scenario]

    def holds(self, value: str) -> bool:
        return value in self.any_of

    def expectation(self) -> str:
        return " or ".join(self.any_of)
