import asyncio

from hallucibot_guard.context.features import Action
from hallucibot_guard.context.request import Forward, Request
from hallucibot_guard.llm import derive
from hallucibot_guard.tools.schema import Message


class TellModel(Action, name="tell_model"):
    """An instruction is put before the question."""

    is_rehearsed = True

    message: Message
    """The text of the instruction."""

    @property
    def may_decline(self) -> bool:
        return False

    async def run(self, request: Request) -> Forward:
        text = f"{self.message}\n\n"
        return Forward(await asyncio.to_thread(derive.with_preamble, request.prompt, text))
