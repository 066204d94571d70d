from hallucibot_guard.context.features import AnyOf
from hallucibot_guard.tools.patterns import matches_any
from hallucibot_guard.tools.schema import Name, OneOrMore


class ModelAsked(AnyOf, name="model"):
    """The model that the client asked for. You can use globs."""

    any_of: OneOrMore[Name]

    def holds(self, value: str) -> bool:
        return matches_any(value, self.any_of)
