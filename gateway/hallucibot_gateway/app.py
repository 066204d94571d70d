"""The gateway's application. `hallucibot serve` runs it, and a program can add to it."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from fastapi import FastAPI
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from hallucibot_gateway import admission, sidecar
from hallucibot_gateway.admission import response_of
from hallucibot_gateway.console.access import Link
from hallucibot_gateway.console.routes import Console
from hallucibot_gateway.proxy import Proxy
from hallucibot_gateway.reload import Reloader
from hallucibot_gateway.services import Services
from hallucibot_guard.config import keys
from hallucibot_guard.errors import RequestError
from hallucibot_guard.inference.queue import Lanes
from hallucibot_guard.wire.jsonbody import Json
from hallucibot_guard.wire.reply import error_reply

_API = ("/v1/", "/openai/")
TEAM_THREADS, SWITCH_SECONDS = 6, 0.0005


class _Gateway(FastAPI):
    proxy: Proxy

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """The proxy needs none of FastAPI's layers, unless a program has added its own."""
        if scope["type"] == "http" and scope["path"].startswith(_API) and not self.user_middleware:
            # The server cancels what outlasts the drain, and would print a traceback for each.
            with suppress(asyncio.CancelledError):
                await self.proxy(scope, receive, send)
        else:
            await super().__call__(scope, receive, send)

    def openapi(self) -> Json:
        from hallucibot_gateway.openapi import with_our_routes

        return with_our_routes(super().openapi())


def create_app(
    services: Services, reloader: Reloader | None = None, link: Link | None = None
) -> FastAPI:
    guardrail = sidecar.Sidecar(services)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        asyncio.get_running_loop().set_default_executor(Lanes(TEAM_THREADS, "worker"))
        # The event loop waits this long for the interpreter each time that a worker has it.
        sys.setswitchinterval(SWITCH_SECONDS)
        chores = [services.do_chores(), guardrail.waiting.watch()]
        chores += [reloader.watch(services)] if reloader else []
        tasks = [asyncio.create_task(chore) for chore in chores]
        yield
        for task in tasks:
            task.cancel()
        await guardrail.waiting.aclose()
        await services.aclose()

    async def health(_: Request) -> Response:
        return JSONResponse({"status": "ok"})

    async def readiness(_: Request) -> Response:
        """Services exist only once the model is warm and the indexes are built."""
        if cause := services.unready:
            return JSONResponse({"status": "unready", "cause": cause}, 503)
        return JSONResponse({"status": "ready", "bundle": services.guard.scorer.bundle_id})

    async def metrics(request: Request) -> Response:
        admin = services.guard.setup.config.admin_key
        presented = keys.digest(admission.presented_key(request.headers))
        is_admin = admin and keys.is_among(presented, [keys.configured_digest(admin)])
        if not (is_admin or admission.is_keyless(services, request)):
            raise admission.unauthorized("This route needs the admin_key of the config.")
        return Response(services.metrics.render(), media_type=CONTENT_TYPE_LATEST)

    # FastAPI's own pages of documentation load their scripts from other hosts.
    app = _Gateway(
        title="hallucibot-guard",
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        exception_handlers={HTTPException: _as_our_error, RequestError: _as_our_error},
    )
    app.proxy = Proxy(services)
    app.router.routes += [
        *(Route(f"{prefix}{{rest:path}}", app.proxy) for prefix in _API),
        Route(sidecar.PATH, guardrail.handle, methods=["POST"]),
        *Console(services, link).routes(),
        Route("/healthz", health),
        Route("/readyz", readiness),
        Route("/metrics", metrics),
    ]
    return app


async def _as_our_error(_: Request, error: HTTPException | RequestError) -> Response:
    if isinstance(error, HTTPException):
        message = f"{error.detail}. The API is under /v1: end your client's base URL with that."
        error = RequestError(error.status_code, "unknown_route", message)
    return response_of(error_reply(error))
