"""OpenAI's Responses."""

import time
from collections.abc import Sequence
from dataclasses import replace

from hallucibot_guard.errors import MalformedRequestError
from hallucibot_guard.question.types import Turn
from hallucibot_guard.text import well_formed
from hallucibot_guard.wire import messages
from hallucibot_guard.wire.amend import ResponsesAmender, assistant_message, message_events
from hallucibot_guard.wire.format import Progress, StoredId, progress_of
from hallucibot_guard.wire.jsonbody import Json, glance_at, objects
from hallucibot_guard.wire.sse import encode_event

_OWN_PREFIX = "resp_hb_"
_PREVIOUS = "previous_response_id"
_CLIENTS_CALLS = ("function_call", "tool_call", "computer_call", "shell_call", "patch_call")


class Responses:
    """`instructions` is always turn 0, so turn n is item n - 1 of `input`."""

    amender = ResponsesAmender()

    def prepare(self, body: Json) -> Json:
        """The upstream never saw our refusal, so a chat goes on from the reply before it."""
        previous = body.get(_PREVIOUS)
        if not isinstance(previous, str) or not previous.startswith(_OWN_PREFIX):
            return body
        rest = {key: value for key, value in body.items() if key != _PREVIOUS}
        earlier = previous.removeprefix(_OWN_PREFIX).partition("_")[2]
        return {**rest, _PREVIOUS: earlier} if earlier else rest

    def turns(self, body: Json) -> list[Turn]:
        system = Turn("system", messages.text_parts(body.get("instructions")))
        items = body.get("input")
        if isinstance(items, str):
            return [system, Turn("user", (items,))]
        if not isinstance(items, list | None):
            raise MalformedRequestError("'input' must be a string or an array.", param="input")
        return [system, *(_read_item(item, f"input[{i}]") for i, item in enumerate(items or []))]

    def with_parts(self, body: Json, turn: int, parts: Sequence[str]) -> Json:
        if isinstance(body["input"], str):
            return {**body, "input": parts[0]}
        return {**body, "input": messages.with_message_parts(body["input"], turn - 1, parts)}

    def stored_ids(self, body: Json) -> list[StoredId]:
        items, tools = objects(body.get("input")), objects(body.get("tools"))
        found = messages.file_ids(items)
        if previous := body.get(_PREVIOUS):
            found.append(StoredId(_PREVIOUS, well_formed(str(previous))))
        found += [StoredId(key) for key in ("conversation", "prompt") if body.get(key)]
        found += [StoredId("item_reference") for item in items if _is_reference(item)]
        found += [StoredId("tools") for tool in tools if _uses_stored_files(tool)]
        return found

    def own_reply(self, body: Json, text: str, request_id: str) -> Json:
        previous = body.get(_PREVIOUS)
        message = assistant_message(f"msg_{request_id}", text)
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
            },
        }

    def own_stream(self, body: Json, text: str, request_id: str) -> bytes:
        reply = self.own_reply(body, text, request_id)
        started: Json = {**reply, "status": "in_progress", "output": [], "usage": None}
        events: dict[str, Json] = {
            "response.created": {"response": started},
            "response.in_progress": {"response": started},
            **dict(message_events(reply["output"][0], 0)),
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
        said = [item for item in objects(reply.get("output")) if item.get("type") == "message"]
        text = "".join(t for item in said for t in messages.text_parts(item.get("content")))
        return replace(progress_of(reply, text), calls_tool=_calls_tool(reply))

    def read_event(self, data: bytes) -> Progress:
        if data.startswith(b"[DONE]"):
            return Progress(state="ended")
        event = glance_at(data)
        response, delta = event.get("response"), event.get("delta")
        progress = progress_of(response, "") if isinstance(response, dict) else Progress()
        match event.get("type"):
            case "response.output_text.delta" if isinstance(delta, str):
                return Progress(text=delta)
            case "response.completed" | "response.incomplete":
                calls_tool = isinstance(response, dict) and _calls_tool(response)
                return replace(progress, state="ended", calls_tool=calls_tool)
            case "response.failed" | "error":
                return replace(progress, state="failed")
        return replace(progress, state="failed") if event.get("error") else progress


def _read_item(item: object, param: str) -> Turn:
    if isinstance(item, dict) and "role" not in item and ("type" in item or "id" in item):
        if str(item.get("type")).endswith(("_output", "_response")):
            return Turn("tool", messages.text_parts(item.get("output")))
        return Turn("assistant")
    return messages.read_message(item, param)


def _calls_tool(reply: Json) -> bool:
    """Only a call that the client must run. The upstream's own searches are part of an answer."""
    kinds = {str(item.get("type")) for item in objects(reply.get("output"))}
    return any(kind.endswith(_CLIENTS_CALLS) for kind in kinds)


def _is_reference(item: Json) -> bool:
    return item.get("type") == "item_reference" or ("id" in item and set(item) <= {"id", "type"})


def _uses_stored_files(tool: Json) -> bool:
    container = tool.get("container")
    in_container = container.get("file_ids") if isinstance(container, dict) else container
    return bool(tool.get("vector_store_ids") or in_container)
