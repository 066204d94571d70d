"""OpenAI's Responses."""

import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from hallucibot_guard.errors import MalformedRequestError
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
from hallucibot_guard.wire.logprobs import INCLUDE
from hallucibot_guard.wire.sse import encode_event, event_object

_OWN_PREFIX = "resp_hb_"
_OWN_ITEM = "msg_hb_"
_PREVIOUS = "previous_response_id"
_CLIENTS_CALLS = ("function_call", "tool_call", "computer_call", "shell_call", "patch_call")
_CLIENTS_TURN = (*_CLIENTS_CALLS, "tool_search_call", "approval_request")
_NAMED_CALLS = ("function_call", "custom_tool_call")
_ARGUMENTS = ("response.function_call_arguments.delta", "response.custom_tool_call_input.delta")


class Responses(WireFormat):
    """`instructions` is always turn 0, so turn n is item n - 1 of `input`."""

    path, litellm_call = "/responses", "aresponses"

    def prepare(self, body: Json) -> Json:
        """The upstream never saw our refusal, so a chat goes on from the reply before it. Nor
        does it know the ids of our messages."""
        if any(map(_is_ours, objects(body.get("input")))):
            items = (_without_id(item) if _is_ours(item) else item for item in body["input"])
            body = {**body, "input": [item for item in items if item != {}]}
        previous = body.get(_PREVIOUS)
        if not isinstance(previous, str) or not previous.startswith(_OWN_PREFIX):
            return body
        rest = {key: value for key, value in body.items() if key != _PREVIOUS}
        earlier = previous.removeprefix(_OWN_PREFIX).partition("_")[2]
        return {**rest, _PREVIOUS: earlier} if earlier else rest

    def turns(self, body: Json) -> list[Turn]:
        system = Turn("system", text_parts(body.get("instructions")))
        items = body.get("input")
        if isinstance(items, str):
            return [system, Turn("user", (items,))]
        if not isinstance(items, list | None):
            raise MalformedRequestError("'input' must be a string or an array.", param="input")
        return [system, *(_read_item(item, f"input[{i}]") for i, item in enumerate(items or []))]

    def place(self, body: Json, turn: int) -> tuple[str, int]:
        return "input", turn - 1

    def asking_logprobs(self, body: Json, top: int) -> Json:
        if not isinstance(include := body.get("include") or [], list):
            return {}
        return {"include": [*include, INCLUDE], **({"top_logprobs": top} if top else {})}

    def own_reply(self, body: Json, text: str, request_id: str, usage: Usage = NO_USAGE) -> Json:
        previous = body.get(_PREVIOUS)
        message = _message(text)
        return {
            "id": f"{_OWN_PREFIX}{request_id}" + (f"_{previous}" if previous else ""),
            "object": "response",
            "created_at": int(time.time()),
            "status": "completed",
            "error": None,
            "incomplete_details": None,
            "model": body.get("model") or "",
            "output": [message],
            "parallel_tool_calls": False,
            "tool_choice": "none",
            "tools": [],
            "usage": {
                "input_tokens": 0,
                "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
                "output_tokens": 0,
                "output_tokens_details": {"reasoning_tokens": 0},
                "total_tokens": 0,
                **usage,
            },
        }

    def own_stream(self, body: Json, text: str, request_id: str, usage: Usage = NO_USAGE) -> bytes:
        reply = self.own_reply(body, text, request_id, usage)
        started: Json = {**reply, "status": "in_progress", "output": [], "usage": None}
        events: dict[str, Json] = {
            "response.created": {"response": started},
            "response.in_progress": {"response": started},
            **dict(_message_events(reply["output"][0], 0)),
            "response.completed": {"response": reply},
        }
        return b"".join(
            encode_event({"type": name, "sequence_number": number, **fields}, name)
            for number, (name, fields) in enumerate(events.items())
        )

    def error_event(self, error: Json, sequence: int) -> bytes:
        # The API's own event is flat, but the SDK raises only for an `error` key.
        event = {**error, "type": "error", "sequence_number": sequence, "error": error}
        return encode_event(event, "error")

    def read_reply(self, reply: Json) -> Progress:
        items = objects(reply.get("output"))
        said = [each for each in items if _kind_of_text(each) == "answer"]
        text = "".join(t for item in said for t in text_parts(item.get("content")))
        parts = [part for item in said for part in objects(item.get("content"))]
        return replace(
            progress_of(reply, text),
            calls_tool=bool(waiting := _waiting(items)),
            calls=[
                piece_of(("output", n), item, is_whole=True)
                for n, item in enumerate(waiting)
                if item.get("type") in _NAMED_CALLS
            ],
            found=found_in(items),
            refuses=any(part.get("refusal") for part in parts),
            logprobs=[(0, objects(part["logprobs"])) for part in parts if part.get("logprobs")],
        )

    def read_event(self, data: bytes) -> Progress:
        if data.startswith(b"[DONE]"):
            return Progress(state="ended")
        event = parse_to_read(data)
        response, delta = event.get("response"), event.get("delta")
        progress = progress_of(response, "") if isinstance(response, dict) else Progress()
        match event.get("type"):
            case "response.output_text.delta" if isinstance(delta, str):
                given = event.get("logprobs")
                return Progress(text=delta, logprobs=[(0, objects(given))] if given else ())
            case "response.output_item.added" if isinstance(item := event.get("item"), dict):
                return Progress(opens=_kind_of_text(item), calls=_named_call(event, item))
            case "response.output_item.done" if isinstance(item := event.get("item"), dict):
                return Progress(found=found_in([item]), calls=_named_call(event, item))
            case kind if kind in _ARGUMENTS and isinstance(delta, str):
                place = str(event.get("output_index"))
                return Progress(calls=[Piece(place, arguments=delta, may_open=False)])
            case "response.completed" | "response.incomplete":
                whole = self.read_reply(response) if isinstance(response, dict) else progress
                return replace(whole, text="", logprobs=(), state="ended")
            case "response.failed" | "error":
                return replace(progress, state="failed")
        return replace(progress, state="failed") if event.get("error") else progress

    def with_warning(self, reply: Json, text: str) -> Json:
        """It is one more message, so that no event already sent is contradicted."""
        return {**reply, "output": [*objects(reply.get("output")), _message(text)]}

    def ending_with_warning(self, ending: Sequence[bytes], text: str) -> list[bytes]:
        last = event_object(ending[0]) if ending else {}
        if not isinstance(response := last.get("response"), dict):
            return list(ending)
        warned = self.with_warning(response, text)
        events = dict(_message_events(warned["output"][-1], len(warned["output"]) - 1))
        events[last["type"]] = {**last, "response": warned}
        start = number if isinstance(number := last.get("sequence_number"), int) else 0
        numbered = (
            encode_event({**fields, "type": name, "sequence_number": number}, name)
            for number, (name, fields) in enumerate(events.items(), start)
        )
        return [*numbered, *ending[1:]]

    def is_stored(self, body: Json) -> bool:
        return body.get("store") is not False

    def continued(self, left: list[Json], events: list[Json], *, with_text: bool) -> list[Json]:
        """The SDK refuses a stream whose response changes its id."""
        opened = objects([event.get("response") for event in left])
        same = {"id": opened[0].get("id")} if opened else {}
        earlier = {str(e.get("output_index")): e["item"] for e in left if "item" in e}
        places, kept = dict[str, int](), []
        for event in events:
            index = str(event.get("output_index"))
            for item in objects([event.get("item")]):
                if with_text or item.get("type") != "message":
                    places.setdefault(index, len(earlier) + len(places))
            if index in places:
                kept.append({**event, "output_index": places[index]})
            elif event.get("type") in ("response.completed", "response.incomplete"):
                whole = next(iter(objects([event.get("response")])), {})
                own = [
                    i
                    for i in objects(whole.get("output"))
                    if with_text or i.get("type") != "message"
                ]
                kept.append(
                    {**event, "response": {**whole, **same, "output": [*earlier.values(), *own]}}
                )
        last = left[-1].get("sequence_number") if left else None
        start = last + 1 if isinstance(last, int) else len(left)
        return [{**event, "sequence_number": n} for n, event in enumerate(kept, start)]

    def verdict_event(self, first: Json, report: Json, client: Mapping[str, str]) -> bytes:
        # The Node SDK's stream helper throws on any type that it does not know.
        name = "keepalive" if client.get("x-stainless-lang") == "js" else "hallucibot.verdict"
        return encode_event({"type": name, "hallucibot": report}, name)


def _message_events(message: Json, index: int) -> Iterator[tuple[str, Json]]:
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


def _message(text: str) -> Json:
    content = [{"type": "output_text", "text": text, "annotations": [], "logprobs": []}]
    return {
        "id": _OWN_ITEM + secrets.token_hex(16),
        "type": "message",
        "role": "assistant",
        "status": "completed",
        "content": content,
    }


def _read_item(item: object, param: str) -> Turn:
    if isinstance(item, dict) and "role" not in item and ("type" in item or "id" in item):
        if str(item.get("type")).endswith(("_output", "_response")):
            return Turn("tool", text_parts(item.get("output")), attached_texts(item.get("output")))
        return Turn("assistant")
    return read_message(item, param)


def _kind_of_text(item: Json) -> Literal["answer", "commentary"] | None:
    if item.get("type") != "message":
        return None
    return "commentary" if item.get("phase") == "commentary" else "answer"


def _named_call(event: Json, item: Json) -> list[Piece]:
    is_named = item.get("type") in _NAMED_CALLS
    return [piece_of(str(event.get("output_index")), item, is_whole=True)] if is_named else []


def _waiting(items: list[Json]) -> list[Json]:
    """The calls that wait for the client. The upstream's own are part of an answer."""
    results = (item for item in items if str(item.get("type")).endswith("_output"))
    answered = {str(item["call_id"]) for item in results if item.get("call_id")}
    return [
        item
        for item in items
        if str(item.get("call_id")) not in answered
        and item.get("execution") != "server"
        and (item.get("execution") == "client" or str(item.get("type")).endswith(_CLIENTS_TURN))
    ]


def _is_ours(item: object) -> bool:
    return isinstance(item, dict) and str(item.get("id")).startswith(_OWN_ITEM)


def _without_id(item: Json) -> Json:
    """Nothing is left of a mere reference."""
    text = "".join(text_parts(item.get("content")))
    return {"role": "assistant", "content": text} if text else {}
