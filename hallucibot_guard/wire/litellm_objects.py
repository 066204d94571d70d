"""LiteLLM's replies and stream items, as the bytes that a client would get."""

from typing import Any

from hallucibot_guard.wire.jsonbody import Json, object_or_empty
from hallucibot_guard.wire.sse import encode_event

DONE = b"data: [DONE]\n\n"


def as_json(item: Any) -> Json:
    if isinstance(item, dict):
        return {key: value for key, value in item.items() if not key.startswith("_")}
    return object_or_empty(item.model_dump_json(exclude_none=True, warnings=False))


def as_events(item: Any) -> bytes:
    """Anthropic's streams come as bytes already, cut anywhere."""
    if isinstance(item, bytes | str):
        return item.encode() if isinstance(item, str) else item
    data = as_json(item)
    return encode_event(data, data.get("type"))
