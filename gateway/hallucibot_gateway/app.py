"""The gateway as a FastAPI application, for a program that adds to it."""

from fastapi import FastAPI

from hallucibot_gateway.console.access import Link
from hallucibot_gateway.openapi import TITLE, with_our_routes
from hallucibot_gateway.reload import Reloader
from hallucibot_gateway.routing import Gateway
from hallucibot_gateway.services import Services
from hallucibot_guard.wire.jsonbody import Json


class _Extensible(Gateway, FastAPI):
    def openapi(self) -> Json:
        return with_our_routes(super().openapi())


def create_app(
    services: Services, reloader: Reloader | None = None, link: Link | None = None
) -> FastAPI:
    # FastAPI's own pages of documentation load their scripts from other hosts.
    return _Extensible(title=TITLE, docs_url=None, redoc_url=None).serving(services, reloader, link)
