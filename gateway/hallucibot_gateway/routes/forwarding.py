"""Send a prompt upstream, or answer it with a refusal."""

import asyncio
from functools import partial

from hallucibot_gateway.call import Call, whole_reply
from hallucibot_gateway.headers import for_client
from hallucibot_gateway.replies import BLOCKED, Reply, error_reply, json_reply
from hallucibot_gateway.stream import note_progress, relay_events
from hallucibot_guard.actions.job import Refuse
from hallucibot_guard.config.setup import Upstream
from hallucibot_guard.errors import FinalError, RequestError
from hallucibot_guard.wire.jsonbody import object_or_empty
from hallucibot_guard.wire.prompt import Prompt

EVENT_STREAM = "text/event-stream"


async def forward(call: Call, prompt: Prompt) -> Reply:
    """To whichever of the team's upstreams serves the prompt's model."""
    upstream = call.upstream_for(prompt.model)
    if upstream is not call.upstream_for(call.record.model or ""):
        await check_stored_ids(call, prompt, upstream)
    record = call.record
    record.model_used, record.upstream = prompt.model or None, upstream.name
    with record.timing("upstream"):
        answer = await call.forward(upstream, prompt.encode())
        response = answer.response
        if response.status == 200 and response.content_type == EVENT_STREAM:
            # Without the last header, nginx in front of us would hold the stream back.
            headers = [h for h in for_client(response.raw_headers) if h[0] != b"x-accel-buffering"]
            events = relay_events(answer, prompt.format, record)
            return Reply(200, [*headers, (b"x-accel-buffering", b"no")], events=events)
        reply = await whole_reply(answer)
    if response.ok:
        note_progress(record, prompt.format.read_reply(object_or_empty(reply.body)))
    return reply


def refusal(refuse: Refuse, prompt: Prompt, request_id: str) -> Reply:
    if refuse.reply == "error":
        return error_reply(FinalError(400, BLOCKED, refuse.message))
    if prompt.stream:
        events = prompt.format.own_stream(prompt.body, refuse.message, request_id)
        return Reply(200, [(b"content-type", EVENT_STREAM.encode())], events)
    return json_reply(prompt.format.own_reply(prompt.body, refuse.message, request_id))


async def check_stored_ids(call: Call, prompt: Prompt, upstream: Upstream) -> None:
    """To an upstream, the teams that share its key are one customer with one set of files."""
    stored = [] if upstream.settings.allow_stored_ids else prompt.format.stored_ids(prompt.body)
    if not stored or not call.guard.setup.is_shared(upstream):
        return
    is_own = partial(call.services.store.is_own_completion, call.team.name)
    for reference in stored:
        if reference.response_id is None or not await asyncio.to_thread(
            is_own, reference.response_id
        ):
            message = (
                f"'{reference.param}' names something stored upstream that is not known to be "
                f"this team's. The operator can set allow_stored_ids on '{upstream.name}'."
            )
            raise RequestError(403, "stored_id_not_allowed", message, param=reference.param)
