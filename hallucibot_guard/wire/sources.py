"""The one reading of what an answer can be checked against.

JSON becomes sentences, since tools return it, some answers are in it, and NLI models read prose.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from hallucibot_guard.errors import NotApplicableError, UncheckableError
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.question.pasted import pasted_in
from hallucibot_guard.question.types import Passage, Turn
from hallucibot_guard.tools.patterns import Regex
from hallucibot_guard.tools.text import normalised
from hallucibot_guard.wire.jsonbody import Json

MAX_FIELDS = 8
MAX_CHARACTERS = 2_000_000
_ADDRESSES = ("url", "uri", "image_url", "source_website_url", "citations")
_EXCERPTS = ("title", "snippet", "cited_text", "filename")
_RESULTS = ("text", "data", "content", "output", "result", "logs", "stdout", "stderr")


def as_prose(text: str) -> str:
    """Text that is not JSON stays as it is, and so does JSON that would grow many times over."""
    if (data := _parsed(text)) is None:
        return text
    lines, room = [], 2 * len(text) + 50_000
    try:
        for line in _lines(data, ""):
            lines.append(line)
            if (room := room - len(line)) < 0:
                return text
    except RecursionError:
        return text
    return "\n".join(lines)


def is_json(text: str) -> bool:
    return _parsed(text) is not None


def _parsed(text: str) -> Any:
    text = text.strip()
    if text.startswith("```") and text.endswith("```"):
        text = text[3:-3].removeprefix("json").lstrip()
    try:
        return json.loads(text) if text.startswith(("{", "[")) else None
    except (ValueError, RecursionError):
        return None


def _lines(value: Any, name: str) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _lines(item, name)
    elif isinstance(value, dict):
        named = {
            re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", k[:100]).lower(): v for k, v in value.items()
        }
        short = {k: v for k, v in named.items() if _is_short(v)}
        facts = [f"the {key} is {_spoken(each)}" for key, each in short.items()]
        for start in range(0, len(facts), MAX_FIELDS):
            said = ", ".join(facts[start : start + MAX_FIELDS])
            yield f"For the {name}, {said}." if name else f"T{said[1:]}."
        for key, each in named.items():
            yield from () if key in short else _lines(each, key)
    else:
        yield f"The {name} is {_spoken(value)}." if name and _is_short(value) else str(value)


def _is_short(value: Any) -> bool:
    return not isinstance(value, dict | list) and len(str(value).split()) < 8


def _spoken(value: Any) -> str:
    return "unknown" if value is None else value if isinstance(value, str) else json.dumps(value)


@dataclass(frozen=True, slots=True)
class Sources:
    documents: tuple[str, ...]
    """Retrieved, pasted in, or returned by tools."""
    told: tuple[str, ...] = ()
    """The system prompt and the user's questions. They are no documents, but may hold facts."""
    whole: str = ""
    """All but the assistant's turns, with the tags that number the documents."""
    names: tuple[str, ...] = ()
    """For each document: a passage's id, or else its number."""
    pages: int = 0
    """How many pages the upstream read itself. We see their addresses, and seldom their text."""


def sources_of(
    turns: Sequence[Turn],
    passages: Sequence[Passage],
    patterns: Sequence[Regex] = (),
    found: Sequence[Json] = (),
) -> Sources:
    """A document from earlier in the chat still counts. What the assistant said never does.

    `found` is what the upstream's own tools returned.
    """
    results, excerpts, pages = _of_the_upstream(found)
    given = [turn for turn in turns if turn.role != "assistant"]
    given += [Turn("tool", (text,)) for text in results]
    if sum(len(part) for turn in given for part in turn.parts + turn.attached) > MAX_CHARACTERS:
        raise UncheckableError(f"the sources are longer than {MAX_CHARACTERS:,} characters")
    if any(not document for turn in given for document in turn.attached):
        raise UncheckableError("a source is a file whose text we cannot read")
    retrieved = [f"{p.title}\n{p.text}" if p.title else p.text for p in passages]
    documents, told = list(retrieved), list[str]()
    instructions = next((turn.text for turn in given if turn.role == "system"), "")
    for turn in given:
        if turn.role == "tool":
            documents += [turn.text, *turn.attached]
            continue
        alone = [turn] if turn.role == "user" else [turn, Turn("user")]
        asked = find_question(alone, patterns=patterns)
        documents += asked.sources
        # A long text with no question in it is a pasted document.
        (documents if asked.skipped == "no_question" else told).append(asked.text)
        told += [turn.text] if turn.role == "system" and not asked.sources else []
        if turn.role == "user" and not (asked.sources or asked.choices or asked.skipped):
            documents.append(pasted_in(turn.text, instructions))
    kept = tuple(normalised(text) for text in dict.fromkeys(documents) if text.strip())
    if not (kept or pages):
        raise NotApplicableError("there are no sources")
    labels = [f'<passage id="{passage.id}">' for passage in passages]
    said = (text for turn in given for text in (turn.text, *turn.attached))
    whole = normalised("\n".join([*labels, *retrieved, *said, *excerpts, *pages]))
    ids = {normalised(text): passage.id for text, passage in zip(retrieved, passages, strict=True)}
    names = tuple(ids.get(text, str(number)) for number, text in enumerate(kept, 1))
    return Sources(kept, tuple(map(normalised, filter(None, told))), whole, names, len(pages))


def _of_the_upstream(found: Sequence[Json]) -> tuple[list[str], list[str], list[str]]:
    """Its tools' results, the excerpts of its searches, and the addresses of its pages."""
    results, excerpts, pages = list[str](), list[str](), dict[str, None]()
    waiting: list[tuple[str, Any]] = [("", each) for each in reversed(found)]
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, list):
            waiting += ((key, each) for each in reversed(value))
        elif isinstance(value, dict) and value.get("type") != "base64":
            waiting += reversed(value.items())
        elif isinstance(value, str) and key in _ADDRESSES:
            pages[value] = None
        elif isinstance(value, str) and key in _RESULTS + _EXCERPTS:
            (results if key in _RESULTS else excerpts).append(value)
    return results, excerpts, list(pages)
