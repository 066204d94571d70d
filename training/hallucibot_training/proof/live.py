"""Try a policy on a real LLM, through the same code as the gateway."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import aclosing, closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import httpx

from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.config.teams import Team
from hallucibot_guard.context.answer import Answer, Attempt, Finding, Replace
from hallucibot_guard.context.features import Check
from hallucibot_guard.errors import HallucibotError, InputError, StageError
from hallucibot_guard.guard import Guard
from hallucibot_guard.llm.backend import Backend
from hallucibot_guard.pipeline.request import judge, read
from hallucibot_guard.policy.schema import CheckStep, ReactionStep, Rule
from hallucibot_guard.serving.flow import Flow, Host
from hallucibot_guard.serving.rates import HostWindow
from hallucibot_guard.serving.record import answer_risk_of, record_of
from hallucibot_guard.tools.tracing import Trace
from hallucibot_guard.wire import logprobs
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import Reply as HttpReply
from hallucibot_guard.wire.reply import json_reply
from hallucibot_training.proof.report import Result, Trial, acting_rules, is_flagged, remedies
from hallucibot_training.simulate.caller import Caller, Endpoint, Wish
from hallucibot_training.simulate.grading import Grader
from hallucibot_training.simulate.item import Item
from hallucibot_training.simulate.journal import Journal, Reply, request_key
from hallucibot_training.simulate.keys import key_for
from hallucibot_training.simulate.settings import Settings

_EVALUATION = Host("an evaluation", has_limits=False)
_REFUSALS = ("refused", "filtered", "empty")
RETRIES = 3
MAX_CANDIDATES = 10


class Calls(Backend):
    """A reply may come from the journal or wait in our own queue, so the time that it took
    when it was made stands in for the wait. Calls that overlap count once."""

    def __init__(self, caller_for: Callable[[str], Caller], *, weighs: bool = False) -> None:
        """With `weighs`, every call asks for log-probabilities, so that all arms share a reply."""
        self._caller_for, self._weighs = caller_for, weighs
        self._made: Counter[str] = Counter()
        self._waiting = 0
        self._since = self._longest = 0.0
        self.correction = 0.0
        """Seconds to add to the time on the clock."""
        self.replies: dict[str, Reply] = {}
        """By the id that each was given."""
        self.tokens = 0
        self.has_failed = False

    async def send(self, prompt: Prompt) -> HttpReply:
        """The journal keeps one reply a call, so `n` is left to parallel calls."""
        if "n" in prompt.body:
            return HttpReply(400)
        body, is_asked = prompt.body, logprobs.are_asked(prompt.body)
        reply = await self.ask(
            body if "top_logprobs" in body else logprobs.unasked(body), weighed=is_asked
        )
        self.replies[name := str(len(self.replies))] = reply
        return json_reply({"id": name, **reply.as_chat(weighed=is_asked)})

    async def ask(self, body: Mapping[str, Any], *, weighed: bool) -> Reply:
        """The same request again is another sample."""
        key = request_key(body)
        number, self._made[key] = self._made[key], self._made[key] + 1
        if not self._waiting:
            self._since, self._longest = time.perf_counter(), 0.0
        self._waiting += 1
        try:
            await asyncio.sleep(0)  # So that stored replies overlap as their calls did.
            wish: Wish | None = "needed" if weighed or self._weighs else None
            reply = await self._caller_for(body["model"]).ask(body, number, wish)
            self._longest = max(self._longest, reply.seconds if reply else 0)
        finally:
            self._waiting -= 1
            if not self._waiting:
                self.correction += self._longest - (time.perf_counter() - self._since)
        if reply is None:
            self.has_failed = True
            raise StageError("the call failed")
        self.tokens += reply.tokens
        return reply


class _UngradedError(HallucibotError):
    """A call failed, so the question is left out of every arm."""


class _Chance(Check, name="chance"):
    """Fails every answer, to show what a reaction does to one that was picked blindly."""

    complaint = "may be wrong"

    async def measure(self, answer: Answer) -> Finding:
        return Finding(1)


class _BudgetedFlow(Flow):
    budgets: HostWindow | None = None

    async def spend(self, check: str, score: float, share: float) -> bool:
        budget = ascii((self.history.rules[0].name, check))
        return not self.budgets or self.budgets.spend(budget, score, share)


def _regardless(rule: Rule, reaction: ReactionStep | None) -> Rule:
    """The rule's action, and then that reaction whatever the answer."""
    if reaction is None:
        return rule.model_copy(update={"check": ()})
    alone = reaction.model_copy(update={"otherwise": None})
    step = CheckStep.model_construct(by=_Chance.name, feature=_Chance(), on_fail=alone)
    return rule.model_copy(update={"check": (step,)})


@dataclass(frozen=True, slots=True)
class Live:
    guard: Guard
    team: Team
    caller_for: Callable[[str], Caller]
    grader: Grader
    request: Mapping[str, Any]
    """The client's request, less its messages."""

    async def trials(
        self, items: Sequence[Item], concurrency: int, on_done: Callable[[], None]
    ) -> list[Trial]:
        pending, found = iter(enumerate(items)), dict[int, Trial]()

        async def work() -> None:
            for number, item in pending:
                with suppress(_UngradedError):
                    found[number] = await self._trial(item)
                on_done()

        await asyncio.gather(*(work() for _ in range(concurrency)))
        # A budget depends on the order of the answers. By now their replies are all stored.
        budgeted = {r.name: r for r in self.team.policy.rules if any(c.at_most for c in r.check)}
        with closing(HostWindow()) as budgets:
            for number, trial in sorted(found.items()):
                if rule := budgeted.get(trial.rule or ""):
                    del found[number]
                    with suppress(_UngradedError):
                        result = await self._result(items[number], rule, budgets)
                        found[number] = trial.with_checks(rule, result)
        return [found[number] for number in sorted(found)]

    def _prompt(self, item: Item) -> Prompt:
        return Prompt.of(CHAT, {**self.request, "messages": _messages(item)})

    async def _trial(self, item: Item) -> Trial:
        prompt, policy, start = self._prompt(item), self.team.policy, time.perf_counter()
        request = await read(prompt, self.team, self.guard.resources, Calls(self.caller_for))
        ruling = await judge(request, policy, Trace())
        rule, seconds = ruling.decision.rule, time.perf_counter() - start
        for failure in (*request.remarks, *ruling.remarks):
            raise HallucibotError(f"the guard failed: {failure.cause}")
        plain = await self._result(item, None)
        under = {
            name: await self._result(item, _regardless(*each))
            for name, each in remedies(policy).items()
        }
        trial = Trial(plain, under, rule.name if rule and rule.name in under else None, seconds)
        if rule and rule.check and rule in acting_rules(policy):
            return trial.with_checks(rule, await self._result(item, rule))
        return trial

    async def _result(
        self, item: Item, rule: Rule | None, budgets: HostWindow | None = None
    ) -> Result:
        """Under that rule alone, whatever its conditions. An answer with a warning counts as
        changed, and is no less wrong."""
        rules = (rule.model_copy(update={"when": ()}),) if rule else ()
        weighs = any(step.feature.weighs for each in self.team.policy.rules for step in each.check)
        calls, start = Calls(self.caller_for, weighs=weighs), time.perf_counter()
        prompt, flow = self._prompt(item), _BudgetedFlow(self.guard, None, _EVALUATION, CHAT.path)
        flow.budgets = budgets
        await flow.admit(replace(self.team, policy=replace(self.team.policy, rules=rules)), None)
        if isinstance(sent := await flow.request(prompt, calls), Prompt):
            with suppress(StageError):
                await flow.response(await calls.send(sent))
        if calls.has_failed:
            raise _UngradedError
        record, attempt = record_of(flow.history, {}), flow.history.delivered
        deciding = flow.trace.timings_ms.get("score", 0) / 1000
        seconds = time.perf_counter() - start - deciding + calls.correction
        result = Result(0, 1, calls.tokens, seconds, changed=record.action != "pass")
        for first in flow.history.attempts[:1]:
            reaction = next((each.acted for each in first.verdicts if each.acted), None)
            result = replace(
                result, answer_risk=answer_risk_of(first, flow.history), reaction=reaction
            )
        if attempt is None or record.action == "block":
            return result
        reply = calls.replies[attempt.completion.id or ""]
        if isinstance(attempt.response, Replace):
            reply = reply.model_copy(update={"text": attempt.response.text})
        graded = (await self.grader.grade(item, item.question, reply)).verdict
        if graded == "error":
            raise _UngradedError
        is_only_checked = rule and (rule.check or rule.action == "pass")
        flagged = None if is_only_checked else await self._class_of(attempt, record)
        return replace(
            result, wrong=graded == "wrong", refused=graded in _REFUSALS, flagged=flagged
        )

    async def _class_of(self, attempt: Attempt, record: AuditRecord) -> bool:
        sent, question = attempt.sent, attempt.request.question
        scoring = self.team.scoring(self.guard.resources.scoring, sent.prompt.model)
        question = replace(question, text=record.rewritten_question or question.text)
        if sent.passages or (scoring.grounded and question.scenario == "abstractive"):
            sources = (*question.sources, *(passage.text for passage in sent.passages))
            question = replace(question, scenario="extractive", sources=sources)
        return is_flagged(await scoring.predict(question))


def _messages(item: Item) -> list[dict[str, str]]:
    lines = [f"<context>\n{item.context}\n</context>"] if item.context else []
    return [
        {"role": "system", "content": item.instruction},
        {"role": "user", "content": "\n".join([*lines, item.question, *item.lettered_choices])},
    ]


@dataclass(frozen=True, slots=True)
class LiveRun:
    request: Mapping[str, Any]
    out: Path
    key_variable: str | None
    """Holds the client's key, which as in the gateway is only for the model that it asks for."""
    judge: str | None
    budget: int | None
    concurrency: int


async def run_live(
    guard: Guard,
    team: Team,
    items: Sequence[Item],
    run: LiveRun,
    journal: Journal,
    on_done: Callable[[], None],
) -> tuple[list[Trial], str | None]:
    """The trials, and why some questions have none."""
    model = run.request["model"]
    for name in filter(None, (model, run.judge)):
        if not team.upstream_for(name):
            raise InputError(f"no upstream of the team '{team.name}' serves '{name}'")
    for name in filter(None, (model, run.judge, *team.policy.models)):
        if (serving := team.upstream_for(name)) and serving.settings.protocol != "openai":
            raise InputError(f"'{name}' must be served by an upstream with 'protocol: openai'")
    limits = httpx.Limits(max_connections=None)
    async with aclosing(guard), httpx.AsyncClient(timeout=600, limits=limits) as http:
        callers, asked = {}, team.upstream_for(model)
        for upstream in (each for each in team.upstreams if each.settings.base_url):
            settings = upstream.settings
            if settings.api_key:
                key = settings.api_key.get_secret_value()
            else:
                key = key_for(settings.base_url, run.key_variable if upstream is asked else None)
            endpoint = Endpoint(http, settings.base_url, key, RETRIES)
            slots = run.concurrency * MAX_CANDIDATES
            callers[upstream.name] = Caller(endpoint, journal, run.budget, slots)

        def caller_for(name: str) -> Caller:
            return callers[(team.upstream_for(name) or team.upstreams[0]).name]

        grading = Settings(model, grader="judge" if run.judge else "match", judge=run.judge)
        grader = Grader(grading, caller_for(run.judge or model), None)
        live = Live(guard, team, caller_for, grader, run.request)
        trials = await live.trials(items, run.concurrency, on_done)
    causes = [str(caller.stopped) for caller in callers.values() if caller.stopped]
    causes += [cause for caller in callers.values() for cause in caller.failures]
    cause = causes[0] if causes else "the judge gave no verdict"
    if not trials:
        raise HallucibotError(f"no question could be evaluated: {cause}")
    return trials, cause if len(trials) < len(items) else None
