"""Add a warning or a verdict to an upstream's answer, in each format's own way."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from hallucibot_guard.wire.jsonbody import Json, object_or_empty, objects
from hallucibot_guard.wire.sse import encode_event, event_data


class Amender(Protocol):
    """`ending` holds a stream's events from the first that may end it, each as bytes."""

    def with_warning(self, reply: Json, text: str) -> Json: ...

    def ending_with_warning(self, ending: Sequence[bytes], text: str) -> list[bytes]: ...

    def verdict_event(self, first: Json, checks: Sequence[Json]) -> bytes:
        """`first` is an earlier event of the stream."""


class ChatAmender:
    def with_warning(self, reply: Json, text: str) -> Json:
        choices = [_appended(choice, "message", text) for choice in objects(reply.get("choices"))]
        return {**reply, "choices": choices} if choices else reply

    def ending_with_warning(self, ending: Sequence[bytes], text: str) -> list[bytes]:
        """Into the chunk that finishes a choice, since that may hold its last word."""
        events = []
        for event in ending:
            chunk = parsed(event)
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

    def verdict_event(self, first: Json, checks: Sequence[Json]) -> bytes:
        """With an empty choice, since many clients read `choices[0]` without looking."""
        return encode_event({**_chunk(first, {}), "hallucibot": {"checks": checks}})


class ResponsesAmender:
    """The warning is one more message, so that no event already sent is contradicted."""

    def with_warning(self, reply: Json, text: str) -> Json:
        return {**reply, "output": [*objects(reply.get("output")), _message(text)]}

    def ending_with_warning(self, ending: Sequence[bytes], text: str) -> list[bytes]:
        last = parsed(ending[0]) if ending else {}
        if not isinstance(response := last.get("response"), dict):
            return list(ending)
        events = dict(message_events(_message(text), len(objects(response.get("output")))))
        events[last["type"]] = {**last, "response": self.with_warning(response, text)}
        start = number if isinstance(number := last.get("sequence_number"), int) else 0
        numbered = (
            encode_event({**fields, "type": name, "sequence_number": number}, name)
            for number, (name, fields) in enumerate(events.items(), start)
        )
        return [*numbered, *ending[1:]]

    def verdict_event(self, first: Json, checks: Sequence[Json]) -> bytes:
        name = "hallucibot.verdict"
        return encode_event({"type": name, "hallucibot": {"checks": checks}}, name)


def parsed(event: bytes) -> Json:
    return object_or_empty(next(event_data(event), b""))


def message_events(message: Json, index: int) -> Iterator[tuple[str, Json]]:
    """The Responses events of one whole message."""
    part = message["content"][0]
    empty = {**message, "status": "in_progress", "content": []}
    place = {"item_id": message["id"], "output_index": index, "content_index": 0}
    yield "response.output_item.added", {"output_index": index, "item": empty}
    yield "response.content_part.added", {**place, "part": {**part, "text": ""}}
    yield "response.output_text.delta", {**place, "delta": part["text"], "logprobs": []}
    yield "response.output_text.done", {**place, "text": part["text"], "logprobs": []}
    yield "response.content_part.done", {**place, "part": part}
    yield "response.output_item.done", {"output_index": index, "item": message}


def assistant_message(id_: str, text: str) -> Json:
    content = [{"type": "output_text", "text": text, "annotations": [], "logprobs": []}]
    return {
        "id": id_,
        "type": "message",
        "role": "assistant",
        "status": "completed",
        "content": content,
    }


def _message(text: str) -> Json:
    return assistant_message("msg_hallucibot_warning", text)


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
