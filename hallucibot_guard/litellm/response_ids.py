"""LiteLLM seals each response's id to its key. Those of our own refusals must follow suit."""

from typing import Any

from litellm import ResponsesAPIResponse
from litellm.proxy.hooks.responses_id_security import (
    ADDRESSED_RESPONSE_ID_FIELD,
    ResponsesIDSecurity,
)

from hallucibot_guard.wire.jsonbody import Json
from hallucibot_guard.wire.responses import Responses

PREVIOUS = "previous_response_id"


async def skip_our_refusal(data: Json, identity: Any) -> None:
    """LiteLLM judges whose response it is, before and after."""
    security = ResponsesIDSecurity()
    await security.async_pre_call_hook(identity, None, data, "aresponses")
    if (prepared := Responses().prepare(data)) is not data:
        del data[PREVIOUS], data[ADDRESSED_RESPONSE_ID_FIELD]
        data.update({key: value for key, value in prepared.items() if key == PREVIOUS})
        await security.async_pre_call_hook(identity, None, data, "aresponses")


def as_addressed(data: Json) -> Json:
    """The previous id as the client gave it, which a refusal's id must carry."""
    given = data.get(ADDRESSED_RESPONSE_ID_FIELD)
    return {PREVIOUS: given} if given and data.get(PREVIOUS) else {}


async def sealed(events: bytes, reply: Json, identity: Any) -> bytes:
    whole = ResponsesAPIResponse(**reply)
    whole = await ResponsesIDSecurity().async_post_call_success_hook({}, identity, whole)
    return events.replace(reply["id"].encode(), whole.id.encode())
