"""`POST /v1/guard/score`: what the guard would make of a question, with no upstream call."""

import asyncio

from pydantic import ValidationError

from hallucibot_gateway.call import Call
from hallucibot_gateway.replies import Reply, json_reply
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.config.setup import Team
from hallucibot_guard.errors import MalformedRequestError, RequestError
from hallucibot_guard.judging import Judge
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.question.given import GivenQuestion
from hallucibot_guard.question.types import Question
from hallucibot_guard.schema import describe
from hallucibot_guard.wire.guess import format_of
from hallucibot_guard.wire.jsonbody import Json, parse_body, requested_model


async def handle(call: Call) -> Reply:
    body = await call.parse(parse_body)
    policy, model = call.team.policy, requested_model(body)
    scope = body.get("score") or policy.settings.score
    if scope not in ("factual", "all"):
        raise MalformedRequestError("'score' must be 'factual' or 'all'.", param="score")
    question = await asyncio.to_thread(_question, body, call.team, model)
    judge = Judge(call.team, call.guard.pool, AuditRecord())
    score, signals = await judge.score(question, model, scope)
    if score.skipped == "error":
        call.record.fail("score", str(judge.record.error))
        raise RequestError(503, "guard_unavailable", f"Scoring failed: {judge.record.error}.")
    turns = () if _is_bare(body) else await asyncio.to_thread(format_of(body).turns, body)
    decision = await judge.decide(signals, call.guard.lookups(question.text, turns))
    if judge.record.error:
        call.record.fail("act", judge.record.error)
    call.record.action = "score"
    verdict = {"policy": policy.name, "rule": decision.rule_name, "action": decision.action}
    return json_reply(score.as_dict() | judge.record.signals | verdict)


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
