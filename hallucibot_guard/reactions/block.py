from typing import Literal

from hallucibot_guard.context.answer import Attempt
from hallucibot_guard.context.features import Reaction
from hallucibot_guard.context.request import Refuse
from hallucibot_guard.tools.schema import Message


class Block(Reaction, name="block"):
    """The answer is withheld."""

    streams, severity, may_decline = ("verdict", "hold"), 3, False

    message: Message | None = None
    """The text that the user gets instead. By default, it says what the check found."""
    reply: Literal["error", "message"] = "error"
    """With `error`, the client gets a 400. With `message`, it gets the text as an ordinary answer,
    which suits chat UIs."""

    async def react(self, attempt: Attempt) -> Refuse:
        message = self.message or f"The answer was withheld, because it {attempt.complaint}."
        return Refuse(message, self.reply)
