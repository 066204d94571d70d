"""The whole life of one request, whichever host serves it."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from hallucibot_guard.audit.record import Outcome
from hallucibot_guard.config.teams import Team
from hallucibot_guard.context.features import Ability
from hallucibot_guard.context.request import Forward, Refuse, Request
from hallucibot_guard.errors import (
    Failure,
    MalformedRequestError,
    RequestError,
    describe_crash,
)
from hallucibot_guard.guard import Guard
from hallucibot_guard.inference.queue import TEAM
from hallucibot_guard.llm.backend import Backend
from hallucibot_guard.pipeline import answer as answering
from hallucibot_guard.pipeline import request as asking
from hallucibot_guard.pipeline.earlier_model import question_key, with_earlier_model
from hallucibot_guard.pipeline.plan import NO_CHECKS, Plan
from hallucibot_guard.pipeline.refusal import recover
from hallucibot_guard.pipeline.request import Acted, Ruling
from hallucibot_guard.policy.decide import Decision
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.values import Signals
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.scorer import Score
from hallucibot_guard.serving.delivery import Delivery
from hallucibot_guard.serving.ledger import Ledger, unaudited
from hallucibot_guard.serving.runtime import Runtime
from hallucibot_guard.tools.patterns import matches_any
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import (
    Reply,
)

CLIENT_LEFT = 499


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


class Flow(Ledger):
    """A host calls `admit`, `request`, `response` and `close`, and adds `headers` to the reply."""

    def __init__(
        self,
        guard: Guard,
        runtime: Runtime | None,
        host: Host,
        route: str,
        headers: Mapping[str, str] | None = None,
        key: str = "",
    ) -> None:
        super().__init__(guard, runtime, route, headers, key)
        self._host, self.plan = host, NO_CHECKS
        self._is_sampled = self._defers_checks = self._is_closed = False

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
            speaks = "speak" not in self._host.lacks
            self._delivery = delivery = Delivery(self, self.plan, self._spend, speaks=speaks)
            if isinstance(acted.result, Refuse):
                return await self.commit(delivery.refusal(acted.result, prompt))
            if acted.result is None:
                raise self.failed_closed()
            sending = await delivery.begin(1, request, acted.result, self._to_come())
            self._first, self._sending = self.history.attempts[0], sending
            if self._host.hands_over:
                self.note(outcome="streaming")
                if not await self.save():
                    raise unaudited()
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
                return await self.commit(replace(reply, events=self._delivery.live(first, reply)))
            return await self.commit(await self._delivery.held(first, reply))
        except Exception as error:  # noqa: BLE001 - as above
            return await self.refuse(error)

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
                attempt = self.keep(replace(attempt, sent=acted.result, verdicts=plan.pending))
        if plan.checks and (self._is_sampled or self._defers_checks):
            self.keep(await answering.check(attempt, plan, self.trace))
        if self._is_sampled and not self._is_closed:
            await self.save()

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

    def _to_come(self) -> Plan:
        """The checks that the answer may get, which in shadow mode are chosen only after it."""
        if not (self._is_sampled and (ruling := self.history.ruling)):
            return self.plan
        rule = ruling.decision.awaits or ruling.decision.rule
        return Plan(rule.check if rule else ())

    async def recover(self, reply: Reply) -> Reply:
        first, history = self._first, self.history
        policy, rule = self._team.policy, history.ruling.decision.rule if history.ruling else None
        with self.trace.stage("upstream"):
            self._first, reply = await recover(first, self._sending, reply, policy, rule)
        if self.keep(self._first).fails_closed:
            raise self.failed_closed()
        if history.acted and self._first.sent is not first.sent:
            self.note(acted=replace(history.acted, action="pass", result=self._first.sent))
        return reply

    async def _spend(self, check: str, score: float, share: float) -> bool:
        rule = self.history.ruling and self.history.ruling.decision.rule
        budget = ascii((self._team.name, rule and rule.name, check))
        return not self._runtime or await self._runtime.rates.spend(budget, score, share)
