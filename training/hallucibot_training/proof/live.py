"""Try a policy on a real LLM, through the same code as the gateway."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Any

from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.config.teams import Team
from hallucibot_guard.context.answer import Attempt, Replace
from hallucibot_guard.errors import HallucibotError, StageError
from hallucibot_guard.guard import Guard
from hallucibot_guard.pipeline.request import judge, read
from hallucibot_guard.policy.schema import Rule
from hallucibot_guard.serving.flow import Flow, Host
from hallucibot_guard.serving.record import record_of
from hallucibot_guard.tools.tracing import Trace
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_training.proof.calls import Calls
from hallucibot_training.proof.trial import Result, Trial, acting_rules, is_flagged
from hallucibot_training.simulate.caller import Caller
from hallucibot_training.simulate.grading import Grader
from hallucibot_training.simulate.item import Item

_EVALUATION = Host("an evaluation", has_limits=False)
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
        prompt = Prompt.of(CHAT, {**self.request, "messages": _messages(item)})
        policy, start = self.team.policy, time.perf_counter()
        request = await read(prompt, self.team, self.guard.resources, Calls(self.caller_for))
        ruling = await judge(request, policy, Trace())
        rule, seconds = ruling.decision.rule, time.perf_counter() - start
        for failure in (*request.remarks, *ruling.remarks):
            raise HallucibotError(f"the guard failed: {failure.cause}")
        plain = await self._result(item, prompt, None)
        under = {each.name: await self._result(item, prompt, each) for each in acting_rules(policy)}
        return Trial(plain, under, rule.name if rule and rule.name in under else None, seconds)

    async def _result(self, item: Item, prompt: Prompt, rule: Rule | None) -> Result:
        """Under that rule alone, whatever its conditions. An answer with a warning counts as
        changed, and is no less wrong."""
        rules = (rule.model_copy(update={"when": ()}),) if rule else ()
        calls, start = Calls(self.caller_for), time.perf_counter()
        flow = Flow(self.guard, None, _EVALUATION, CHAT.path)
        await flow.admit(replace(self.team, policy=replace(self.team.policy, rules=rules)), None)
        if isinstance(sent := await flow.request(prompt, calls), Prompt):
            with suppress(StageError):
                await flow.response(await calls.send(sent))
        if calls.has_failed:
            raise _UngradedError
        record, attempt = record_of(flow.history, {}), flow.history.delivered
        deciding = flow.trace.timings_ms.get("score", 0) / 1000
        seconds = time.perf_counter() - start - deciding + calls.correction
        if attempt is None or record.action == "block":
            return Result(0, 1, calls.tokens, seconds, changed=True)
        reply = calls.replies[attempt.completion.id or ""]
        if isinstance(attempt.response, Replace):
            reply = reply.model_copy(update={"text": attempt.response.text})
        graded = (await self.grader.grade(item, item.question, reply)).verdict
        if graded == "error":
            raise _UngradedError
        is_only_checked = rule and rule.action == "pass"
        flagged = None if is_only_checked else await self._class_of(attempt, record)
        changed = record.action != "pass"
        return Result(
            graded == "wrong", graded in _REFUSALS, calls.tokens, seconds, changed, flagged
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
    choices = (
        f"{label}) {text}" for label, text in zip(ascii_uppercase, item.choices, strict=False)
    )
    return [
        {"role": "system", "content": _CHOOSE if item.choices else _SHORT},
        {"role": "user", "content": "\n".join([*lines, item.question, *choices])},
    ]
