from hallucibot_guard.context.features import Action
from hallucibot_guard.context.request import Forward, Request
from hallucibot_guard.tools.schema import Message


class Warn(Action, name="warn"):
    """The request is forwarded unchanged, and a warning is appended to the answer."""

    is_rehearsed, deadline = True, None

    message: Message = "Caution: this answer could be wrong or out of date."
    """The text of the warning."""

    @property
    def may_decline(self) -> bool:
        return False

    async def run(self, request: Request) -> Forward:
        return Forward(request.prompt, warnings=(self.message,))
