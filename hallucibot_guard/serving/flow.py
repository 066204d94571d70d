"""The whole life of one request, whichever host serves it."""

import asyncio
import random
import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any, NamedTuple

from hallucibot_guard.audit.entry import Entry, Retention, to_entry
from hallucibot_guard.audit.record import AuditRecord, Outcome, without_text
from hallucibot_guard.config.teams import Team
from hallucibot_guard.context.answer import Append, Attempt, Keep, Replace, Retry
from hallucibot_guard.context.features import Ability
from hallucibot_guard.context.request import Forward, Refuse, Remark, Request
from hallucibot_guard.errors import (
    Failure,
    FinalError,
    MalformedRequestError,
    RequestError,
    StageError,
    StoreError,
    UpstreamError,
    describe_crash,
)
from hallucibot_guard.guard import Guard
from hallucibot_guard.inference.queue import TEAM
from hallucibot_guard.llm.backend import Backend
from hallucibot_guard.pipeline import answer as answering
from hallucibot_guard.pipeline import request as asking
from hallucibot_guard.pipeline.answer import NO_CHECKS, Plan
from hallucibot_guard.pipeline.earlier_model import question_key, with_earlier_model
from hallucibot_guard.pipeline.refusal import recover
from hallucibot_guard.pipeline.request import Acted, Ruling
from hallucibot_guard.policy.decide import Decision
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.values import Signals
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.scorer import Score
from hallucibot_guard.serving.headers import decision_headers
from hallucibot_guard.serving.record import History, answer_risk_of, record_of, verdict_rows
from hallucibot_guard.serving.runtime import Runtime
from hallucibot_guard.serving.sentences import SentenceGate
from hallucibot_guard.serving.sources import sources_paragraph
from hallucibot_guard.tools.patterns import matches_any
from hallucibot_guard.tools.tracing import Trace
from hallucibot_guard.wire import logprobs
from hallucibot_guard.wire.completion import Reader
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.jsonbody import dump_body, object_or_empty
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import (
    BLOCKED,
    Events,
    RawHeaders,
    Reply,
    error_object,
    error_reply,
    text_reply,
)

CLIENT_LEFT, MAX_HELD_BYTES = 499, 64 << 20
_NO_TEXT = Retention(text="none")


@dataclass(frozen=True, slots=True)
class Host:
    """A program that runs flows. It owns authentication and disconnects."""

    name: str
    lacks: tuple[Ability, ...] = ()
    has_limits: bool = True
    """Whether teams' `models` and `requests_per_minute` apply."""
    hands_over: bool = False
    """Another program sends the first call, so the record is saved before that."""

    def require(self, policy: Policy) -> None:
        for file, location, feature in policy.features() if policy.settings.mode != "off" else ():
            if feature.needs in self.lacks:
                raise file.error(location, f"{self.name} cannot {feature.needs}")


class _Written(NamedTuple):
    history: History
    record: AuditRecord
    entry: Entry


class Flow:
    """A host calls `admit`, `request`, `response` and `close`, and adds `headers` to the reply.

    Each reply that it returns has been committed to the record. With no runtime, nothing is kept.
    """

    def __init__(
        self,
        guard: Guard,
        runtime: Runtime | None,
        host: Host,
        route: str,
        headers: Mapping[str, str] | None = None,
        key: str = "",
    ) -> None:
        self.guard, self._runtime, self._host = guard, runtime, host
        self._client_headers, self._secrets = headers or {}, (key, *guard.setup.secrets)
        self.trace = Trace(runtime.tracing.tracer if runtime else None, headers)
        self.history = History(secrets.token_hex(16), datetime.now(UTC), route)
        self.wire: WireFormat = CHAT
        """Whose shape our errors take."""
        self.plan = NO_CHECKS
        self._retention: Retention | None = None
        self._saved: _Written | None = None
        self._is_sampled = self._defers_checks = self._hides_logprobs = self._is_closed = False
        if runtime:
            runtime.open()

    async def admit(self, team: Team, user: str | None, *, stored: bool = True) -> None:
        """Raises RequestError. A request that is not `stored` is only logged, with no text."""
        self.note(team=team, user=user)
        TEAM.set(team.name)
        self._retention = team.retention if stored else None
        if self._runtime and self._host.has_limits and team.settings.requests_per_minute:
            await self._runtime.rates.admit(team.name, team.settings.requests_per_minute)

    def admit_model(
        self, model: str, users: Sequence[object] = (), *, stream: bool = False
    ) -> None:
        """For the model that the client asked for. Those that a policy names are not limited."""
        team, given = self._team, (self.history.user, *users)
        names = [*dict.fromkeys(str(n) for n in given if n and isinstance(n, str | int))]
        user = names.pop(0) if names else None
        self.note(model=model or None, user=user, other_users=names, stream=stream)
        if self._host.has_limits and not matches_any(model, team.settings.models):
            message = f"The team '{team.name}' may not use the model '{model}'."
            raise RequestError(403, "model_not_allowed", message, param="model")

    async def request(self, prompt: Prompt, backend: Backend) -> Prompt | Reply:
        """What the host is to send, or else the reply that the client gets in its place."""
        self.wire = prompt.format
        try:
            self.admit_model(prompt.model, prompt.format.users(prompt.body), stream=prompt.stream)
            await backend.admit(prompt)
            request, acted = await self._decide_and_act(prompt, backend)
            if isinstance(acted.result, Refuse):
                return await self.commit(self._refusal(acted.result, prompt))
            if acted.result is None:
                raise self._failed_closed()
            sending = await self._begin_attempt(1, request, acted.result)
            self._first, self._sending = self.history.attempts[0], sending
            if self._host.hands_over:
                self.note(outcome="streaming")
                if not await self._save():
                    raise _unaudited()
            return sending
        except Exception as error:  # noqa: BLE001 - the client still gets a reply and a record
            return await self.refuse(error)

    async def response(self, reply: Reply) -> Reply:
        """What to deliver for the upstream's reply. A host may show a growing answer again."""
        TEAM.set(self._team.name)
        try:
            if reply.status >= 400:
                reply = await self.recover(reply)
            first = self._first
            if reply.events and self.plan.stream_mode != "hold":
                self._defers_checks = self.plan.stream_mode == "record"
                return await self.commit(replace(reply, events=self._live(first, reply)))
            return await self.commit(await self._held(first, reply))
        except Exception as error:  # noqa: BLE001 - as above
            return await self.refuse(error)

    def headers(self) -> RawHeaders:
        """Of the record as it was last saved."""
        if self._saved is None:
            return []
        # LiteLLM asks before a stream has a status.
        shown = self.history.delivered if self.history.status in (200, None) else None
        is_shown = shown and isinstance(shown.response, Keep | Append)
        failed = [v.finding for v in shown.verdicts if v.fails] if shown and is_shown else []
        doubted = [d.text for f in failed if f for d in f.doubted]
        is_given = shown and is_shown and self._saved.entry["mode"] != "shadow"
        passages = shown.sent.passages if shown and is_given else ()
        return decision_headers(self._saved.entry, doubted, passages)

    async def close(self, outcome: Outcome | None = None) -> None:
        """Runs the deferred checks, and saves. Without an outcome, a reply that has not ended
        means that the client left. A second call does nothing."""
        if self._is_closed:
            return
        self._is_closed, status = True, self.history.status
        if outcome or status is None or self.history.outcome == "streaming":
            status = status or {"complete": 200, "failed": 500}.get(outcome or "", CLIENT_LEFT)
            self.note(outcome=outcome or "disconnected", status=status)
        try:
            await self.run_deferred()
        except Exception as error:  # noqa: BLE001 - the record must still be saved
            self.remark(Failure("gateway", describe_crash(error)))
        finally:
            await self._finish()

    async def refuse(self, error: Exception) -> Reply:
        """The reply for an error, whether we raised it or crashed."""
        return await self.commit(self._error_reply(error))

    async def commit(self, reply: Reply) -> Reply:
        """The record is saved before the first byte of its reply, or the reply is withheld."""
        delivered = self.history.delivered
        is_broken = self.history.outcome == "failed" or (delivered and delivered.completion.error)
        outcome = "streaming" if reply.events else "failed" if is_broken else "complete"
        self.note(status=reply.status, outcome=outcome, awaits_verdicts=bool(reply.events))
        if await self._save():
            return reply
        reply = self._error_reply(_unaudited())
        self.note(status=reply.status)
        return reply

    def note(self, **values: Any) -> None:
        self.history = self.history._replace(**values)

    def remark(self, *remarks: Remark) -> None:
        self.note(remarks=(*self.history.remarks, *remarks))

    @property
    def awaits_answer(self) -> bool:
        return bool(self.plan.checks or self._is_sampled)

    async def run_deferred(self) -> None:
        """What must not delay the reply: shadow mode's sample, and the checks of a stream whose
        verdict is only recorded."""
        history, plan = self.history, self.plan
        if history.outcome != "complete" or not (history.attempts and history.ruling):
            return
        attempt, policy = history.attempts[0], self._team.policy
        if self._is_sampled:
            ruling = await asking.judge(attempt.request, policy, self.trace, history.ruling.signals)
            acted = await asking.rehearse(attempt.request, ruling.decision.rule, self.trace)
            plan = Plan.of(ruling.decision.rule, policy) if history.status == 200 else NO_CHECKS
            remarks = (*history.ruling.remarks, *ruling.remarks)
            self.note(ruling=replace(ruling, remarks=remarks), acted=acted)
            if isinstance(acted.result, Forward):
                attempt = self._keep(replace(attempt, sent=acted.result, verdicts=plan.pending))
        if plan.checks and (self._is_sampled or self._defers_checks):
            self._keep(await answering.check(attempt, plan, self.trace))
        if self._is_sampled and not self._is_closed:
            await self._save()

    async def _decide_and_act(self, prompt: Prompt, backend: Backend) -> tuple[Request, Acted]:
        team, trace, resources = self._team, self.trace, self.guard.resources
        policy, untouched = team.policy, Acted("pass", Forward(prompt))
        self.note(handled="pass")
        if policy.settings.mode == "off":
            self.note(ruling=Ruling(Signals(), Decision()))
            unread = Question(""), Score("abstractive")
            return asking.request_of(prompt, *unread, team, resources, backend), untouched

        with trace.stage("score"):
            request = await asking.read(prompt, team, resources, backend)
        self.note(request=request)
        is_shadow = policy.settings.mode == "shadow"
        with trace.stage("decide", timed=False):
            ruling = await asking.judge(request, policy, trace, looks_up=not is_shadow)
        self.note(ruling=ruling)
        if is_shadow:
            self._is_sampled = random.random() < policy.settings.shadow_sample
            return request, untouched

        rule, key = ruling.decision.rule, question_key(request, team, self.history.user)
        if rule and rule.check and prompt.body.get("background") and "input" in prompt.body:
            message = f"The rule '{rule.name}' checks answers, and we never see one that is made "
            raise MalformedRequestError(f"{message}in the background.", param="background")
        if ruling.decision.fails_closed:
            acted = Acted("block", None)
        else:
            acted = await asking.act(request, rule, policy, trace) if rule else untouched
        if self._runtime and policy.models:
            last_answered = partial(self._runtime.last_answered, team.name)
            acted = await with_earlier_model(acted, request, team, key, last_answered)
        self.note(acted=acted, question_key=key)
        self.plan = Plan.of(rule, policy)
        return request, acted

    async def _begin_attempt(self, number: int, request: Request, sent: Forward) -> Prompt:
        upstream = request.llm.backend.upstream_name(sent.prompt.model)
        attempt = Attempt(number, request, sent, upstream, self.plan.pending if number == 1 else ())
        plan = self.plan
        if self._is_sampled and (ruling := self.history.ruling):
            rule = ruling.decision.awaits or ruling.decision.rule
            plan = Plan(rule.check if rule else ())
        attempt, prompt = await answering.prepare(attempt, plan)
        if self._keep(attempt).fails_closed:
            raise self._failed_closed()
        if prompt is not (own := request.prompt):
            prompt = request.llm.fitted(prompt, own, tunes=sent.prompt is not own)
            self._hides_logprobs = logprobs.are_asked(prompt.body) > logprobs.are_asked(own.body)
        return prompt

    async def recover(self, reply: Reply) -> Reply:
        first, history = self._first, self.history
        policy, rule = self._team.policy, history.ruling.decision.rule if history.ruling else None
        with self.trace.stage("upstream"):
            self._first, reply = await recover(first, self._sending, reply, policy, rule)
        if self._keep(self._first).fails_closed:
            raise self._failed_closed()
        if history.acted and self._first.sent is not first.sent:
            self.note(acted=replace(history.acted, action="pass", result=self._first.sent))
        return reply

    async def _held(self, attempt: Attempt, reply: Reply) -> Reply:
        """No byte of the answer leaves before its verdict."""
        plan, trace = self.plan, self.trace
        attempt, reply, ending = await self._read_whole(attempt, reply)
        if reply.status == 200 and plan.checks:
            checked = self._keep(await answering.check(attempt, plan, trace))
            asks_again = await answering.within_budgets(checked, plan, self._spend)
            attempt = self._keep(await answering.react(checked, plan, trace, asks_again))
            if isinstance(attempt.response, Retry):
                try:
                    second, reply, ending = await self._ask_again(attempt, attempt.response.forward)
                except (StageError, RequestError) as error:
                    cause = str(error).rstrip(".")
                    attempt = await answering.without_second_answer(checked, plan, trace, cause)
                else:
                    second = self._keep(await answering.check(second, plan, trace))
                    attempt = await answering.react(second, plan, trace)
                self._keep(attempt)
        if attempt.fails_closed:
            raise self._failed_closed()

        prompt, wire = attempt.sent.prompt, self.wire
        match attempt.response:
            case Refuse() as refuse:
                return self._refusal(refuse, prompt)
            case Replace(text):
                return self._refusal(Refuse(text, "message"), prompt)
        if ending is not None:
            ending = await self._with_additions(attempt, ending)
        elif (added := await _additions(attempt)) and (whole := object_or_empty(reply.body)):
            return replace(reply, body=dump_body(wire.with_warning(whole, added)))
        return replace(reply, body=b"".join([reply.body, *ending])) if ending else reply

    async def _spend(self, check: str, score: float, share: float) -> bool:
        rule = self.history.ruling and self.history.ruling.decision.rule
        budget = ascii((self._team.name, rule and rule.name, check))
        return not self._runtime or await self._runtime.rates.spend(budget, score, share)

    async def _ask_again(
        self, first: Attempt, sent: Forward
    ) -> tuple[Attempt, Reply, list[bytes] | None]:
        backend = first.request.llm.backend
        await backend.require_reach(sent.prompt.model)
        prompt = await self._begin_attempt(2, first.request, sent)
        with self.trace.stage("upstream"):
            reply = await backend.send(prompt)
            _, reply = await first.request.llm.mend(prompt, reply, first.request.prompt)
        second, reply, ending = await self._read_whole(self.history.attempts[1], reply)
        if reply.status != 200 or second.completion.error:
            raise StageError(f"no second answer from '{second.upstream}' (HTTP {reply.status})")
        return second, reply, ending

    async def _read_whole(
        self, attempt: Attempt, reply: Reply
    ) -> tuple[Attempt, Reply, list[bytes] | None]:
        """Of a stream, the body is all that comes before the events that end it."""
        reader, body = Reader(self.wire, hides_logprobs=self._hides_logprobs), bytearray()
        if not reply.events:
            completion = await reader.read_gently(reply.body if reply.status < 400 else b"{}")
            if self._hides_logprobs and completion.weighed:
                reply = replace(reply, body=logprobs.hidden(reply.body))
            return self._keep(attempt.answered(completion)), reply, None
        try:
            relay = reader.relay(reply.events, reply.source, keep_ending=True)
            async with aclosing(relay) as events:
                async for chunk in events:
                    body += chunk
                    if len(body) > MAX_HELD_BYTES:
                        limit = f"the {MAX_HELD_BYTES >> 20} MiB that we hold"
                        raise UpstreamError(f"The stream is larger than {limit}.")
        finally:
            attempt = self._keep(attempt.answered(reader.completion))
        return attempt, replace(reply, body=bytes(body), events=None), reader.ending

    async def _live(self, attempt: Attempt, reply: Reply) -> Events:
        """The text leaves as it comes. The record is saved again before the last event."""
        assert reply.events
        reader = Reader(self.wire, hides_logprobs=self._hides_logprobs)
        is_open, has_verdict = True, self.plan.stream_mode != "record"
        is_gated = self.plan.stream_mode == "sentences"
        gate = SentenceGate(attempt, self.plan, reader) if is_gated else None
        keeps_ending = has_verdict or attempt.sent.shows_sources
        try:
            relay = reader.relay(reply.events, reply.source, keep_ending=keeps_ending)
            async with aclosing(relay) as events:
                async for chunk in events:
                    if reader.has_ended and is_open and not keeps_ending:
                        is_open = False
                        await self._end_stream(self._keep(attempt.answered(reader.completion)))
                    yield await gate.admit(chunk) if gate else chunk
                    if gate and gate.has_stopped:
                        break
        finally:
            if is_open:
                attempt = self._keep(attempt.answered(reader.completion))
        if has_verdict:
            yield await self._ending_with_verdict(attempt, reader, gate)
        elif keeps_ending:
            await self._end_stream(attempt)
            yield b"".join(await self._with_additions(attempt, reader.ending))

    async def _ending_with_verdict(
        self, attempt: Attempt, reader: Reader, gate: SentenceGate | None
    ) -> bytes:
        """The text has left by now, so a block is an error in place of the end."""
        if not (gate and gate.has_stopped):
            attempt = await answering.check(attempt, self.plan, self.trace)
        attempt = self._keep(gate.with_failures(attempt) if gate else attempt)
        if not attempt.completion.error:
            attempt = await answering.react(attempt, self.plan, self.trace)
        await self._end_stream(self._keep(attempt))
        rows, response = verdict_rows(self.history), attempt.response
        if gate and any(verdict.fails for verdict in attempt.verdicts):
            rows = list(map(without_text, rows))
        report = {"checks": rows, "answer_risk": answer_risk_of(attempt, self.history)}
        verdict = self.wire.verdict_event(reader.first, report, self._client_headers)
        error = self._failed_closed() if attempt.fails_closed else None
        if isinstance(response, Refuse):
            error = FinalError(400, BLOCKED, response.message)
        if error:
            return verdict + self.wire.error_event(error_object(error), reader.count)
        rest, ending = await gate.finish(attempt) if gate else (b"", reader.ending)
        ending = await self._with_additions(attempt, ending)
        return rest + await asyncio.to_thread(reader.with_verdict, ending, verdict)

    async def _with_additions(self, attempt: Attempt, ending: list[bytes]) -> list[bytes]:
        if not (added := await _additions(attempt)):
            return ending
        return await asyncio.to_thread(self.wire.ending_with_warning, ending, added)

    async def _end_stream(self, attempt: Attempt) -> None:
        outcome = "failed" if attempt.completion.error else "complete"
        self.note(outcome=outcome, awaits_verdicts=self._defers_checks and bool(self.plan.checks))
        await self._save()

    def _keep(self, attempt: Attempt) -> Attempt:
        attempts, number = self.history.attempts, attempt.number
        self.note(attempts=(*attempts[: number - 1], attempt, *attempts[number:]))
        return attempt

    def _refusal(self, refuse: Refuse, prompt: Prompt) -> Reply:
        """A client that expects JSON or a tool call could not use our message."""
        if refuse.reply == "error" or not prompt.takes_prose or "speak" in self._host.lacks:
            return error_reply(FinalError(400, BLOCKED, refuse.message), self.wire)
        bought = Counter[str]()
        for attempt in self.history.attempts:
            bought.update(attempt.completion.usage)
        return text_reply(refuse.message, prompt, self.history.id, bought)

    def _failed_closed(self) -> FinalError:
        message = f"The guard failed, and the policy blocks on errors. Cause: {self.history.error}."
        return FinalError(503, "guard_unavailable", message)

    def _error_reply(self, error: Exception) -> Reply:
        if not isinstance(error, RequestError):
            crash = Failure("gateway", describe_crash(error))
            error = RequestError(500, "internal_error", "The gateway failed.", failure=crash)
        if error.failure or self.history.handled == "reject":
            self.remark(error.failure or str(error))
        if error.status >= 500:
            self.note(outcome="failed")
        return error_reply(error, self.wire)

    def _written(self) -> _Written:
        if (saved := self._saved) and saved.history is self.history:
            return saved
        record = record_of(self.history, self.trace.timings_ms)
        if saved and record == saved.record:
            return saved
        entry = to_entry(record, self._retention or _NO_TEXT, self._secrets)
        return _Written(self.history, record, entry)

    async def _save(self) -> bool:
        """Whether the reply may leave."""
        if not (self._runtime and self._retention) or (written := self._written()) is self._saved:
            return True
        try:
            with self.trace.stage("audit", timed=False):
                await self._runtime.save(written.entry)
        except StoreError as error:
            if Failure("audit", str(error)) not in self.history.remarks:
                self.remark(Failure("audit", str(error)))
                self._runtime.metrics.lost.inc()
            if self.guard.setup.config.audit.when_full == "refuse":
                return False
        self._saved = written
        return True

    async def _finish(self) -> None:
        if self.history.awaits_verdicts:
            self.note(awaits_verdicts=False)
        try:
            await self._save()
        finally:
            _, record, entry = self._written()
            self.trace.end(entry)
            if self._runtime:
                self._runtime.finish(record, entry)

    @property
    def _team(self) -> Team:
        assert self.history.team, "the host admits a request first"
        return self.history.team


async def _additions(attempt: Attempt) -> str:
    """What follows the answer: a warning, then the sources."""
    warning = attempt.response.text if isinstance(attempt.response, Append) else ""
    shows = attempt.sent.shows_sources
    sources = await asyncio.to_thread(sources_paragraph, attempt) if shows else ""
    return "".join(f"\n\n{text}" for text in (warning, sources) if text)


def _unaudited() -> FinalError:
    message = "The request could not be audited, so its answer is withheld."
    return FinalError(503, "audit_unavailable", message)
