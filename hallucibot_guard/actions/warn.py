from hallucibot_guard.context.features import Action
from hallucibot_guard.context.request import Forward, Request
from hallucibot_guard.tools.schema import Message


class Warn(Action, name="warn"):
    """Forwards the request's bytes, and appends a warning to the answer."""

    is_rehearsed, deadline = True, None

    message: Message = "Caution: this answer could be wrong or out of date."
    """What is appended."""

    @property
    def may_decline(self) -> bool:
        return False

    async def run(self, request: Request) -> Forward:
        return Forward(request.prompt, warnings=(self.message,))
