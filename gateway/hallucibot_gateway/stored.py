"""To an upstream, the teams that share its key are one customer with one set of files."""

from functools import partial

from hallucibot_guard.config.setup import Upstream
from hallucibot_guard.errors import RequestError, StoreError
from hallucibot_guard.serving.host import Host
from hallucibot_guard.wire.prompt import Prompt


async def check_stored_ids(call: Host, prompt: Prompt, upstream: Upstream) -> None:
    if upstream.settings.allow_stored_ids or not call.guard.setup.is_shared(upstream):
        return
    for reference in prompt.format.stored_ids(prompt.body):
        if reference.response_id is None or not await _is_own(call, reference.response_id):
            message = (
                f"'{reference.param}' names something stored upstream that is not known to be "
                f"this team's. The operator can set allow_stored_ids on '{upstream.name}'."
            )
            raise RequestError(403, "stored_id_not_allowed", message, param=reference.param)


async def _is_own(call: Host, response_id: str) -> bool:
    services, team = call.services, call.team.name
    if services.unstored.get(f"{team} {response_id}"):
        return True
    try:
        return await services.read(partial(services.store.is_own_completion, team, response_id))
    except StoreError as error:
        call.record.fail("audit", str(error))
        message = "The audit store is away, so we cannot tell whose response that is."
        raise RequestError(503, "audit_unavailable", message) from None
