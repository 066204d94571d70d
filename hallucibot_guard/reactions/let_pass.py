from hallucibot_guard.context.answer import Attempt, Keep
from hallucibot_guard.context.features import STREAM_MODES, Reaction


class Pass(Reaction, name="pass"):
    """The answer is delivered as it is."""

    streams, severity, may_decline = STREAM_MODES, 0, False

    async def react(self, attempt: Attempt) -> Keep:
        return Keep()
