"""OpenAI's Chat Completions."""

import time
from collections.abc import Sequence
from dataclasses import replace

from hallucibot_guard.errors import MalformedRequestError
from hallucibot_guard.question.types import Turn
from hallucibot_guard.wire import messages
from hallucibot_guard.wire.amend import ChatAmender
from hallucibot_guard.wire.format import Progress, StoredId, progress_of
from hallucibot_guard.wire.jsonbody import Json, glance_at, objects
from hallucibot_guard.wire.responses import Responses
from hallucibot_guard.wire.sse import encode_event


class Chat:
    """Some editors post a Responses body to this route, and expect a chat reply."""

    amender = ChatAmender()

    def prepare(self, body: Json) -> Json:
        return body

    def turns(self, body: Json) -> list[Turn]:
        if _is_responses_body(body):
            return Responses().turns(body)
        listed = body.get("messages")
        if not isinstance(listed, list) or not listed:
            raise MalformedRequestError("'messages' must be a non-empty array.", param="messages")
        return [messages.read_message(m, f"messages[{i}]") for i, m in enumerate(listed)]

    def with_parts(self, body: Json, turn: int, parts: Sequence[str]) -> Json:
        if _is_responses_body(body):
            return Responses().with_parts(body, turn, parts)
        return {**body, "messages": messages.with_message_parts(body["messages"], turn, parts)}

    def stored_ids(self, body: Json) -> list[StoredId]:
        if _is_responses_body(body):
            return Responses().stored_ids(body)
        listed = objects(body["messages"])
        audio = [StoredId("audio") for m in listed if isinstance(m.get("audio"), dict)]
        return messages.file_ids(listed) + audio

    def own_reply(self, body: Json, text: str, request_id: str) -> Json:
        message = {"role": "assistant", "content": text, "refusal": None}
        return {
            "id": f"chatcmpl-{request_id}",
            "object": "chat.completion",
            "created": int(time.time()),
            "model": body.get("model") or "",
            "choices": [
                {"index": 0, "message": message, "logprobs": None, "finish_reason": "stop"}
            ],
            "usage": {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0},
        }

    def own_stream(self, body: Json, text: str, request_id: str) -> bytes:
        chunk = {**self.own_reply(body, text, request_id), "object": "chat.completion.chunk"}
        usage = chunk.pop("usage")
        steps = [({"role": "assistant", "content": text}, None), ({}, "stop")]
        chunks = [
            {**chunk, "choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}
            for delta, reason in steps
        ]
        options = body.get("stream_options")
        if isinstance(options, dict) and options.get("include_usage"):
            chunks.append({**chunk, "choices": [], "usage": usage})
        return b"".join(map(encode_event, chunks)) + b"data: [DONE]\n\n"

    def error_event(self, error: Json, sequence: int) -> bytes:
        return encode_event({"error": error})

    def read_reply(self, reply: Json) -> Progress:
        if "choices" not in reply and "output" in reply:
            return Responses().read_reply(reply)
        return _progress(reply, "message")

    def read_event(self, data: bytes) -> Progress:
        if data.startswith(b"[DONE]"):
            return Progress(state="ended")
        chunk = glance_at(data)
        if chunk.get("error"):
            return Progress(state="failed")
        if "choices" not in chunk and "type" in chunk:
            return Responses().read_event(data)
        progress = _progress(chunk, "delta")
        # Some servers close the stream after the finish reason, with no [DONE].
        if any(choice.get("finish_reason") for choice in objects(chunk.get("choices"))):
            return replace(progress, state="may_end")
        return progress


def choice_texts(reply: Json) -> list[str]:
    said = objects([choice.get("message") for choice in objects(reply.get("choices"))])
    return ["".join(messages.text_parts(message.get("content"))) for message in said]


def _is_responses_body(body: Json) -> bool:
    return body.get("messages") is None and body.get("input") is not None


def _progress(reply: Json, key: str) -> Progress:
    text, others, calls_tool = "", [], False
    for choice in objects(reply.get("choices")):
        for message in objects([choice.get(key)]):
            said, index = "".join(messages.text_parts(message.get("content"))), choice.get("index")
            calls_tool |= bool(message.get("tool_calls") or message.get("function_call"))
            if index and isinstance(index, int):
                others.append((index, said))
            else:
                text += said
    progress = progress_of(reply, text)
    if others or calls_tool:
        return replace(progress, calls_tool=calls_tool, other_choices=tuple(others))
    return progress
