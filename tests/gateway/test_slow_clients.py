import socket
import time

import pytest

from support.gateway import KEY, chat, eventually
from support.upstream import delta, streaming

HEAD = f"POST /v1/chat/completions HTTP/1.1\r\nhost: x\r\nauthorization: Bearer {KEY}\r\n".encode()


@pytest.fixture
def gateway(start):
    return start(limits={"client_seconds": 0.4})


def answer_to(gateway, data):
    with socket.create_connection(("127.0.0.1", gateway.port), timeout=10) as connection:
        connection.sendall(data)
        return connection.makefile("rb").read()


def test_a_request_that_stalls_is_sent_away(gateway):
    assert answer_to(gateway, b"") == b""
    assert answer_to(gateway, HEAD).startswith(b"HTTP/1.1 408")
    assert b'"request_timeout"' in answer_to(gateway, HEAD + b"content-length: 99\r\n\r\n{")
    assert [record["status"] for record in eventually(gateway.records)] == [408]


def test_headers_are_limited_but_bodies_are_not_counted_among_them(gateway):
    assert answer_to(gateway, (HEAD + b"x: ").ljust(256 << 10, b"a")).startswith(b"HTTP/1.1 431")
    for _ in range(2):
        assert gateway.post(chat("word " * 100_000)).status_code == 200


def test_a_slow_upstream_and_an_idle_connection_are_not_the_clients_fault(gateway, upstream):
    upstream.script(streaming(delta(content="a"), 1.0, delta("stop"), b"data: [DONE]\n\n"))
    assert gateway.post(chat(stream=True)).text.endswith("[DONE]\n\n")
    with socket.create_connection(("127.0.0.1", gateway.port), timeout=10) as connection:
        for pause in (1, 0):
            connection.sendall(b"HEAD /healthz HTTP/1.1\r\nhost: x\r\n\r\n")
            assert connection.recv(1000).startswith(b"HTTP/1.1 200")
            time.sleep(pause)


def test_a_client_that_stops_reading_is_dropped(gateway, upstream):
    upstream.script(streaming(*[delta(content="a" * 500_000)] * 60, 60.0))
    with gateway.start_request(chat(stream=True)):
        (line,) = eventually(gateway.lines, 30)
    assert line["outcome"] == "disconnected"
