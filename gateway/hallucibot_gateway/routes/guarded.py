"""The generating routes: one path for every wire format, streamed or not."""

from dataclasses import replace
from functools import partial

from hallucibot_gateway.call import Call
from hallucibot_gateway.replies import Reply
from hallucibot_gateway.routes.checked import held, with_verdict
from hallucibot_gateway.routes.forwarding import EVENT_STREAM as EVENT_STREAM
from hallucibot_gateway.routes.forwarding import check_stored_ids, forward, refusal
from hallucibot_gateway.routes.heard import Heard
from hallucibot_guard.actions.job import Refuse
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.prompt import Prompt


async def handle(wire: WireFormat, call: Call) -> Reply:
    prompt = await call.parse(partial(Prompt.parse, wire))
    call.record.stream = prompt.stream
    call.note_user(prompt.body)
    await check_stored_ids(call, prompt, call.admit_model(prompt.model))

    review = await call.guard.review(prompt, call.team, call, call.record, call)
    sent, inspection = review.verdict, review.inspection
    if isinstance(sent, Refuse):
        return refusal(sent, prompt, call.record.id)

    reply, heard = await forward(call, sent.prompt), Heard(wire)
    if review.rehearsal:
        said = heard.said if reply.status == 200 else None
        return replace(
            heard.listening(reply), afterwards=partial(call.guard.rehearse, review, said)
        )
    if reply.status != 200 or not (inspection and inspection.checks):
        return reply
    if reply.events and inspection.stream_mode == "record":

        async def afterwards() -> None:
            await inspection.run(heard.said, sent, may_act=False)

        return replace(heard.listening(reply), afterwards=afterwards)
    if reply.events and inspection.stream_mode == "verdict":
        return replace(reply, events=with_verdict(call, inspection, sent, reply.events))
    return await held(call, inspection, sent, reply)
