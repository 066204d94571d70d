from hallucibot_guard.context.features import AnyOf
from hallucibot_guard.question.types import SkipReason
from hallucibot_guard.tools.schema import OneOrMore


class Skipped(AnyOf, name="skipped"):
    """Why the request was not scored."""

    any_of: OneOrMore[SkipReason]
