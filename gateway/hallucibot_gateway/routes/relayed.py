"""Stateless routes that generate no answer."""

import asyncio

from hallucibot_gateway.call import Call, whole_reply
from hallucibot_gateway.replies import Reply, json_reply
from hallucibot_gateway.upstream import upstream_error
from hallucibot_guard.config.setup import Upstream
from hallucibot_guard.errors import MalformedRequestError, UpstreamError
from hallucibot_guard.patterns import matches_any
from hallucibot_guard.serving.host import CHAT, MESSAGES
from hallucibot_guard.wire.jsonbody import (
    dump_body,
    object_or_empty,
    objects,
    parse_body,
    requested_model,
)

LISTING_SECONDS = 10


async def post(call: Call) -> Reply:
    body = await call.parse(parse_body)
    call.note_user(body)
    named = call.with_deployment(body)
    upstream = call.admit_model(requested_model(named))
    return await _relay(call, upstream, call.body if named is body else dump_body(named))


async def get_model(call: Call) -> Reply:
    model = requested_model({"model": call.path.removeprefix("/models/")})
    # Such a name would lead to another of the upstream's routes.
    if any(part in ("", ".", "..") for part in model.replace("\\", "/").split("/")):
        raise MalformedRequestError("That is not a model's name.", param="model")
    return await _relay(call, call.admit_model(model), None)


async def list_models(call: Call) -> Reply:
    """The models that the team can really use, from each of its upstreams that answers."""
    team = call.team
    if not team.upstreams:
        return json_reply({"object": "list", "data": []})
    first = team.upstreams[0]
    if len(team.upstreams) == 1 and team.settings.models == first.settings.models == ("*",):
        return await _relay(call, first, None)

    call.record.action = "relay"
    replies = await asyncio.gather(*(_listing(call, upstream) for upstream in team.upstreams))
    if not any(isinstance(reply, Reply) and reply.status == 200 for reply in replies):
        if isinstance(replies[0], UpstreamError):
            raise replies[0]
        return replies[0]
    models = [
        model
        for upstream, reply in zip(team.upstreams, replies, strict=True)
        if isinstance(reply, Reply)
        for model in objects(object_or_empty(reply.body).get("data"))
        if matches_any(name := str(model.get("id")), team.settings.models)
        and any(
            team.on(path).upstream_for(name) is upstream
            for path in (CHAT, MESSAGES)
            if upstream.settings.speaks(path)
        )
    ]
    return json_reply({"object": "list", "data": models})


async def _relay(call: Call, upstream: Upstream, body: bytes | None) -> Reply:
    record = call.record
    record.action, record.upstream, record.model_used = "relay", upstream.name, record.model
    with record.timing("upstream"):
        return await whole_reply(await call.forward(upstream, body))


async def _listing(call: Call, upstream: Upstream) -> Reply | UpstreamError:
    try:
        async with asyncio.timeout(LISTING_SECONDS):
            return await whole_reply(await call.forward(upstream, None))
    except TimeoutError:
        return upstream_error(upstream, f"listed nothing in {LISTING_SECONDS} s", timed_out=True)
    except UpstreamError as error:
        return error
