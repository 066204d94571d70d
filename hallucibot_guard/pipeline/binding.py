"""A team's policy beside the baseline. Each decides by itself, and neither can undo the other."""

import asyncio
from dataclasses import replace
from typing import Literal, NamedTuple

from hallucibot_guard.context.request import Forward, Request
from hallucibot_guard.llm import derive
from hallucibot_guard.pipeline.request import Acted, Ruling, act
from hallucibot_guard.policy.decide import Decision
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.question.types import Span
from hallucibot_guard.tools.tracing import Trace

Origin = Literal["team", "baseline", "candidate"]


class Side(NamedTuple):
    """One policy, the request as it reads it, and what it decided."""

    origin: Origin
    policy: Policy
    request: Request
    ruling: Ruling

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


async def act_alone(side: Side, trace: Trace) -> Acted:
    if side.ruling.decision.fails_closed:
        return Acted("block", None, origin=side.origin)
    acted = await act(side.request, side.ruling.decision, side.policy, trace)
    return replace(acted, origin=side.origin)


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
    return Acted(leads.action, result, remarks, candidates, origin=leads.origin, is_joint=is_joint)


def _upon(side: Side, made: Forward) -> Side:
    """With the question's place in the changed prompt, for a rewrite."""
    request, question = side.request, side.request.question
    if span := question.span:
        own = request.prompt.turns[span.turn].as_sent[span.start : span.end]
        text, turns = made.rewritten_question or own, made.prompt.turns
        start = turns[span.turn].as_sent.rfind(text) if span.turn < len(turns) else -1
        span = Span(span.turn, start, start + len(text)) if start >= 0 else None
    changed = replace(request, prompt=made.prompt, question=replace(question, span=span))
    return side if made.prompt is request.prompt else side._replace(request=changed)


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
