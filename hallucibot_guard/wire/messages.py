"""Messages with a role and content, which all formats share."""

import base64
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from hallucibot_guard.errors import MalformedRequestError
from hallucibot_guard.question.types import Turn
from hallucibot_guard.wire.format import StoredId
from hallucibot_guard.wire.jsonbody import Json, objects

_DOCUMENT_PARTS = ("file", "input_file", "document", "search_result")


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
            return Turn("user", parts, attached_texts(content))


def attached_texts(content: object) -> tuple[str, ...]:
    return tuple(_file_text(p) for p in objects(content) if p.get("type") in _DOCUMENT_PARTS)


def text_parts(content: object) -> tuple[str, ...]:
    if isinstance(content, str):
        return (content,)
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


def _file_text(part: Json) -> str:
    """Empty for a PDF, and for a file that the upstream keeps or fetches."""
    holder = next(iter(objects([part.get("file"), part.get("source")])), part)
    if holder.get("type") == "text" and isinstance(holder.get("data"), str):
        return str(holder["data"]).strip()
    if isinstance(data := holder.get("file_data"), str) and data.startswith("data:text/"):
        with suppress(ValueError):
            return base64.b64decode(data.partition(",")[2]).decode(errors="replace").strip()
    return "\n".join(text_parts(holder.get("content"))).strip()


def _text_of(part: object) -> str | None:
    text = part.get("text") if isinstance(part, dict) else part
    return text if isinstance(text, str) else None
