"""Stateless routes that generate no answer."""

import asyncio

from hallucibot_gateway.routes.call import Call
from hallucibot_gateway.upstream import upstream_error
from hallucibot_guard.config.teams import Upstream
from hallucibot_guard.errors import MalformedRequestError, UpstreamError
from hallucibot_guard.tools.patterns import matches_any
from hallucibot_guard.wire.formats import CHAT, MESSAGES
from hallucibot_guard.wire.jsonbody import (
    dump_body,
    object_or_empty,
    objects,
    parse_body,
    requested_model,
)
from hallucibot_guard.wire.reply import Reply, json_reply

LISTING_SECONDS = 10


async def post(call: Call) -> Reply:
    body = await call.parse(parse_body)
    named = call.with_deployment(body)
    upstream = _admit(call, requested_model(named), CHAT.user(body))
    return await _relay(call, upstream, call.body if named is body else dump_body(named))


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


def _admit(call: Call, model: str, user: object = None) -> Upstream:
    call.flow.admit_model(model, user)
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
