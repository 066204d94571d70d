"""One request to `/v1`, from the socket to its audit record."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack, aclosing, suppress
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive, Scope, Send

from hallucibot_gateway import admission
from hallucibot_gateway.call import Call
from hallucibot_gateway.headers import decision_headers
from hallucibot_gateway.log import describe_crash
from hallucibot_gateway.replies import Reply, error_reply
from hallucibot_gateway.routes import Route, find_route
from hallucibot_gateway.services import Services
from hallucibot_guard.audit.entry import Entry, to_entry
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.audit.verdicts import doubted_texts
from hallucibot_guard.config.schema import Retention
from hallucibot_guard.errors import FinalError, RequestError, StoreError, UpstreamError

CLIENT_LEFT = 499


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
        self._record = AuditRecord(route=request.scope["path"])
        self._retention: Retention | None = None
        self._saved: Entry | None = None
        self._answered = False
        self._afterwards: Callable[[], Awaitable[None]] | None = None

    async def run(self) -> None:
        try:
            async with AsyncExitStack() as cleanup:
                try:
                    route, call = await self._admit(cleanup)
                except RequestError as error:
                    await self._deliver(self._reply_to(error))
                except ClientDisconnect:
                    pass
                else:
                    await self._while_connected(self._serve(route, call))
                    # Clients hang up at the last event, which must not cancel this.
                    if self._afterwards and self._record.outcome == "complete":
                        await self._afterwards()
        except Exception as error:  # noqa: BLE001 - the server would log its message
            self._record.fail("gateway", describe_crash(error))
            self._record.outcome = "failed"
        finally:
            await self._finish()

    async def _admit(self, cleanup: AsyncExitStack) -> tuple[Route, Call]:
        request, record, guard = self._request, self._record, self._guard
        team = admission.authenticate(guard.setup, self._key)
        record.team, record.user = team.name, admission.end_user(request, team)
        record.policy, record.policy_hash = team.policy.name, team.policy.hash
        record.mode = team.policy.settings.mode
        route = find_route(request.method, request.scope["path"])
        if route.audited:
            self._retention = team.retention
        admission.check_rate(self._services.limiter, team)
        body = await admission.read_body(request, guard.setup.config.limits.max_body_mb)
        return route, Call(self._services, guard, team, request, record, cleanup, self._key, body)

    async def _while_connected(self, work: Coroutine[Any, Any, None]) -> None:
        """Whatever stage the work has reached, it stops when the client leaves."""

        async def watch() -> None:
            while (await self._request.receive())["type"] != "http.disconnect":
                pass
            if not self._answered:
                working.cancel()

        working, watching = asyncio.create_task(work), asyncio.create_task(watch())
        try:
            await asyncio.wait([working])
        finally:
            working.cancel()
            watching.cancel()
        if not working.cancelled():
            working.result()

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
        record = self._record
        if isinstance(error, UpstreamError):
            record.fail("upstream", str(error))
        elif record.action == "reject":
            record.note = str(error)
        if error.status >= 500:
            record.outcome = "failed"
        return error_reply(error)

    async def _deliver(self, reply: Reply) -> None:
        """The record is committed before the first byte, and again before a stream's last event."""
        record = self._record
        record.status = reply.status
        if reply.events:
            record.outcome = "streaming"
        elif not reply.afterwards:
            record.close_verdicts()
        if not await self._save():
            message = "The request could not be audited, so its answer is withheld."
            reply = self._reply_to(FinalError(503, "audit_unavailable", message))
            record.status = reply.status

        doubted = doubted_texts(record.verdicts) if reply.status == 200 else []
        headers = reply.headers + (decision_headers(self._saved, doubted) if self._saved else [])
        if not reply.events:
            headers.append((b"content-length", b"%d" % len(reply.body)))
        await self._send(
            {"type": "http.response.start", "status": reply.status, "headers": headers}
        )
        if reply.events:
            async with aclosing(reply.events) as events:
                async for chunk in events:
                    if record.outcome != "streaming":
                        await self._save()
                    await self._send(
                        {"type": "http.response.body", "body": chunk, "more_body": True}
                    )
        self._answered = True
        await self._send({"type": "http.response.body", "body": reply.body})

    async def _finish(self) -> None:
        record = self._record
        if record.outcome == "streaming" or record.status is None:
            record.outcome, record.status = "disconnected", record.status or CLIENT_LEFT
        record.close_verdicts()
        try:
            await self._save()
        finally:
            self._services.metrics.count(record)
            with suppress(OSError):  # A closed log pipe is no reason to fail requests.
                self._services.log.info("request", **self._entry())

    async def _save(self) -> bool:
        if self._retention is None or (entry := self._entry()) == self._saved:
            return True
        try:
            await self._services.writer.save(entry)
        except StoreError as error:
            if self._record.failed_stage != "audit":
                self._record.fail("audit", str(error))
            return False
        self._saved = entry
        return True

    def _entry(self) -> Entry:
        retention = self._retention or Retention(text="none")
        return to_entry(self._record, retention, (self._key, *self._guard.setup.secrets))
