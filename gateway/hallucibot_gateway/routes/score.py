"""`POST /v1/guard/score`: what the guard would make of a question, with no upstream call."""

import asyncio

from pydantic import ValidationError

from hallucibot_gateway.routes.call import Call
from hallucibot_guard.config.teams import Team
from hallucibot_guard.errors import MalformedRequestError, RequestError
from hallucibot_guard.guard import Guard
from hallucibot_guard.llm.backend import Backend
from hallucibot_guard.pipeline.request import Ruling, judge, read
from hallucibot_guard.question.given import GivenQuestion
from hallucibot_guard.tools.schema import describe
from hallucibot_guard.tools.tracing import Trace
from hallucibot_guard.wire.formats import format_of
from hallucibot_guard.wire.jsonbody import Json, parse_body, requested_model
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import Reply, json_reply


async def handle(call: Call) -> Reply:
    flow, body = call.flow, await call.parse(parse_body)
    found, ruling = await preview(flow.guard, call.backend.team, body, flow.trace)
    flow.note(handled="score", remarks=ruling.remarks)
    return await flow.commit(json_reply(found))


async def preview(guard: Guard, team: Team, body: Json, trace: Trace) -> tuple[Json, Ruling]:
    policy = team.policy
    if (scope := body.get("score") or policy.settings.score) not in ("factual", "all"):
        raise MalformedRequestError("'score' must be 'factual' or 'all'.", param="score")
    prompt, given = await asyncio.to_thread(_asked, body)
    request = await read(prompt, team, guard.resources, Backend(), given, scope)
    for failure in request.remarks:
        message = f"Scoring failed: {failure.cause}."
        raise RequestError(503, "guard_unavailable", message, failure=failure)
    ruling = await judge(request, policy, trace)
    decision = ruling.decision
    chosen = {"policy": policy.name, "rule": decision.rule_name, "action": decision.action}
    return request.score.as_dict() | ruling.signals.measured | chosen, ruling


def _asked(body: Json) -> tuple[Prompt, GivenQuestion | None]:
    if "question" not in body and ("messages" in body or "input" in body):
        return Prompt.of(format_of(body), body), None
    try:
        given = GivenQuestion.model_validate(body)
    except ValidationError as error:
        raise MalformedRequestError(f"{describe(error)[:500]}.") from None
    return Prompt.asking(given.question, requested_model(body)), given
