"""The gateway's routes, as the ASGI application that `hallucibot serve` runs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from prometheus_client import CONTENT_TYPE_LATEST
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from hallucibot_gateway import admission, sidecar
from hallucibot_gateway.console.access import Link
from hallucibot_gateway.console.routes import Console
from hallucibot_gateway.exchange import Proxy
from hallucibot_gateway.reload import Reloader
from hallucibot_gateway.replies import error_reply, response_of
from hallucibot_gateway.services import Services
from hallucibot_guard.config import keys
from hallucibot_guard.errors import RequestError

_API = ("/v1/", "/openai/")


class Application(Starlette):
    def __init__(
        self, services: Services, reloader: Reloader | None = None, link: Link | None = None
    ) -> None:
        self._services, self._reloader = services, reloader
        self._proxy, self._sidecar = Proxy(services), sidecar.Sidecar(services)
        routes = [
            *(Route(f"{prefix}{{rest:path}}", self._proxy) for prefix in _API),
            Route(sidecar.PATH, self._sidecar, methods=["POST"]),
            *Console(services, link).routes(),
            Route("/healthz", self._health),
            Route("/readyz", self._readiness),
            Route("/metrics", self._metrics),
        ]
        super().__init__(routes=routes, lifespan=self.lifespan)
        self.add_exception_handler(HTTPException, _no_such_route)
        self.router.redirect_slashes = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """The proxy needs none of Starlette's layers."""
        if scope["type"] == "http" and scope["path"].startswith(_API):
            # The server cancels what outlasts the drain, and would print a traceback for each.
            with suppress(asyncio.CancelledError):
                await self._proxy(scope, receive, send)
        else:
            await super().__call__(scope, receive, send)

    @asynccontextmanager
    async def lifespan(self, _: Starlette) -> AsyncIterator[None]:
        chores = [asyncio.create_task(self._services.do_chores())]
        if self._reloader:
            chores.append(asyncio.create_task(self._reloader.watch(self._services)))
        yield
        for chore in chores:
            chore.cancel()
        await self._sidecar.aclose()
        await self._services.aclose()

    async def _health(self, _: Request) -> Response:
        return JSONResponse({"status": "ok"})

    async def _readiness(self, _: Request) -> Response:
        """Services exist only once the model is warm and the indexes are built."""
        return JSONResponse({"status": "ready", "bundle": self._services.guard.scorer.bundle_id})

    async def _metrics(self, request: Request) -> Response:
        admin = self._services.guard.setup.config.admin_key
        presented = keys.digest(admission.presented_key(request))
        if admin and not keys.is_among(presented, [keys.configured_digest(admin)]):
            refusal = admission.unauthorized("This route needs the admin key.")
            return response_of(error_reply(refusal))
        return Response(self._services.metrics.render(), media_type=CONTENT_TYPE_LATEST)


async def _no_such_route(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    message = f"{error.detail}. The API is under /v1: end your client's base URL with that."
    return response_of(error_reply(RequestError(error.status_code, "unknown_route", message)))
