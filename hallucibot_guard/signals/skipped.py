from hallucibot_guard.context.features import Condition
from hallucibot_guard.question.types import SkipReason
from hallucibot_guard.tools.schema import OneOrMore


class Skipped(Condition, name="skipped"):
    """Why the request was not scored."""

    bare = "any_of"

    any_of: OneOrMore[SkipReason]

    def holds(self, value: str) -> bool:
        return value in self.any_of

    def expectation(self) -> str:
        return " or ".join(self.any_of)
