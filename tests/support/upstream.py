"""A scripted upstream on a real socket, for faults and for recording what was sent."""

import asyncio
import json
import threading
from dataclasses import dataclass

from aiohttp import web

REWRITTEN = "What was the exact crowd size at the 1931 Copa del Rey final?"


@dataclass
class Seen:
    path: str
    headers: dict
    raw: bytes

    @property
    def json(self):
        return json.loads(self.raw)


def completion(text="An answer.", **message):
    return {
        "id": "chatcmpl-up",
        "object": "chat.completion",
        "created": 1,
        "model": "m",
        "choices": [
            {
                "index": 0,
                "message": {"role": "assistant", "content": text, **message},
                "finish_reason": "stop",
            }
        ],
        "usage": {"prompt_tokens": 4, "completion_tokens": 3, "total_tokens": 7},
    }


def response(text="An answer."):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    output = [{"type": "message", "id": "msg_1", "role": "assistant", "content": content}]
    return {"id": "resp_up", "object": "response", "status": "completed", "output": output}


def event(data):
    return f"data: {json.dumps(data, ensure_ascii=False)}\n\n".encode()


def delta(finish=None, **fields):
    choice = {"index": 0, "delta": fields, "finish_reason": finish}
    return event({"id": "chatcmpl-up", "object": "chat.completion.chunk", "choices": [choice]})


DONE = b"data: [DONE]\n\n"
CHAT_EVENTS = [delta(content="An "), delta(content="answer."), delta("stop"), DONE]
RESPONSE_EVENTS = [
    event({"type": "response.created", "response": {"id": "resp_up"}}),
    event({"type": "response.output_text.delta", "delta": "An answer."}),
    event({"type": "response.completed", "response": response()}),
]


def named(kind, **fields):
    return f"event: {kind}\n".encode() + event({"type": kind, **fields})


def full_response(text):
    """With every field that the SDK's type requires."""
    item = {**response(text)["output"][0], "status": "completed"}
    usage = {"input_tokens": 4, "output_tokens": 3, "total_tokens": 7}
    usage["input_tokens_details"] = {"cached_tokens": 0, "cache_write_tokens": 0}
    usage["output_tokens_details"] = {"reasoning_tokens": 0}
    settings = {"model": "m", "parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    return {**response(), **settings, "created_at": 1, "output": [item], "usage": usage}


def response_events(text):
    whole = full_response(text)
    (item,), at = whole["output"], {"item_id": "msg_1", "output_index": 0, "content_index": 0}
    (part,), begun = (
        item["content"],
        {**whole, "status": "in_progress", "output": [], "usage": None},
    )
    events = [
        ("created", {"response": begun}),
        ("output_item.added", {"output_index": 0, "item": {**item, "content": []}}),
        ("content_part.added", {**at, "part": {**part, "text": ""}}),
        *(("output_text.delta", {**at, "delta": d, "logprobs": []}) for d in (text[:3], text[3:])),
        ("output_text.done", {**at, "text": text, "logprobs": []}),
        ("content_part.done", {**at, "part": part}),
        ("output_item.done", {"output_index": 0, "item": item}),
        ("completed", {"response": whole}),
    ]
    return [
        named(f"response.{kind}", sequence_number=number, **fields)
        for number, (kind, fields) in enumerate(events)
    ]


def message(text="An answer."):
    return {
        **{"id": "msg_up", "type": "message", "role": "assistant", "model": "m"},
        "content": [{"type": "text", "text": text}],
        "stop_reason": "end_turn",
        "usage": {"input_tokens": 4, "output_tokens": 3},
    }


def message_events(text="An answer."):
    pieces = [{"type": "text_delta", "text": piece} for piece in (text[:3], text[3:])]
    return [
        named("message_start", message={**message(), "content": [], "stop_reason": None}),
        named("content_block_start", index=0, content_block={"type": "text", "text": ""}),
        *(named("content_block_delta", index=0, delta=piece) for piece in pieces),
        named("content_block_stop", index=0),
        named("ping"),
        named("message_delta", delta={"stop_reason": "end_turn"}, usage={"output_tokens": 3}),
        named("message_stop"),
    ]


def saying(**by_model):
    """Answers each API in full, as strict clients need it. Other models say "An answer."."""

    async def handle(request):
        body = json.loads(await request.read())
        text = by_model.get(body["model"].removeprefix("claude-"), "An answer.")
        if request.path.endswith("/messages"):
            whole, events = message(text), message_events(text)
        elif request.path.endswith("/responses"):
            whole, events = full_response(text), response_events(text)
        else:
            whole = completion(text)
            events = [
                delta(role="assistant", content=text[:3]),
                delta(content=text[3:]),
                delta("stop"),
                DONE,
            ]
        return await (streaming(*events) if body.get("stream") else replying(whole))(request)

    return handle


def streaming(*steps):
    """A handler that sends bytes, sleeps for a float, waits for an Event, or does 'drop'."""

    async def handle(request):
        reply = web.StreamResponse(headers={"content-type": "text/event-stream"})
        await reply.prepare(request)
        for step in steps:
            if isinstance(step, bytes):
                await reply.write(step)
            elif isinstance(step, float):
                await asyncio.sleep(step)
            elif step == "drop":
                request.transport.close()
            else:
                while not step.is_set():
                    await asyncio.sleep(0.01)
        return reply

    return handle


def replying(body, status=200, headers=None):
    async def handle(request):
        raw = body if isinstance(body, bytes) else json.dumps(body).encode()
        sent = {"content-type": "application/json", **(headers or {})}
        return web.Response(body=raw, status=status, headers=sent)

    return handle


async def hanging(request):
    await asyncio.sleep(60)


async def ordinary(request):
    if request.method == "GET":
        listed = [{"id": name, "object": "model"} for name in ("m", "strong", "llama-3")]
        return web.json_response({"object": "list", "data": listed})
    body = json.loads(await request.read())
    is_responses = request.path.endswith("/responses")
    if body.get("stream"):
        return await streaming(*(RESPONSE_EVENTS if is_responses else CHAT_EVENTS))(request)
    return web.json_response(response() if is_responses else completion())


class Upstream:
    """`/search` is a retriever and `/v1/traces` a collector. The rewrite prompt is `rewriter`'s."""

    def __init__(self):
        self.handlers = {
            "answer": ordinary,
            "rewriter": replying(completion(json.dumps({"rewritten_query": REWRITTEN}))),
            "traces": replying(b""),
            "search": replying({"passages": [{"id": "p1", "text": "It drew 20,000 people."}]}),
        }
        self.seen = {kind: [] for kind in self.handlers}
        self.cancelled = threading.Event()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.origin = self._run(self._start())
        self.url = f"{self.origin}/v1"

    @property
    def requests(self):
        return self.seen["answer"]

    def script(self, answer=None, **others):
        self.handlers.update({"answer": answer} if answer else {}, **others)

    def close(self):
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _start(self):
        app = web.Application(client_max_size=1 << 27)
        app.router.add_route("*", "/{path:.*}", self._handle)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=512).start()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def _handle(self, request):
        raw = await request.read()
        kind = "rewriter" if b"rewritten_query" in raw else "answer"
        kind = {"/search": "search", "/v1/traces": "traces"}.get(request.path, kind)
        headers = {name.lower(): value for name, value in request.headers.items()}
        self.seen[kind].append(Seen(request.raw_path, headers, raw))
        if kind == "rewriter" and request.path.endswith("/messages"):
            return web.json_response(message(json.dumps({"rewritten_query": REWRITTEN})))
        try:
            return await self.handlers[kind](request)
        except asyncio.CancelledError:
            self.cancelled.set()
            raise
