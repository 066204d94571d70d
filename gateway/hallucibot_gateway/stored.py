"""To an upstream, the teams that share its key are one customer with one set of files."""

import asyncio
from functools import partial

from hallucibot_guard.config.setup import Upstream
from hallucibot_guard.errors import RequestError
from hallucibot_guard.serving.host import Host
from hallucibot_guard.wire.prompt import Prompt


async def check_stored_ids(call: Host, prompt: Prompt, upstream: Upstream) -> None:
    if upstream.settings.allow_stored_ids or not call.guard.setup.is_shared(upstream):
        return
    is_own = partial(call.services.store.is_own_completion, call.team.name)
    for reference in prompt.format.stored_ids(prompt.body):
        if reference.response_id is None or not await asyncio.to_thread(
            is_own, reference.response_id
        ):
            message = (
                f"'{reference.param}' names something stored upstream that is not known to be "
                f"this team's. The operator can set allow_stored_ids on '{upstream.name}'."
            )
            raise RequestError(403, "stored_id_not_allowed", message, param=reference.param)
