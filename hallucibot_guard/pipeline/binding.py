"""A team's policy beside the baseline. Each decides by itself, and neither can undo the other."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from hallucibot_guard.context.answer import Retry
from hallucibot_guard.context.request import Decline, Forward, Request
from hallucibot_guard.llm import derive
from hallucibot_guard.pipeline.request import Acted, Ruling, act, judge
from hallucibot_guard.policy.decide import Decision
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import chain_of
from hallucibot_guard.policy.values import Signals
from hallucibot_guard.question.types import Span
from hallucibot_guard.tools.read_only import read_only
from hallucibot_guard.tools.tracing import Trace

Origin = Literal["team", "baseline", "candidate"]
DECIDING: tuple[Origin, ...] = ("team", "baseline")
"""In the order of `Team.deciding`."""


@read_only
class Side:
    """One policy, the request as it reads it, and what it decided."""

    origin: Origin
    policy: Policy
    request: Request
    ruling: Ruling = Ruling(Signals(), Decision())

    @property
    def is_enforced(self) -> bool:
        return self.origin != "candidate" and self.policy.settings.mode == "enforce"


def strictness(action: str) -> int:
    """All that change the request are alike."""
    return {"pass": 0, "warn": 1, "block": 3}.get(action, 2)


def stricter(own: Decision, bound: Decision | None) -> Decision:
    """Between equals it is the baseline's, unless both let the request pass."""
    if bound and strictness(bound.action) >= max(strictness(own.action), bool(own.rule)):
        return bound if bound.rule or bound.fails_closed else own
    return own


def holding(sides: Sequence[Side]) -> Side:
    """Of the team's and perhaps the baseline's, the one with the stricter decision."""
    own, bound = sides[0], sides[-1]
    ours = own.ruling.decision
    return own if stricter(ours, bound.ruling.decision) is ours else bound


def as_moved(own: Side, bound: Side) -> list[Signals]:
    """The baseline's signals for each model that the team's rule may put in the client's place."""
    is_free = own.is_enforced and bound.origin == "baseline" and not _models(bound)
    return [_asking_for(model, bound) for model in _models(own)] if is_free else []


def firmer(first: Ruling, second: Ruling) -> Ruling:
    """Of one policy for two models. A block comes before a check, and a check before the rest."""

    def firmness(ruling: Ruling) -> tuple[bool, bool, int]:
        action, rule = ruling.decision.action, ruling.decision.rule
        return action == "block", bool(rule and rule.check), strictness(action)

    return max(first, second, key=firmness)


async def within_baseline(retry: Retry, first: Forward, bound: Side) -> Retry | Decline:
    """A second answer that the team asks for is bound as the first one was."""
    second, ruling = retry.forward, bound.ruling
    if second.prompt.model != first.prompt.model:
        if first.prompt.model in _models(bound):
            return Decline("not asked again: the baseline names the model")
        signals = _asking_for(second.prompt.model, bound)
        if firmer(ruling, await judge(bound.request, bound.policy, Trace(), signals)) is not ruling:
            return Decline("not asked again: the baseline is stricter with that model")
    # New passages go into the client's own prompt, which lacks all that was done to the first.
    starts_over = first.passages and second.passages is not first.passages
    if starts_over and ruling.decision.action not in ("pass", "warn"):
        return Decline("not asked again: that would undo the baseline's action")
    return retry


def _models(side: Side) -> list[str]:
    steps = (step.feature for _, step in chain_of(side.ruling.decision.rule))
    return [model for step in steps if (model := getattr(step, "model", None))]


def _asking_for(model: str, side: Side) -> Signals:
    return side.ruling.signals.model_copy(update={"model": model})


async def act_alone(side: Side, trace: Trace) -> Acted:
    if side.ruling.decision.fails_closed:
        return Acted("block", None, origin=side.origin)
    acted = await act(side.request, side.ruling.decision, side.policy, trace)
    return acted if acted.origin == side.origin else replace(acted, origin=side.origin)


async def act_together(own: Side, bound: Side, trace: Trace) -> Acted:
    """A refusal by either holds. Otherwise the baseline acts last, on what the team made."""
    if bound.ruling.decision.action == "block":
        return await act_alone(bound, trace)
    first = await act_alone(own, trace)
    if not isinstance(made := first.result, Forward):
        return first
    second = await act_alone(_upon(bound, made), trace)
    if isinstance(second.result, Forward) and made.retriever == (second.result.retriever or ""):
        # The same documents are given once.
        moved = await asyncio.to_thread(derive.with_model, own.request.prompt, made.prompt.model)
        made = Forward(moved, warnings=made.warnings)
        second = await act_alone(_upon(bound, made), trace)
    leads = second if strictness(second.action) >= max(strictness(first.action), 1) else first
    remarks, candidates = first.remarks + second.remarks, first.candidates + second.candidates
    result = _joined(made, last) if isinstance(last := second.result, Forward) else last
    is_joint = own.request.prompt is not made.prompt and second.action != "pass"
    beside = (first if leads is second else second).action if isinstance(last, Forward) else "pass"
    return Acted(leads.action, result, remarks, candidates, None, leads.origin, is_joint, beside)


def _upon(side: Side, made: Forward) -> Side:
    """With the question's place in the changed prompt, for a rewrite."""
    request, question = side.request, side.request.question
    if span := question.span:
        own = request.prompt.turns[span.turn].as_sent[span.start : span.end]
        text, turns = made.rewritten_question or own, made.prompt.turns
        start = turns[span.turn].as_sent.rfind(text) if span.turn < len(turns) else -1
        span = Span(span.turn, start, start + len(text)) if start >= 0 else None
    changed = replace(request, prompt=made.prompt, question=replace(question, span=span))
    return side if made.prompt is request.prompt else replace(side, request=changed)


def _joined(first: Forward, last: Forward) -> Forward:
    return Forward(
        last.prompt,
        last.passages + first.passages,
        last.retriever or first.retriever,
        last.rewritten_question or first.rewritten_question,
        first.candidates + last.candidates,
        first.shows_sources or last.shows_sources,
        tuple(dict.fromkeys(last.warnings + first.warnings)),
    )
