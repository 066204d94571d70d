"""Anthropic's Messages."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from hallucibot_guard.errors import MalformedRequestError
from hallucibot_guard.question.region import blank_harness
from hallucibot_guard.question.types import Turn
from hallucibot_guard.wire.calls import Piece, piece_of
from hallucibot_guard.wire.format import (
    NO_USAGE,
    Progress,
    Usage,
    WireFormat,
    attached_texts,
    found_in,
    progress_of,
    read_message,
    text_parts,
)
from hallucibot_guard.wire.jsonbody import Json, objects, parse_to_read
from hallucibot_guard.wire.sse import encode_event, event_object

_ERROR_TYPES = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
}


class Anthropic(WireFormat):
    """`system` is always turn 0, so turn n is item n - 1 of `messages`."""

    path, litellm_call = "/messages", "anthropic_messages"
    no_tool: ClassVar[object] = {"type": "none"}

    def users(self, body: Json) -> list[object]:
        metadata = objects([body.get("metadata")])
        return [*super().users(body), *(each.get("user_id") for each in metadata)]

    def turns(self, body: Json) -> list[Turn]:
        listed, system = body.get("messages"), body.get("system")
        if not isinstance(listed, list) or not listed:
            raise MalformedRequestError("'messages' must be a non-empty array.", param="messages")
        if not isinstance(system, str | list | None):
            raise MalformedRequestError("'system' must be a string or an array.", param="system")
        turns = (_read_message(m, f"messages[{i}]") for i, m in enumerate(listed))
        return [Turn("system", text_parts(system)), *turns]

    def place(self, body: Json, turn: int) -> tuple[str, int]:
        return "messages", turn - 1

    def own_reply(self, body: Json, text: str, request_id: str, usage: Usage = NO_USAGE) -> Json:
        return {
            "id": f"msg_{request_id}",
            "type": "message",
            "role": "assistant",
            "model": body.get("model") or "",
            "content": [_text(text)],
            "stop_reason": "end_turn",
            "stop_sequence": None,
            "usage": {"input_tokens": 0, "output_tokens": 0, **usage},
        }

    def own_stream(self, body: Json, text: str, request_id: str, usage: Usage = NO_USAGE) -> bytes:
        started: Json = {
            **self.own_reply(body, text, request_id, usage),
            "content": [],
            "stop_reason": None,
        }
        stopped = {"stop_reason": "end_turn", "stop_sequence": None}
        events = [
            _event("message_start", message=started),
            *_block_events(text, 0),
            _event("message_delta", delta=stopped, usage=started["usage"]),
            _event("message_stop"),
        ]
        return b"".join(events)

    def error_body(self, error: Json, status: int) -> Json:
        """The `code` is kept, though Anthropic has none."""
        kind = "api_error" if error["type"] == "server_error" else error["type"]
        detail = {"message": error["message"], "code": error["code"]}
        return {"type": "error", "error": {"type": _ERROR_TYPES.get(status, kind), **detail}}

    def error_event(self, error: Json, sequence: int) -> bytes:
        return encode_event(self.error_body(error, 200), "error")

    def read_reply(self, reply: Json) -> Progress:
        blocks = objects(reply.get("content"))
        text = "".join(text_parts([b for b in blocks if b.get("type") == "text"]))
        calls = [piece_of(n, b) for n, b in enumerate(blocks) if b.get("type") == "tool_use"]
        stopped = _stopped(progress_of(reply, text), reply)
        calls_tool = bool(calls) or stopped.calls_tool
        return replace(stopped, calls_tool=calls_tool, found=found_in(blocks), calls=calls)

    def read_event(self, data: bytes) -> Progress:
        event = parse_to_read(data)
        inner = objects([event.get(key) for key in ("delta", "content_block", "message")])
        part = inner[0] if inner else {}
        match event.get("type"):
            case "content_block_delta" | "content_block_start":
                if isinstance(text := part.get("text"), str):
                    return Progress(text=text)
                place = str(event.get("index"))
                if part.get("type") == "tool_use":
                    return Progress(calls_tool=True, calls=[piece_of(place, part)])
                if isinstance(more := part.get("partial_json"), str):
                    return Progress(calls=[Piece(place, arguments=more, may_open=False)])
                found = found_in([part, {"citations": objects([part.get("citation")])}])
                return Progress(found=found)
            case "message_start":
                return self.read_reply(part)
            case "content_block_stop":
                return Progress(ends_block=True)
            case "message_delta":
                counted = replace(_stopped(progress_of(event, ""), part), is_filler=True)
                return replace(counted, state="may_end") if part.get("stop_reason") else counted
            case "message_stop":
                return Progress(state="ended")
        return Progress(state="failed") if event.get("error") else Progress(is_filler=True)

    def split_delta(self, event: Json, first: str, second: str) -> tuple[Json, Json]:
        one, two = (
            {"type": "content_block_delta", "index": event.get("index"), "delta": delta}
            for delta in ({"type": "text_delta", "text": text} for text in (first, second))
        )
        return {**event, "content_block": _text(first)} if "content_block" in event else one, two

    def continued(self, left: list[Json], events: list[Json], *, with_text: bool) -> list[Json]:
        count, places = sum("content_block" in event for event in left), dict[str, int]()
        kept = []
        for event in events:
            index = str(event.get("index"))
            for block in objects([event.get("content_block")]):
                if with_text or block.get("type") != "text":
                    places[index] = count + len(places)
            if index in places:
                kept.append({**event, "index": places[index]})
            elif "index" not in event and event.get("type") != "message_start":
                kept.append(event)
        return kept

    def with_warning(self, reply: Json, text: str) -> Json:
        """Into the last block where it can be, since many clients read only `content[0]`."""
        *blocks, last = objects(reply.get("content")) or [_text("")]
        if isinstance(last.get("text"), str) and not last.get("citations"):
            return {**reply, "content": [*blocks, {**last, "text": last["text"] + text}]}
        return {**reply, "content": [*blocks, last, _text(text)]}

    def ending_with_warning(self, ending: Sequence[bytes], text: str) -> list[bytes]:
        events = list(map(event_object, ending))
        stops = [n for n, event in enumerate(events) if event.get("type") == "content_block_stop"]
        index = events[stops[-1]].get("index") if stops else None
        at = stops[-1] + 1 if stops else 0
        added = _block_events(text, index + 1 if isinstance(index, int) else 0)
        return [*ending[:at], *added, *ending[at:]]


def _read_message(message: object, param: str) -> Turn:
    """Tools' results come in the user's turn, which is the user's only if they typed more."""
    turn = read_message(message, param)
    blocks = objects(message.get("content")) if isinstance(message, dict) else []
    results = [block.get("content") for block in blocks if block.get("type") == "tool_result"]
    if not results:
        return turn
    texts = tuple(text for result in results for text in text_parts(result) if text)
    files = tuple(text for result in results for text in attached_texts(result))
    if blank_harness(turn.as_sent).strip():
        return replace(turn, attached=(*turn.attached, *texts, *files))
    return Turn("tool", texts, files)


def _stopped(progress: Progress, message: Json) -> Progress:
    """A turn that is paused goes on with the upstream's own tools."""
    reason = message.get("stop_reason")
    return replace(progress, calls_tool=reason == "pause_turn", refuses=reason == "refusal")


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _event(name: str, **fields: object) -> bytes:
    return encode_event({"type": name, **fields}, name)


def _block_events(text: str, index: int) -> list[bytes]:
    return [
        _event("content_block_start", index=index, content_block=_text("")),
        _event("content_block_delta", index=index, delta={"type": "text_delta", "text": text}),
        _event("content_block_stop", index=index),
    ]
