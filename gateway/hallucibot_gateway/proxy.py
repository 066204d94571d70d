"""One request to `/v1`, from the socket through its flow and back."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial

from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive, Scope, Send

from hallucibot_gateway import admission, routes
from hallucibot_gateway.backend import UpstreamBackend
from hallucibot_gateway.dialects import client_route
from hallucibot_gateway.routes import Call
from hallucibot_gateway.server import CUT_OFF, GONE, SEND_WHOLE
from hallucibot_gateway.services import Services
from hallucibot_guard.errors import Failure, RequestError, describe_crash
from hallucibot_guard.serving.flow import Flow, Host
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.formats import FORMATS, MESSAGES
from hallucibot_guard.wire.jsonbody import requested_model
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import WRITE_BYTES, Reply

PROXY = Host("the gateway")


async def guarded(wire: WireFormat, call: Call) -> Reply:
    """The generating routes: one path for every API, streamed or not."""
    flow, prompt = call.flow, await call.parse(partial(Prompt.parse, wire))
    if (named := call.with_deployment(prompt.body)) is not prompt.body:
        prompt = Prompt(wire, requested_model(named), named, prompt.turns)
    sent = await flow.request(prompt, call.backend)
    if isinstance(sent, Reply):
        return sent
    with flow.trace.stage("upstream"):
        reply = await call.backend.send(sent)
    return await flow.response(reply)


@dataclass(frozen=True, slots=True)
class Route:
    handle: Callable[[Call], Awaitable[Reply]]
    method: str = "POST"
    stored: bool = True


# What is not listed is refused, so that nothing gets round the guard.
ROUTES = {
    **{path: Route(partial(guarded, wire)) for path, wire in FORMATS.items()},
    "/messages/count_tokens": Route(routes.relay),
    "/embeddings": Route(routes.relay),
    "/moderations": Route(routes.relay),
    "/rerank": Route(routes.relay),
    "/models": Route(routes.list_models, "GET"),
    "/models/{model}": Route(routes.get_model, "GET"),
    "/guard/score": Route(routes.score, stored=False),
    "/guard/feedback": Route(routes.feedback, stored=False),
}


class Proxy:
    """Plain ASGI, because Starlette's responses neither see a disconnect early nor clean up."""

    def __init__(self, services: Services) -> None:
        self._services = services

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The guard is taken once, so that a reload cannot change a request in flight.
        request, guard = Request(scope, receive), self._services.guard
        headers = admission.headers_of(request)
        key, path = admission.presented_key(headers), client_route(scope["path"])[0]
        flow = Flow(guard, self._services, PROXY, scope["path"], headers, key)
        if path.startswith(MESSAGES.path) or "anthropic-version" in headers:
            flow.wire = MESSAGES
        try:
            try:
                route, call = await self._admit(flow, request, path, key)
            except RequestError as error:
                await _deliver(flow, await flow.refuse(error), scope, send)
            except ClientDisconnect:
                if late := scope.get(CUT_OFF):
                    await flow.refuse(late)
            else:
                try:
                    with _WhileConnected(request):
                        await _serve(route, call, send)
                finally:
                    for stream in call.backend.streams:
                        await stream.aclose()
        except Exception as error:  # noqa: BLE001 - the server would log its message
            flow.remark(Failure("gateway", describe_crash(error)))
            await flow.close("failed")
        finally:
            await flow.close()

    async def _admit(self, flow: Flow, request: Request, path: str, key: str) -> tuple[Route, Call]:
        setup = flow.guard.setup
        team = admission.authenticate(setup, key).on(path)
        named = team.key_given(key)
        flow.note(team=team, key_name=named and named.name, key_tags=named.tags if named else ())
        if setup.is_open:
            admission.refuse_other_sites(request.headers)
        route = _route(request.scope["method"], path)
        await flow.admit(team, admission.end_user(request, team), stored=route.stored)
        body = await admission.read_body(request, setup.config.limits.max_body_mb)
        backend = UpstreamBackend(self._services, setup, team, request, path, key)
        backend.is_large = len(body) > routes.INLINE_BYTES
        return route, Call(flow, backend, request, body)


async def _serve(route: Route, call: Call, send: Send) -> None:
    try:
        reply = await route.handle(call)
    except Exception as error:  # noqa: BLE001 - the client still gets a reply and a record
        reply = await call.flow.refuse(error)
    await _deliver(call.flow, reply, call.request.scope, send)


async def _deliver(flow: Flow, reply: Reply, scope: Scope, send: Send) -> None:
    headers = reply.headers + flow.headers()
    if not reply.events:
        headers.append((b"content-length", b"%d" % len(reply.body)))
        send_whole = len(reply.body) <= WRITE_BYTES and scope.get(SEND_WHOLE)
        if send_whole and send_whole(scope, reply.status, headers, reply.body):
            return
    await send({"type": "http.response.start", "status": reply.status, "headers": headers})
    if reply.events:
        async with aclosing(reply.events) as events:
            async for chunk in events:
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
    last = max(0, len(reply.body) - WRITE_BYTES)
    for start in range(0, last, WRITE_BYTES):
        chunk = reply.body[start : min(last, start + WRITE_BYTES)]
        await send({"type": "http.response.body", "body": chunk, "more_body": True})
        await asyncio.sleep(0)
    await send({"type": "http.response.body", "body": reply.body[last:]})


class _WhileConnected:
    """Whatever stage the work in it has reached, that stops when the client leaves."""

    def __init__(self, request: Request) -> None:
        # Our own server says when it does, which spares each request a task.
        self._own = request.scope.get(GONE)
        self._gone = self._own or asyncio.create_task(_departure(request))
        self._task, self._has_left = asyncio.current_task(), False

    def __enter__(self) -> None:
        self._gone.add_done_callback(self._stop)

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        task, self._task = self._task, None
        self._gone.remove_done_callback(self._stop)
        if not self._own:
            self._gone.cancel()
        is_our_doing = task is not None and self._has_left and not task.uncancel()
        return is_our_doing and kind is asyncio.CancelledError

    def _stop(self, _: object) -> None:
        self._has_left = self._task is not None and self._task.cancel()


async def _departure(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


def _route(method: str, path: str) -> Route:
    if route := ROUTES.get("/models/{model}" if path.startswith("/models/") else path):
        if route.method == method:
            return route
        message = f"This route takes {route.method}."
        raise RequestError(405, "method_not_allowed", message, headers={"allow": route.method})
    served = ", ".join(f"/v1{each}" for each in ROUTES)
    message = f"This route is not served, as it would bypass the guard. These are: {served}."
    raise RequestError(404, "unknown_route", message)
