"""`POST /v1/guard/score`: what the guard would make of a question, with no upstream call."""

import asyncio

from pydantic import ValidationError

from hallucibot_gateway.call import Call
from hallucibot_gateway.replies import Reply, json_reply
from hallucibot_guard.config.setup import Team
from hallucibot_guard.errors import MalformedRequestError, RequestError, StageError
from hallucibot_guard.guard import scoring_context
from hallucibot_guard.policy.decide import decide, signals_of
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.question.given import GivenQuestion
from hallucibot_guard.question.types import Question
from hallucibot_guard.schema import describe
from hallucibot_guard.wire.chat import Chat
from hallucibot_guard.wire.jsonbody import Json, parse_body, requested_model


async def handle(call: Call) -> Reply:
    body = await call.parse(parse_body)
    policy, model = call.team.policy, requested_model(body)
    scope = body.get("score") or policy.settings.score
    if scope not in ("factual", "all"):
        raise MalformedRequestError("'score' must be 'factual' or 'all'.", param="score")
    question = await asyncio.to_thread(_question, body, call.team, model)
    try:
        score = await call.guard.pool.score(question, scoring_context(call.team, model)[1], scope)
    except StageError as error:
        call.record.fail("score", str(error))
        raise RequestError(503, "guard_unavailable", f"Scoring failed: {error}.") from None
    decision = await asyncio.to_thread(decide, signals_of(question, score, model), policy)
    call.record.action = "score"
    verdict = {"policy": policy.name, "rule": decision.rule_name, "action": decision.action}
    return json_reply(score.as_dict() | verdict)


def _question(body: Json, team: Team, model: str) -> Question:
    options = {**team.policy.finder_options, "grounded": scoring_context(team, model)[0]}
    if "question" not in body and ("messages" in body or "input" in body):
        return find_question(Chat().turns(body), **options)
    try:
        return GivenQuestion.model_validate(body).found(**options)
    except ValidationError as error:
        raise MalformedRequestError(f"{describe(error)[:500]}.") from None
