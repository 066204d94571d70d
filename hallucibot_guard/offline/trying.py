"""A given request and answer, put to a team's policies as live traffic is, but with no LLM."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from hallucibot_guard.config.teams import Team
from hallucibot_guard.context.answer import Attempt
from hallucibot_guard.context.request import Forward, Request
from hallucibot_guard.guard import Guard
from hallucibot_guard.offline.reactions import reaction_due
from hallucibot_guard.pipeline.answer import check
from hallucibot_guard.pipeline.binding import Origin, Side
from hallucibot_guard.pipeline.plan import NO_CHECKS, Plan
from hallucibot_guard.pipeline.request import find, rehearse, signals_of
from hallucibot_guard.policy.schema import ReactionStep, Rule
from hallucibot_guard.question.finder import GivenQuestion
from hallucibot_guard.question.types import Passage
from hallucibot_guard.tools.tracing import Trace
from hallucibot_guard.wire.completion import Completion
from hallucibot_guard.wire.prompt import Prompt

ORIGINS: tuple[Origin, ...] = ("team", "baseline")


def sides_of(
    guard: Guard,
    team: Team,
    prompt: Prompt,
    known: Mapping[str, Any],
    given: GivenQuestion | None = None,
) -> list[Side]:
    """The team's, then that of a baseline in force. `known` has signals that are not measured."""
    sides = []
    for origin, policy in zip(ORIGINS, team.deciding, strict=False):
        reader = replace(team, policy=policy)
        request = guard.read(prompt, reader, find(prompt, reader, given))
        ruling = guard.rule_on(request, policy, signals_of(request).model_copy(update=known))
        sides.append(Side(origin, policy, request, ruling))
    return sides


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
