from collections.abc import Sequence

from hallucibot_guard.context.features import AnyOf
from hallucibot_guard.tools.patterns import matches_any
from hallucibot_guard.tools.schema import Name, OneOrMore


class KeyNamed(AnyOf, name="key"):
    """The name that the config or LiteLLM gives the caller's key. You can use globs."""

    any_of: OneOrMore[Name]

    def holds(self, value: str) -> bool:
        return matches_any(value, self.any_of)


class KeyTagged(AnyOf, name="tags"):
    """The tags that the config or LiteLLM gives the caller's key. Tags that a request gives itself
    do not count."""

    any_of: OneOrMore[Name]

    def holds(self, value: Sequence[str]) -> bool:
        return any(tag in self.any_of for tag in value)
