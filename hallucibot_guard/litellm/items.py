"""Between LiteLLM's objects and bytes. What we did not change goes back as the same object."""

from collections import defaultdict, deque
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import Any

from litellm import ModelResponse, ModelResponseStream, ResponsesAPIResponse

from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.errors import UpstreamError
from hallucibot_guard.serving.host import CHAT
from hallucibot_guard.serving.replies import Reply, json_reply
from hallucibot_guard.serving.stream import note_progress, relay
from hallucibot_guard.wire.amend import parsed
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.jsonbody import object_or_empty
from hallucibot_guard.wire.objects import DONE, as_events, as_json
from hallucibot_guard.wire.sse import split_events


class Items:
    def __init__(self, path: str) -> None:
        self._path = path
        self._originals: dict[bytes, deque[Any]] = defaultdict(deque)
        self._streams: list[Any] = []

    def reply_of(self, result: Any, wire: WireFormat, record: AuditRecord) -> Reply:
        if hasattr(result, "__aiter__"):
            self._streams.append(result)
            return Reply(200, events=relay(self._chunks(result), wire, record, _fault))
        data = as_json(result)
        note_progress(record, wire.read_reply(data))
        reply = json_reply(data)
        self._originals[reply.body].append(result)
        return reply

    def whole(self, body: bytes, first: Any) -> Any:
        """LiteLLM reads its own headers from what is hidden in the `first` reply."""
        if self._originals.get(body):
            return self._originals[body][0]
        data = object_or_empty(body)
        if isinstance(first, dict):
            return {**data, **{key: value for key, value in first.items() if key[:1] == "_"}}
        rebuilt = (ModelResponse if self._path == CHAT else ResponsesAPIResponse)(**data)
        rebuilt._hidden_params = getattr(first, "_hidden_params", {})
        return rebuilt

    def streamed(self, events: bytes) -> Iterator[Any]:
        for event in split_events(events):
            if waiting := self._originals.get(event):
                yield waiting.popleft()
                if not waiting:
                    del self._originals[event]
            elif self._path != CHAT:
                yield event
            elif event != DONE:  # LiteLLM adds its own.
                chunk = parsed(event)
                is_plain = chunk.get("choices") and "hallucibot" not in chunk
                yield ModelResponseStream(**chunk) if is_plain else event

    async def aclose(self) -> None:
        """LiteLLM closes the client's own stream, but knows nothing of a second answer's."""
        for stream in self._streams[1:]:
            with suppress(Exception):
                await stream.aclose()

    async def _chunks(self, stream: Any) -> AsyncIterator[bytes]:
        async for item in stream:
            events = as_events(item)
            if not isinstance(item, bytes | str | dict):
                self._originals[events].append(item)
            yield events
        if self._path == CHAT:
            yield DONE


def _fault(what: str) -> UpstreamError:
    return UpstreamError(502, "upstream_unavailable", f"The upstream {what}.")
