"""A light HTTP client that keeps its connections busy, and never asks the same question twice."""

import asyncio
import itertools
import json
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import httptools

KEY = "sk-benchmark-key-0123456789"
_PARTS = (
    "Belgian Kenyan Chilean Korean Finnish Tunisian Canadian Nepalese Maltese Cuban",
    "cyclist painter chemist novelist architect senator violinist astronomer sailor judge",
    "won judged opened founded described missed chaired sponsored filmed entered",
    "race prize festival election exhibition contest expedition congress regatta trial",
    "retire marry graduate emigrate resign return publish die debut move",
)


def questions() -> Iterator[str]:
    """A hundred million, of about 20 tokens."""
    parts, start = [part.split() for part in _PARTS], random.randrange(10**8)
    for step in itertools.count():
        digits = f"{(start + 7_654_321 * step) % 10**8:08d}"
        who, job, did, what, then = (part[int(d)] for part, d in zip(parts, digits, strict=False))
        yield f"In which year did the {who} {job} who {did} the 1{digits[5:]} {what} first {then}?"


QUESTIONS = questions()


def request(
    headers: dict[str, str] | None = None,
    text: str | None = None,
    source: str = "",
    **fields: object,
) -> bytes:
    messages = [{"role": "system", "content": f"<context>\n{source}\n</context>"}] * bool(source)
    messages += [{"role": "user", "content": text or next(QUESTIONS)}]
    body = json.dumps({"model": "m", "messages": messages, **fields}).encode()
    sent = {"host": "127.0.0.1", "authorization": f"Bearer {KEY}", **(headers or {})}
    sent |= {"content-type": "application/json", "content-length": str(len(body))}
    head = "".join(f"{name}: {value}\r\n" for name, value in sent.items())
    return f"POST /v1/chat/completions HTTP/1.1\r\n{head}\r\n".encode() + body


@dataclass
class Reply:
    status: int = 0
    """It stays 0 if the connection breaks before the reply's end."""
    headers: dict[str, str] = field(default_factory=dict)
    tail: bytes = b""
    first_token: float = 0
    seconds: float = 0


class Connection(asyncio.Protocol):
    @classmethod
    async def to(cls, port: int) -> "Connection":
        return (await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", port))[1]

    def connection_made(self, transport: asyncio.Transport) -> None:
        self.transport, self._parser = transport, httptools.HttpResponseParser(self)
        self._done: asyncio.Future[Reply] | None = None

    def send(self, data: bytes) -> "asyncio.Future[Reply]":
        self.reply, self._done = Reply(), asyncio.get_running_loop().create_future()
        self._began = time.perf_counter()
        self.transport.write(data)
        return self._done

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_header(self, name: bytes, value: bytes) -> None:
        self.reply.headers[name.decode().lower()] = value.decode()

    def on_body(self, body: bytes) -> None:
        self.reply.tail = (self.reply.tail + body)[-400:]
        if not self.reply.first_token and b'"content"' in body:
            self.reply.first_token = time.perf_counter() - self._began

    def on_message_complete(self) -> None:
        self.reply.status = self._parser.get_status_code()
        self.connection_lost(None)

    def connection_lost(self, _: Exception | None) -> None:
        if self._done and not self._done.done():
            self.reply.seconds = time.perf_counter() - self._began
            self._done.set_result(self.reply)


async def hammer(
    port: int, connections: int, seconds: float, make: Callable[[], bytes] = request
) -> list[Reply]:
    """Each connection sends its next request when the last is answered."""
    replies, deadline = [], time.monotonic() + seconds

    async def work() -> None:
        while time.monotonic() < deadline:
            connection = await Connection.to(port)
            while time.monotonic() < deadline and not connection.transport.is_closing():
                replies.append(reply := await connection.send(make()))
                if reply.headers.get("connection") == "close":
                    break
            connection.transport.close()

    await asyncio.gather(*(work() for _ in range(connections)))
    return replies


def percentile(values: list[float], percent: int) -> float:
    return sorted(values)[len(values) * percent // 100]
