"""Between LiteLLM's objects and bytes. What we did not change goes back as it came."""

from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from litellm import ModelResponse, ModelResponseStream, ResponsesAPIResponse
from litellm.proxy.hooks.responses_id_security import (
    ADDRESSED_RESPONSE_ID_FIELD,
    ResponsesIDSecurity,
)

from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.jsonbody import Json, object_or_empty
from hallucibot_guard.wire.litellm_objects import DONE, as_events, as_json
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import Events, Reply, json_reply
from hallucibot_guard.wire.responses import Responses
from hallucibot_guard.wire.sse import event_object, split_events

PREVIOUS = "previous_response_id"


class Converter:
    def __init__(self, wire: WireFormat) -> None:
        self._is_chat = wire is CHAT
        self._originals: dict[bytes, deque[Any]] = defaultdict(deque)
        self._streams: list[Any] = []

    def reply_of(self, result: Any) -> Reply:
        if hasattr(result, "__aiter__"):
            self._streams.append(result)
            return Reply(200, events=self._chunks(result))
        reply = json_reply(as_json(result))
        self._originals[reply.body].append(result)
        return reply

    def whole(self, body: bytes, first: Any) -> Any:
        """LiteLLM reads its own headers from what is hidden in the `first` reply."""
        if self._originals.get(body):
            return self._originals[body][0]
        data = object_or_empty(body)
        if isinstance(first, dict):
            return {**data, **{key: value for key, value in first.items() if key[:1] == "_"}}
        rebuilt = (ModelResponse if self._is_chat else ResponsesAPIResponse)(**data)
        rebuilt._hidden_params = getattr(first, "_hidden_params", {})
        return rebuilt

    def streamed(self, events: bytes) -> Iterator[Any]:
        for event in split_events(events):
            if waiting := self._originals.get(event):
                yield waiting.popleft()
                if not waiting:
                    del self._originals[event]
            elif not self._is_chat:
                yield event
            elif event != DONE:  # LiteLLM adds its own.
                chunk = event_object(event)
                is_plain = chunk.get("choices") and "hallucibot" not in chunk
                yield ModelResponseStream(**chunk) if is_plain else event

    async def aclose(self) -> None:
        """LiteLLM closes the client's own stream, but knows nothing of a second answer's."""
        for stream in self._streams[1:]:
            with suppress(Exception):
                await stream.aclose()

    async def _chunks(self, stream: Any) -> Events:
        async for item in stream:
            events = as_events(item)
            if not isinstance(item, bytes | str | dict):
                self._originals[events].append(item)
            yield events
        if self._is_chat:
            yield DONE


async def skip_our_refusal(data: Json, identity: Any) -> None:
    """LiteLLM judges whose response it is, before and after."""
    security = ResponsesIDSecurity()
    await security.async_pre_call_hook(identity, None, data, "aresponses")
    if (prepared := Responses().prepare(data)) is not data:
        del data[PREVIOUS], data[ADDRESSED_RESPONSE_ID_FIELD]
        data.update({key: value for key, value in prepared.items() if key == PREVIOUS})
        await security.async_pre_call_hook(identity, None, data, "aresponses")


async def as_litellms(
    refusal: Reply, prompt: Prompt, record_id: str, data: Json, identity: Any
) -> Reply:
    """Its id carries the previous one as the client gave it. LiteLLM seals only a whole reply's."""
    given = data.get(ADDRESSED_RESPONSE_ID_FIELD) if data.get(PREVIOUS) else None
    ours = prompt.format.own_reply(prompt.body, "", record_id)["id"]
    reply = prompt.format.own_reply(
        prompt.body | ({PREVIOUS: given} if given else {}), "", record_id
    )
    whole = ResponsesAPIResponse(**reply)
    if prompt.stream:
        whole = await ResponsesIDSecurity().async_post_call_success_hook({}, identity, whole)
    return replace(refusal, body=refusal.body.replace(ours.encode(), whole.id.encode()))
