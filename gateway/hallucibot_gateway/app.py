"""The gateway as a FastAPI application, for a program that adds its own routes or middleware."""

from fastapi import FastAPI

from hallucibot_gateway.asgi import Application
from hallucibot_gateway.console.access import Link
from hallucibot_gateway.reload import Reloader
from hallucibot_gateway.services import Services
from hallucibot_guard.serving.runtime import PRUNE_SECONDS as PRUNE_SECONDS


def create_app(
    services: Services, reloader: Reloader | None = None, link: Link | None = None
) -> FastAPI:
    plain = Application(services, reloader, link)
    app = FastAPI(lifespan=plain.lifespan, openapi_url=None, redirect_slashes=False)
    app.router.routes.extend(plain.routes)
    app.exception_handlers.update(plain.exception_handlers)
    return app
