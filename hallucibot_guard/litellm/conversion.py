"""Between LiteLLM's objects and bytes. What we did not change goes back as it came."""

from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from litellm import ModelResponse, ModelResponseStream, ResponsesAPIResponse
from litellm.proxy import proxy_server
from litellm.proxy.hooks.responses_id_security import (
    ADDRESSED_RESPONSE_ID_FIELD,
    ResponsesIDSecurity,
)
from litellm.types.llms.openai import ResponseCompletedEvent

from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.jsonbody import Json, object_or_empty
from hallucibot_guard.wire.litellm_objects import DONE, as_events, as_json
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import Events, Reply, json_reply
from hallucibot_guard.wire.sse import event_object, split_events

PREVIOUS = "previous_response_id"
_OF_THE_PROXY = ("litellm_", "_litellm", "proxy_server_request", "secret_fields", "deployment")


def metadata_key(wire: WireFormat) -> str:
    """On the other routes, `metadata` is the provider's."""
    return "metadata" if wire is CHAT else "litellm_metadata"


class Converter:
    def __init__(self, wire: WireFormat) -> None:
        self._is_chat = wire is CHAT
        self._originals: dict[bytes, deque[Any]] = defaultdict(deque)
        self._streams: list[Any] = []
        self._outcomes: list[tuple[Reply, Any]] = []
        self._has_ended = self._is_litellms = False

    def reply_of(self, result: Any) -> Reply:
        if hasattr(result, "__aiter__"):
            reply = Reply(200, events=self._chunks(result))
        else:
            reply = json_reply(as_json(result))
            self._originals[reply.body].append(result)
        self._outcomes.append((reply, result))
        return reply

    def reply_of_error(self, error: Exception) -> Reply:
        """The body says what the provider refused. It may quote the prompt, so none is kept."""
        message, param = getattr(error, "message", ""), getattr(error, "param", None)
        found = {"message": str(message), "param": param if isinstance(param, str) else None}
        reply = json_reply({"error": found}, status_of(error) or 500)
        self._outcomes.append((reply, error))
        return reply

    def outcome_of(self, reply: Reply) -> Any:
        """Returns or raises what that reply was made from."""
        outcome = next(outcome for made, outcome in self._outcomes if made is reply)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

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
                self._is_litellms = True
                yield waiting.popleft()
                if not waiting:
                    del self._originals[event]
            elif not self._is_chat:
                # LiteLLM seals the id only in an object, and a stream must keep to one id.
                chunk = event_object(event) if self._is_litellms else {}
                is_last = chunk.get("type") == "response.completed"
                yield ResponseCompletedEvent(**chunk) if is_last else event
            elif event != DONE:  # LiteLLM adds its own.
                chunk = event_object(event)
                is_plain = chunk.get("choices") and "hallucibot" not in chunk
                yield ModelResponseStream(**chunk) if is_plain else event

    async def drain(self) -> None:
        """LiteLLM neither logs nor bills a stream that we left, unless its client hangs up."""
        if not self._has_ended:
            with suppress(Exception):
                async for _ in self._streams[0]:
                    pass

    async def aclose(self) -> None:
        """LiteLLM closes the client's own stream, but knows nothing of a second answer's."""
        for stream in self._streams[1:]:
            with suppress(Exception):
                await stream.aclose()

    async def _chunks(self, stream: Any) -> Events:
        self._streams.append(stream)
        async for item in stream:
            events = as_events(item)
            if not isinstance(item, bytes | str | dict):
                self._originals[events].append(item)
            yield events
        self._has_ended = True
        if self._is_chat:
            yield DONE


def status_of(error: Exception) -> int:
    """0 for an error that has none."""
    status = str(getattr(error, "status_code", None) or getattr(error, "code", None))
    return int(status) if status.isdecimal() else 0


def read_prompt(wire: WireFormat, data: Json, identity: Any) -> Prompt:
    """The client's request. `data` loses any reference to a reply that only we know."""
    if (prepared := wire.prepare(data)) is not data:
        earlier = prepared.get(PREVIOUS)
        if earlier != data.get(PREVIOUS):
            del data[PREVIOUS]
            data.pop(ADDRESSED_RESPONSE_ID_FIELD, None)
            prepared.pop(ADDRESSED_RESPONSE_ID_FIELD, None)
            # LiteLLM has judged whose our id is. The one inside it may be sealed too.
            with suppress(proxy_server.HTTPException):
                if earlier:
                    security = ResponsesIDSecurity()
                    prepared[PREVIOUS] = security.authorize_response_id(earlier, identity)
        data.update(prepared)
    theirs = metadata_key(wire)
    body = {k: v for k, v in data.items() if k != theirs and not k.startswith(_OF_THE_PROXY)}
    return Prompt.of(wire, body)


async def sealed(stream: bytes, identity: Any) -> bytes:
    """A Responses stream of our making, with an id that LiteLLM will take back from this team."""
    whole = ResponsesAPIResponse(**event_object([*split_events(stream)][-1])["response"])
    ours = whole.id
    whole = await ResponsesIDSecurity().async_post_call_success_hook({}, identity, whole)
    return stream.replace(ours.encode(), whole.id.encode())
