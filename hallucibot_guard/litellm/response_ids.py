"""LiteLLM seals each response's id to its key. Those of our own refusals must follow suit."""

from dataclasses import replace
from typing import Any

from litellm import ResponsesAPIResponse
from litellm.proxy.hooks.responses_id_security import (
    ADDRESSED_RESPONSE_ID_FIELD,
    ResponsesIDSecurity,
)

from hallucibot_guard.wire.jsonbody import Json
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import Reply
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


async def as_litellms(
    refusal: Reply, prompt: Prompt, record_id: str, data: Json, identity: Any
) -> Reply:
    """Its id carries the previous one as the client gave it. LiteLLM seals only a whole reply's."""
    given = data.get(ADDRESSED_RESPONSE_ID_FIELD) if data.get(PREVIOUS) else None
    ours = prompt.format.own_reply(prompt.body, "", record_id)["id"]
    reply = prompt.format.own_reply(
        prompt.body | ({PREVIOUS: given} if given else {}), "", record_id
    )
    whole = ResponsesAPIResponse(**reply)
    if prompt.stream:
        whole = await ResponsesIDSecurity().async_post_call_success_hook({}, identity, whole)
    return replace(refusal, body=refusal.body.replace(ours.encode(), whole.id.encode()))
