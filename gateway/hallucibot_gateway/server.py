"""Uvicorn, with limits on a client that is slow to send or to read."""

import asyncio
import logging
import math
import re
from itertools import chain
from typing import Any, Literal

import uvicorn
from starlette.types import ASGIApp, Scope
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from hallucibot_guard.errors import RequestError
from hallucibot_guard.serving.log import without_quotes
from hallucibot_guard.wire.reply import RawHeaders, error_reply

MAX_HEAD_BYTES = 256 << 10
# A request gets a second more for each so many bytes that have arrived.
LEAST_BYTES_A_SECOND = 16 << 10
CUT_OFF = "hallucibot.cut_off"
"""In a request's scope: the error with which its client was sent away."""
GONE = "hallucibot.gone"
"""In a request's scope: a future that is done once its connection has closed."""
SEND_WHOLE = "hallucibot.send_whole"
"""In a request's scope: its connection's `send_whole`."""
DRAIN_SECONDS = 25
# Longer than the 60 s for which common load balancers keep an idle connection.
KEEP_ALIVE_SECONDS = 75
_CONTROL = re.compile(rb"[\x00-\x08\x0a-\x1f\x7f]")


class Connection(HttpToolsProtocol):
    """One timer looks at each connection now and then, so that a request sets none."""

    patience = 60.0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._reading: Literal["head", "body"] | None = None
        self._since, self._received = self.loop.time(), 0
        self._unsent, self._stuck_since = 0, math.inf
        self._gone = self.loop.create_future()
        self._timer = self.loop.call_later(self.patience / 8, self._look)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        self._gone.set_result(None)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        room = len(data) if self._reading == "body" else MAX_HEAD_BYTES - self._received
        self._received += min(room, len(data))
        super().data_received(data[:room])
        if self._reading != "body" and self._received >= MAX_HEAD_BYTES:
            message = f"The headers are larger than the limit of {MAX_HEAD_BYTES >> 10} KiB."
            self._refuse(RequestError(431, "headers_too_large", message))
        elif len(data) > room and not self.transport.is_closing():
            self.data_received(data[room:])

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._reading, self._since = "head", self.loop.time()
        scope: Any = self.scope
        scope[GONE], scope[SEND_WHOLE] = self._gone, self.send_whole

    def on_headers_complete(self) -> None:
        self._reading = "body"
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._reading, self._since, self._received = None, self.loop.time(), 0
        super().on_message_complete()
        if not self.pipeline:  # A connection that is not read would not be seen to close.
            self.flow.resume_reading()

    def resume_writing(self) -> None:
        self._unsent = 0
        super().resume_writing()

    def send_whole(self, scope: Scope, status: int, headers: RawHeaders, body: bytes) -> bool:
        """A reply in one packet, where ASGI would send two. `headers` give its length, and none is
        `connection`. False means that nothing was sent, as the case is one for uvicorn."""
        cycle = self.cycle
        is_usual = cycle.scope is scope and cycle.keep_alive and scope["method"] != "HEAD"
        if not is_usual or cycle.disconnected or self.flow.write_paused:
            return False
        if _CONTROL.search(b"".join(chain(*headers))):
            return False
        lines = b"\r\n".join(map(b": ".join, cycle.default_headers + headers))
        if not self.transport.is_closing():
            self.transport.write(b"".join((STATUS_LINE[status], lines, b"\r\n\r\n", body)))
        cycle.response_started = cycle.response_complete = True
        cycle.waiting_for_100_continue = False
        cycle.message_event.set()
        self.on_response_complete()
        return True

    def _look(self) -> None:
        now, unsent = self.loop.time(), self.transport.get_write_buffer_size()
        self._timer = self.loop.call_later(self.patience / 8, self._look)
        if not unsent or unsent != self._unsent:
            self._unsent, self._stuck_since = unsent, now
        if self.flow.read_paused:  # The delay is ours.
            self._since = now
        is_late = now - self._since > self.patience + self._received / LEAST_BYTES_A_SECOND
        is_idle = self.cycle is None or self.cycle.response_complete
        if now - self._stuck_since > self.patience:
            self.transport.abort()
        elif is_late and self._reading:
            message = f"The request did not arrive within {self.patience:g} s."
            self._refuse(RequestError(408, "request_timeout", message))
        elif is_late and is_idle and not self.timeout_keep_alive_task:
            self.transport.close()

    def _refuse(self, error: RequestError) -> None:
        if self.transport.is_closing():
            return
        if self._reading == "body":
            scope: Any = self.scope
            scope[CUT_OFF], may_answer = error, not self.cycle.response_started
        else:
            may_answer = self.cycle is None or self.cycle.response_complete
        if may_answer:
            body = error_reply(error).body
            head = b"content-type: application/json\r\nconnection: close\r\ncontent-length: %d"
            self.transport.write(STATUS_LINE[error.status] + head % len(body) + b"\r\n\r\n" + body)
        self.transport.close()


def protocol_with(patience: float) -> type[Connection]:
    return type("Connection", (Connection,), {"patience": patience})


def new_server(app: ASGIApp, client_seconds: float = 60) -> uvicorn.Server:
    config = uvicorn.Config(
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
    for name in ("uvicorn.error", "asyncio"):
        logging.getLogger(name).addFilter(without_quotes)
    return uvicorn.Server(config)
