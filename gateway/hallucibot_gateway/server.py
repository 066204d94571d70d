"""Run the application on uvicorn."""

import uvicorn
from starlette.types import ASGIApp

from hallucibot_gateway.addresses import raise_file_limit as raise_file_limit
from hallucibot_gateway.connection import protocol_with

DRAIN_SECONDS = 25
# Longer than the 60 s for which common load balancers keep an idle connection.
KEEP_ALIVE_SECONDS = 75


def new_server(app: ASGIApp, client_seconds: float = 60) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            app,
            # Its access log would repeat ours, with query strings that may hold keys.
            access_log=False,
            log_level="warning",
            server_header=False,
            ws="none",
            http=protocol_with(client_seconds),
            proxy_headers=False,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=DRAIN_SECONDS,
        )
    )
