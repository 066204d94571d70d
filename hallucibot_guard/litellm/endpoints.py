"""The routes that the plugin adds to LiteLLM's server: feedback and metrics."""

import asyncio
from contextlib import suppress
from typing import Annotated, Any

from litellm.proxy import proxy_server
from litellm.proxy._types import LiteLLMRoutes
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY

from hallucibot_guard.audit.labels import GivenLabel
from hallucibot_guard.config import keys
from hallucibot_guard.errors import InputError, MalformedRequestError, RequestError
from hallucibot_guard.litellm.caller import of_the_key
from hallucibot_guard.serving.feedback import take_feedback
from hallucibot_guard.serving.flow import Flow, Host
from hallucibot_guard.serving.runtime import Runtime
from hallucibot_guard.tools.schema import parsed
from hallucibot_guard.wire.jsonbody import parse_body
from hallucibot_guard.wire.reply import Reply, error_reply

PLUGIN = Host("the LiteLLM plugin", has_limits=False, hands_over=True)
FEEDBACK, METRICS = ("/v1/guard/feedback", "/guard/feedback"), "/hallucibot/metrics"
MAX_FEEDBACK_BYTES = 64_000
Caller = Annotated[Any, proxy_server.Depends(proxy_server.user_api_key_auth)]


def add_endpoints(runtime: Runtime) -> None:
    async def feedback(request: proxy_server.Request, who: Caller) -> Any:
        flow = Flow(runtime.guard, runtime, PLUGIN, FEEDBACK[0], request.headers)
        try:
            team = flow.guard.setup.litellm_team(who.team_id, who.team_alias)
            flow.note(**of_the_key(who))
            await flow.admit(team, None, stored=False)
            given = _label(await request.body())
            return _response(await take_feedback(given, team.name, flow, runtime))
        except Exception as error:  # noqa: BLE001 - the client still gets a reply
            return _response(await flow.refuse(error))
        finally:
            await flow.close()

    async def metrics(request: proxy_server.Request) -> Any:
        admin, master = runtime.guard.setup.config.admin_key, proxy_server.master_key
        known = [keys.configured_digest(admin)] if admin else []
        known += [keys.digest(master)] if master else []
        presented = request.headers.get("authorization", "").partition(" ")[2].strip()
        if not keys.is_among(keys.digest(presented), known):
            message = "This route needs the admin_key of the guard's config, or the master key."
            return _response(error_reply(RequestError(401, "invalid_api_key", message)))
        text = await asyncio.to_thread(runtime.metrics.render)
        return proxy_server.Response(text, media_type=CONTENT_TYPE_LATEST)

    routes = proxy_server.app.router.routes
    for path in FEEDBACK:
        proxy_server.app.add_api_route(path, feedback, methods=["POST"], include_in_schema=False)
        routes.insert(0, routes.pop())  # Some of LiteLLM's own take any path.
        # On a route that is in none of its lists, LiteLLM admits only its admins.
        LiteLLMRoutes.openai_routes.value.append(path)
        LiteLLMRoutes.llm_api_routes.value.append(path)
    proxy_server.app.add_api_route(METRICS, metrics, include_in_schema=False)
    routes.insert(0, routes.pop())
    with suppress(ValueError):  # Another entry of the plugin has these names.
        REGISTRY.register(runtime.metrics)


def _label(body: bytes) -> GivenLabel:
    if len(body) > MAX_FEEDBACK_BYTES:
        message = f"The body is larger than the limit of {MAX_FEEDBACK_BYTES:,} bytes."
        raise RequestError(413, "request_too_large", message)
    try:
        return parsed(GivenLabel, parse_body(body))
    except InputError as error:
        raise MalformedRequestError(f"{error}.") from None


def _response(reply: Reply) -> Any:
    headers = {name.decode(): value.decode() for name, value in reply.headers}
    return proxy_server.Response(reply.body, reply.status, headers)
