"""From a conversation, or a question that is handed to us, to the one that the policy judges."""

import re
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

from pydantic import BaseModel, field_validator

from hallucibot_guard.question import marks
from hallucibot_guard.question.follow_up import MAX_TURNS, ends, standalone
from hallucibot_guard.question.region import (
    MIN_DOCUMENT,
    Region,
    blank_harness,
    by_choices,
    by_labels,
    by_pattern,
    by_position,
    by_tags,
    is_background,
)
from hallucibot_guard.question.setting import MIN_FACTS, is_own_story
from hallucibot_guard.question.typed import typed_in, unanswered
from hallucibot_guard.question.types import (
    Question,
    Scenario,
    SkipReason,
    Span,
    Turn,
    last_user_turn,
    scenario_of,
)
from hallucibot_guard.tools.patterns import Regex
from hallucibot_guard.tools.text import normalised, original_offset

MAX_QUESTION = 4000
# A search holds the GIL, so only the two ends of a longer message are searched for the question.
MAX_SEARCHED = 2_000_000
_ONE_SENTENCE = re.compile(r"\w[^\n<:.!?)\]]{0,500}[.!?]*")
_KEYWORD = re.compile(r"(?!wh|does|have|were|many|much|about|th[aei])\b\w{4,}")
_OF_A_DOCUMENT = re.compile(r"\b(?:above|(?:the|this) (?:document|text|article|passage))\b", re.I)
_role = attrgetter("role")


def find_question(
    turns: Sequence[Turn],
    *,
    patterns: Sequence[Regex] = (),
    honour_background: bool = True,
    grounded: bool = False,
) -> Question:
    """Only the last question counts, so an earlier blocked one does not spoil a chat."""
    last, roles = last_user_turn(turns), list(map(_role, turns))
    is_tool_turn = "tool" in roles[last or 0 :]
    if last is None:
        return Question("", skipped="tool_turn" if is_tool_turn else "no_question", typed="")

    index, region, later = _asking_turn(turns, last, patterns)
    message, text = _searched(turns[index]), region.text
    own, whole = [*region.sources, *later], None
    for turn in turns[index : last + 1]:
        own += _attached(turn) if turn.attached else ()
    if index:
        exchanges, earlier = _history(turns[:index], patterns, text)
        whole = standalone(text, exchanges)
        if earlier and not own and (whole or not exchanges or _is_about(text, earlier)):
            own = earlier
    sources = [*_system_sources(turns, whole or text), *own] if "system" in roles else own

    skipped: SkipReason | None = None
    if is_tool_turn:
        skipped = "tool_turn"
    elif honour_background and is_background(message):
        skipped = "background"
    elif not text or len(text) > MAX_QUESTION:
        # A score of a long text's two ends would be a score of boilerplate.
        skipped = "no_question"

    sent, span = turns[index].as_sent, None
    # An agent's block in the middle of the question would be lost in a rewrite.
    if text == message[region.start : region.end] and len(sent) <= MAX_SEARCHED:
        start, end = region.start, region.end
        if sent != message:
            start, end = original_offset(sent, start), original_offset(sent, end)
        span = Span(index, start, end)
    typed = [
        _typed(turns[n], region if n == index else _unwrap(turns[n], patterns), skipped)
        for n in unanswered(turns, last)
    ]
    return Question(
        text,
        scenario_of(has_sources=bool(sources) or grounded, has_choices=bool(region.choices)),
        tuple(filter(None, dict.fromkeys(sources))),
        region.choices,
        span,
        skipped,
        whole,
        "\n".join(filter(None, typed)),
    )


def _searched(turn: Turn) -> str:
    return ends(turn.as_sent, MAX_SEARCHED)


def _attached(turn: Turn) -> list[str]:
    return [ends(document, MAX_SEARCHED) for document in turn.attached]


def _typed(turn: Turn, region: Region, skipped: SkipReason | None) -> str:
    """Of a message that was not searched whole, nothing can be set aside as a document."""
    if len(sent := turn.as_sent) > MAX_SEARCHED:
        return normalised(sent)
    return typed_in(region, is_background=skipped == "background")


def _unwrap(turn: Turn, patterns: Sequence[Regex]) -> Region:
    message = _searched(turn)
    if not patterns and _ONE_SENTENCE.fullmatch(message):
        return Region(message, 0, len(message.rstrip()))
    region = Region(blank_harness(message), 0, len(message))
    if custom := by_pattern(region, patterns):
        return by_choices(custom)
    region = by_labels(by_tags(region.narrow(0, len(message))))
    region = by_choices(region)
    if region.choices and len(region.text) <= MAX_QUESTION:
        return region
    return by_position(region)


def _asking_turn(
    turns: Sequence[Turn], last: int, patterns: Sequence[Regex]
) -> tuple[int, Region, list[str]]:
    """A document, or an agent's notes, may follow the question in a message of its own."""
    final = None
    documents: list[str] = []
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
    turns: Sequence[Turn], patterns: Sequence[Regex], question: str
) -> tuple[list[tuple[str, str]], list[str]]:
    """The last few questions with their answers, and the documents that came with them."""
    exchanges, documents = list[tuple[str, str]](), list[str]()
    for turn in turns[-MAX_TURNS:]:
        if turn.role == "user":
            region = _unwrap(turn, patterns)
            documents += [*_attached(turn), *region.sources]
            if _is_document(region) and not is_own_story(region.text, question):
                documents.append(marks.without_lead_in(region.text) or region.text)
            elif region.text:
                exchanges.append((region.text, ""))
        elif turn.role == "assistant" and exchanges and turn.parts:
            exchanges[-1] = (exchanges[-1][0], normalised(turn.parts[0][:MAX_QUESTION]))
    return exchanges, documents


def _is_document(region: Region) -> bool:
    text = region.text
    is_long = len(text) >= MIN_DOCUMENT and not (region.sources or region.choices)
    return is_long and not marks.only_instructs(text) and not marks.asks(text[:200] + text[-200:])


def _is_about(text: str, documents: Sequence[str]) -> bool:
    """Otherwise one pasted document would lower the risk of all that is asked after it."""
    words = _keywords(text)
    known = " ".join(documents)[-MAX_SEARCHED:].lower()
    found = sum(word[:6] in known for word in words)
    return bool(_OF_A_DOCUMENT.search(text, 0, MAX_QUESTION)) or 2 * found >= len(words) > 0


def _system_sources(turns: Sequence[Turn], question: str) -> list[str]:
    sources = []
    for text in (_searched(turn) for turn in turns if turn.role == "system"):
        found = [source.strip() for source in marks.marked_sources(text) if source.strip()]
        sources += [] if len(found) == 1 and _is_aside(found[0], text, question) else found
    return sources


def _is_aside(source: str, system: str, question: str) -> bool:
    """A line after `Context:`, with no figure, that neither an instruction nor the question
    points to."""
    line, lower = source[:MIN_FACTS].partition("\n")[0], system.lower()
    is_sentence = line.rstrip().endswith(".")
    is_inline = f"context: {line.lower()}" in lower
    is_caption = line == source and not is_sentence and "context:" in lower
    if not (is_inline or is_caption) or marks.points_to_documents(system):
        return False
    if len(line) == MIN_FACTS or any(map(str.isdigit, line)):
        return False
    if not question:
        return not is_sentence
    return not any(word[:5] in source[:MAX_QUESTION].lower() for word in _keywords(question))


def _keywords(text: str) -> list[str]:
    return list(dict.fromkeys(_KEYWORD.findall(text[:MAX_QUESTION].lower())))[:20]


class GivenQuestion(BaseModel, frozen=True, coerce_numbers_to_str=True):
    """Other fields are ignored, so that rows of a dataset can be scored as they are."""

    question: str
    context: str | None = None
    choices: tuple[str, ...] | None = None
    scenario: Scenario | None = None
    model: str | None = None

    @field_validator("question", "context", mode="before")
    @classmethod
    def _as_text(cls, value: Any) -> Any:
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            value = "\n\n".join(value)
        return normalised(value) if isinstance(value, str) else value

    @field_validator("scenario", mode="before")
    @classmethod
    def _any_spelling(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return "_".join(value.lower().replace("-", " ").split()) or None

    def found(self, **finder_options: Any) -> Question:
        """The text goes through the same finder as live traffic, and so gets the same score."""
        question = find_question([Turn("user", (self.question,))], **finder_options)
        context = (self.context or "").strip()
        if self.choices and self.question.strip():
            choices = tuple(map(normalised, self.choices))
            typed = "\n".join([self.question, *choices])
            question = Question(self.question.strip(), choices=choices, typed=typed)
        scenario = self.scenario or scenario_of(
            has_sources=bool(context) or question.scenario == "extractive",
            has_choices=bool(question.choices),
        )
        sources = (*question.sources, context) if context else question.sources
        return replace(question, scenario=scenario, sources=sources)
