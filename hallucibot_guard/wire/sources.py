"""The one reading of what an answer can be checked against."""

from collections.abc import Sequence
from dataclasses import dataclass

from hallucibot_guard.errors import UncheckableError
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.question.types import Passage, Turn
from hallucibot_guard.tools.patterns import Regex
from hallucibot_guard.tools.text import well_formed

MAX_CHARACTERS = 2_000_000


@dataclass(frozen=True, slots=True)
class Sources:
    documents: tuple[str, ...]
    """Retrieved, pasted in, or returned by tools."""
    told: tuple[str, ...] = ()
    """The system prompt and the user's questions. They are no documents, but may hold facts."""
    whole: str = ""
    """All but the assistant's turns, with the tags that number the documents."""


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
        raise UncheckableError("there are no sources")
    labels = [f'<passage id="{passage.id}">' for passage in passages]
    whole = "\n".join(
        [*labels, *retrieved, *(t for turn in given for t in (turn.text, *turn.attached))]
    )
    return Sources(kept, tuple(map(well_formed, filter(None, told))), well_formed(whole))
