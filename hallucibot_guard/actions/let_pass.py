from hallucibot_guard.context.features import Action
from hallucibot_guard.context.request import Forward, Request


class Pass(Action, name="pass"):
    """The request is forwarded unchanged."""

    deadline = None

    @property
    def may_decline(self) -> bool:
        return False

    async def run(self, request: Request) -> Forward:
        return Forward(request.prompt)
