"""From a conversation to the one question that the policy judges."""

from collections.abc import Sequence

from hallucibot_guard.patterns import Regex
from hallucibot_guard.question import prose, wrappers
from hallucibot_guard.question.types import (
    Question,
    SkipReason,
    Span,
    Turn,
    last_user_turn,
    scenario_of,
)
from hallucibot_guard.text import well_formed

MAX_QUESTION = 4000


def find_question(
    turns: Sequence[Turn],
    *,
    patterns: Sequence[Regex] = (),
    honour_background: bool = True,
    grounded: bool = False,
) -> Question:
    """Only the last user turn counts, so an earlier blocked question does not spoil a chat."""
    index = last_user_turn(turns)
    is_tool_turn = any(turn.role == "tool" for turn in turns[index or 0 :])
    if index is None:
        return Question("", skipped="tool_turn" if is_tool_turn else "no_question")

    typed = well_formed(turns[index].text)
    region = _unwrap(typed, patterns)
    sources = [*_system_sources(turns), *region.sources]
    text = region.text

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
        tuple(dict.fromkeys(sources)),
        region.choices,
        Span(index, region.start, region.end) if replaceable else None,
        skipped,
    )


def _unwrap(typed: str, patterns: Sequence[Regex]) -> wrappers.Region:
    region = wrappers.Region(wrappers.blank_harness(typed), 0, len(typed))
    if custom := wrappers.by_pattern(region, patterns):
        return prose.by_choices(custom)
    region = wrappers.by_labels(wrappers.by_tags(region.narrow(0, len(typed))))
    region = prose.by_choices(region)
    if region.choices and len(region.text) <= MAX_QUESTION:
        return region
    return prose.by_position(region)


def _system_sources(turns: Sequence[Turn]) -> list[str]:
    system = (well_formed(turn.text) for turn in turns if turn.role == "system")
    return [s.strip() for text in system for s in wrappers.marked_sources(text) if s.strip()]
