"""OpenAI's Chat Completions."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from hallucibot_guard.errors import MalformedRequestError
from hallucibot_guard.question.types import Turn
from hallucibot_guard.wire.calls import piece_of
from hallucibot_guard.wire.format import (
    NO_USAGE,
    Progress,
    Usage,
    WireFormat,
    found_in,
    progress_of,
    read_message,
    text_parts,
)
from hallucibot_guard.wire.jsonbody import Json, objects, parse_to_read
from hallucibot_guard.wire.responses import Responses
from hallucibot_guard.wire.sse import encode_event, event_object


class Chat(WireFormat):
    """Some editors post a Responses body to this route, and expect a chat reply."""

    path, litellm_call = "/chat/completions", "acompletion"

    def turns(self, body: Json) -> list[Turn]:
        if _is_responses_body(body):
            return Responses().turns(body)
        listed = body.get("messages")
        if not isinstance(listed, list) or not listed:
            raise MalformedRequestError("'messages' must be a non-empty array.", param="messages")
        return [read_message(m, f"messages[{i}]") for i, m in enumerate(listed)]

    def place(self, body: Json, turn: int) -> tuple[str, int]:
        return Responses().place(body, turn) if _is_responses_body(body) else ("messages", turn)

    def asking_logprobs(self, body: Json, top: int) -> Json:
        if _is_responses_body(body):
            return {}
        return {"logprobs": True, **({"top_logprobs": top} if top else {})}

    def own_reply(self, body: Json, text: str, request_id: str, usage: Usage = NO_USAGE) -> Json:
        message = {"role": "assistant", "content": text, "refusal": None}
        return {
            "id": f"chatcmpl-{request_id}",
            "object": "chat.completion",
            "created": int(time.time()),
            "model": body.get("model") or "",
            "choices": [
                {"index": 0, "message": message, "logprobs": None, "finish_reason": "stop"}
            ],
            "usage": {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0, **usage},
        }

    def own_stream(self, body: Json, text: str, request_id: str, usage: Usage = NO_USAGE) -> bytes:
        chunk = self.own_reply(body, text, request_id, usage) | {"object": "chat.completion.chunk"}
        counted = chunk.pop("usage")
        steps = [({"role": "assistant", "content": text}, None), ({}, "stop")]
        chunks = [
            {**chunk, "choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}
            for delta, reason in steps
        ]
        options = body.get("stream_options")
        if isinstance(options, dict) and options.get("include_usage"):
            chunks.append({**chunk, "choices": [], "usage": counted})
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
        chunk = parse_to_read(data)
        if chunk.get("error"):
            return Progress(state="failed")
        if "choices" not in chunk and "type" in chunk:
            return Responses().read_event(data)
        progress = _progress(chunk, "delta")
        # Some servers close the stream after the finish reason, with no [DONE].
        if any(choice.get("finish_reason") for choice in objects(chunk.get("choices"))):
            return replace(progress, state="may_end")
        return progress

    def split_delta(self, event: Json, first: str, second: str) -> tuple[Json, Json]:
        if not (choices := objects(event.get("choices"))):
            return super().split_delta(event, first, second)
        delta = {**next(iter(objects([choices[0].get("delta")])), {}), "content": second}
        role = {"role": delta.pop("role")} if "role" in delta else {}
        rest = {**event, "choices": [{**choices[0], "delta": delta}]}
        return _chunk(event, {**role, "content": first}), rest

    def continued(self, left: list[Json], events: list[Json], *, with_text: bool) -> list[Json]:
        if any("type" in event and "choices" not in event for event in events):
            return Responses().continued(left, events, with_text=with_text)
        deltas = objects([c.get("delta") for event in left for c in objects(event.get("choices"))])
        # Clients add up every string of a delta, even its role.
        dropped = ["role"] * any(d.get("role") for d in deltas) + ["content"] * (not with_text)
        same = next(({"id": event["id"]} for event in left if event.get("id")), {})
        for event in events:
            event.update(same)
            for delta in objects([choice.get("delta") for choice in objects(event.get("choices"))]):
                for key in dropped:
                    delta.pop(key, None)
        return events

    def with_warning(self, reply: Json, text: str) -> Json:
        choices = [_appended(choice, "message", text) for choice in objects(reply.get("choices"))]
        return {**reply, "choices": choices} if choices else reply

    def ending_with_warning(self, ending: Sequence[bytes], text: str) -> list[bytes]:
        """Into the chunk that finishes a choice, since that may hold its last word."""
        events = []
        for event in ending:
            chunk = event_object(event)
            choices = objects(chunk.get("choices"))
            amended = [
                _appended(c, "delta", text) if c.get("finish_reason") else c for c in choices
            ]
            events.append(
                event if amended == choices else encode_event({**chunk, "choices": amended})
            )
        if events == list(ending):
            events.insert(0, encode_event(_chunk({}, {"content": text})))
        return events

    def verdict_event(self, first: Json, report: Json, client: Mapping[str, str]) -> bytes:
        """With an empty choice, since many clients read `choices[0]` without looking."""
        return encode_event({**_chunk(first, {}), "hallucibot": report})


def _appended(choice: Json, key: str, text: str) -> Json:
    message = found if isinstance(found := choice.get(key), dict) else {}
    content = message.get("content") or ""
    more = (
        [*content, {"type": "text", "text": text}]
        if isinstance(content, list)
        else f"{content}{text}"
    )
    return {**choice, key: {**message, "content": more}}


def _chunk(like: Json, delta: Json) -> Json:
    shared = {"id": "", "created": 0, "model": ""}
    choice = {"index": 0, "delta": delta, "finish_reason": None}
    own = {key: like.get(key, default) for key, default in shared.items()}
    return {**own, "object": "chat.completion.chunk", "choices": [choice]}


def _is_responses_body(body: Json) -> bool:
    return body.get("messages") is None and body.get("input") is not None


def _progress(reply: Json, key: str) -> Progress:
    text, others = "", []
    more: dict[str, Any] = {}
    for place, choice in enumerate(objects(reply.get("choices"))):
        for message in objects([choice.get(key)]):
            # A chunk may hold any choice, but a whole reply holds them all.
            index, said = choice.get("index") if key == "delta" else place, _said(message)
            if index and isinstance(index, int):
                others.append((index, said))
            else:
                text += said
            if message.get("tool_calls") or message.get("function_call"):
                more["calls_tool"] = True
                calls = objects(message.get("tool_calls")) or objects(
                    [message.get("function_call")]
                )
                more.setdefault("calls", []).extend(
                    piece_of(
                        f"{index or 0} {call.get('index') or 0 if key == 'delta' else n}", call
                    )
                    for n, call in enumerate(calls)
                )
            if isinstance(given := choice.get("logprobs"), dict):
                number = index if isinstance(index, int) else 0
                more.setdefault("logprobs", []).append((number, objects(given.get("content"))))
            if message.get("refusal"):
                more["refuses"] = True
            if message.get("annotations"):
                more.setdefault("found", []).extend(found_in([message]))
    # Search models of some providers list their pages beside the choices.
    if pages := reply.get("search_results") or reply.get("citations"):
        more.setdefault("found", []).append({"citations": pages})
    progress = progress_of(reply, text)
    return replace(progress, other_choices=tuple(others), **more) if others or more else progress


def _said(message: Json) -> str:
    content = message.get("content")
    if isinstance(content, list):
        content = [p for p in content if not (isinstance(p, dict) and _is_reasoning(p))]
    elif not content and isinstance(audio := message.get("audio"), dict):
        content = audio.get("transcript")
    return "".join(text_parts(content))


def _is_reasoning(part: Json) -> bool:
    return str(part.get("type")).startswith(("reasoning", "thinking"))
