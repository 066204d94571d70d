"""Each policy that bears on a request: the team's, the baseline and the candidate."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from hallucibot_guard.config.teams import Team
from hallucibot_guard.context.request import Request, Resources
from hallucibot_guard.llm.backend import Backend
from hallucibot_guard.pipeline import request as asking
from hallucibot_guard.pipeline.binding import (
    Origin,
    Side,
    act_alone,
    act_together,
    as_moved,
    firmer,
)
from hallucibot_guard.pipeline.plan import NO_CHECKS, Plan
from hallucibot_guard.pipeline.request import Acted
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.scorer import Score
from hallucibot_guard.tools.tracing import Trace
from hallucibot_guard.wire.prompt import Prompt


async def own_side(
    prompt: Prompt, team: Team, resources: Resources, backend: Backend, trace: Trace
) -> Side:
    """It has read the request, unless its policy is off, and has not decided yet."""
    if team.policy.settings.mode == "off":
        unread = Question(""), Score("abstractive")
        request = asking.request_of(prompt, *unread, team, resources, backend)
    else:
        with trace.stage("score"):
            request = await asking.read(prompt, team, resources, backend)
    return Side("team", team.policy, request)


async def decided(own: Side, team: Team, caller: dict[str, Any], trace: Trace) -> tuple[Side, ...]:
    """The team's comes first."""
    sides = [own]
    others: tuple[tuple[Origin, Policy | None], ...]
    others = ("baseline", team.baseline), ("candidate", team.candidate)
    for origin, policy in others:
        if policy and policy.settings.mode != "off":
            with trace.stage("score"):
                request = await _as_read_by(policy, sides, team)
            sides.append(Side(origin, policy, request))
    with trace.stage("decide", timed=False):
        return await ruled(sides, caller, trace)


async def ruled(
    sides: Sequence[Side],
    caller: Mapping[str, Any],
    trace: Trace,
    *,
    looks_up: bool | None = None,
    is_late: bool = False,
) -> tuple[Side, ...]:
    """Each with its decision. By default, what is only recorded looks nothing up, so that it
    delays nobody."""
    found: list[Side] = []
    for side in sides:
        may = side.is_enforced if looks_up is None else looks_up
        origin, policy, request = side.origin, side.policy, side.request
        judge = partial(asking.judge, request, policy, trace, looks_up=may, is_late=is_late)
        ruling = await judge(asking.signals_of(request, caller))
        for signals in as_moved(found[0], replace(side, ruling=ruling)) if found else ():
            moved = await judge(signals)
            ruling = replace(firmer(ruling, moved), remarks=ruling.remarks + moved.remarks)
        found.append(Side(origin, policy, request, ruling))
    return tuple(found)


async def _as_read_by(policy: Policy, sides: Sequence[Side], team: Team) -> Request:
    """By its own settings, so that a team's `question_patterns` or `score` hide nothing from it."""
    for side in sides:
        if side.policy.settings.mode != "off" and side.policy.reads_like(policy):
            return side.request
    first = sides[0].request
    own = await asking.read(
        first.prompt, replace(team, policy=policy), first.resources, first.llm.backend
    )
    return replace(own, llm=first.llm)


async def acted(sides: Sequence[Side], trace: Trace) -> Acted:
    match [side for side in sides if side.is_enforced]:
        case [own, bound]:
            return await act_together(own, bound, trace)
        case [side]:
            return await act_alone(side, trace)
    return asking.untouched(sides[0].request.prompt)


def plan_of(sides: Sequence[Side]) -> Plan:
    """The checks that are enforced, the baseline's first."""
    plan = NO_CHECKS
    for side in sides:
        if side.is_enforced and (rule := side.ruling.decision.rule) and rule.check:
            own = Plan.of(rule, side.policy, of_baseline=side.origin == "baseline")
            if side.request is not sides[0].request:
                own = replace(own, baseline_request=side.request)
            plan = own if plan is NO_CHECKS else own + plan
    bound = next((side for side in sides[1:] if side.is_enforced), None) if plan.checks else None
    return replace(plan, baseline=bound) if bound else plan
