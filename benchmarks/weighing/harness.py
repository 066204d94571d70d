"""The real gateway in a process of its own, in front of an upstream that a function plays."""

import json
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import aiohttp
import psutil
from aiohttp import web

from hallucibot_gateway.demo.processes import free_port, running


@dataclass
class Gateway:
    http: aiohttp.ClientSession
    process: psutil.Process

    async def ask(self, team: str, body: dict) -> tuple[dict, dict]:
        """The reply's headers and body."""
        headers = {"authorization": f"Bearer {key_of(team)}"}
        async with self.http.post("/v1/chat/completions", json=body, headers=headers) as reply:
            return dict(reply.headers), await reply.json()


def key_of(team: str) -> str:
    return f"benchmark-key-of-{team}"


def checking(**check: object) -> dict:
    return {"rules": [{"name": "weigh", "action": "pass", "check": check}]}


@asynccontextmanager
async def gateway(
    policies: dict[str, dict], answer: Callable[[dict], Awaitable[bytes]]
) -> AsyncIterator[Gateway]:
    """Each policy gets a team of its name."""

    async def handle(request: web.Request) -> web.Response:
        return web.Response(
            body=await answer(await request.json()), content_type="application/json"
        )

    app = web.Application()
    app.router.add_post("/v1/chat/completions", handle)
    await (runner := web.AppRunner(app)).setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    url, port = f"http://127.0.0.1:{runner.addresses[0][1]}/v1", free_port()
    config = {
        "upstreams": {"main": {"base_url": url, "api_key": "none"}},
        "teams": {team: {"keys": [key_of(team)], "policy": f"{team}.yaml"} for team in policies},
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder, origin = Path(scratch), f"http://127.0.0.1:{port}"
        for name, content in (policies | {"hallucibot": config}).items():
            (folder / f"{name}.yaml").write_text(json.dumps(content))
        command = ["hallucibot_gateway", "serve", f"--port={port}"]
        command += [f"--config={folder / 'hallucibot.yaml'}"]
        with running(command, f"{origin}/readyz", folder / "output.log") as process:
            async with aiohttp.ClientSession(origin, timeout=aiohttp.ClientTimeout()) as http:
                yield Gateway(http, psutil.Process(process.pid))
    await runner.cleanup()
