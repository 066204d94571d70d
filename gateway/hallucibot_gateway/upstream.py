"""HTTP to the upstreams: no retries, no redirects, no cookies and no cap on connections."""

import os
import ssl
import urllib.request
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Protocol

import aiohttp
import certifi
from yarl import URL

from hallucibot_gateway.addresses import is_loopback
from hallucibot_gateway.dialects import root_url
from hallucibot_gateway.headers import RawHeaders, for_client
from hallucibot_guard.config.setup import Upstream
from hallucibot_guard.errors import UpstreamError
from hallucibot_guard.serving.replies import EVENT_STREAM
from hallucibot_guard.serving.replies import MAX_REPLY_BYTES as MAX_REPLY_BYTES

CONNECT_SECONDS = 10
# Under the 5 s after which uvicorn and Node close an idle connection, as we cannot retry.
IDLE_SECONDS = 4


class AnyAnswer(Protocol):
    """An upstream's response whose body is still to be read. Closing it cancels the work."""

    @property
    def upstream(self) -> Upstream: ...

    @property
    def status(self) -> int: ...

    @property
    def headers(self) -> RawHeaders: ...

    @property
    def is_stream(self) -> bool: ...

    def chunks(self) -> AsyncIterator[bytes]: ...

    async def read(self) -> bytes: ...

    async def aclose(self) -> None: ...


@dataclass(frozen=True, slots=True)
class Answer:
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

    async def chunks(self) -> AsyncIterator[bytes]:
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
        body = bytearray()
        async for chunk in self.chunks():
            body += chunk
            if len(body) > MAX_REPLY_BYTES:
                raise upstream_error(self.upstream, f"sent more than {MAX_REPLY_BYTES >> 20} MiB")
        return bytes(body)


class UpstreamClient:
    def __init__(self) -> None:
        self._proxies = urllib.request.getproxies()
        # aiohttp has read the system's authorities, unless Python knows of no such file.
        self._tls: ssl.SSLContext | bool = True
        if not ssl.get_default_verify_paths().cafile:
            self._tls = ssl.create_default_context()
            if not self._tls.get_ca_certs():  # As with python.org's builds for macOS.
                self._tls.load_verify_locations(certifi.where())
        self._address = lru_cache(maxsize=256)(self._address_of)

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=IDLE_SECONDS, ssl=self._tls),
            cookie_jar=aiohttp.DummyCookieJar(),
            max_field_size=1 << 16,
        )
        # It would repeat a GET whose connection drops, and has no public switch for that.
        session._retry_connection = False
        return session

    async def send(
        self, upstream: Upstream, path: str, headers: Sequence[tuple[str, str]], body: bytes | None
    ) -> Answer:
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
        return Answer(upstream, response)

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


def upstream_error(upstream: Upstream, what: str, *, timed_out: bool = False) -> UpstreamError:
    url = upstream.settings.base_url
    origin = URL(url).origin() if url else "through LiteLLM's SDK"
    status, code = (504, "upstream_timeout") if timed_out else (502, "upstream_unavailable")
    return UpstreamError(status, code, f"The upstream '{upstream.name}' ({origin}) {what}.")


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
