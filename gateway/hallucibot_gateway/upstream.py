"""HTTP to the upstreams: no retries, no redirects, no cookies and no cap on connections."""

import os
import ssl
import sys
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Protocol

import aiohttp
from yarl import URL

from hallucibot_gateway.addresses import is_loopback
from hallucibot_gateway.dialects import root_url
from hallucibot_gateway.headers import for_client
from hallucibot_guard.config.teams import Upstream
from hallucibot_guard.errors import UpstreamError
from hallucibot_guard.wire.reply import EVENT_STREAM, MAX_REPLY_BYTES, Events, RawHeaders, joined

CONNECT_SECONDS = 10
# Under the 5 s after which uvicorn and Node close an idle connection, as we cannot retry.
IDLE_SECONDS = 4
# Python reads the system's authorities itself, except from macOS's keychain.
if sys.platform == "darwin":
    import truststore

    _TLS = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
else:
    _TLS = True


class UpstreamResponse(Protocol):
    """An upstream's response whose body is still to be read. Closing it cancels the work."""

    @property
    def status(self) -> int: ...

    @property
    def headers(self) -> RawHeaders: ...

    @property
    def is_stream(self) -> bool: ...

    def chunks(self) -> Events: ...

    async def read(self) -> bytes: ...

    async def aclose(self) -> None: ...


@dataclass(frozen=True, slots=True)
class _HttpResponse:
    upstream: Upstream
    response: aiohttp.ClientResponse

    @property
    def status(self) -> int:
        return self.response.status

    @property
    def headers(self) -> RawHeaders:
        return for_client(self.response.raw_headers)

    @property
    def is_stream(self) -> bool:
        return self.status == 200 and self.response.content_type == EVENT_STREAM

    async def aclose(self) -> None:
        self.response.close()

    async def chunks(self) -> Events:
        content = self.response.content
        with _explained(self.upstream, "broke off its reply"):
            try:
                async for chunk in content.iter_any():
                    yield chunk
            except aiohttp.ClientError:
                # aiohttp raises ahead of the bytes that arrived before the connection broke.
                yield b"".join(content._buffer)[content._buffer_offset :]
                raise

    async def read(self) -> bytes:
        content = self.response.content
        if content.is_eof() and not content.exception():
            return content.read_nowait()
        chunks, size = [], 0
        async for chunk in self.chunks():
            chunks.append(chunk)
            if (size := size + len(chunk)) > MAX_REPLY_BYTES:
                raise upstream_error(self.upstream, f"sent more than {MAX_REPLY_BYTES >> 20} MiB")
        return await joined(chunks)


class UpstreamClient:
    def __init__(self) -> None:
        self._proxies = urllib.request.getproxies()
        self._address = lru_cache(maxsize=256)(self._address_of)

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=IDLE_SECONDS, ssl=_TLS),
            cookie_jar=aiohttp.DummyCookieJar(),
            max_field_size=1 << 16,
        )
        # It would repeat a GET whose connection drops, and has no public switch for that.
        session._retry_connection = False
        return session

    async def send(
        self, upstream: Upstream, path: str, headers: Sequence[tuple[str, str]], body: bytes | None
    ) -> UpstreamResponse:
        """A POST when there is a body, and else a GET. `path` is already percent-encoded."""
        url, proxy = self._address(root_url(upstream.settings), path)
        own = [("accept-encoding", "identity")]
        if body is not None:
            own.append(("content-type", "application/json"))
        with _explained(upstream, "gave no answer"):
            response = await self._session.request(
                "GET" if body is None else "POST",
                url,
                data=body,
                headers=[*headers, *own],
                allow_redirects=False,
                proxy=proxy,
                timeout=_timeout(upstream.settings.timeout),
            )
        return _HttpResponse(upstream, response)

    async def aclose(self) -> None:
        await self._session.close()

    def _address_of(self, root: str, path: str) -> tuple[URL, str | None]:
        base = URL(root)
        return URL(str(base).rstrip("/") + path, encoded=True), self._proxy_for(base)

    def _proxy_for(self, url: URL) -> str | None:
        proxy, host = self._proxies.get(url.scheme), url.host or ""
        if not proxy or is_loopback(host) or urllib.request.proxy_bypass(host):
            return None
        return proxy


@lru_cache
def _timeout(silence: float) -> aiohttp.ClientTimeout:
    return aiohttp.ClientTimeout(connect=CONNECT_SECONDS, sock_read=silence)


@lru_cache
def _origin(url: str) -> str:
    return str(URL(url).origin()) if url else "through LiteLLM's SDK"


def named(upstream: Upstream) -> str:
    return f"The upstream '{upstream.name}' ({_origin(upstream.settings.base_url)})"


def upstream_error(upstream: Upstream, what: str, *, timed_out: bool = False) -> UpstreamError:
    return UpstreamError(f"{named(upstream)} {what}.", timed_out=timed_out)


@contextmanager
def _explained(upstream: Upstream, what: str) -> Iterator[None]:
    """aiohttp's own messages can hold the request's headers, so none is repeated."""
    try:
        yield
    except aiohttp.SocketTimeoutError:
        silent = f"was silent for {upstream.settings.timeout:g} s"
        raise upstream_error(upstream, silent, timed_out=True) from None
    except (aiohttp.ClientError, OSError) as error:
        raise upstream_error(upstream, f"{what}: {_cause(error)}") from None


def _cause(error: Exception) -> str:
    match error:
        case aiohttp.ClientConnectorDNSError():
            return "its name does not resolve"
        case aiohttp.ClientSSLError():
            return "the TLS handshake or its certificate failed"
        case TimeoutError():
            return f"no connection within {CONNECT_SECONDS} s"
        case aiohttp.ServerDisconnectedError() | aiohttp.ClientPayloadError():
            return "the connection closed"
        case OSError(errno=int(number)):
            return os.strerror(number).lower()
    return type(error).__name__
