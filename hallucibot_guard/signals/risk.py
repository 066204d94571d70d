from hallucibot_guard.context.features import Bounds


class Risk(Bounds, name="risk"):
    """The chance that an answer to the question is wrong. A request that was not scored never
    matches."""

    span, needs_score = (0, 1), True
