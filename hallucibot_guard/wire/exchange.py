"""What an agent was told, what it may call, and what came of its earlier calls."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from propcache.api import cached_property

from hallucibot_guard.errors import UncheckableError
from hallucibot_guard.question.types import Passage, Turn
from hallucibot_guard.wire.calls import piece_of
from hallucibot_guard.wire.format import text_parts
from hallucibot_guard.wire.jsonbody import Json, object_or_empty, objects
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.sources import MAX_CHARACTERS, as_prose, is_json

SHORT_RESULT, SHOWN_ARGUMENTS = 800, 500
_NOT_SAID = frozenset(
    {"type", "role", "id", "call_id", "tool_call_id", "tool_use_id", "status", "cache_control"}
    | {"reasoning", "reasoning_content", "reasoning_details", "thinking_blocks", "file_data"}
)
_UNREAD = ("thinking", "redacted_thinking", "reasoning", "base64")
_UNSEEN = (
    *("image", "image_url", "input_image", "input_audio", "video_url", "computer_screenshot"),
    *("item_reference", "compaction", "web_search_result", "web_search_call", "file_search_call"),
)
_UPSTREAMS = ("server_tool_use", "mcp_tool_use")
_KEPT_UPSTREAM = ("previous_response_id", "conversation", "prompt", "cached_content")
_SEARCHES = ("query", "q", "queries", "question", "search", "search_query", "keywords")


@dataclass(frozen=True, slots=True)
class Step:
    """An earlier call, and its result."""

    name: str
    arguments: str
    parts: tuple[str, ...]
    is_error: bool
    turn: int
    """The one that holds the result."""

    @property
    def result(self) -> str:
        return "\n".join(self.parts)

    def as_source(self) -> str:
        """What the model searched for is its own guess, and so is no evidence."""
        given = {k: v for k, v in object_or_empty(self.arguments).items() if k not in _SEARCHES}
        shown = json.dumps(given, ensure_ascii=False)[:SHOWN_ARGUMENTS]
        result = self.result.strip()
        is_inline = len(result) <= SHORT_RESULT and "\\" not in result and is_json(result)
        label = "error" if self.is_error else "result"
        lines = [f"tool: {self.name}", *([f"arguments: {shown}"] if given else [])]
        last = f"{label}: {result}" if is_inline else f"{label}:\n{as_prose(result)}"
        return "\n".join([*lines, last])


class Exchange:
    """Each part is read on first use. `found` is what the upstream's own tools returned."""

    def __init__(
        self, prompt: Prompt, passages: Sequence[Passage] = (), found: Sequence[Json] = ()
    ) -> None:
        self._prompt, self._passages, self._found = prompt, passages, found
        key, first = prompt.format.place(prompt.body, 0)
        listed = prompt.body.get(key)
        self._items: dict[int, Json] = {
            turn: item
            for turn, item in enumerate(listed if isinstance(listed, list) else (), -first)
            if isinstance(item, dict)
        }

    @cached_property
    def tools(self) -> dict[str, Json]:
        """By name, each with its schema under `parameters`. A search may have added some."""
        body, declared = self._prompt.body, dict[str, Json]()
        waiting = [*objects(body.get("tools")), *objects(body.get("functions"))]
        for item in self._items.values():
            waiting += objects(item["tools"]) if "tools" in item else ()
        for tool in waiting:
            waiting += objects(tool.get("tools"))
            inner = next(iter(objects([tool.get("function"), tool.get("custom")])), tool)
            if isinstance(name := inner.get("name"), str):
                schema = inner.get("parameters", inner.get("input_schema"))
                takes_text = tool.get("type") == "custom" and schema is None
                declared[name] = {**inner, "parameters": schema, "takes_text": takes_text}
        return declared

    @property
    def shows_all_tools(self) -> bool:
        """A stored prompt has tools of its own, and a gateway may add those of a server."""
        body = self._prompt.body
        kinds = [str(tool.get("type")) for tool in objects(body.get("tools"))]
        return not (body.get("prompt") or any(k.startswith(("mcp", "tool_search")) for k in kinds))

    @cached_property
    def steps(self) -> list[Step]:
        calls, steps = dict[str, tuple[str, str]](), []
        for turn, item in self._items.items():
            inner = [*objects(item.get("content")), *objects(item.get("tool_calls"))]
            for part in (item, *inner, *objects([item.get("function_call")])):
                kind, role = str(part.get("type")), part.get("role")
                if role in ("tool", "function") or kind.endswith(("call_output", "tool_result")):
                    ids = (part.get(k) for k in ("tool_call_id", "tool_use_id", "call_id"))
                    if call := calls.get(str(next(filter(None, ids), ""))):
                        said = text_parts(part.get("content") or part.get("output"))
                        steps.append(Step(*call, said, part.get("is_error") is True, turn))
                elif not role and kind not in _UPSTREAMS and (piece := piece_of(turn, part)).name:
                    calls[piece.id] = piece.name, piece.arguments
        return steps

    @property
    def turns(self) -> list[Turn]:
        """With each result beside its call, as a turn of its own."""
        by_turn: dict[int, list[Step]] = {}
        for step in self.steps:
            by_turn.setdefault(step.turn, []).append(step)
        turns = []
        for number, turn in enumerate(self._prompt.turns):
            steps = [step for step in by_turn.get(number, ()) if step.result.strip()]
            shown = {part for step in steps for part in step.parts if part}
            turns += [Turn("tool", (step.as_source(),)) for step in steps]
            parts = tuple(p for p in turn.parts if turn.role != "tool" or p not in shown)
            attached = tuple(text for text in turn.attached if text not in shown)
            turns.append(replace(turn, parts=parts, attached=attached) if steps else turn)
        return turns

    @property
    def said(self) -> list[tuple[str, str]]:
        """The role and the text of each turn, with its calls and without its reasoning."""
        return self._read[0]

    @property
    def is_whole(self) -> bool:
        """False if the model saw what we cannot: a picture, or turns that the upstream keeps."""
        return self._read[1] and not any(map(self._prompt.body.get, _KEPT_UPSTREAM))

    @cached_property
    def _read(self) -> tuple[list[tuple[str, str]], bool]:
        said, unseen = list[tuple[str, str]](), list[str]()
        for number, turn in enumerate(self._prompt.turns):
            item = self._items.get(number)
            if not item or (type(item.get("content")) is str and "tool_calls" not in item):
                said.append((turn.role, turn.as_sent))
                continue
            texts = _gather(item, [], unseen)
            if turn.attached:
                texts = [*dict.fromkeys([*texts, *turn.attached])]
                unseen += ["file"] * ("" in turn.attached)
            said.append((turn.role, "\n".join(texts)))
        for each in self._passages:
            said.append(("tool", "\n".join([each.id, each.title or "", each.url or "", each.text])))
        said.append(("tool", "\n".join(_gather(list(self._found), [], unseen))))
        if sum(len(text) for _, text in said) > 2 * MAX_CHARACTERS:
            raise UncheckableError(f"the exchange is longer than {2 * MAX_CHARACTERS:,} characters")
        cites = any("citations" in each for each in self._found)
        return said, not (unseen or cites)


def _gather(value: Any, texts: list[str], unseen: list[str]) -> list[str]:
    """Adds each text within it to `texts`, and the type of what has none to `unseen`."""
    if isinstance(value, str):
        texts.append(value)
    elif isinstance(value, list):
        for each in value:
            _gather(each, texts, unseen)
    elif isinstance(value, dict):
        if (kind := value.get("type")) in _UNSEEN:
            unseen.append(kind)
        elif kind not in _UNREAD:
            for key, each in value.items():
                if key in _NOT_SAID or not each:
                    continue
                if isinstance(each, str):
                    texts.append(each)
                elif isinstance(each, dict) and key in ("input", "content", "output"):
                    texts.append(json.dumps(each, ensure_ascii=False))
                else:
                    _gather(each, texts, unseen)
    return texts
