"""From the upstream's reply to the client's: held until its verdict, or live."""

import asyncio
from collections import Counter
from contextlib import aclosing
from dataclasses import replace

from hallucibot_guard.audit.record import without_text
from hallucibot_guard.context.answer import Append, Attempt, Replace, Retry
from hallucibot_guard.context.request import Forward, Refuse, Request
from hallucibot_guard.errors import (
    FinalError,
    RequestError,
    StageError,
    UpstreamError,
)
from hallucibot_guard.pipeline import answer as answering
from hallucibot_guard.pipeline.answer import Spend
from hallucibot_guard.pipeline.plan import Plan
from hallucibot_guard.serving.calls import MAX_HELD_BYTES, TOO_LARGE, CallGate
from hallucibot_guard.serving.ledger import Ledger
from hallucibot_guard.serving.record import answer_risk_of, verdict_rows
from hallucibot_guard.serving.sentences import SentenceGate
from hallucibot_guard.serving.sources import sources_paragraph
from hallucibot_guard.wire import logprobs
from hallucibot_guard.wire.completion import Reader, continued
from hallucibot_guard.wire.jsonbody import dump_body, object_or_empty
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import (
    BLOCKED,
    Events,
    Reply,
    error_object,
    error_reply,
    text_reply,
)


class Delivery:
    def __init__(self, ledger: Ledger, plan: Plan, spend: Spend, *, speaks: bool) -> None:
        """A host that `speaks` can answer in the LLM's place."""
        self._ledger, self.plan, self._spend, self._speaks = ledger, plan, spend, speaks

    async def begin(self, number: int, request: Request, sent: Forward, needs: Plan) -> Prompt:
        """The prompt to send for an attempt, with what the checks of `needs` ask of it."""
        upstream = request.llm.backend.upstream_name(sent.prompt.model)
        attempt = Attempt(number, request, sent, upstream, self.plan.pending if number == 1 else ())
        attempt, prompt = await answering.prepare(attempt, needs)
        if self._ledger.keep(attempt).fails_closed:
            raise self._ledger.failed_closed()
        if prompt is not (own := request.prompt):
            prompt = request.llm.fitted(prompt, own, tunes=sent.prompt is not own)
            is_ours = logprobs.are_asked(prompt.body) > logprobs.are_asked(own.body)
            self._ledger.hides_logprobs = is_ours
        return prompt

    def _reader(self) -> Reader:
        return Reader(self._ledger.wire, hides_logprobs=self._ledger.hides_logprobs)

    async def held(self, attempt: Attempt, reply: Reply) -> Reply:
        """No byte of the answer leaves before its verdict."""
        plan, trace = self.plan, self._ledger.trace
        attempt, reply, ending = await self._read_whole(attempt, reply)
        if reply.status == 200 and plan.checks:
            checked = self._ledger.keep(await answering.check(attempt, plan, trace))
            asks_again = await answering.within_budgets(checked, plan, self._spend)
            attempt, second = await self._react(checked, asks_again)
            reply, ending = second or (reply, ending)
        if attempt.fails_closed:
            raise self._ledger.failed_closed()

        prompt, wire = attempt.sent.prompt, self._ledger.wire
        match attempt.response:
            case Refuse() as refuse:
                return self.refusal(refuse, prompt)
            case Replace(text):
                return self.refusal(Refuse(text, "message"), prompt)
        if ending is not None:
            ending = await self._with_additions(attempt, ending)
        elif (added := await self._additions(attempt)) and (whole := object_or_empty(reply.body)):
            return replace(reply, body=dump_body(wire.with_warning(whole, added)))
        return replace(reply, body=b"".join([reply.body, *ending])) if ending else reply

    async def _react(
        self, checked: Attempt, asks_again: list[int] | None
    ) -> tuple[Attempt, tuple[Reply, list[bytes] | None] | None]:
        """The attempt that counts, with its reply and ending if it is a second one."""
        plan, trace, keep = self.plan, self._ledger.trace, self._ledger.keep
        attempt = keep(await answering.react(checked, plan, trace, asks_again))
        if not isinstance(attempt.response, Retry):
            return attempt, None
        try:
            with trace.stage("second_answer"):
                second, reply, ending = await self._ask_again(attempt, attempt.response.forward)
        except (StageError, RequestError) as error:
            cause = str(error).rstrip(".")
            return keep(await answering.without_second_answer(checked, plan, trace, cause)), None
        second = keep(await answering.check(second, plan, trace))
        return keep(await answering.react(second, plan, trace)), (reply, ending)

    async def _ask_again(
        self, first: Attempt, sent: Forward
    ) -> tuple[Attempt, Reply, list[bytes] | None]:
        backend = first.request.llm.backend
        await backend.require_reach(sent.prompt.model)
        prompt = await self.begin(2, first.request, sent, self.plan)
        with self._ledger.trace.stage("upstream"):
            reply = await backend.send(prompt)
            _, reply = await first.request.llm.mend(prompt, reply, first.request.prompt)
        second, reply, ending = await self._read_whole(self._ledger.history.attempts[1], reply)
        if reply.status != 200 or second.completion.error:
            raise StageError(f"no second answer from '{second.upstream}' (HTTP {reply.status})")
        return second, reply, ending

    async def _read_whole(
        self, attempt: Attempt, reply: Reply
    ) -> tuple[Attempt, Reply, list[bytes] | None]:
        """Of a stream, the body is all that comes before the events that end it."""
        reader, body = self._reader(), bytearray()
        if not reply.events:
            completion = await reader.read_gently(reply.body if reply.status < 400 else b"{}")
            if reader.shown:
                reply = replace(reply, body=reader.shown)
            return self._ledger.keep(attempt.answered(completion)), reply, None
        try:
            relay = reader.relay(reply.events, reply.source, keep_ending=True)
            async with aclosing(relay) as events:
                async for chunk in events:
                    body += chunk
                    if len(body) > MAX_HELD_BYTES:
                        raise UpstreamError(TOO_LARGE)
        finally:
            attempt = self._ledger.keep(attempt.answered(reader.completion))
        return attempt, replace(reply, body=bytes(body), events=None), reader.ending

    async def live(self, attempt: Attempt, reply: Reply) -> Events:
        """The text leaves as it comes. The record is saved again before the last event."""
        assert reply.events
        reader = self._reader()
        is_open, has_verdict = True, self.plan.stream_mode != "record"
        is_gated = self.plan.stream_mode == "sentences"
        gate = SentenceGate(attempt, self.plan, reader) if is_gated else None
        holds_calls = any(answering.guards_calls(step, self.plan) for step in self.plan.checks)
        calls = CallGate(attempt, self.plan) if holds_calls else None
        keeps_ending = has_verdict or attempt.sent.shows_sources or bool(attempt.sent.warnings)
        try:
            relay = reader.relay(reply.events, reply.source, keep_ending=keeps_ending)
            async with aclosing(relay) as events:
                async for chunk in events:
                    if reader.has_ended and is_open and not keeps_ending:
                        is_open = False
                        await self._end_stream(
                            self._ledger.keep(attempt.answered(reader.completion))
                        )
                    passed = await gate.admit(chunk) if gate else chunk
                    yield await calls.admit(passed) if calls else passed
                    if calls and calls.is_full:
                        reader.break_off(TOO_LARGE)
                    if (gate and gate.has_stopped) or (calls and calls.is_full):
                        break
        finally:
            if is_open:
                attempt = self._ledger.keep(attempt.answered(reader.completion))
        if has_verdict:
            yield await self._ending_with_verdict(attempt, reader, gate, calls)
        elif keeps_ending:
            await self._end_stream(attempt)
            yield b"".join(await self._with_additions(attempt, reader.ending))

    async def _ending_with_verdict(
        self, attempt: Attempt, reader: Reader, gate: SentenceGate | None, calls: CallGate | None
    ) -> bytes:
        """The text has left by now, so a block is an error in place of the end. Only calls, which
        have not, can give way to a second answer or to a message of ours."""
        if not (gate and gate.has_stopped):
            attempt = await answering.check(attempt, self.plan, self._ledger.trace)
        attempt = self._ledger.keep(gate.with_failures(attempt) if gate else attempt)
        may_join, second, asks_again = calls and not (gate or calls.has_let_a_call_go), None, None
        if may_join and attempt.completion.calls:
            places = await answering.within_budgets(attempt, self.plan, self._spend)
            asks_again = [n for n in places if not self.plan.checks[n].feature.reads_text]
        if not attempt.completion.error:
            attempt, second = await self._react(attempt, asks_again)
        await self._end_stream(self._ledger.keep(attempt))
        rows, response = verdict_rows(self._ledger.history), attempt.response
        if gate and any(verdict.fails for verdict in attempt.verdicts):
            rows = list(map(without_text, rows))
        report = {"checks": rows, "answer_risk": answer_risk_of(attempt, self._ledger.history)}
        verdict = self._ledger.wire.verdict_event(reader.first, report, self._ledger.client_headers)
        error = self._ledger.failed_closed() if attempt.fails_closed else None
        response = Refuse(response.text, "message") if isinstance(response, Replace) else response
        if isinstance(response, Refuse) and not error:
            second = self.refusal(response, attempt.sent.prompt), None
            acted = (s for s, v in zip(self.plan.checks, attempt.verdicts, strict=False) if v.acted)
            if not may_join or second[0].status != 200 or any(s.feature.reads_text for s in acted):
                error = FinalError(400, BLOCKED, response.message)
        if calls and not calls.left and (error or attempt.completion.error):
            verdict = b""  # No event of ours may open a stream.
        if error:
            return verdict + self._ledger.wire.error_event(error_object(error), reader.count)
        if calls and second:
            rest, ending = b"", await self._joined(attempt, calls, *second)
        elif calls and attempt.completion.error and attempt.completion.calls:
            rest, ending = b"", reader.failure
        else:
            rest, ending = await gate.finish(attempt) if gate else (b"", reader.ending)
            rest = bytes(calls.held) + rest if calls else rest
            ending = await self._with_additions(attempt, ending)
        return rest + await asyncio.to_thread(reader.with_verdict, ending, verdict)

    async def _joined(
        self, attempt: Attempt, calls: CallGate, reply: Reply, ending: list[bytes] | None
    ) -> list[bytes]:
        """The words that led up to the first call have left, and are not said twice."""
        repeats = ending is not None and calls.has_let_text_go and attempt.completion.calls
        events = [reply.body, *(await self._with_additions(attempt, ending) if ending else ())]
        return await asyncio.to_thread(
            continued, self._ledger.wire, bytes(calls.left), b"".join(events), with_text=not repeats
        )

    async def _with_additions(self, attempt: Attempt, ending: list[bytes]) -> list[bytes]:
        if not (added := await self._additions(attempt)):
            return ending
        return await asyncio.to_thread(self._ledger.wire.ending_with_warning, ending, added)

    async def _end_stream(self, attempt: Attempt) -> None:
        outcome = "failed" if attempt.completion.error else "complete"
        is_due = self.plan.stream_mode == "record" and bool(self.plan.checks)
        self._ledger.note(outcome=outcome, awaits_verdicts=is_due)
        await self._ledger.save()

    def refusal(self, refuse: Refuse, prompt: Prompt) -> Reply:
        """A client that expects JSON or a tool call could not use our message."""
        if refuse.reply == "error" or not prompt.takes_prose or not self._speaks:
            return error_reply(FinalError(400, BLOCKED, refuse.message), self._ledger.wire)
        bought = Counter[str]()
        for attempt in self._ledger.history.attempts:
            bought.update(attempt.completion.usage)
        return text_reply(refuse.message, prompt, self._ledger.history.id, bought)

    async def _additions(self, attempt: Attempt) -> str:
        """What follows the answer: warnings, then the sources."""
        rules = self._ledger.history.attempts[0].sent.warnings
        if not (rules or attempt.sent.shows_sources or isinstance(attempt.response, Append)):
            return ""
        is_read = rules and answering.is_prose(attempt) and attempt.completion.text
        warning = attempt.response.text if isinstance(attempt.response, Append) else ""
        shows = attempt.sent.shows_sources
        sources = await asyncio.to_thread(sources_paragraph, attempt) if shows else ""
        added = (*(rules if is_read else ()), warning, sources)
        return "".join(f"\n\n{text}" for text in added if text)
