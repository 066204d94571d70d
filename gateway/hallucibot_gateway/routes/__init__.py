"""Every `/v1` route. What is not listed is refused, so that nothing gets round the guard."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from hallucibot_gateway.call import Call
from hallucibot_gateway.dialects import client_route
from hallucibot_gateway.replies import Reply
from hallucibot_gateway.routes import feedback, guarded, relayed, score
from hallucibot_guard.errors import RequestError
from hallucibot_guard.wire.anthropic import Anthropic
from hallucibot_guard.wire.chat import Chat
from hallucibot_guard.wire.responses import Responses


@dataclass(frozen=True, slots=True)
class Route:
    method: str
    path: str
    handle: Callable[[Call], Awaitable[Reply]]
    audited: bool = True


ROUTES = (
    Route("POST", "/v1/chat/completions", partial(guarded.handle, Chat())),
    Route("POST", "/v1/responses", partial(guarded.handle, Responses())),
    Route("POST", "/v1/messages", partial(guarded.handle, Anthropic())),
    Route("POST", "/v1/messages/count_tokens", relayed.post),
    Route("POST", "/v1/embeddings", relayed.post),
    Route("POST", "/v1/moderations", relayed.post),
    Route("POST", "/v1/rerank", relayed.post),
    Route("GET", "/v1/models", relayed.list_models),
    Route("GET", "/v1/models/{model}", relayed.get_model),
    Route("POST", "/v1/guard/score", score.handle, audited=False),
    Route("POST", "/v1/guard/feedback", feedback.handle, audited=False),
)
_BY_PATH = {route.path: route for route in ROUTES}


def find_route(method: str, path: str) -> Route:
    path = "/v1" + client_route(path)[0]
    if path == "/v1/completions":
        message = "Text completions are not served, as they would bypass the guard. "
        raise RequestError(404, "unknown_route", f"{message}Use /v1/chat/completions.")
    if path.startswith("/v1/models/"):
        path = "/v1/models/{model}"
    route = _BY_PATH.get(path)
    if route is None:
        served = ", ".join(route.path for route in ROUTES)
        message = f"This route is not served, as it would bypass the guard. These are: {served}."
        raise RequestError(404, "unknown_route", message)
    if route.method != method:
        message = f"{route.path} takes {route.method}."
        raise RequestError(405, "method_not_allowed", message, headers={"allow": route.method})
    return route
