"""One request to `/v1`, from the socket to its audit record."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack, aclosing
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive, Scope, Send

from hallucibot_gateway import admission
from hallucibot_gateway.call import Call
from hallucibot_gateway.connection import CUT_OFF
from hallucibot_gateway.dialects import client_route
from hallucibot_gateway.log import describe_crash
from hallucibot_gateway.replies import Reply, error_reply
from hallucibot_gateway.routes import Route, find_route
from hallucibot_gateway.services import Services
from hallucibot_guard.errors import RequestError
from hallucibot_guard.serving.host import MESSAGES
from hallucibot_guard.serving.ledger import CLIENT_LEFT as CLIENT_LEFT
from hallucibot_guard.serving.ledger import Ledger, unaudited
from hallucibot_guard.serving.spans import describe_span
from hallucibot_guard.wire.anthropic import Anthropic


class Proxy:
    """Plain ASGI, because Starlette's responses neither see a disconnect early nor clean up."""

    def __init__(self, services: Services) -> None:
        self._services = services

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await Exchange(self._services, Request(scope, receive), send).run()


class Exchange:
    def __init__(self, services: Services, request: Request, send: Send) -> None:
        self._services, self._request, self._send = services, request, send
        self._guard = services.guard
        self._key = admission.presented_key(request)
        self._ledger = Ledger(services, request.scope["path"], self._key)
        self._record = self._ledger.record
        self._path = client_route(request.scope["path"])[0]
        self._answered = False
        self._afterwards: Callable[[], Awaitable[None]] | None = None

    async def run(self) -> None:
        self._services.in_flight += 1
        self._services.metrics.open.inc()
        with self._services.tracing.request(self._request.headers) as span:
            try:
                await self._run()
            finally:
                self._services.in_flight -= 1
                self._services.metrics.open.dec()
                if span:
                    describe_span(span, self._record)

    async def _run(self) -> None:
        try:
            async with AsyncExitStack() as cleanup:
                try:
                    route, call = await self._admit(cleanup)
                except RequestError as error:
                    await self._deliver(self._reply_to(error))
                except ClientDisconnect:
                    if late := self._request.scope.get(CUT_OFF):
                        self._record.status = self._reply_to(late).status
                else:
                    await self._while_connected(self._serve(route, call))
                    # Clients hang up at the last event, which must not cancel this.
                    if self._afterwards and self._record.outcome == "complete":
                        await self._afterwards()
        except Exception as error:  # noqa: BLE001 - the server would log its message
            self._record.fail("gateway", describe_crash(error))
            self._record.outcome = "failed"
        finally:
            await self._ledger.finish()

    async def _admit(self, cleanup: AsyncExitStack) -> tuple[Route, Call]:
        request, record, guard = self._request, self._record, self._guard
        team = admission.authenticate(guard.setup, self._key).on(self._path)
        self._ledger.belongs_to(team)
        record.user = admission.end_user(request, team)
        route = find_route(request.method, request.scope["path"])
        if route.audited:
            self._ledger.retention = team.retention
        if team.settings.requests_per_minute:
            await self._services.check_rate(team)
        body = await admission.read_body(request, guard.setup.config.limits.max_body_mb)
        return route, Call(self._services, guard, team, request, record, cleanup, self._key, body)

    async def _while_connected(self, work: Coroutine[Any, Any, None]) -> None:
        """Whatever stage the work has reached, it stops when the client leaves."""

        async def watch() -> None:
            while (await self._request.receive())["type"] != "http.disconnect":
                pass
            if not self._answered:
                deadline.reschedule(0)

        watching = asyncio.create_task(watch())
        try:
            async with asyncio.timeout(None) as deadline:
                await work
        except TimeoutError:
            if not deadline.expired():
                raise
        finally:
            watching.cancel()

    async def _serve(self, route: Route, call: Call) -> None:
        try:
            reply = await route.handle(call)
        except RequestError as error:
            reply = self._reply_to(error)
        except Exception as error:  # noqa: BLE001 - the client still gets an answer and a record
            self._record.fail("gateway", describe_crash(error))
            reply = self._reply_to(RequestError(500, "internal_error", "The gateway failed."))
        self._afterwards = reply.afterwards
        await self._deliver(reply)

    def _reply_to(self, error: RequestError) -> Reply:
        self._ledger.note_error(error)
        is_anthropic = (
            self._path.startswith(MESSAGES) or "anthropic-version" in self._request.headers
        )
        return error_reply(error, Anthropic() if is_anthropic else None)

    async def _deliver(self, reply: Reply) -> None:
        """The record is committed before the first byte, and again before a stream's last event."""
        record = self._record
        record.status = reply.status
        if reply.events:
            record.outcome = "streaming"
        elif not reply.afterwards:
            record.close_verdicts()
        if not await self._ledger.save():
            reply = self._reply_to(unaudited())
            record.status = reply.status

        headers = reply.headers + self._ledger.headers()
        if not reply.events:
            headers.append((b"content-length", b"%d" % len(reply.body)))
        await self._send(
            {"type": "http.response.start", "status": reply.status, "headers": headers}
        )
        if reply.events:
            async with aclosing(reply.events) as events:
                async for chunk in events:
                    if record.outcome != "streaming":
                        await self._ledger.save()
                    await self._send(
                        {"type": "http.response.body", "body": chunk, "more_body": True}
                    )
        self._answered = True
        await self._send({"type": "http.response.body", "body": reply.body})
