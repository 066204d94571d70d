"""Run the application on uvicorn."""

import contextlib
import sys

import uvicorn
from fastapi import FastAPI

DRAIN_SECONDS = 25
# Longer than the 60 s for which common load balancers keep an idle connection.
KEEP_ALIVE_SECONDS = 75


def new_server(app: FastAPI) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            app,
            # Its access log would repeat ours, with query strings that may hold keys.
            access_log=False,
            log_level="warning",
            server_header=False,
            ws="none",
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=DRAIN_SECONDS,
        )
    )


def raise_file_limit() -> None:
    """A stream holds two sockets, and the usual soft limit is 1,024 files."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 65_536 if hard == resource.RLIM_INFINITY else min(hard, 65_536)
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
