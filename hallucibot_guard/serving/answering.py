"""An upstream's reply on its way back: one path for every host and format, streamed or not."""

from dataclasses import replace
from functools import partial

from hallucibot_guard.actions.job import Forward
from hallucibot_guard.pipeline import Review
from hallucibot_guard.serving.checked import held, with_verdict
from hallucibot_guard.serving.heard import Heard
from hallucibot_guard.serving.host import Host
from hallucibot_guard.serving.replies import Reply


async def answered(host: Host, review: Review, sent: Forward, reply: Reply) -> Reply:
    inspection = review.inspection
    if review.rehearsal:
        heard = Heard(sent.prompt.format)
        said = heard.said if reply.status == 200 else None
        rehearse = partial(host.guard.rehearse, review, said)
        return replace(heard.listening(reply), afterwards=rehearse)
    if reply.status != 200 or not (inspection and inspection.checks):
        return reply
    if reply.events and inspection.stream_mode == "record":
        heard = Heard(sent.prompt.format)

        async def afterwards() -> None:
            await inspection.run(heard.said, sent, may_act=False)

        return replace(heard.listening(reply), afterwards=afterwards)
    if reply.events and inspection.stream_mode == "verdict":
        return replace(reply, events=with_verdict(host, inspection, sent, reply.events))
    return await held(host, inspection, sent, reply)
