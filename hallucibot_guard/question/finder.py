"""From a conversation to the one question that the policy judges."""

import re
from collections.abc import Sequence

from hallucibot_guard.question import labels, marks, prose, wrappers
from hallucibot_guard.question.follow_up import MAX_TURNS
from hallucibot_guard.question.region import Region
from hallucibot_guard.question.subject import standalone
from hallucibot_guard.question.types import (
    Question,
    SkipReason,
    Span,
    Turn,
    last_user_turn,
    scenario_of,
)
from hallucibot_guard.tools.patterns import Regex
from hallucibot_guard.tools.text import well_formed

MAX_QUESTION = 4000
_KEYWORD = re.compile(r"(?!wh|does|have|were|many|much|about|th[aei])\b\w{4,}")
_OF_A_DOCUMENT = re.compile(r"\b(?:above|(?:the|this) (?:document|text|article|passage))\b", re.I)


def find_question(
    turns: Sequence[Turn],
    *,
    patterns: Sequence[Regex] = (),
    honour_background: bool = True,
    grounded: bool = False,
) -> Question:
    """Only the last question counts, so an earlier blocked one does not spoil a chat."""
    last = last_user_turn(turns)
    is_tool_turn = any(turn.role == "tool" for turn in turns[last or 0 :])
    if last is None:
        return Question("", skipped="tool_turn" if is_tool_turn else "no_question")

    index, region, later = _asking_turn(turns, last, patterns)
    typed, text = well_formed(turns[index].text), region.text
    own = [*region.sources, *later, *(d for t in turns[index : last + 1] for d in t.attached)]
    exchanges, earlier = _history(turns[:index], patterns)
    whole = standalone(text, exchanges)
    if earlier and not own and (whole or not exchanges or _is_about(text, earlier)):
        own = earlier
    sources = [*_system_sources(turns), *own]

    skipped: SkipReason | None = None
    if is_tool_turn:
        skipped = "tool_turn"
    elif honour_background and wrappers.is_background(typed):
        skipped = "background"
    elif not text or len(text) > MAX_QUESTION:
        # A score of a long text's two ends would be a score of boilerplate.
        skipped = "no_question"

    # An agent's block in the middle of the question would be lost in a rewrite.
    replaceable = text == typed[region.start : region.end]
    return Question(
        text,
        scenario_of(has_sources=bool(sources) or grounded, has_choices=bool(region.choices)),
        tuple(well_formed(source) for source in dict.fromkeys(sources) if source),
        region.choices,
        Span(index, region.start, region.end) if replaceable else None,
        skipped,
        whole,
    )


def _unwrap(turn: Turn, patterns: Sequence[Regex]) -> Region:
    typed = well_formed(turn.text)
    region = Region(wrappers.blank_harness(typed), 0, len(typed))
    if custom := wrappers.by_pattern(region, patterns):
        return prose.by_choices(custom)
    region = labels.by_labels(wrappers.by_tags(region.narrow(0, len(typed))))
    region = prose.by_choices(region)
    if region.choices and len(region.text) <= MAX_QUESTION:
        return region
    return prose.by_position(region)


def _asking_turn(
    turns: Sequence[Turn], last: int, patterns: Sequence[Regex]
) -> tuple[int, Region, list[str]]:
    """A document, or an agent's notes, may follow the question in a message of its own."""
    final, documents = None, list[str]()
    for index in range(last, max(-1, last - MAX_TURNS), -1):
        if turns[index].role != "user":
            break
        region = _unwrap(turns[index], patterns)
        final = final or region
        if region.text and not _is_document(region):
            if index == last or marks.asks(region.text) or not documents:
                return index, region, documents
            break
        documents += filter(None, [*region.sources, region.text])
    return last, final or Region("", 0, 0), []


def _history(
    turns: Sequence[Turn], patterns: Sequence[Regex]
) -> tuple[list[tuple[str, str]], list[str]]:
    """The last few questions with their answers, and the documents that came with them."""
    exchanges, documents = list[tuple[str, str]](), list[str]()
    for turn in turns[-MAX_TURNS:]:
        if turn.role == "user":
            region = _unwrap(turn, patterns)
            documents += [*turn.attached, *region.sources]
            if _is_document(region):
                documents.append(marks.without_lead_in(region.text) or region.text)
            elif region.text:
                exchanges.append((region.text, ""))
        elif turn.role == "assistant" and exchanges and turn.parts:
            exchanges[-1] = (exchanges[-1][0], well_formed(turn.parts[0][:MAX_QUESTION]))
    return exchanges, documents


def _is_document(region: Region) -> bool:
    text = region.text
    is_long = len(text) >= prose.MIN_DOCUMENT and not (region.sources or region.choices)
    return is_long and not marks.only_instructs(text) and not marks.asks(text[:200] + text[-200:])


def _is_about(text: str, documents: Sequence[str]) -> bool:
    """Otherwise one pasted document would lower the risk of all that is asked after it."""
    words = list(dict.fromkeys(_KEYWORD.findall(text[:MAX_QUESTION].lower())))[:20]
    known = " ".join(documents).lower()
    found = sum(word[:6] in known for word in words)
    return bool(_OF_A_DOCUMENT.search(text)) or 2 * found >= len(words) > 0


def _system_sources(turns: Sequence[Turn]) -> list[str]:
    system = (well_formed(turn.text) for turn in turns if turn.role == "system")
    return [s.strip() for text in system for s in marks.marked_sources(text) if s.strip()]
