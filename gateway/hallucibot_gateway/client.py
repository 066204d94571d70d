"""An HTTP/1.1 client on llhttp: no retries, no redirects, no cookies and no cap on connections.

A call on an open connection is one write and one wait. It starts no task and sets no timer.
"""

import asyncio
import math
import os
import re
import socket
import ssl
import sys
import zlib
from base64 import b64encode
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any, cast

import httptools
from aiohappyeyeballs import start_connection
from yarl import URL

from hallucibot_guard.wire.reply import Events, RawHeaders

CONNECT_SECONDS, NEXT_ADDRESS_SECONDS, DNS_SECONDS = 10, 0.25, 10
# Under the 5 s after which uvicorn and Node close an idle connection, as we cannot retry.
IDLE_SECONDS = 4
MAX_HEAD_BYTES, BUFFER_BYTES = 256 << 10, 128 << 10
CLOSED, NOT_HTTP = "the connection closed", "what it sent is not HTTP"
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_DEFAULTS = ("accept", "*/*"), ("user-agent", "hallucibot-guard")
# We accept none, but some servers gzip regardless. The last two are known only to be refused.
_COMPRESSIONS = (b"gzip", b"x-gzip", b"deflate", b"br", b"zstd")
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


class HttpError(Exception):
    """Its message is a cause in our own words, which quotes nothing of the exchange."""


class SilenceError(HttpError):
    pass


class Response:
    """Its body may still be arriving."""

    def __init__(self, connection: "_Connection") -> None:
        self.status = 0
        self.headers: RawHeaders = []
        """Their names are in lower case."""
        self.named: dict[bytes, bytes] = {}
        self.unread = bytearray()
        self.error: HttpError | None = None
        self.connection: _Connection | None = connection
        """Until the body has ended or broken off."""

    def whole(self) -> bytes | None:
        """The body, if all of it is here and it needs no decoding."""
        is_whole = not (self.connection or self.error or b"content-encoding" in self.named)
        return bytes(self.unread) if is_whole else None

    def chunks(self) -> Events:
        """Raises HttpError, but only after all that arrived."""
        is_compressed = self.named.get(b"content-encoding", b"").lower() in _COMPRESSIONS
        return _inflated(self._as_sent()) if is_compressed else self._as_sent()

    def close(self) -> None:
        if self.connection:
            self.connection.fail(HttpError(CLOSED))

    async def _as_sent(self) -> Events:
        while self.unread or self.connection:
            if self.unread:
                chunk, self.unread = bytes(self.unread), bytearray()
                yield chunk
            elif self.connection:
                await self.connection.news()
        if self.error:
            raise self.error


class _Connection(asyncio.Protocol):
    """The methods named `on_...` are the parser's callbacks."""

    def __init__(self, idle: dict["_Connection", None]) -> None:
        self._idle, self._loop = idle, asyncio.get_running_loop()
        self._parser: Any = httptools.HttpResponseParser(self)
        self._parser.set_dangerous_leniencies(
            lenient_optional_cr_before_lf=True, lenient_spaces_after_chunk_size=True
        )
        self._response: Response | None = None
        self._waiter: asyncio.Future[None] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._deadline = self._alarm = self._silence = math.inf
        self._headers: RawHeaders = []
        self._bodiless_bytes, self._is_paused = 0, False

    @property
    def is_usable(self) -> bool:
        return not self._transport.is_closing() and self._loop.time() < self._deadline

    def send(self, head: bytes, body: bytes, silence: float) -> Response:
        self._response = response = Response(self)
        self._silence, self._bodiless_bytes = silence, 0
        self._expire_in(silence)
        if len(body) > BUFFER_BYTES:  # Not worth a copy.
            self._transport.writelines([head, body])
        else:
            self._transport.write(head + body)
        return response

    def news(self) -> "asyncio.Future[None]":
        """It is done when the response has grown, ended or failed."""
        self._waiter = waiter = self._loop.create_future()
        if self._is_paused:
            self._resume()
        return waiter

    def fail(self, error: HttpError | None) -> None:
        """Closes the connection. With no error, that is how its response ends."""
        if response := self._response:
            response.error, response.connection, self._response = error, None, None
            self._wake()
        self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self._idle.pop(self, None)
        self._parser = None
        if self._timer:
            self._timer.cancel()
        if response := self._response:
            is_chunked = b"chunked" in response.named.get(b"transfer-encoding", b"").lower()
            has_more = not response.status or is_chunked or b"content-length" in response.named
            self.fail(HttpError(CLOSED) if exc or has_more else None)

    def resume_writing(self) -> None:
        if self._response:
            self._expire_in(self._silence)

    def data_received(self, data: bytes) -> None:
        self._deadline = self._loop.time() + self._silence
        self._bodiless_bytes += len(data)
        if not self._response:
            self.fail(None)
            return
        try:
            self._parser.feed_data(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade):
            self.fail(HttpError(NOT_HTTP))
        if self._response and self._bodiless_bytes > MAX_HEAD_BYTES:
            self.fail(HttpError(f"its headers are larger than {MAX_HEAD_BYTES >> 10} KiB"))
        self._wake()

    def on_message_begin(self) -> None:
        self._headers = []
        if not self._response:  # It would be taken for the next caller's.
            self.fail(None)

    def on_header(self, name: bytes, value: bytes) -> None:
        self._headers.append((name.lower(), value.rstrip(b" \t")))

    def on_headers_complete(self) -> None:
        headers, self._headers = self._headers, []  # Trailers are dropped.
        if (response := self._response) and (status := self._parser.get_status_code()) >= 200:
            response.status, response.headers, response.named = status, headers, dict(headers)

    def on_body(self, body: bytes) -> None:
        self._bodiless_bytes = 0
        if response := self._response:
            response.unread += body
            if len(response.unread) > BUFFER_BYTES and not self._is_paused:
                self._is_paused = True
                self._transport.pause_reading()

    def on_message_complete(self) -> None:
        if not ((response := self._response) and response.status):
            return
        # An upstream may answer before it has read all that we sent.
        if not self._parser.should_keep_alive() or self._transport.get_write_buffer_size():
            self.fail(None)
            return
        if self._is_paused:
            self._resume()
        response.connection = self._response = None
        self._idle[self] = None
        self._expire_in(IDLE_SECONDS)

    def _wake(self) -> None:
        if (waiter := self._waiter) and not waiter.done():
            waiter.set_result(None)

    def _resume(self) -> None:
        self._is_paused = False
        self._transport.resume_reading()
        self._expire_in(self._silence)

    def _expire_in(self, seconds: float) -> None:
        """A timer that rings too early is set again then, so most calls leave it alone."""
        self._deadline = deadline = self._loop.time() + seconds
        if deadline < self._alarm:
            if self._timer:
                self._timer.cancel()
            self._alarm, self._timer = deadline, self._loop.call_at(deadline, self._ring)

    def _ring(self) -> None:
        self._alarm = math.inf
        if (left := self._deadline - self._loop.time()) > 0:
            self._expire_in(left)
        elif not self._response:
            self._transport.close()
        elif not self._is_paused:  # Or else the delay is ours.
            self.fail(SilenceError())


class _Tunnel(asyncio.Protocol):
    """Reads a proxy's answer to CONNECT."""

    def __init__(self) -> None:
        self.status: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self._parser = httptools.HttpResponseParser(self)

    def data_received(self, data: bytes) -> None:
        try:
            self._parser.feed_data(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade):
            self.connection_lost(None)

    def on_headers_complete(self) -> None:
        if not self.status.done():
            self.status.set_result(self._parser.get_status_code())

    def connection_lost(self, exc: Exception | None) -> None:
        if not self.status.done():
            self.status.set_result(0)


class Client:
    """For one base URL."""

    def __init__(self, base: URL, proxy: URL | None = None) -> None:
        self._base, self._proxy = base, proxy
        self._idle: dict[_Connection, None] = {}
        self._lookup: asyncio.Task[Any] | None = None
        self._prefix = base.raw_path.rstrip("/")
        self._own = {"host": base.host_port_subcomponent or "", "accept-encoding": "identity"}
        if proxy and base.scheme == "http":
            self._prefix = f"http://{self._own['host']}{self._prefix}"
            self._own |= _credentials(proxy)

    async def send(
        self, path: str, headers: Iterable[tuple[str, str]], body: bytes | None, silence: float
    ) -> Response:
        """A POST of JSON when there is a body, and else a GET. `path` is percent-encoded, and the
        names of `headers` are in lower case. It returns once the response's head has arrived."""
        sent = [*self._own.items(), *headers]
        given = dict(sent)
        sent += [header for header in _DEFAULTS if header[0] not in given]
        if body is not None:
            sent += ("content-type", "application/json"), ("content-length", str(len(body)))
        head = _head(f"{'GET' if body is None else 'POST'} {self._prefix}{path}", sent)
        while self._idle:
            if (connection := self._idle.popitem()[0]).is_usable:
                break
        else:
            connection = await self._connect()
        response = connection.send(head, body or b"", silence)
        try:
            while not response.status:
                if response.error:
                    raise response.error
                await connection.news()
        except BaseException:
            response.close()
            raise
        return response

    def close(self) -> None:
        while self._idle:
            self._idle.popitem()[0].fail(None)

    async def _connect(self) -> _Connection:
        connection = _Connection(self._idle)
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                if self._proxy and self._base.scheme == "https":
                    await self._tunnel(self._proxy, connection)
                else:
                    await self._open(self._proxy or self._base, connection)
        except socket.gaierror:
            raise HttpError("its name does not resolve") from None
        except ssl.SSLError:
            raise HttpError("the TLS handshake or its certificate failed") from None
        except TimeoutError:
            raise HttpError(f"no connection within {CONNECT_SECONDS} s") from None
        except OSError as error:
            cause = os.strerror(error.errno).lower() if error.errno else "it cannot be reached"
            raise HttpError(cause) from None
        if not connection.is_usable:
            raise HttpError(CLOSED)
        return connection

    async def _open(self, url: URL, protocol: asyncio.Protocol) -> asyncio.Transport:
        tls = await asyncio.to_thread(_tls) if url.scheme == "https" else None
        addresses = await self._addresses(url)
        opened = await start_connection(addresses, happy_eyeballs_delay=NEXT_ADDRESS_SECONDS)
        try:
            transport, _ = await asyncio.get_running_loop().create_connection(
                lambda: protocol, sock=opened, ssl=tls, server_hostname=_name(url) if tls else None
            )
        except BaseException:
            with suppress(OSError):
                opened.close()
            raise
        return transport

    async def _addresses(self, url: URL) -> Any:
        """Connections that open together share one lookup, and its result is kept for a while."""
        loop = asyncio.get_running_loop()

        def forget() -> None:
            self._lookup = None

        def keep(lookup: asyncio.Task[Any]) -> None:
            if lookup.cancelled() or lookup.exception():
                forget()
            else:
                loop.call_later(DNS_SECONDS, forget)

        if self._lookup is None:
            found = loop.getaddrinfo(url.raw_host, url.port, type=socket.SOCK_STREAM)
            self._lookup = asyncio.ensure_future(found)
            self._lookup.add_done_callback(keep)
        return await asyncio.shield(self._lookup)

    async def _tunnel(self, proxy: URL, connection: _Connection) -> None:
        place = f"{self._base.host_subcomponent}:{self._base.port}"
        head = _head(f"CONNECT {place}", [("host", place), *_credentials(proxy).items()])
        tls = await asyncio.to_thread(_tls)
        transport = await self._open(proxy, tunnel := _Tunnel())
        try:
            transport.write(head)
            if (status := await tunnel.status) != 200:
                raise HttpError(f"the proxy answered HTTP {status}" if status else CLOSED)
            secured = await asyncio.get_running_loop().start_tls(
                transport, connection, tls, server_hostname=_name(self._base)
            )
            if secured is None:
                raise HttpError(CLOSED)
        except BaseException:
            transport.abort()
            raise
        connection.connection_made(secured)


def _head(request: str, headers: Iterable[tuple[str, str]]) -> bytes:
    lines = [f"{request} HTTP/1.1", *map(": ".join, headers), "", ""]
    if _CONTROL.search("".join(lines)):
        raise HttpError("a header of the request holds a control character")
    return "\r\n".join(lines).encode()


def _credentials(proxy: URL) -> dict[str, str]:
    if not (proxy.user or proxy.password):
        return {}
    pair = f"{proxy.user or ''}:{proxy.password or ''}".encode()
    return {"proxy-authorization": f"Basic {b64encode(pair).decode()}"}


def _name(url: URL) -> str:
    """As a certificate has it."""
    return (url.raw_host or "").rstrip(".")


@cache
def _tls() -> ssl.SSLContext:
    """Python reads the system's authorities itself, except from macOS's keychain."""
    if sys.platform == "darwin":
        import truststore

        context: ssl.SSLContext = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    else:
        context = ssl.create_default_context()
    context.set_alpn_protocols(["http/1.1"])
    return context


async def _inflated(chunks: Events) -> Events:
    """In pieces, since a few bytes can stand for very many."""
    inflater, has_begun = zlib.decompressobj(_ZLIB_OR_GZIP), False
    async for data in chunks:
        piece, has_begun = b"", True
        while data or (len(piece) == BUFFER_BYTES and not inflater.eof):
            if inflater.eof:  # One gzip file may follow another.
                inflater = zlib.decompressobj(_ZLIB_OR_GZIP)
            try:
                piece = inflater.decompress(data, BUFFER_BYTES)
            except zlib.error:
                raise HttpError("its compression cannot be read") from None
            data = inflater.unused_data or inflater.unconsumed_tail
            if piece:
                yield piece
            await asyncio.sleep(0)
    if has_begun and not inflater.eof:
        raise HttpError(CLOSED)
