"""A given answer, checked as live traffic is, but with no LLM."""

from collections.abc import Sequence
from typing import NamedTuple

from hallucibot_guard.context.answer import Attempt
from hallucibot_guard.context.request import Forward, Request
from hallucibot_guard.offline.reactions import reaction_due
from hallucibot_guard.pipeline.answer import check
from hallucibot_guard.pipeline.binding import Side
from hallucibot_guard.pipeline.plan import NO_CHECKS, Plan
from hallucibot_guard.pipeline.request import rehearse
from hallucibot_guard.policy.schema import ReactionStep, Rule
from hallucibot_guard.question.types import Passage
from hallucibot_guard.tools.tracing import Trace
from hallucibot_guard.wire.completion import Completion


class Judged(NamedTuple):
    attempt: Attempt
    reaction: ReactionStep | None


async def judged(
    checking: Sequence[tuple[Side, Rule]], completion: Completion, sources: Sequence[str] = ()
) -> Judged:
    """By the checks of these rules, whatever their `share`. The last rule's go first."""
    plan, request = NO_CHECKS, checking[0][0].request
    passages = tuple(Passage(str(number), text) for number, text in enumerate(sources, 1))
    for side, rule in checking:
        steps = rule.checks_as(of_baseline=side.origin == "baseline")
        read: Request | None = side.request if side.origin == "baseline" else None
        plan = Plan(steps, (), side.policy.on_error_of(rule), read) + plan
        if not passages:
            passages = getattr((await rehearse(side.request, rule, Trace())).result, "passages", ())
    attempt = Attempt(1, request, Forward(request.prompt, passages), None).answered(completion)
    attempt = await check(attempt, plan, Trace())
    return Judged(attempt, reaction_due(plan, attempt.verdicts, range(len(plan.checks))))
