"""The client for upstreams, against servers that send exactly the bytes that a test gives."""

import asyncio
import gzip
import re
import shutil
import socket
import ssl
import subprocess
import zlib
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace

import pytest
import uvloop
from yarl import URL

from hallucibot_gateway import client as module
from hallucibot_gateway.client import Client, HttpError, SilenceError

OK = b"HTTP/1.1 200 OK\r\n"
SIZED, CHUNKED = OK + b"content-length: 2\r\n\r\nhi", OK + b"transfer-encoding: chunked\r\n\r\n"
CLOSE, LARGE = "close", bytes(range(256)) * 20_000


@pytest.fixture(params=[asyncio.run, uvloop.run], ids=["asyncio", "uvloop"])
def run(request):
    async def watched(test):
        errors = []
        asyncio.get_running_loop().set_exception_handler(lambda _, error: errors.append(error))
        await asyncio.wait_for(test, 30)
        assert not errors

    return lambda test: request.param(watched(test()))


@pytest.fixture(scope="module")
def _certificate(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("needs openssl")
    pem = tmp_path_factory.mktemp("tls") / "both.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    names = "subjectAltName=DNS:llm.test,IP:127.0.0.1"
    made = [*command.split(), "-addext", names, "-keyout", "-", "-out", "-"]
    pem.write_bytes(subprocess.run(made, check=True, capture_output=True).stdout)
    return pem


@pytest.fixture
def tls(_certificate, monkeypatch):
    """A server's context, which clients trust."""
    monkeypatch.setenv("SSL_CERT_FILE", str(_certificate))
    module._tls.cache_clear()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(_certificate)
    yield context
    module._tls.cache_clear()


@asynccontextmanager
async def listening(handle, tls=None):
    async def quietly(reader, writer):
        with suppress(OSError, EOFError, asyncio.CancelledError):
            await handle(reader, writer)
        writer.close()

    server = await asyncio.start_server(quietly, "127.0.0.1", 0, ssl=tls)
    yield URL(f"http{'s' * bool(tls)}://127.0.0.1:{server.sockets[0].getsockname()[1]}")
    server.close()


@asynccontextmanager
async def serving(*steps, tls=None):
    """For each request it sends bytes, sleeps for a float, or closes."""
    seen = SimpleNamespace(requests=[], opened=0, closed=asyncio.Event())

    async def handle(reader, writer):
        seen.opened += 1
        try:
            while True:
                head = await reader.readuntil(b"\r\n\r\n")
                size = re.search(rb"content-length: (\d+)", head)
                seen.requests.append(head + await reader.readexactly(int(size[1]) if size else 0))
                for step in steps:
                    if step == CLOSE:
                        return
                    if isinstance(step, float):
                        await asyncio.sleep(step)
                    else:
                        writer.write(step)
                        await writer.drain()
        finally:
            seen.closed.set()

    async with listening(handle, tls) as seen.url:
        seen.client = Client(seen.url / "v1")
        yield seen
        seen.client.close()


async def fetch(client, body=b"{}", headers=(), silence=10, pause=0.0, into=None):
    response, chunks = await client.send("/x", headers, body, silence), [] if into is None else into
    await asyncio.sleep(pause)
    async for chunk in response.chunks():
        chunks.append(chunk)
    return b"".join(chunks)


def compressed(name, body):
    return OK + b"content-encoding: %s\r\ncontent-length: %d\r\n\r\n%s" % (name, len(body), body)


def test_what_is_sent(run):
    async def test():
        async with serving(SIZED) as server:
            await fetch(server.client, headers=[("user-agent", "sdk"), ("x-title", "é")])
            await fetch(server.client, None)
        post, get = (request.decode().split("\r\n") for request in server.requests)
        assert (post[0], post[-1], get[0]) == ("POST /v1/x HTTP/1.1", "{}", "GET /v1/x HTTP/1.1")
        assert set(post[1:-2]) == {
            *(f"host: {server.url.authority}", "accept: */*", "accept-encoding: identity"),
            *("user-agent: sdk", "x-title: é"),
            *("content-type: application/json", "content-length: 2"),
        }
        assert "user-agent: hallucibot-guard" in get and "content-" not in str(get)

    run(test)


def test_a_header_cannot_hold_a_line_break(run):
    async def test():
        async with serving(SIZED) as server:
            with pytest.raises(HttpError, match="control character"):
                await fetch(server.client, headers=[("x-title", "a\r\nx-other: b")])
        assert not server.opened

    run(test)


@pytest.mark.parametrize(
    ("steps", "connections"),
    [
        ([SIZED], 1),
        ([part for byte in SIZED for part in (bytes([byte]), 0.001)], 1),
        ([CHUNKED, b"1\r\nh\r\n", 0.01, b"1\r\ni\r\n0\r\nx-trailer: 1\r\n\r\n"], 1),
        ([b"HTTP/1.1 103 Early Hints\r\nlink: a\r\n\r\n", 0.01, SIZED], 1),
        ([SIZED.replace(b"\r\n", b"\n")], 1),
        ([compressed(b"gzip", gzip.compress(b"h") + gzip.compress(b"i"))], 1),
        ([compressed(b"deflate", zlib.compress(b"hi"))], 1),
        ([compressed(b"utf-8", b"hi")], 1),
        ([OK + b"\r\nh", 0.01, b"i", CLOSE], 2),
        ([SIZED.replace(b"OK", b"OK\r\nconnection: close")], 2),
        ([SIZED.replace(b"1.1", b"1.0")], 2),
        ([SIZED, CLOSE], 2),
        ([SIZED + SIZED.replace(b"hi", b"no")], 2),
        ([SIZED, 0.01, SIZED.replace(b"hi", b"no")], 2),
    ],
)
def test_a_body_is_read_and_only_a_clean_connection_is_used_again(run, steps, connections):
    async def test():
        async with serving(*steps) as server:
            assert [await fetch(server.client, pause=0.1) for _ in range(2)] == [b"hi"] * 2
        assert server.opened == connections

    run(test)


@pytest.mark.parametrize(
    ("steps", "arrived", "cause"),
    [
        ([CLOSE], b"", "closed"),
        ([OK, CLOSE], b"", "closed"),
        ([SIZED[:-1], CLOSE], b"h", "closed"),
        ([CHUNKED + b"2\r\nhi\r\n", CLOSE], b"hi", "closed"),
        ([CHUNKED + b"2\r\nhi\r\nnonsense\r\n"], b"hi", "not HTTP"),
        ([b"SSH-2.0\r\n"], b"", "not HTTP"),
        ([b"HTTP/1.1 101 Yes\r\nconnection: upgrade\r\nupgrade: h2c\r\n\r\n"], b"", "not HTTP"),
        ([OK + b"x: " + b"a" * 600_000], b"", "headers are larger"),
        ([compressed(b"gzip", gzip.compress(b"hi")[:-4])], b"hi", "closed"),
        ([compressed(b"br", b"\x8b\x00\x80hi\x03")], b"", "compression"),
    ],
)
def test_a_failure_follows_what_arrived_and_is_not_retried(run, steps, arrived, cause):
    async def test():
        async with serving(*steps) as server:
            with pytest.raises(HttpError, match=cause):
                await fetch(server.client, pause=0.05, into=(chunks := []))
        assert b"".join(chunks) == arrived and len(server.requests) == 1

    run(test)


def test_only_silence_times_out(run):
    async def test():
        async with serving(CHUNKED, *[0.1, b"1\r\na\r\n"] * 8) as server:
            with pytest.raises(SilenceError):
                await fetch(server.client, silence=0.5, into=(chunks := []))
            await server.closed.wait()
        assert b"".join(chunks) == b"a" * 8

    run(test)


@pytest.mark.parametrize("is_secure", [False, True])
@pytest.mark.parametrize("head", [b"content-length: %d\r\n" % len(LARGE), b""])
def test_a_slow_reader_holds_the_upstream_back_and_gets_everything(run, tls, is_secure, head):
    async def test():
        steps = OK + head + b"\r\n", LARGE, CLOSE
        async with serving(*steps, tls=tls if is_secure else None) as server:
            chunks = []
            assert await fetch(server.client, LARGE, silence=1, pause=1.2, into=chunks) == LARGE
        assert server.requests[0].endswith(LARGE) and len(chunks[0]) < len(LARGE) / 2

    run(test)


def test_what_is_compressed_grows_in_pieces(run):
    async def test():
        async with serving(compressed(b"gzip", gzip.compress(bytes(4 << 20)))) as server:
            assert await fetch(server.client, into=(chunks := [])) == bytes(4 << 20)
        assert max(map(len, chunks)) <= module.BUFFER_BYTES

    run(test)


def test_a_caller_that_leaves_closes_its_connection_and_so_does_idleness(run, monkeypatch):
    async def test():
        async with serving() as server:
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(fetch(server.client), 0.2)
            await server.closed.wait()
        async with serving(CHUNKED) as server:
            (await server.client.send("/x", (), None, 60)).close()
            await server.closed.wait()
        async with serving(SIZED) as server:
            await fetch(server.client, silence=60)
            await server.closed.wait()
            assert await fetch(server.client) == b"hi"

    monkeypatch.setattr(module, "IDLE_SECONDS", 0.1)
    run(test)


def test_a_lookup_is_shared_a_failed_one_is_not_kept_and_each_address_is_tried(run):
    async def test():
        async def look_up(host, port, **options):
            if host != "llm.test":
                return socket.getaddrinfo(host, port, **options)
            lookups.append(port)
            if len(lookups) == 1:
                raise socket.gaierror
            ports = unused.getsockname()[1], server.url.port
            return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", p)) for p in ports]

        async with serving(SIZED) as server:
            lookups, asyncio.get_running_loop().getaddrinfo = [], look_up
            client = Client(URL("http://llm.test"))
            with pytest.raises(HttpError, match="does not resolve"):
                await fetch(client)
            assert await asyncio.gather(*(fetch(client) for _ in range(5))) == [b"hi"] * 5
            client.close()
        assert lookups == [80, 80] and b"host: llm.test\r\n" in server.requests[0]

    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        run(test)


def test_a_certificate_must_be_trusted(run, tls, monkeypatch):
    async def test():
        asyncio.get_running_loop().set_exception_handler(lambda *_: None)  # The server's own.
        async with serving(SIZED, tls=tls) as server:
            assert [await fetch(server.client) for _ in range(2)] == [b"hi"] * 2
            monkeypatch.delenv("SSL_CERT_FILE")
            module._tls.cache_clear()
            with pytest.raises(HttpError, match="certificate"):
                await fetch(Client(server.url))
        assert server.opened == 1

    run(test)


def test_a_proxy_gets_the_whole_address_and_its_credentials(run):
    async def test():
        async with serving(SIZED) as proxy:
            client = Client(
                URL("http://llm.test:81/v1"), proxy.url.with_user("a").with_password("@")
            )
            assert await fetch(client) == b"hi"
            client.close()
        assert proxy.requests[0].startswith(b"POST http://llm.test:81/v1/x HTTP/1.1\r\n")
        assert b"proxy-authorization: Basic YTpA\r\n" in proxy.requests[0]

    run(test)


@pytest.mark.parametrize("is_proxy_secure", [False, True])
def test_tls_goes_through_a_proxys_tunnel(run, tls, is_proxy_secure):
    async def pipe(reader, writer):
        while data := await reader.read(1 << 16):
            writer.write(data)
        writer.close()

    async def test():
        async def tunnel(reader, writer):
            heads.append(await reader.readuntil(b"\r\n\r\n"))
            if b"proxy-authorization" not in heads[-1]:
                writer.write(b"HTTP/1.1 407 Who?\r\ncontent-length: 0\r\n\r\n")
                return
            theirs, onward = await asyncio.open_connection("127.0.0.1", server.url.port)
            writer.write(b"HTTP/1.0 200 Connection established\r\n\r\n")
            await asyncio.gather(pipe(reader, onward), pipe(theirs, writer))

        heads, outer = [], tls if is_proxy_secure else None
        async with serving(SIZED, tls=tls) as server, listening(tunnel, outer) as proxy:
            client = Client(URL("https://llm.test/v1"), proxy.with_user("a"))
            assert [await fetch(client) for _ in range(2)] == [b"hi"] * 2
            client.close()
            with pytest.raises(HttpError, match="the proxy answered HTTP 407"):
                await fetch(Client(URL("https://llm.test"), proxy))
            asyncio.get_running_loop().set_exception_handler(lambda *_: None)  # The server's own.
            if not is_proxy_secure:  # In Python 3.11.7, asyncio crashes on this within TLS.
                with pytest.raises(HttpError, match="certificate"):
                    await fetch(Client(URL("https://other.test"), proxy.with_user("a")))
        assert heads[0].startswith(b"CONNECT llm.test:443 HTTP/1.1\r\n")
        assert server.requests[0].startswith(b"POST /v1/x ") and b"proxy" not in server.requests[0]

    run(test)
