"""`POST /v1/guard/score`: what the guard would make of a question, with no upstream call."""

import asyncio

from pydantic import ValidationError

from hallucibot_gateway.call import Call
from hallucibot_gateway.replies import Reply, json_reply
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.config.setup import Team
from hallucibot_guard.errors import MalformedRequestError, RequestError
from hallucibot_guard.guard import Guard
from hallucibot_guard.judging import Judge
from hallucibot_guard.policy.conditions import Signals
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.question.given import GivenQuestion
from hallucibot_guard.question.types import Question
from hallucibot_guard.schema import describe
from hallucibot_guard.wire.guess import format_of
from hallucibot_guard.wire.jsonbody import Json, parse_body, requested_model


async def handle(call: Call) -> Reply:
    found, _ = await judged(call.guard, call.team, await call.parse(parse_body), call.record)
    call.record.action = "score"
    return json_reply(found)


async def judged(guard: Guard, team: Team, body: Json, record: AuditRecord) -> tuple[Json, Signals]:
    """Only failures go into the record."""
    policy, model = team.policy, requested_model(body)
    scope = body.get("score") or policy.settings.score
    if scope not in ("factual", "all"):
        raise MalformedRequestError("'score' must be 'factual' or 'all'.", param="score")
    question = await asyncio.to_thread(_question, body, team, model)
    judge = Judge(team, guard.pool, AuditRecord())
    score, signals = await judge.score(question, model, scope)
    if score.skipped == "error":
        record.fail("score", str(judge.record.error))
        raise RequestError(503, "guard_unavailable", f"Scoring failed: {judge.record.error}.")
    turns = () if _is_bare(body) else await asyncio.to_thread(format_of(body).turns, body)
    decision = await judge.decide(signals, guard.lookups(question.text, turns))
    if judge.record.error:
        record.fail("act", judge.record.error)
    verdict = {"policy": policy.name, "rule": decision.rule_name, "action": decision.action}
    signals = signals.model_copy(update=judge.record.signals)
    return score.as_dict() | judge.record.signals | verdict, signals


def _is_bare(body: Json) -> bool:
    return "question" in body or not ("messages" in body or "input" in body)


def _question(body: Json, team: Team, model: str) -> Question:
    options = {**team.policy.finder_options, "grounded": team.scored_as(model)[0]}
    if not _is_bare(body):
        return find_question(format_of(body).turns(body), **options)
    try:
        return GivenQuestion.model_validate(body).found(**options)
    except ValidationError as error:
        raise MalformedRequestError(f"{describe(error)[:500]}.") from None
