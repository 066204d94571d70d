"""What a rule's checks would make of an answer, from the scores that were recorded for it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from operator import itemgetter

from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.record import NOT_SAMPLED, VerdictRow, on_attempt
from hallucibot_guard.context.answer import Doubt, Finding, Verdict
from hallucibot_guard.pipeline.answer import Unfinished, bid, reaction_to
from hallucibot_guard.pipeline.plan import Plan
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import CheckStep, ReactionStep, Rule, chain_of

Reactions = tuple[str, ...]
"""To the first answer, and then to the second."""
Spend = Callable[[str, float, float], bool]
"""Counts a score towards a named budget, and says whether it is within that share."""
Score = Callable[[VerdictRow], float]
RECORDED: Score = itemgetter("score")


@dataclass(frozen=True, slots=True)
class Reacted:
    reactions: Reactions = ()
    lacks: str | None = None
    awaits_answer: bool = False
    """It would be asked again, and the record has no such second answer."""
    unrun: CheckStep | None = field(default=None, compare=False)
    """The check whose score it lacks."""


def acts(step: CheckStep) -> bool:
    return any(reaction.action != "pass" for _, reaction in step.reactions())


def reaction_due(
    plan: Plan, verdicts: Sequence[Verdict], asks_again: Collection[int] = ()
) -> ReactionStep | None:
    """The one that `react` takes, if none declines."""
    due: list[ReactionStep] = []
    for place, (step, verdict) in enumerate(zip(plan.checks, verdicts, strict=True)):
        chain = (each for _, each in chain_of(reaction_to(verdict, step, plan)))
        due += [e for e in chain if place in asks_again or e.feature.needs != "ask again"][:1]
    acting = (each for each in due if each.action != "pass")
    return max(acting, key=lambda each: each.feature.severity, default=None)


def may_ask_again(
    plan: Plan, verdicts: Sequence[Verdict], budget: str, spend: Spend | None
) -> list[int]:
    """The places of the checks that are within their `at_most`."""
    return [
        place
        for place, (step, verdict) in enumerate(zip(plan.checks, verdicts, strict=True))
        if not (step.at_most and spend) or spend(budget + step.by, *bid(verdict, step, plan))
    ]


def reactions_of(
    entry: Entry,
    rule: Rule | None,
    policy: Policy,
    in_force: Rule | None,
    spend: Spend | None,
    score: Score = RECORDED,
    rerun: Sequence[tuple[CheckStep, Verdict]] = (),
) -> Reacted:
    """`in_force` is the rule that decided at the time, if the store has it. `rerun` has the
    verdicts of checks that the record lacks."""
    if not (rule and any(map(acts, rule.check))):
        return Reacted()
    is_moved = in_force and in_force.feature != rule.feature
    if rule.action not in ("pass", "warn") and (is_moved or entry["mode"] == "shadow"):
        return Reacted(lacks="the answer to the changed request")
    plan = Plan(tuple(filter(acts, rule.check)), on_error=policy.on_error_of(rule))
    earlier = in_force.check if in_force else None

    first: list[Verdict] = []
    for step in plan.checks:
        fresh = next((verdict for each, verdict in rerun if each is step), None)
        if not (verdict := fresh or _verdict(on_attempt(entry, 1), step, earlier, score)):
            return Reacted(lacks=f"the score by '{step.by}'", unrun=step)
        first.append(verdict)
    drawn = [(s, v) for s, v in zip(plan.checks, first, strict=True) if v.reason != NOT_SAMPLED]
    plan, first = Plan(tuple(s for s, _ in drawn), on_error=plan.on_error), [v for _, v in drawn]
    for step, verdict in drawn:
        if reaction_to(verdict, step, plan) and step.share < _share_of(step, earlier):
            return Reacted(lacks="the draw for a lower share")
    budget = ascii((entry["team"], rule.name))
    if not (due := reaction_due(plan, first, may_ask_again(plan, first, budget, spend))):
        return Reacted()
    if due.feature.needs != "ask again":
        return Reacted((due.action,))

    made = [r.feature for step in earlier or () for _, r in step.reactions()]
    is_same = due.feature in made and any(v.get("acted") == due.action for v in entry["verdicts"])
    found = (_verdict(on_attempt(entry, 2), step, earlier, score) for step in plan.checks)
    if not is_same or len(second := list(filter(None, found))) < len(plan.checks):
        return Reacted((due.action,), awaits_answer=True)
    last = reaction_due(plan, second)
    return Reacted((due.action, last.action) if last else (due.action,))


def verdict_on(step: CheckStep, score: float, *, has_doubts: bool = False) -> Verdict:
    threshold = step.threshold or step.feature.default_threshold
    return Verdict(step.by, "checked", None, Finding(score, [Doubt("")] * has_doubts), threshold)


def _verdict(
    rows: Sequence[VerdictRow], step: CheckStep, earlier: Sequence[CheckStep] | None, score: Score
) -> Verdict | None:
    """None unless the record has the verdict of this check, with these settings."""
    own = [row for row in rows if row["by"] == step.by and row["status"] != "pending"]
    if earlier is not None:
        alike = [_settings(each) == _settings(step) for each in earlier if each.by == step.by]
        own = [row for row, is_alike in zip(own, alike, strict=False) if is_alike]
    if not own:
        return None
    if (row := own[0])["status"] == "checked":
        return verdict_on(step, score(row), has_doubts=bool(row.get("doubted")))
    if row.get("reason") == NOT_SAMPLED and step.share > _share_of(step, earlier):
        return None
    kind = Unfinished if row.get("unfinished") else Verdict
    return kind(step.by, row["status"], row.get("reason"))


def _settings(step: CheckStep) -> dict[str, object]:
    return step.feature.model_dump(exclude={"timeout"})


def _share_of(step: CheckStep, earlier: Sequence[CheckStep] | None) -> float:
    return next((each.share for each in earlier or () if each.by == step.by), step.share)
