"""Try a policy on a real LLM, through the same code as the gateway."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Any

from hallucibot_guard.actions.job import Forward, Job, Refuse
from hallucibot_guard.actions.steps import act
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.checks.inspection import Inspection
from hallucibot_guard.checks.reactions import Due
from hallucibot_guard.checks.said import Said
from hallucibot_guard.config.setup import Team
from hallucibot_guard.errors import FinalError, HallucibotError, StageError
from hallucibot_guard.guard import Guard
from hallucibot_guard.judging import Judge
from hallucibot_guard.policy.schema import Rule
from hallucibot_guard.wire.chat import Chat
from hallucibot_guard.wire.format import Progress
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_training.proof.calls import Calls
from hallucibot_training.proof.trial import Result, Trial, acting_rules, is_flagged
from hallucibot_training.simulate.caller import Caller
from hallucibot_training.simulate.grading import Grader
from hallucibot_training.simulate.item import Item
from hallucibot_training.simulate.journal import Reply

_SHORT = "Reply with a short answer only."
_CHOOSE = "Reply with the letter and the text of the best choice."
_REFUSALS = ("refused", "filtered", "empty")


class _UngradedError(HallucibotError):
    """A call failed, so the question is left out of every arm."""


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
        return [found[number] for number in sorted(found)]

    async def _trial(self, item: Item) -> Trial:
        prompt = Prompt.of(Chat(), {**self.request, "messages": _messages(item)})
        judge, start = Judge(self.team, self.guard.pool, AuditRecord()), time.perf_counter()
        job, signals = await self.guard.pipeline.start_job(prompt, judge, Calls(self.caller_for))
        rule = (await judge.decide(signals, job.lookups)).rule
        seconds = time.perf_counter() - start
        if judge.record.error:
            raise HallucibotError(f"the guard failed: {judge.record.error}")
        plain = await self._result(item, job, None)
        under = {r.name: await self._result(item, job, r) for r in acting_rules(self.team.policy)}
        return Trial(plain, under, rule.name if rule and rule.name in under else None, seconds)

    async def _result(self, item: Item, job: Job, rule: Rule | None) -> Result:
        calls, start = Calls(self.caller_for), time.perf_counter()
        job = replace(job, record=AuditRecord(action="pass"), completer=calls)
        try:
            verdict = await act(rule, self.team.policy, job) if rule else Forward(job.prompt)
            reply = None if isinstance(verdict, Refuse) else await calls.ask(verdict.prompt.body)
            if rule and rule.check and reply and isinstance(verdict, Forward):
                verdict, reply = await self._checked(rule, job, calls, verdict, reply)
        except FinalError:
            verdict, reply = Refuse("", "error"), None
        except StageError:
            raise _UngradedError from None
        seconds = time.perf_counter() - start + calls.correction
        if calls.has_failed:
            raise _UngradedError
        if isinstance(verdict, Refuse):
            return Result(0, 1, calls.tokens, seconds, changed=True)
        graded = (await self.grader.grade(item, item.question, reply)).verdict
        if graded == "error":
            raise _UngradedError
        changed = job.record.action != "pass"
        flagged = None if rule and rule.action == "pass" else await self._class_of(job, verdict)
        return Result(
            graded == "wrong", graded in _REFUSALS, calls.tokens, seconds, changed, flagged
        )

    async def _checked(
        self, rule: Rule, job: Job, calls: Calls, sent: Forward, reply: Reply
    ) -> tuple[Forward | Refuse, Reply]:
        """An answer with a warning counts as changed, and is no less wrong."""

        async def again(due: Due) -> tuple[Said, Forward] | None:
            nonlocal sent, reply
            if not (second := await due.second_request(job, sent)):
                return None
            sent, reply = second, await calls.ask(second.prompt.body)
            return Said(Progress(text=reply.text)), sent

        inspection = Inspection(self.guard.pipeline.inspector, self.team.policy, rule, job)
        said = Said(Progress(text=reply.text))
        due = await inspection.settle(said, sent, again)
        if due and due.reaction.action == "block":
            return due.refusal(sent.prompt, job.record), reply
        if due:
            due.warning(said, sent.prompt, job.record)
        return sent, reply

    async def _class_of(self, job: Job, sent: Forward) -> bool:
        grounded, model = self.team.scored_as(sent.prompt.model)
        question = replace(job.question, text=job.record.rewritten_question or job.question.text)
        if sent.passages or (grounded and question.scenario == "abstractive"):
            sources = (*question.sources, *(passage.text for passage in sent.passages))
            question = replace(question, scenario="extractive", sources=sources)
        return is_flagged((await job.pool.predict_many([question], model))[0])


def _messages(item: Item) -> list[dict[str, str]]:
    lines = [f"<context>\n{item.context}\n</context>"] if item.context else []
    choices = (
        f"{label}) {text}" for label, text in zip(ascii_uppercase, item.choices, strict=False)
    )
    return [
        {"role": "system", "content": _CHOOSE if item.choices else _SHORT},
        {"role": "user", "content": "\n".join([*lines, item.question, *choices])},
    ]
