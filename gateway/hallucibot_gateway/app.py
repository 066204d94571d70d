"""The FastAPI application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException
from starlette.routing import Route

from hallucibot_gateway import admission, sidecar
from hallucibot_gateway.console.access import Link
from hallucibot_gateway.console.routes import Console
from hallucibot_gateway.exchange import Proxy
from hallucibot_gateway.reload import Reloader
from hallucibot_gateway.replies import error_reply, response_of
from hallucibot_gateway.services import Services
from hallucibot_guard.config import keys
from hallucibot_guard.errors import RequestError
from hallucibot_guard.serving.runtime import PRUNE_SECONDS as PRUNE_SECONDS


def create_app(
    services: Services, reloader: Reloader | None = None, link: Link | None = None
) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        chores = [asyncio.create_task(services.do_chores())]
        if reloader:
            chores.append(asyncio.create_task(reloader.watch(services)))
        yield
        for chore in chores:
            chore.cancel()
        await guardrail.aclose()
        await services.aclose()

    guardrail = sidecar.Sidecar(services)
    app = FastAPI(lifespan=lifespan, openapi_url=None, redirect_slashes=False)
    for prefix in ("v1", "openai"):
        app.router.routes.append(Route(f"/{prefix}/{{rest:path}}", Proxy(services)))
    app.router.routes.append(Route(sidecar.PATH, guardrail, methods=["POST"]))
    app.router.routes.extend(Console(services, link).routes())

    @app.api_route("/healthz", methods=["GET", "HEAD"])
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.api_route("/readyz", methods=["GET", "HEAD"])
    async def readiness() -> dict[str, str]:
        """Services exist only once the model is warm, the indexes built and the store open."""
        return {"status": "ready", "bundle": services.guard.scorer.bundle_id}

    @app.get("/metrics")
    async def metrics(request: Request) -> Response:
        admin = services.guard.setup.config.admin_key
        presented = keys.digest(admission.presented_key(request))
        if admin and not keys.is_among(presented, [keys.configured_digest(admin)]):
            return _response(admission.unauthorized("This route needs the admin key."))
        return Response(services.metrics.render(), media_type=CONTENT_TYPE_LATEST)

    @app.exception_handler(HTTPException)
    async def no_such_route(_: Request, error: HTTPException) -> Response:
        message = f"{error.detail}. The API is under /v1: end your client's base URL with that."
        return _response(RequestError(error.status_code, "unknown_route", message))

    return app


def _response(error: RequestError) -> Response:
    return response_of(error_reply(error))
