"""A model that was chosen for a question also serves the tool turns that follow it."""

import hashlib
import json
from typing import Protocol

from hallucibot_guard.actions.job import Job
from hallucibot_guard.config.setup import Team
from hallucibot_guard.errors import StageError
from hallucibot_guard.question.types import last_user_turn
from hallucibot_guard.wire.prompt import Prompt


class Memory(Protocol):
    """What the host knows of earlier requests."""

    async def earlier_choice(
        self, question_key: str | None, response_id: str | None
    ) -> tuple[str | None, str] | None:
        """The rule and the model of the team's last answered request with that key, or, when
        there is no key, with that completion id."""


def question_key(job: Job, team: Team) -> str | None:
    """The same for a question and its tool turns. Salted with a team key, so that nobody who
    reads the audit log can test a guess at the question."""
    turns = job.prompt.turns
    if last_user_turn(turns) is None:
        return None
    asked = sum(turn.role == "user" for turn in turns)
    known = [team.name, job.record.user, job.prompt.model, asked, job.question.text]
    return hashlib.sha256(b"".join(team.digests[:1]) + json.dumps(known).encode()).hexdigest()[:32]


async def with_earlier_model(job: Job, team: Team, memory: Memory) -> Prompt:
    prompt, record = job.prompt, job.record
    previous = [ref.response_id for ref in prompt.format.stored_ids(prompt.body) if ref.response_id]
    found = await memory.earlier_choice(record.question_key, previous[0] if previous else None)
    # After a reload, the policy may no longer name it.
    if not found or found[1] == prompt.model or found[1] not in team.policy.models:
        return prompt
    try:
        await job.check_reach(found[1])
    except StageError:
        return prompt
    record.rule = record.rule or found[0]
    record.decided = record.action = "escalate"
    record.add_note("the model that was chosen for the question")
    return prompt.with_model(found[1])
