"""The tags that clients put round a question. Each step narrows a region of the text."""

from collections.abc import Sequence

from hallucibot_guard.question import marks
from hallucibot_guard.question.region import Region
from hallucibot_guard.tools.patterns import Regex

HARNESS_TAGS = (
    *("system-reminder", "system_reminder", "environment_context", "environment_details"),
    *("user_info", "user_instructions", "additional_data", "ide_opened_file", "ide_selection"),
    *("local-command-stdout", "local-command-caveat", "open_and_recently_viewed_files"),
)
TYPED_TAGS = ("user_query", "userRequest", "user_message", "question")
MAX_ASKING = 500


def is_background(text: str) -> bool:
    """A chat client's own chores: titles, tags, search queries, condensing a follow-up."""
    text = text.strip()
    if text.startswith("### Task:") and "<chat_history>" in text:
        # A retrieved document may hold such a block too.
        return text.rfind("chat_history>") > text.rfind("</context>")
    return text[-21:].lower().endswith(("standalone question:", "<standalone question>"))


def blank_harness(text: str) -> str:
    """Put spaces over what a coding agent adds, so that offsets stay true."""
    for tag in HARNESS_TAGS if "</" in text else ():
        pieces, position = [], 0
        for start, end, _ in marks.blocks(text, tag):
            pieces += [text[position:start], " " * (end - start)]
            position = end
        text = "".join([*pieces, text[position:]])
    return text


def by_pattern(region: Region, patterns: Sequence[Regex]) -> Region | None:
    for pattern in patterns:
        match = pattern.compiled.search(region.text)
        if match and match.group("question"):
            start, end = match.span(pattern.compiled.groupindex["question"])
            return region.narrow(start, end, [match.groupdict().get("context") or ""])
    return None


def by_tags(region: Region) -> Region:
    text = region.text
    if "</" not in text:
        return region
    found = marks.source_blocks(text)
    sources = [source for _, _, inner in found for source in marks.split_sources(inner)]
    for tag in TYPED_TAGS:
        typed = list(marks.blocks(text, tag))
        if typed and not any(start < typed[-1][0] < end for start, end, _ in found):
            _, end, inner = typed[-1]
            end -= len(f"</{tag}>")
            return region.narrow(end - len(inner), end, sources)
    return region.narrow(*_beside(text, found), sources) if found else region


def _beside(text: str, found: Sequence[tuple[int, int, str]]) -> tuple[int, int]:
    """The last gap between the documents that asks something, or else the last that has text."""
    first = text[: found[0][0]].strip()
    gaps = []
    starts = [start for start, _, _ in found[1:]]
    for (_, start, _), end in zip(found, [*starts, len(text)], strict=True):
        gap = text[start:end].rstrip()
        # A template that is repeated brings its instructions again.
        gap = gap.removesuffix(first) if end < len(text) else gap
        if gap.strip():
            gaps.append((start, start + len(gap)))
    if not gaps or (len(first) <= MAX_ASKING and "?" in first and not first.startswith("#")):
        gaps.insert(0, (0, found[0][0]))
    return next((gap for gap in reversed(gaps) if marks.asks(text[slice(*gap)])), gaps[-1])
