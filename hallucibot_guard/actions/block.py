from typing import Literal

from hallucibot_guard.context.features import Action
from hallucibot_guard.context.request import Refuse, Request
from hallucibot_guard.tools.schema import Message


class Block(Action, name="block"):
    """Calls no model."""

    refuses = True

    message: Message = (
        "This question was not sent to the model, because the answer could well be wrong."
    )
    """What the user is told."""
    reply: Literal["error", "message"] = "error"
    """A 400 error, or a 200 assistant message for chat UIs."""

    @property
    def may_decline(self) -> bool:
        return False

    async def run(self, request: Request) -> Refuse:
        return Refuse(self.message, self.reply)
