import json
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


def test_pipelined_replies_keep_their_order_and_the_last_may_close(gateway):
    body = json.dumps(chat()).encode()
    usual = b"%scontent-length: %d\r\n\r\n%s" % (HEAD, len(body), body)
    headless = HEAD.replace(b"POST", b"HEAD") + b"\r\n"
    last = usual.replace(b"host: x", b"host: x\r\nconnection: close")
    replies = answer_to(gateway, usual + headless + usual + last).split(b"HTTP/1.1 ")[1:]
    assert [reply[:3] for reply in replies] == [b"200", b"405", b"200", b"200"]
    assert replies[1].endswith(b"\r\n\r\n") and b"connection: close" in replies[3]


def test_a_whole_reply_arrives_in_one_piece_and_its_connection_stays_open(gateway):
    body = json.dumps(chat()).encode()
    with socket.create_connection(("127.0.0.1", gateway.port), timeout=10) as connection:
        for _ in range(2):
            connection.sendall(b"%scontent-length: %d\r\n\r\n%s" % (HEAD, len(body), body))
            head, _, reply = connection.recv(10_000).partition(b"\r\n\r\n")
            assert json.loads(reply)["id"] == "chatcmpl-up"
            assert b"\r\ndate: " in head and b"\r\ncontent-length: %d" % len(reply) in head


def test_a_client_that_stops_reading_is_dropped(gateway, upstream):
    upstream.script(streaming(*[delta(content="a" * 500_000)] * 60, 60.0))
    with gateway.start_request(chat(stream=True)):
        (line,) = eventually(gateway.lines, 30)
    assert line["outcome"] == "disconnected"
