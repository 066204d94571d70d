"""The templates that clients put round a question. Each step narrows a region of the text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from hallucibot_guard.patterns import Regex

HARNESS_TAGS = ("system-reminder", "environment_context", "environment_details", "user_info")
SOURCE_TAGS = ("context", "documents", "document", "passages")
MIN_UNLABELLED_CONTEXT = 200

_SOURCE_OPENING = re.compile(r"<source\b[^<>]{0,500}>")
_FENCE = re.compile(r"^-{16,}[ \t]*\r?$", re.M)
_QUESTION_LABEL = re.compile(r"^(?:Question|Query):", re.M)
_ANSWER_LABEL = re.compile(r"\n(?:Helpful )?Answer:\Z")
_CONTEXT_LABEL = re.compile(r"^(?:Context|Passage|Documents?|Sources?):", re.M | re.I)


@dataclass(frozen=True, slots=True)
class Region:
    """The part of `whole` that may still be the question, and what was set aside so far."""

    whole: str
    start: int
    end: int
    sources: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.whole[self.start : self.end]

    def narrow(self, start: int, end: int, sources: Sequence[str] = ()) -> "Region":
        """Offsets count from the start of `text`. Surrounding white space is left out."""
        inner = self.whole[self.start + start : self.start + end]
        first = self.start + start + len(inner) - len(inner.lstrip())
        kept = (*self.sources, *(source.strip() for source in sources if source.strip()))
        return replace(self, start=first, end=first + len(inner.strip()), sources=kept)


def is_background(text: str) -> bool:
    """A chat client's own chores: titles, tags, search queries, condensing a follow-up."""
    text = text.strip()
    if text.startswith("### Task:") and "<chat_history>" in text:
        return True
    return text[-20:].lower() == "standalone question:"


def blank_harness(text: str) -> str:
    """Put spaces over what a coding agent adds, so that offsets stay true."""
    for tag in HARNESS_TAGS:
        pieces, position = [], 0
        for start, end, _ in _blocks(text, tag):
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
    blocks = _source_blocks(text)
    sources = [source for _, _, inner in blocks for source in _split_sources(inner)]
    if typed := list(_blocks(text, "user_query")):
        _, end, inner = typed[-1]
        end -= len("</user_query>")
        return region.narrow(end - len(inner), end, sources)
    if not blocks:
        return region
    if text[blocks[-1][1] :].strip():
        return region.narrow(blocks[-1][1], len(text), sources)
    return region.narrow(0, blocks[0][0], sources)


def by_labels(region: Region) -> Region:
    text = region.text
    labels = list(_QUESTION_LABEL.finditer(text))
    if not labels:
        return region
    before, start = text[: labels[-1].start()], labels[-1].end()
    answer = _ANSWER_LABEL.search(text, max(start, len(text) - 20))
    end = answer.start() if answer else len(text)
    if context := _CONTEXT_LABEL.search(text, start, end):
        return region.narrow(start, context.start(), [text[context.end() : end]])
    sources = marked_sources(before)
    if not sources and not region.sources and len(before) >= MIN_UNLABELLED_CONTEXT:
        sources = [before]
    return region.narrow(start, end, sources)


def marked_sources(text: str) -> list[str]:
    """Documents that are tagged, fenced or labelled as such. Mere length is no sign of one."""
    if blocks := _source_blocks(text):
        return [source for _, _, inner in blocks for source in _split_sources(inner)]
    if fences := list(_FENCE.finditer(text)):
        return [text[fences[0].end() : fences[-1].start() if len(fences) > 1 else len(text)]]
    label = _CONTEXT_LABEL.search(text)
    return [text[label.end() :]] if label else []


def _source_blocks(text: str) -> list[tuple[int, int, str]]:
    return next((blocks for tag in SOURCE_TAGS if (blocks := list(_blocks(text, tag)))), [])


def _split_sources(inner: str) -> list[str]:
    return [piece.replace("</source>", "") for piece in _SOURCE_OPENING.split(inner)]


def _blocks(text: str, tag: str) -> Iterator[tuple[int, int, str]]:
    """Each closing tag pairs with the nearest opening one, since instructions mention tags too."""
    opening, closing, position = f"<{tag}>", f"</{tag}>", 0
    while (close := text.find(closing, position)) >= 0:
        start = text.rfind(opening, position, close)
        position = close + len(closing)
        if start >= 0:
            yield start, position, text[start + len(opening) : close]
