from typing import Literal

from hallucibot_guard.context.answer import Attempt
from hallucibot_guard.context.features import Reaction
from hallucibot_guard.context.request import Refuse
from hallucibot_guard.tools.schema import Message


class Block(Reaction, name="block"):
    """Withholds the answer."""

    streams, severity, may_decline = ("verdict", "hold"), 3, False

    message: Message | None = None
    """What the user is told instead."""
    reply: Literal["error", "message"] = "error"
    """A 400 error, or a 200 assistant message for chat UIs."""

    async def react(self, attempt: Attempt) -> Refuse:
        message = self.message or f"The answer was withheld, because it {attempt.complaint}."
        return Refuse(message, self.reply)
