"""Calls to the upstreams, and their failures in words that name them."""

import urllib.request
from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

from yarl import URL

from hallucibot_gateway.addresses import is_loopback
from hallucibot_gateway.client import Client, HttpError, Response, SilenceError
from hallucibot_gateway.dialects import root_url
from hallucibot_gateway.headers import for_client
from hallucibot_guard.config.teams import Upstream
from hallucibot_guard.errors import UpstreamError
from hallucibot_guard.wire.reply import EVENT_STREAM, MAX_REPLY_BYTES, Events, RawHeaders, joined

_EVENT_STREAM = EVENT_STREAM.encode()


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


class _HttpResponse:
    def __init__(self, upstream: Upstream, response: Response) -> None:
        self._upstream, self._response = upstream, response
        self.status, self.headers = response.status, for_client(response.headers)
        kind = response.named.get(b"content-type", b"").partition(b";")[0]
        self.is_stream = self.status == 200 and kind.strip().lower() == _EVENT_STREAM

    async def aclose(self) -> None:
        self._response.close()

    async def chunks(self) -> Events:
        try:
            async for chunk in self._response.chunks():
                yield chunk
        except HttpError as error:
            raise _explained(self._upstream, "broke off its reply", error) from None

    async def read(self) -> bytes:
        if (body := self._response.whole()) is not None:
            return body
        chunks, size = [], 0
        async for chunk in self.chunks():
            chunks.append(chunk)
            if (size := size + len(chunk)) > MAX_REPLY_BYTES:
                raise upstream_error(self._upstream, f"sent more than {MAX_REPLY_BYTES >> 20} MiB")
        return await joined(chunks)


class UpstreamClient:
    def __init__(self) -> None:
        self._proxies = urllib.request.getproxies()
        self._clients: dict[str, Client] = {}

    async def send(
        self, upstream: Upstream, path: str, headers: Sequence[tuple[str, str]], body: bytes | None
    ) -> UpstreamResponse:
        """A POST when there is a body, and else a GET. `path` is already percent-encoded."""
        if (root := root_url(upstream.settings)) not in self._clients:
            self._clients[root] = Client(base := URL(root), self._proxy_for(base))
        try:
            sent = await self._clients[root].send(path, headers, body, upstream.settings.timeout)
        except HttpError as error:
            raise _explained(upstream, "gave no answer", error) from None
        return _HttpResponse(upstream, sent)

    async def aclose(self) -> None:
        for client in self._clients.values():
            client.close()

    def _proxy_for(self, url: URL) -> URL | None:
        proxy, host = self._proxies.get(url.scheme), url.host or ""
        if not proxy or is_loopback(host) or urllib.request.proxy_bypass(host):
            return None
        return URL(proxy if "://" in proxy else f"http://{proxy}")


@lru_cache
def _origin(url: str) -> str:
    return str(URL(url).origin()) if url else "through LiteLLM's SDK"


def named(upstream: Upstream) -> str:
    return f"The upstream '{upstream.name}' ({_origin(upstream.settings.base_url)})"


def upstream_error(upstream: Upstream, what: str, *, timed_out: bool = False) -> UpstreamError:
    return UpstreamError(f"{named(upstream)} {what}.", timed_out=timed_out)


def _explained(upstream: Upstream, what: str, error: HttpError) -> UpstreamError:
    if isinstance(error, SilenceError):
        silent = f"was silent for {upstream.settings.timeout:g} s"
        return upstream_error(upstream, silent, timed_out=True)
    return upstream_error(upstream, f"{what}: {error}")
