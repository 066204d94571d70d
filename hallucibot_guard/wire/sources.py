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
from hallucibot_guard.question.types import Passage, Turn
from hallucibot_guard.tools.patterns import Regex
from hallucibot_guard.tools.text import well_formed

MAX_FIELDS = 8
_FENCED = re.compile(r"```(?:json)?\s*(.*)```", re.S)
MAX_CHARACTERS = 2_000_000


def as_prose(text: str) -> str:
    """Text that is not JSON stays as it is."""
    try:
        return text if (data := _parsed(text)) is None else "\n".join(_lines(data, ""))
    except RecursionError:
        return text


def is_json(text: str) -> bool:
    return _parsed(text) is not None


def _parsed(text: str) -> Any:
    text = text.strip()
    text = fenced[1] if (fenced := _FENCED.fullmatch(text)) else text
    try:
        return json.loads(text) if text.startswith(("{", "[")) else None
    except (ValueError, RecursionError):
        return None


def _lines(value: Any, name: str) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _lines(item, name)
    elif isinstance(value, dict):
        named = {re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", k).lower(): v for k, v in value.items()}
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


def sources_of(
    turns: Sequence[Turn], passages: Sequence[Passage], patterns: Sequence[Regex] = ()
) -> Sources:
    """A document from earlier in the chat still counts. What the assistant said never does."""
    given = [turn for turn in turns if turn.role != "assistant"]
    if sum(len(part) for turn in given for part in turn.parts + turn.attached) > MAX_CHARACTERS:
        raise UncheckableError(f"the sources are longer than {MAX_CHARACTERS:,} characters")
    if any(not document for turn in given for document in turn.attached):
        raise UncheckableError("a source is a file whose text we cannot read")
    retrieved = [f"{p.title}\n{p.text}" if p.title else p.text for p in passages]
    documents, told = list(retrieved), list[str]()
    for turn in given:
        if turn.role == "tool":
            documents += [turn.text, *turn.attached]
            continue
        alone = [turn] if turn.role == "user" else [turn, Turn("user")]
        found = find_question(alone, patterns=patterns)
        documents += found.sources
        # A long text with no question in it is a pasted document.
        (documents if found.skipped == "no_question" else told).append(found.text)
        told += [turn.text] if turn.role == "system" and not found.sources else []
    kept = tuple(well_formed(text) for text in dict.fromkeys(documents) if text.strip())
    if not kept:
        raise NotApplicableError("there are no sources")
    labels = [f'<passage id="{passage.id}">' for passage in passages]
    whole = "\n".join(
        [*labels, *retrieved, *(t for turn in given for t in (turn.text, *turn.attached))]
    )
    ids = {well_formed(text): passage.id for text, passage in zip(retrieved, passages, strict=True)}
    names = tuple(ids.get(text, str(number)) for number, text in enumerate(kept, 1))
    return Sources(kept, tuple(map(well_formed, filter(None, told))), well_formed(whole), names)
