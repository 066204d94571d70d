"""The risk of an answer that a program already holds."""

from dataclasses import dataclass
from typing import Any, Literal

from hallucibot_guard.context.answer import Attempt, Doubt
from hallucibot_guard.context.request import Forward, Request
from hallucibot_guard.errors import InputError
from hallucibot_guard.pipeline.answer import check
from hallucibot_guard.pipeline.plan import Plan
from hallucibot_guard.policy.schema import CheckStep
from hallucibot_guard.tools.tracing import Trace
from hallucibot_guard.wire.completion import Completion, Reader, completion_of
from hallucibot_guard.wire.formats import CHAT, MESSAGES
from hallucibot_guard.wire.jsonbody import dump_body


@dataclass(frozen=True, slots=True)
class Weighing:
    answer_risk: float | None
    """The chance that the answer is wrong. None when `skipped` says why there is none."""
    verdict: Literal["pass", "fail"] | None = None
    doubted: tuple[Doubt, ...] = ()
    why: str | None = None
    skipped: str | None = None


def completion_given(answer: Any) -> Completion:
    """From text, or from a whole reply of any API: its JSON, or the SDK's object."""
    if isinstance(answer, str):
        return completion_of(answer)
    reply = answer.model_dump(mode="json") if hasattr(answer, "model_dump") else answer
    if not (isinstance(reply, dict) and reply.keys() & {"choices", "output", "content"}):
        raise InputError(f"expected an answer's text or a whole reply, not {type(answer).__name__}")
    return Reader(MESSAGES if reply.get("content") else CHAT).read(dump_body(reply))


async def weigh(request: Request, sent: Forward, completion: Completion) -> Weighing:
    """As `by: auto` does, but with no judge."""
    plan = Plan((CheckStep.model_validate({"doubt": [0, 0]}),))
    attempt = Attempt(1, request, sent, None).answered(completion)
    (verdict,) = (await check(attempt, plan, Trace())).verdicts
    if not (found := verdict.finding):
        return Weighing(None, skipped=verdict.reason)
    doubted = tuple(found.doubted) if verdict.fails else ()
    return Weighing(found.score, "fail" if verdict.fails else "pass", doubted, found.note)
