"""The routes under `/v1` that generate no answer: our own, and those that are only relayed."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import field, replace
from typing import TypeVar

from starlette.requests import Request

from hallucibot_gateway import admission, dialects
from hallucibot_gateway.backend import UpstreamBackend
from hallucibot_gateway.upstream import upstream_error
from hallucibot_guard.audit.labels import GivenLabel
from hallucibot_guard.config.keys import digest
from hallucibot_guard.config.teams import Team, Upstream
from hallucibot_guard.errors import (
    MalformedRequestError,
    RequestError,
    UpstreamError,
)
from hallucibot_guard.guard import Guard
from hallucibot_guard.llm.backend import Backend
from hallucibot_guard.pipeline.binding import DECIDING, Side, holding
from hallucibot_guard.pipeline.request import Ruling, read
from hallucibot_guard.pipeline.sides import ruled
from hallucibot_guard.question.finder import GivenQuestion
from hallucibot_guard.serving.feedback import take_feedback
from hallucibot_guard.serving.flow import Flow
from hallucibot_guard.tools.patterns import matches_any
from hallucibot_guard.tools.read_only import read_only
from hallucibot_guard.tools.tracing import Trace
from hallucibot_guard.wire.formats import CHAT, MESSAGES, format_of
from hallucibot_guard.wire.jsonbody import (
    Json,
    dump_body,
    object_or_empty,
    objects,
    parse_body,
    requested_model,
)
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import Reply, json_reply

# Up to this size, parsing is quicker than a hop to a thread.
INLINE_BYTES = 64_000
T = TypeVar("T")
LISTING_SECONDS = 10


@read_only
class Call:
    """One admitted request."""

    flow: Flow
    backend: UpstreamBackend
    request: Request
    body: bytes = field(repr=False)

    async def parse(self, parser: Callable[[bytes], T]) -> T:
        if self.backend.is_large:
            return await asyncio.to_thread(parser, self.body)
        return parser(self.body)

    def with_deployment(self, body: Json) -> Json:
        """As at Azure, the deployment in the URL wins over the body's model."""
        deployment = dialects.client_route(self.request.scope["path"])[1]
        return body if deployment in (None, body.get("model")) else {**body, "model": deployment}


async def score(call: Call) -> Reply:
    flow, body = call.flow, await call.parse(parse_body)
    history, named = flow.history, body.get("user")
    user = history.user or (named if isinstance(named, str) else None)
    user = user or digest(call.backend.key or call.backend.team.name).hex()
    caller = {"user": user, "key": history.key_name, "tags": history.key_tags}
    found, ruling = await preview(flow.guard, call.backend.team, body, flow.trace, caller)
    flow.note(handled="score", remarks=ruling.remarks)
    return await flow.commit(json_reply(found))


async def preview(
    guard: Guard, team: Team, body: Json, trace: Trace, caller: Json | None = None
) -> tuple[Json, Ruling]:
    """The team's own score, and the stricter of its decision and the baseline's."""
    if (scope := body.get("score") or None) not in (None, "factual", "all"):
        raise MalformedRequestError("'score' must be 'factual' or 'all'.", param="score")
    prompt, given = await asyncio.to_thread(_asked, body)
    unruled = []
    for origin, policy in zip(DECIDING, team.deciding, strict=False):
        reader = replace(team, policy=policy)
        request = await read(prompt, reader, guard.resources, Backend(), given, scope)
        for failure in request.remarks:
            message = f"Scoring failed: {failure.cause}."
            raise RequestError(503, "guard_unavailable", message, failure=failure)
        unruled.append(Side(origin, policy, request))
    sides = await ruled(unruled, caller or {}, trace, looks_up=True)
    decision = (held := holding(sides)).ruling.decision
    chosen = {"policy": held.policy.name, "rule": decision.rule_name, "action": decision.action}
    measured = sides[-1].ruling.signals.measured | sides[0].ruling.signals.measured
    return sides[0].request.score.as_dict() | measured | chosen, held.ruling


def _asked(body: Json) -> tuple[Prompt, GivenQuestion | None]:
    if "question" not in body and ("messages" in body or "input" in body):
        return Prompt.of(format_of(body), body), None
    given = admission.body_as(GivenQuestion, body)
    return Prompt.asking(given.question, requested_model(body)), given


async def feedback(call: Call) -> Reply:
    given = admission.body_as(GivenLabel, await call.parse(parse_body))
    return await take_feedback(given, call.backend.team.name, call.flow, call.backend.services)


async def relay(call: Call) -> Reply:
    body = await call.parse(parse_body)
    named = call.with_deployment(body)
    upstream = _admit(call, requested_model(named), MESSAGES.users(body))
    await call.backend.require_own(body, upstream)
    if named is body:
        return await _relay(call, upstream, call.body)
    return await _relay(call, upstream, await call.parse(lambda _: dump_body(named, gently=True)))


async def get_model(call: Call) -> Reply:
    model = requested_model({"model": call.backend.path.removeprefix("/models/")})
    # Such a name would lead to another of the upstream's routes.
    if any(part in ("", ".", "..") for part in model.replace("\\", "/").split("/")):
        raise MalformedRequestError("That is not a model's name.", param="model")
    return await _relay(call, _admit(call, model), None)


async def list_models(call: Call) -> Reply:
    """The models that the team can really use, from each of its upstreams that answers."""
    team = call.backend.team
    if not team.upstreams:
        return await call.flow.commit(json_reply({"object": "list", "data": []}))
    first = team.upstreams[0]
    if len(team.upstreams) == 1 and team.settings.models == first.settings.models == ("*",):
        return await _relay(call, first, None)

    call.flow.note(handled="relay")
    with call.flow.trace.stage("upstream"):
        replies = await asyncio.gather(*(_listing(call, each) for each in team.upstreams))
    if not any(isinstance(reply, Reply) and reply.status == 200 for reply in replies):
        if isinstance(replies[0], UpstreamError):
            raise replies[0]
        return await call.flow.commit(replies[0])
    models = [
        model
        for upstream, reply in zip(team.upstreams, replies, strict=True)
        if isinstance(reply, Reply)
        for model in objects(object_or_empty(reply.body).get("data"))
        if matches_any(name := str(model.get("id")), team.settings.models)
        and any(
            team.on(path).upstream_for(name) is upstream
            for path in (CHAT.path, MESSAGES.path)
            if upstream.settings.speaks(path)
        )
    ]
    return await call.flow.commit(json_reply({"object": "list", "data": models}))


def _admit(call: Call, model: str, users: Sequence[object] = ()) -> Upstream:
    call.flow.admit_model(model, users)
    call.backend.model = model
    return call.backend.upstream_for(model)


async def _relay(call: Call, upstream: Upstream, body: bytes | None) -> Reply:
    flow, backend = call.flow, call.backend
    flow.note(handled="relay", upstream=upstream.name)
    with flow.trace.stage("upstream"):
        reply = await backend.forward(upstream, backend.path, backend.model, body)
    return await flow.commit(reply)


async def _listing(call: Call, upstream: Upstream) -> Reply | UpstreamError:
    try:
        async with asyncio.timeout(LISTING_SECONDS):
            return await call.backend.forward(upstream, call.backend.path, "", None)
    except TimeoutError:
        return upstream_error(upstream, f"listed nothing in {LISTING_SECONDS} s", timed_out=True)
    except UpstreamError as error:
        return error
