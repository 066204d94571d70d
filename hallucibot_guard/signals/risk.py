from hallucibot_guard.context.features import Bounds


class Risk(Bounds, name="risk"):
    """The chance that one sampled answer is wrong. Never matches a request that was not scored."""

    span, needs_score = (0, 1), True
