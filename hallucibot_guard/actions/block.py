from typing import Literal

from hallucibot_guard.context.features import Action
from hallucibot_guard.context.request import Refuse, Request
from hallucibot_guard.tools.schema import Message


class Block(Action, name="block"):
    """The request is refused, and no model is called."""

    refuses = True

    message: Message = (
        "This question was not sent to the model, because the answer could well be wrong."
    )
    """The text that the user gets."""
    reply: Literal["error", "message"] = "error"
    """With `error`, the client gets a 400. With `message`, it gets the text as an ordinary answer,
    which suits chat UIs."""

    @property
    def may_decline(self) -> bool:
        return False

    async def run(self, request: Request) -> Refuse:
        return Refuse(self.message, self.reply)
