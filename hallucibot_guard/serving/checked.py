"""An answer on its way back through the checks: held whole, or relayed as it streams."""

from contextlib import aclosing
from dataclasses import dataclass, replace

from hallucibot_guard.actions.job import Forward
from hallucibot_guard.actions.steps import fail_closed
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.checks.inspection import Inspection
from hallucibot_guard.checks.reactions import Due
from hallucibot_guard.checks.said import Said
from hallucibot_guard.errors import FinalError, RequestError, StageError, UpstreamError
from hallucibot_guard.policy.decide import blocks_on_error
from hallucibot_guard.serving.heard import Events, Heard
from hallucibot_guard.serving.host import Host
from hallucibot_guard.serving.replies import BLOCKED, MAX_REPLY_BYTES, Reply, error_object, refusal
from hallucibot_guard.wire.amend import parsed
from hallucibot_guard.wire.format import WireFormat, total_tokens
from hallucibot_guard.wire.jsonbody import dump_body, object_or_empty
from hallucibot_guard.wire.responses import Responses
from hallucibot_guard.wire.sse import encode_event, event_data

_OF_AN_ANSWER = (
    *("answer", "completion_id", "usage", "outcome"),
    *("model_used", "upstream", "retriever", "passage_ids", "passages"),
)


@dataclass(frozen=True, slots=True)
class _Held:
    sent: Forward
    reply: Reply
    """Of a stream, its body is all before the ending."""
    heard: Heard


async def held(call: Host, inspection: Inspection, sent: Forward, reply: Reply) -> Reply:
    """No byte of the answer leaves before its verdict."""
    answer = await _hold(call.record, sent, reply)

    async def again(due: Due) -> tuple[Said, Forward] | None:
        nonlocal answer
        if not (second := await _answer_again(call, inspection, due, sent)):
            return None
        answer = second
        return second.heard.said, second.sent

    due = await inspection.settle(answer.heard.said, sent, again)
    prompt, reply, ending = answer.sent.prompt, answer.reply, answer.heard.ending
    if due and due.reaction.action == "block":
        return refusal(due.refusal(prompt, call.record), prompt, call.record.id)
    if due and (warning := due.warning(answer.heard.said, prompt, call.record)):
        if answer.heard.count:
            ending = prompt.format.amender.ending_with_warning(ending, warning)
        elif whole := object_or_empty(reply.body):
            reply = replace(
                reply, body=dump_body(prompt.format.amender.with_warning(whole, warning))
            )
    return replace(reply, body=b"".join([reply.body, *ending]))


async def with_verdict(call: Host, inspection: Inspection, sent: Forward, events: Events) -> Events:
    """The text has left by the time of the verdict, so a block is an error in place of the end."""
    prompt, record = sent.prompt, call.record
    heard, wire = Heard(prompt.format), prompt.format
    async with aclosing(heard.before_the_ending(events)) as released:
        async for chunk in released:
            yield chunk
    ending, error = heard.ending, None
    try:
        due = await inspection.run(heard.said, sent, may_act=not heard.said.is_cut_off)
    except FinalError as failure:
        due, error = None, failure
    if due := due and due.fallback:
        if due.reaction.action == "block":
            error = FinalError(400, BLOCKED, due.refusal(prompt, record).message)
        elif warning := due.warning(heard.said, prompt, record):
            ending = wire.amender.ending_with_warning(ending, warning)
    verdict = wire.amender.verdict_event(heard.first, record.verdicts)
    if isinstance(wire, Responses) and call.client_header("x-stainless-lang") == "js":
        # The Node SDK's stream helper throws on any type that it does not know.
        verdict = encode_event({**parsed(verdict), "type": "keepalive"}, "keepalive")
    if error:
        yield verdict + wire.error_event(error_object(error), heard.count)
    else:
        last = next((n for n, e in enumerate(ending) if _is_last(wire, e)), len(ending))
        yield b"".join([*ending[:last], verdict, *ending[last:]])


def _is_last(wire: WireFormat, event: bytes) -> bool:
    """One with no blank line after it must stay last, too."""
    ends = any(wire.read_event(data).state in ("ended", "failed") for data in event_data(event))
    return ends or (bool(parsed(event)) and not event.endswith((b"\n\n", b"\r\n\r\n", b"\r\r")))


async def _hold(record: AuditRecord, sent: Forward, reply: Reply) -> _Held:
    heard = Heard(sent.prompt.format)
    if not reply.events:
        return _Held(sent, heard.listening(reply), heard)
    body, record.outcome = bytearray(), "streaming"
    async with aclosing(heard.before_the_ending(reply.events)) as released:
        async for chunk in released:
            body += chunk
            if len(body) > MAX_REPLY_BYTES:
                too_large = (
                    f"The stream is larger than the {MAX_REPLY_BYTES >> 20} MiB that we hold."
                )
                raise UpstreamError(502, "upstream_unavailable", too_large)
    return _Held(sent, replace(reply, body=bytes(body), events=None), heard)


async def _answer_again(
    call: Host, inspection: Inspection, due: Due, sent: Forward
) -> _Held | None:
    """None when there is no second answer. The record then still describes the first."""
    record = call.record
    first = {name: getattr(record, name) for name in _OF_AN_ANSWER}

    def restore() -> None:
        for name, value in first.items():
            setattr(record, name, value)

    try:
        if not (again := await due.second_request(inspection.job, sent)):
            restore()
            return None
        record.answer, record.completion_id, record.usage = None, None, {}
        record.outcome = "complete"
        second = await _hold(record, again, await call.ask(again.prompt))
        if second.reply.status != 200 or second.heard.said.is_cut_off:
            raise StageError(
                f"no second answer from '{record.upstream}' (HTTP {second.reply.status})"
            )
    except (StageError, RequestError) as error:
        restore()
        record.fail("act", str(error).rstrip("."))
        if blocks_on_error(inspection.rule, inspection.policy):
            raise fail_closed(record) from None
        return None
    record.extra_tokens += total_tokens(first["usage"])
    return second
