"""A model that was chosen for a question also serves the tool turns that follow it, and a
conversation that only its upstream holds."""

import asyncio
import hashlib
import json
from collections.abc import Awaitable, Callable
from dataclasses import replace

from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.config.teams import Team
from hallucibot_guard.context.request import Forward, Request
from hallucibot_guard.errors import Failure, StageError, StoreError
from hallucibot_guard.llm import derive
from hallucibot_guard.pipeline.request import Acted
from hallucibot_guard.policy.schema import NO_RULE
from hallucibot_guard.wire.references import previous_reply

LastAnswered = Callable[[str, str], Awaitable[Entry | None]]
"""The team's latest record in which a field has a value."""


def question_key(request: Request, team: Team, user: str | None) -> str | None:
    """The same for a question and its tool turns. Salted with a team key, so that nobody who
    reads the audit log can test a guess at the question."""
    prompt = request.prompt
    if not (team.models and (asked := sum(turn.role == "user" for turn in prompt.turns))):
        return None
    known = [team.name, user, prompt.model, asked, request.question.text]
    return hashlib.sha256(b"".join(team.digests[:1]) + json.dumps(known).encode()).hexdigest()[:32]


async def with_earlier_model(
    acted: Acted, request: Request, team: Team, key: str | None, last_answered: LastAnswered
) -> Acted:
    prompt, backend, models = request.prompt, request.llm.backend, team.models
    previous, is_tool_turn = previous_reply(prompt.body), request.question.skipped == "tool_turn"
    # What a team does with a tool turn does not take it from the model that the baseline chose.
    bound = team.deciding[-1].models if team.deciding[1:] and acted.origin == "team" else ()
    kept = models if acted.action in ("pass", "warn") else bound
    continues = is_tool_turn and kept and (key or previous)
    may_be_elsewhere = previous and not all(map(backend.shares_storage, models))
    if not (isinstance(acted.result, Forward) and (continues or may_be_elsewhere)):
        return acted
    try:
        field, value = ("completion_id", previous) if previous else ("question_key", key)
        entry = await last_answered(field, value or "")
    except StoreError as error:
        return replace(acted, remarks=(*acted.remarks, Failure("act", str(error))))
    # After a reload, the policy may no longer name it.
    if not entry or (model := entry["model_used"]) not in models - {acted.result.prompt.model}:
        return acted
    if previous and not backend.shares_storage(model):
        why = "the model whose upstream holds the conversation"
    elif continues and model in kept and entry["model"] == (prompt.model or None):
        why = "the model that was chosen for the question"
    else:
        return acted
    try:
        await backend.require_reach(model)
    except StageError:
        return acted
    moved = await asyncio.to_thread(derive.with_model, acted.result.prompt, model)
    acted = replace(
        acted, result=replace(acted.result, prompt=moved), remarks=(*acted.remarks, why)
    )
    if acted.action != "pass":
        return acted
    return replace(acted, action="escalate", earlier_rule=entry["rule"] or NO_RULE)
