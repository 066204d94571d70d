"""A model that was chosen for a question also serves the tool turns that follow it."""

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

LastAnswered = Callable[[str, str], Awaitable[Entry | None]]
"""The team's latest record in which a field has a value."""


def question_key(request: Request, team: Team, user: str | None) -> str | None:
    """The same for a question and its tool turns. Salted with a team key, so that nobody who
    reads the audit log can test a guess at the question."""
    prompt = request.prompt
    if not (team.policy.models and (asked := sum(turn.role == "user" for turn in prompt.turns))):
        return None
    known = [team.name, user, prompt.model, asked, request.question.text]
    return hashlib.sha256(b"".join(team.digests[:1]) + json.dumps(known).encode()).hexdigest()[:32]


async def with_earlier_model(
    acted: Acted, request: Request, team: Team, key: str | None, last_answered: LastAnswered
) -> Acted:
    prompt = request.prompt
    if not (
        request.question.skipped == "tool_turn" and acted.action == "pass" and team.policy.models
    ):
        return acted
    previous = [ref.response_id for ref in prompt.format.stored_ids(prompt.body) if ref.response_id]
    if not (value := key or next(iter(previous), None)):
        return acted
    try:
        entry = await last_answered("question_key" if key else "completion_id", value)
    except StoreError as error:
        return replace(acted, remarks=(*acted.remarks, Failure("act", str(error))))
    # After a reload, the policy may no longer name it.
    others = team.policy.models - {prompt.model}
    if not (entry and entry["model"] == (prompt.model or None) and entry["model_used"] in others):
        return acted
    try:
        await request.llm.backend.require_reach(entry["model_used"])
    except StageError:
        return acted
    sent = Forward(derive.with_model(prompt, entry["model_used"]))
    remarks = (*acted.remarks, "the model that was chosen for the question")
    return Acted("escalate", sent, remarks, earlier_rule=entry["rule"] or NO_RULE)
