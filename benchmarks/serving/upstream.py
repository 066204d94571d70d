"""An upstream that costs almost nothing, so that what is measured is the gateway.

Usage: python upstream.py PORT

A stream has `max_tokens` chunks, `temperature` seconds apart. The model `hang` never answers, and
`drop` closes the connection. `/search` is a retriever, and `/hang` one that never answers.
The model `long` answers in 100 tokens, with log-probabilities if asked.
Under `/canned/`, the file `canned` is the whole HTTP response.
"""

import asyncio
import itertools
import json
import sys
from pathlib import Path

import answers
import httptools
import uvloop

NUMBERS = itertools.count()
USAGE = {"prompt_tokens": 20, "completion_tokens": 2, "total_tokens": 22}


def completion(name: str, kind: str, finish: str | None, **choice: object) -> bytes:
    choices = [{"index": 0, "finish_reason": finish, **choice}]
    body = {"id": name, "object": kind, "created": 1, "model": "m", "choices": choices}
    return json.dumps(body | ({"usage": USAGE} if finish else {})).encode()


LONG = {
    is_asked: completion(
        "NAME",
        "chat.completion",
        "stop",
        message={"role": "assistant", "content": answers.ANSWER},
        logprobs=answers.logprobs() if is_asked else None,
    )
    for is_asked in (False, True)
}


def event(data: bytes) -> bytes:
    return b"%x\r\ndata: %s\n\n\r\n" % (len(data) + 8, data)


class Connection(asyncio.Protocol):
    def connection_made(self, transport: asyncio.Transport) -> None:
        self.transport, self.parser = transport, httptools.HttpRequestParser(self)

    def data_received(self, data: bytes) -> None:
        self.parser.feed_data(data)

    def on_url(self, url: bytes) -> None:
        self.url, self.body = url, bytearray()

    def on_body(self, body: bytes) -> None:
        self.body += body

    def on_message_complete(self) -> None:
        if self.url.startswith(b"/canned/"):
            self.transport.write(Path("canned").read_bytes())
            return
        asked, name = json.loads(self.body or b"{}"), f"chatcmpl-{next(NUMBERS)}"
        if asked.get("model") == "drop":
            self.transport.close()
        elif asked.get("model") == "hang" or self.url == b"/hang":
            pass
        elif self.url == b"/search":
            self.reply(b'{"passages": [{"text": "It is in the annex."}]}')
        elif asked.get("model") == "long":
            self.reply(LONG[bool(asked.get("logprobs"))].replace(b"NAME", name.encode()))
        elif asked.get("stream"):
            head = b"content-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"
            self.transport.write(b"HTTP/1.1 200 OK\r\n" + head)
            self.stream(name, asked.get("max_tokens", 1), asked.get("temperature", 0))
        else:
            message = {"role": "assistant", "content": "An answer."}
            self.reply(completion(name, "chat.completion", "stop", message=message))

    def reply(self, body: bytes) -> None:
        head = b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: %d\r\n\r\n"
        self.transport.write(head % len(body) + body)

    def stream(self, name: str, left: int, pause: float) -> None:
        kind = "chat.completion.chunk"
        if self.transport.is_closing():
            return
        self.transport.write(event(completion(name, kind, None, delta={"content": f" w{left}"})))
        if left > 1:
            asyncio.get_running_loop().call_later(pause, self.stream, name, left - 1, pause)
        else:
            last = event(completion(name, kind, "stop", delta={}))
            self.transport.write(last + event(b"[DONE]") + b"0\r\n\r\n")


async def main(port: int) -> None:
    server = await asyncio.get_running_loop().create_server(
        Connection, "127.0.0.1", port, backlog=4096
    )
    await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(main(int(sys.argv[1])))
