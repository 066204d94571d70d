from hallucibot_guard.context.features import Condition
from hallucibot_guard.tools.patterns import matches_any
from hallucibot_guard.tools.schema import Name, OneOrMore


class ModelAsked(Condition, name="model"):
    """Globs for the model that the client asked for."""

    bare = "any_of"

    any_of: OneOrMore[Name]

    def holds(self, value: str) -> bool:
        return matches_any(value, self.any_of)

    def expectation(self) -> str:
        return " or ".join(self.any_of)
