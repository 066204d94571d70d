"""The generating routes: one path for every wire format, streamed or not."""

from functools import partial

from hallucibot_gateway.call import Call
from hallucibot_gateway.routes.forwarding import EVENT_STREAM as EVENT_STREAM
from hallucibot_gateway.routes.forwarding import check_stored_ids, forward, refusal
from hallucibot_guard.actions.job import Refuse
from hallucibot_guard.serving.answering import answered
from hallucibot_guard.serving.replies import Reply
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.prompt import Prompt


async def handle(wire: WireFormat, call: Call) -> Reply:
    prompt = await call.parse(partial(Prompt.parse, wire))
    if (named := call.with_deployment(prompt.body)) is not prompt.body:
        prompt = Prompt.of(wire, named)
    call.record.stream = prompt.stream
    call.note_user(prompt.body)
    await check_stored_ids(call, prompt, call.admit_model(prompt.model))

    review = await call.guard.review(prompt, call.team, call, call.record, call)
    if isinstance(sent := review.verdict, Refuse):
        return refusal(sent, prompt, call.record.id)
    return await answered(call, review, sent, await forward(call, sent.prompt))
