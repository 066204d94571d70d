"""All that the user typed since the assistant last spoke, which is what a blocking rule reads."""

from collections.abc import Sequence

from hallucibot_guard.question.marks import SOURCE_TAGS, source_blocks
from hallucibot_guard.question.region import Region, blank_blocks
from hallucibot_guard.question.types import Turn

_TEMPLATE = "### Task:"
# Where a chat client's chore begins to quote the chat, and what follows the quotation.
_HISTORIES = (
    ("<chat_history>", "</chat_history>"),
    ("Chat History:", "Follow Up Input:"),
    ("<Chat History>", "<Follow Up Message>"),
)


def unanswered(turns: Sequence[Turn], last: int) -> list[int]:
    """The user's turns up to their `last`. An assistant that only calls a tool has not spoken."""
    found = []
    for index in range(last, -1, -1):
        turn = turns[index]
        if turn.role == "assistant" and any(part and not part.isspace() for part in turn.parts):
            break
        if turn.role == "user":
            found.append(index)
    return found[::-1]


def typed_in(region: Region, *, is_background: bool = False) -> str:
    """A message without its marked documents. One that is merely long may be the user's story."""
    if is_background and (own := _without_history(region.whole.strip())):
        return own
    before, after = region.whole[: region.start], region.whole[region.end :]
    if not (before or after):
        return region.text
    if before.lstrip().startswith(_TEMPLATE) and (found := source_blocks(before)):
        before = before[found[-1][1] :]  # Open WebUI's instructions, which may come twice.
    for document in region.marked:
        head, is_there, tail = before.rpartition(document)
        before, after = (
            (head + tail, after) if is_there else (before, after.replace(document, "", 1))
        )
    before, after = (blank_blocks(text, SOURCE_TAGS) for text in (before, after))
    return f"{before}{region.text}{after}".strip()


def _without_history(text: str) -> str | None:
    """The guidelines and examples under Open WebUI's later headings go with it."""
    for opening, closing in _HISTORIES:
        if 0 <= (start := text.find(opening)) < (end := text.rfind(closing)):
            head = (
                text[:start].partition("\n###")[0] if text.startswith(_TEMPLATE) else text[:start]
            )
            return f"{head}\n{text[end:]}"
    return None
