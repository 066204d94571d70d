"""The application that `hallucibot serve` runs. It does without FastAPI, which is slow to load."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Self

from prometheus_client import CONTENT_TYPE_LATEST
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, Router
from starlette.types import Receive, Scope, Send

from hallucibot_gateway import admission, sidecar
from hallucibot_gateway.admission import response_of
from hallucibot_gateway.console.access import Link
from hallucibot_gateway.proxy import Proxy
from hallucibot_gateway.reload import Reloader
from hallucibot_gateway.server import SEND_WHOLE
from hallucibot_gateway.services import Services
from hallucibot_guard.config import keys
from hallucibot_guard.errors import RequestError
from hallucibot_guard.inference.queue import Lanes
from hallucibot_guard.wire.reply import error_reply

_API = ("/v1/", "/openai/")
TEAM_THREADS, SWITCH_SECONDS = 6, 0.0005


class Gateway(Starlette):
    def serving(
        self, services: Services, reloader: Reloader | None = None, link: Link | None = None
    ) -> Self:
        self._services, self._reloader = services, reloader
        self._proxy, self._sidecar = Proxy(services), sidecar.Sidecar(services)
        console = _Console(services, link)
        self.exception_handlers |= dict.fromkeys((HTTPException, RequestError), _as_our_error)
        self.router.lifespan_context, self.router.redirect_slashes = self._lifespan, False
        self.router.routes += [
            *(Route(f"{prefix}{{rest:path}}", self._proxy) for prefix in _API),
            Route(sidecar.PATH, self._sidecar.handle, methods=["POST"]),
            *(Route(path, console) for path in ("/console", "/console/{rest:path}")),
            Route("/healthz", _health),
            Route("/readyz", self._readiness),
            Route("/metrics", self._metrics),
            Route("/openapi.json", _description),
        ]
        return self

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """The proxy needs none of Starlette's layers, unless a program has added its own."""
        if scope["type"] == "http" and scope["path"].startswith(_API) and not self.user_middleware:
            # The server cancels what outlasts the drain, and would print a traceback for each.
            with suppress(asyncio.CancelledError):
                await self._proxy(scope, receive, send)
        else:
            scope.pop(SEND_WHOLE, None)  # Middleware must see each reply.
            await super().__call__(scope, receive, send)

    @asynccontextmanager
    async def _lifespan(self, _: Starlette) -> AsyncIterator[None]:
        asyncio.get_running_loop().set_default_executor(Lanes(TEAM_THREADS, "worker"))
        # The event loop waits this long for the interpreter each time that a worker has it.
        sys.setswitchinterval(SWITCH_SECONDS)
        chores = [self._services.do_chores(), self._sidecar.waiting.watch()]
        chores += [self._reloader.watch(self._services)] if self._reloader else []
        tasks = [asyncio.create_task(chore) for chore in chores]
        yield
        for task in tasks:
            task.cancel()
        await self._sidecar.waiting.aclose()
        await self._services.aclose()

    async def _readiness(self, _: Request) -> Response:
        """Services exist only once the model is warm and the indexes are built."""
        if cause := self._services.unready:
            return JSONResponse({"status": "unready", "cause": cause}, 503)
        return JSONResponse({"status": "ready", "bundle": self._services.guard.scorer.bundle_id})

    async def _metrics(self, request: Request) -> Response:
        admin = self._services.guard.setup.config.admin_key
        presented = keys.digest(admission.presented_key(request.headers))
        is_admin = admin and keys.is_among(presented, [keys.configured_digest(admin)])
        if not (is_admin or admission.is_keyless(self._services, request)):
            raise admission.unauthorized("This route needs the admin_key of the config.")
        return Response(self._services.metrics.render(), media_type=CONTENT_TYPE_LATEST)


class _Console:
    """It is loaded on its first request, since most replicas never get one."""

    def __init__(self, services: Services, link: Link | None) -> None:
        self._services, self._link = services, link
        self._router: Router | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._router is None:
            loaded = await asyncio.to_thread(self._load)
            self._router = self._router or loaded
        await self._router(scope, receive, send)

    def _load(self) -> Router:
        from hallucibot_gateway.console.routes import Console

        return Router(Console(self._services, self._link).routes(), redirect_slashes=False)


async def _health(_: Request) -> Response:
    return JSONResponse({"status": "ok"})


def _description(_: Request) -> Response:
    from hallucibot_gateway.openapi import TITLE, with_our_routes

    blank = {"openapi": "3.1.0", "info": {"title": TITLE}, "paths": {}}
    return JSONResponse(with_our_routes(blank))


async def _as_our_error(_: Request, error: HTTPException | RequestError) -> Response:
    if isinstance(error, HTTPException):
        message = f"{error.detail}. The API is under /v1: end your client's base URL with that."
        error = RequestError(error.status_code, "unknown_route", message)
    return response_of(error_reply(error))
