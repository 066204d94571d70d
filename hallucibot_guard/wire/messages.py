"""Messages with a role and content, which the OpenAI formats share."""

from collections.abc import Sequence
from typing import Any

from hallucibot_guard.errors import MalformedRequestError
from hallucibot_guard.question.types import Turn
from hallucibot_guard.wire.format import StoredId
from hallucibot_guard.wire.jsonbody import Json, objects


def read_message(message: object, param: str) -> Turn:
    if not isinstance(message, dict) or not isinstance(message.get("role"), str):
        raise MalformedRequestError(f"'{param}' must be an object with a 'role'.", param=param)
    content = message.get("content")
    if not isinstance(content, str | list | None):
        raise MalformedRequestError(
            f"'{param}.content' must be a string, an array or null.", param=f"{param}.content"
        )
    parts = text_parts(content)
    match message["role"].lower():
        case "system" | "developer":
            return Turn("system", parts)
        case "assistant":
            return Turn("assistant", parts)
        case "tool" | "function":
            return Turn("tool", parts)
        case _:
            return Turn("user", parts)


def text_parts(content: object) -> tuple[str, ...]:
    parts = content if isinstance(content, list) else [content]
    return tuple(text for part in parts if (text := _text_of(part)) is not None)


def with_message_parts(messages: list[Any], index: int, texts: Sequence[str]) -> list[Any]:
    """Images and unknown fields stay where they are. A part that was emptied is dropped."""
    message, remaining = messages[index], iter(texts)
    content: str | list[Any] = "".join(texts)
    if isinstance(message.get("content"), list):
        content = []
        for part in message["content"]:
            old = _text_of(part)
            new = None if old is None else next(remaining)
            if new == old:
                content.append(part)
            elif new:
                content.append(new if isinstance(part, str) else {**part, "text": new})
    return [*messages[:index], {**message, "content": content}, *messages[index + 1 :]]


def file_ids(items: list[Json]) -> list[StoredId]:
    parts = [p for item in items for key in ("content", "output") for p in objects(item.get(key))]
    holders = parts + objects([part.get("file") for part in parts])
    return [StoredId("file_id") for holder in holders if holder.get("file_id")]


def _text_of(part: object) -> str | None:
    text = part.get("text") if isinstance(part, dict) else part
    return text if isinstance(text, str) else None
