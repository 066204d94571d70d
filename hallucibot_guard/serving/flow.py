"""The whole life of one request, whichever host serves it."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from hallucibot_guard.audit.kinds import CLIENT_LEFT
from hallucibot_guard.audit.record import Outcome
from hallucibot_guard.config.keys import digest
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
from hallucibot_guard.pipeline import rehearsal
from hallucibot_guard.pipeline import request as asking
from hallucibot_guard.pipeline import sides as policies
from hallucibot_guard.pipeline.binding import Side, act_alone
from hallucibot_guard.pipeline.earlier_model import question_key, with_earlier_model
from hallucibot_guard.pipeline.plan import NO_CHECKS, Plan
from hallucibot_guard.pipeline.refusal import blocks_on_error, recover, was_refused
from hallucibot_guard.pipeline.request import Acted
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.serving.delivery import Delivery
from hallucibot_guard.serving.ledger import Ledger, unaudited
from hallucibot_guard.serving.runtime import Runtime
from hallucibot_guard.tools.patterns import matches_any
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import (
    Reply,
)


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
        self._is_sampled = self._rehearses = self._defers_checks = self._is_closed = False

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
            delivery = self._delivery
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
    def _delivery(self) -> Delivery:
        """It is not kept, since a cycle would leave each request to the garbage collector."""
        return Delivery(self, self.plan, self.spend, speaks="speak" not in self._host.lacks)

    @property
    def awaits_answer(self) -> bool:
        warns = any(attempt.sent.warnings for attempt in self.history.attempts)
        return bool(self.plan.checks) or self._rehearses or warns

    async def run_deferred(self) -> None:
        """What must not delay the reply: the checks of a stream whose verdict is only recorded,
        and the lookups and checks of shadow rules, of the candidate and of shadow mode's sample."""
        history = self.history
        has_checks = history.attempts and self.plan.checks and self._defers_checks
        if history.outcome != "complete" or not (has_checks or self._rehearses):
            return
        with self.trace.stage("deferred"):
            if has_checks:
                self.keep(await answering.check(history.attempts[0], self.plan, self.trace))
            if self._rehearses:
                await self._rehearse()
        if self._rehearses and not self._is_closed:
            await self.save()

    async def _rehearse(self) -> None:
        history, trace = self.history, self.trace
        sides = await rehearsal.looked_up(history.sides, trace, is_sampled=self._is_sampled)
        self.note(sides=sides)
        for first in self.history.attempts[:1]:
            # A host may have shown the answer before.
            enforced = replace(first, verdicts=first.verdicts[: len(self.plan.pending)])
            is_answered = history.status == 200 or any(v.finding for v in first.verdicts)
            attempt, reactions = await rehearsal.checked(
                enforced, sides, trace, is_sampled=self._is_sampled, is_answered=is_answered
            )
            self.note(would_react=reactions)
            self.keep(attempt)

    async def _decide_and_act(self, prompt: Prompt, backend: Backend) -> tuple[Request, Acted]:
        team, trace = self._team, self.trace
        self.note(handled="pass")
        own = await policies.own_side(prompt, team, self.guard.resources, backend, trace)
        self.note(request=None if team.policy.settings.mode == "off" else own.request)
        sides = await policies.decided(own, team, self._caller(), trace)
        self._is_sampled = random.random() < team.shadow_sample
        self._rehearses = rehearsal.is_due(sides, is_sampled=self._is_sampled)
        request = self.history.request or next((side.request for side in sides[1:]), None)
        self.note(sides=sides, request=request)
        if not (request and team.is_enforced):
            return request or own.request, asking.untouched(prompt)

        plan = policies.plan_of(sides)
        if prompt.body.get("background") and "input" in prompt.body and plan.pending:
            rule = next(rule for rule in reversed(self.history.rules) if rule.check)
            message = f"The rule '{rule.name}' checks answers, and we never see one that is made "
            raise MalformedRequestError(f"{message}in the background.", param="background")
        acted = await policies.acted(sides, trace)
        key = question_key(request, team, self.history.user)
        if self._runtime and team.models:
            last_answered = partial(self._runtime.last_answered, team.name)
            acted = await with_earlier_model(acted, request, team, key, last_answered)
        self.note(acted=acted, question_key=key)
        self.plan = plan
        return request, acted

    def _caller(self) -> dict[str, Any]:
        history = self.history
        user = history.user or history.key_id or digest(self._secrets[0] or self._team.name).hex()
        return {"user": user, "key": history.key_name, "tags": history.key_tags}

    def _to_come(self) -> Plan:
        if not self._rehearses:
            return self.plan
        later = rehearsal.checks_to_come(self.history.sides, is_sampled=self._is_sampled)
        return replace(self.plan, checks=self.plan.checks + later.checks)

    async def recover(self, reply: Reply) -> Reply:
        sides = [side for side in self.history.sides if side.is_enforced]
        own, acted = self._first.request.prompt, self.history.acted
        is_refused = was_refused(self._sending, own, reply)
        if is_refused and acted and acted.is_joint and not blocks_on_error(sides[:1]):
            # What the team changed must not cost the baseline its action.
            reply, sides = await self._with_the_baseline_alone(sides[1], reply), sides[1:]
        first, acted = self._first, self.history.acted
        if reply.status >= 400:
            with self.trace.stage("upstream"):
                self._first, reply = await recover(first, self._sending, reply, sides)
        if self.keep(self._first).fails_closed:
            raise self.failed_closed()
        if acted and self._first.sent is not first.sent:
            action = "warn" if self._first.sent.warnings else "pass"
            self.note(acted=replace(acted, action=action, result=self._first.sent, beside="pass"))
        return reply

    async def _with_the_baseline_alone(self, bound: Side, refusal: Reply) -> Reply:
        cause = f"'{self._first.upstream}' refused the changed request (HTTP {refusal.status})"
        self.remark(Failure("act", cause))
        self.note(acted=(acted := await act_alone(bound, self.trace)))
        if not isinstance(acted.result, Forward):
            raise self.failed_closed()
        request = self._first.request
        self._sending = await self._delivery.begin(1, request, acted.result, self._to_come())
        self._first = self.history.attempts[0]
        with self.trace.stage("upstream"):
            return await request.llm.backend.send(self._sending)

    async def spend(self, check: str, score: float, share: float) -> bool:
        """Whether a check's `at_most` has room for an answer with this score."""
        rule = self.history.rules[-1 if check.startswith("baseline ") else 0]
        budget = ascii((self._team.name, rule.name, check))
        return not self._runtime or await self._runtime.rates.spend(budget, score, share)
