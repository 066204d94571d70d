"""A check that never ran on a request, run on what its record kept of the answer."""

import asyncio

from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.config.teams import Team
from hallucibot_guard.context.answer import Attempt, Verdict
from hallucibot_guard.context.request import Forward
from hallucibot_guard.guard import Guard
from hallucibot_guard.offline.evidence import is_altered
from hallucibot_guard.pipeline.answer import Unfinished, check
from hallucibot_guard.pipeline.plan import Plan
from hallucibot_guard.policy.schema import CheckStep
from hallucibot_guard.question.types import Passage, Question
from hallucibot_guard.tools.tracing import Trace
from hallucibot_guard.wire.completion import Completion
from hallucibot_guard.wire.prompt import Prompt

_NEEDS_ONLY_SOURCES = ("grounding", "citations")
"""Where these find nothing to check in a record, they would have found nothing in its request."""


async def rechecked(entry: Entry, step: CheckStep, guard: Guard, team: Team) -> Verdict | str:
    """The verdict on its first answer, or else what the record lacks for one."""
    first = {**entry, **next(iter(entry["attempts"] or ()), {})}
    question, answer = entry["question"] or "", first["answer"]
    given = [*(first["passages"] or ()), *(first.get("sources") or ())]
    if first.get("calls") or step.by in ("tools", "fields"):
        return "the whole request"
    if not answer or is_altered(answer):
        return "the whole answer"
    had_some = entry["scenario"] == "extractive" or entry["skipped"] == "tool_turn"
    is_lost = len(given) < len(first["passage_ids"] or ()) + had_some
    if is_lost or any(not s["text"] or s.get("cut") or is_altered(s["text"]) for s in given):
        return "the whole sources"
    if step.feature.uses_checker:
        await asyncio.to_thread(guard.load_checker)
    prompt = Prompt.asking(question, entry["model"] or "")
    request = guard.read(prompt, team, Question(question, entry["scenario"] or "abstractive"))
    passages = (Passage(s.get("id") or s["name"], s["text"], s.get("title")) for s in given)
    attempt = Attempt(1, request, Forward(prompt, tuple(passages)), None)
    attempt = await check(attempt.answered(Completion((answer,))), Plan((step,)), Trace())
    (verdict,) = attempt.verdicts
    is_moot = verdict.status == "skipped" and step.by in _NEEDS_ONLY_SOURCES
    if verdict.finding or is_moot or (given and isinstance(verdict, Unfinished)):
        return verdict
    return f"the score by '{step.by}'"
