"""After the reply: the lookups and checks of what is only recorded. Nothing here acts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hallucibot_guard.context.answer import Attempt
from hallucibot_guard.context.request import Forward
from hallucibot_guard.pipeline import answer as answering
from hallucibot_guard.pipeline import request as asking
from hallucibot_guard.pipeline.binding import Side
from hallucibot_guard.pipeline.plan import Plan
from hallucibot_guard.policy.schema import Rule
from hallucibot_guard.tools.tracing import Trace


def _is_rehearsed(side: Side, *, is_sampled: bool) -> bool:
    """A policy in shadow mode goes by its sample."""
    return side.is_enforced or side.origin == "candidate" or is_sampled


def is_due(sides: Sequence[Side], *, is_sampled: bool) -> bool:
    if is_sampled:
        return True
    for side in sides:
        decision = side.ruling.decision
        has_more = (decision.awaits or decision.trials) and _is_rehearsed(side, is_sampled=False)
        if has_more and (decision.is_open or any(_checking([side], is_sampled=False))):
            return True
    return False


async def looked_up(sides: Sequence[Side], trace: Trace, *, is_sampled: bool) -> tuple[Side, ...]:
    found = []
    for side in sides:
        ruling = side.ruling
        if ruling.decision.is_open and _is_rehearsed(side, is_sampled=is_sampled):
            new = await asking.judge(side.request, side.policy, trace, ruling.signals, is_late=True)
            ruling = replace(new, remarks=(*ruling.remarks, *new.remarks))
        found.append(replace(side, ruling=ruling))
    return tuple(found)


def checks_to_come(sides: Sequence[Side], *, is_sampled: bool) -> Plan:
    """Those that the answer may get, though they are chosen only after it."""
    rules = (rule for _, rule in _checking(sides, is_sampled=is_sampled))
    return Plan(tuple(step for rule in rules for step in rule.check))


def _checking(sides: Sequence[Side], *, is_sampled: bool) -> Iterator[tuple[Side, Rule]]:
    for side in sides:
        if side.origin == "candidate" or not _is_rehearsed(side, is_sampled=is_sampled):
            continue
        decision = side.ruling.decision
        rules = [trial.rule for trial in decision.trials if trial.rule.mode == "shadow"]
        rules += filter(None, [None if side.is_enforced else decision.awaits or decision.rule])
        yield from ((side, rule) for rule in rules if rule.check)


async def checked(
    attempt: Attempt, sides: Sequence[Side], trace: Trace, *, is_sampled: bool, is_answered: bool
) -> tuple[Attempt, dict[str, str]]:
    """With their verdicts after its own, and by each rule's name the reaction that would follow.

    Each rule's checks read the passages that it would have added.
    """
    own, reactions = sides[0], {}
    if is_sampled and own.policy.settings.mode == "shadow" and not attempt.sent.passages:
        rehearsed = await asking.rehearse(own.request, own.ruling.decision.rule, trace)
        attempt = attempt.remarking(*rehearsed.remarks)
        if isinstance(sent := rehearsed.result, Forward):
            found = replace(attempt.sent, passages=sent.passages, retriever=sent.retriever)
            attempt = replace(attempt, sent=found)
    for side, rule in _checking(sides, is_sampled=is_sampled) if is_answered else ():
        sent = attempt.sent
        if not sent.passages and rule is not own.ruling.decision.rule:
            rehearsed = await asking.rehearse(side.request, rule, trace)
            sent = rehearsed.result if isinstance(rehearsed.result, Forward) else sent
        plan = Plan.of(rule, side.policy, of_baseline=side.origin == "baseline")
        if side.origin == "baseline" and not side.is_enforced:
            plan = replace(plan, checks=tuple(each.marked(True, True) for each in plan.checks))
        tried = replace(attempt, request=side.request, sent=sent, remarks=())
        tried = await answering.check(tried, plan, trace)
        attempt = replace(
            attempt.remarking(*tried.remarks), verdicts=attempt.verdicts + tried.verdicts
        )
        due = (
            answering.reaction_to(verdict, step, plan)
            for verdict, step in zip(tried.verdicts, plan.checks, strict=False)
        )
        if worst := max(filter(None, due), key=lambda each: each.feature.severity, default=None):
            reactions[f"{side.origin} {rule.name}"] = worst.action
    return attempt, reactions
