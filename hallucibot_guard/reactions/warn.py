from hallucibot_guard.context.answer import Append, Attempt
from hallucibot_guard.context.features import Reaction
from hallucibot_guard.tools.schema import Message


class Warn(Reaction, name="warn"):
    """A warning is appended to the answer."""

    streams, severity, may_decline = ("verdict", "hold"), 1, False

    message: Message | None = None
    """The text of the warning. By default, it says what the check found."""

    async def react(self, attempt: Attempt) -> Append:
        return Append(self.message or f"Caution: this answer {attempt.complaint}.")
