"""How a prompt marks its documents and its question: tags, fences, labels and wording."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from hallucibot_guard.question.setting import is_placeholder, sets_the_scene

SOURCE_TAGS = ("context", "documents", "document", "passages", "sources", "source", "article")
LEAD_IN, MAX_FENCES, MAX_LABELS = 400, 10_000, 20
WINDOW, LONGEST_MARK = 10_000, 1000

FENCE = re.compile(r"^[ \t]{0,4}(-{6,}|={9,}|_{16,})[ \t]*\r?$", re.M)
CONTEXT_LABEL = re.compile(
    r"^[ \t]{0,4}(?:(?:(?:New |Retrieved |Relevant )?(?:Context|Passages?|Documents?|Sources?)):"
    r"|Here (?:is|are) [^\n:]{0,40}(?:context|documents?|passages?)[^\n:]{0,30}:)",
    re.M | re.I,
)
_VAGUE = re.compile("context|source", re.I)
_AFTER_DOCUMENTS = re.compile(r"^[ \t]{0,4}(?:Existing Answer|Instruction):", re.M)
_ANNOUNCES = re.compile(
    r"\b(?:context|documents?|sources?|passages?|extract\w*|excerpts?|articles?|texts?)\b", re.I
)
_POINTS_DOWN = re.compile(r"\b(?:information|following|below|this|these|facts|material)\b", re.I)
_POINTS_TO_DOCUMENTS = re.compile(
    r"\b(?:use|using|from|on|to|given|with|in|only)(?: [a-z]{1,12}){0,4} "
    r"(?:context|documents?|sources?|passages?|excerpts?|information|facts|below|following)\b(?!:)"
    r"|\b(?:retrieved|relevant context|passages?:|documents?:|sources?:|here (?:is|are)\b)",
    re.I,
)
_INSTRUCTS = re.compile(
    r"(?:please )?(?:use|using|answer|you are|you're|given|based on|read|here is|here are|"
    r"here's|consider|below (?:is|are)|respond|reply|act as)\b",
    re.I,
)
_REQUEST = re.compile(
    r"(?:please )?(?:who|what|when|where|which|why|how|tell|explain|name|list|give|describe|"
    r"identify|state|provide|summari[sz]e|translate|write|based on|according to)\b",
    re.I,
)
_QUESTION_MARK = re.compile("[?¿\uff1f\u061f\u055e\u1367]")
_EXCLAIMS = re.compile(r"what|how", re.I)
_PARAGRAPH = re.compile(r"\n[ \t\r]*\n")
_ONE_SOURCE = re.compile(r"<(?:source|document|passage)\s[^<>]{0,500}>|<(?:source|document)>")
_CLOSED = re.compile(r"</(?:source|document|passage)>")


def scan(
    pattern: re.Pattern[str], text: str, start: int = 0, end: int | None = None
) -> Iterator[re.Match[str]]:
    """`finditer` for short marks. It goes by windows, since a search holds the GIL."""
    end = len(text) if end is None else end
    while start < end:
        stop = start + WINDOW
        for match in pattern.finditer(text, start, min(stop + LONGEST_MARK, end)):
            if match.start() < stop:
                start = match.end()
                yield match
        start = max(start, stop)


def first_match(
    pattern: re.Pattern[str], text: str, start: int = 0, end: int | None = None
) -> re.Match[str] | None:
    return next(scan(pattern, text, start, end), None)


def asks(text: str) -> bool:
    return "?" in text or bool(_REQUEST.match(text.lstrip()))


def asks_outright(text: str) -> bool:
    """In any script. Without a question mark, "What a help" and "How nice" only exclaim."""
    return bool(_QUESTION_MARK.search(text)) or (asks(text) and not _EXCLAIMS.match(text))


def announces_documents(text: str) -> bool:
    """Its first paragraph says that documents follow."""
    lead_in = text.strip().removesuffix(without_lead_in(text))
    return bool(_ANNOUNCES.search(lead_in, 0, 2 * LEAD_IN))


def marked_sources(text: str) -> list[str]:
    """Documents that are tagged, fenced or labelled as such. Mere length is no sign of one."""
    if sources := tagged_sources(text, source_blocks(text)):
        return sources
    if (inner := _fenced(text)) and not sets_the_scene(inner, is_pointed_to=True):
        return [_up_to_instructions(inner)]
    labels = list(islice(scan(CONTEXT_LABEL, text), MAX_LABELS))
    is_pointed_to = bool(labels) and points_to_documents(text)
    for label, following in zip_longest(labels, labels[1:]):
        own = text[label.end() : following.start() if following else None]
        is_scene = _VAGUE.search(label[0]) and sets_the_scene(own, is_pointed_to=is_pointed_to)
        if not (is_scene or is_placeholder(own)):
            return [_up_to_instructions(text[label.end() :])]
    return []


def tagged_sources(text: str, found: Sequence[tuple[int, int, str]]) -> list[str]:
    """A single `<context>` may only set the scene."""
    sources = [source for _, _, inner in found for source in split_sources(inner)]
    if len(sources) != 1 or not text.startswith("<context", found[0][0]):
        return sources
    is_scene = sets_the_scene(sources[0], is_pointed_to=points_to_documents(text))
    return [] if is_scene or is_placeholder(sources[0]) else sources


def points_to_documents(text: str) -> bool:
    """Its instructions, at either end, speak of documents to answer from."""
    return bool(_POINTS_TO_DOCUMENTS.search(f"{text[:WINDOW]}\n{text[-LEAD_IN:]}"))


def without_lead_in(text: str) -> str:
    """Less a first paragraph that only tells the model what to do with the rest."""
    text = text.strip()
    end = _PARAGRAPH.search(text, 0, 2 * LEAD_IN)
    first = text[: end.start()] if end else text[: 2 * LEAD_IN]
    if not _INSTRUCTS.match(first):
        return text
    if _ANNOUNCES.search(first) or (len(first) < 100 and _POINTS_DOWN.search(first)):
        return text[end.end() :] if end else text.partition("\n")[2]
    return text


def only_instructs(text: str) -> bool:
    """A role or rules, which never speak of documents."""
    return bool(_INSTRUCTS.match(text.lstrip())) and not (
        _ANNOUNCES.search(text, 0, LEAD_IN) or _POINTS_DOWN.search(text, 0, LEAD_IN // 4)
    )


def source_blocks(text: str) -> list[tuple[int, int, str]]:
    if "</" not in text:
        return []
    return next((found for tag in SOURCE_TAGS if (found := list(blocks(text, tag)))), [])


def split_sources(inner: str) -> list[str]:
    return [_CLOSED.sub("", piece) for piece in _ONE_SOURCE.split(inner)]


def blocks(text: str, tag: str) -> Iterator[tuple[int, int, str]]:
    """Each closing tag pairs with the nearest opening one, since instructions mention tags too."""
    closing, position = f"</{tag}>", 0
    while (close := text.find(closing, position)) >= 0:
        start = max(text.rfind(f"<{tag}{after}", position, close) for after in "> ")
        position = close + len(closing)
        if start >= 0 and (opened := text.find(">", start, close)) >= 0:
            yield start, position, text[opened + 1 : close]


def _fenced(text: str) -> str:
    """A line that divides a prompt's rules is no fence: the words above must point to it."""
    fences = list(islice(scan(FENCE, text), MAX_FENCES))
    for number, fence in enumerate(fences[:20]):
        above, is_long = text[max(0, fence.start() - LEAD_IN) : fence.start()], len(fence[1]) >= 16
        if _ANNOUNCES.search(above) or (is_long and (_POINTS_DOWN.search(above) or not above)):
            later = [each for each in fences[number + 1 :] if each[1][0] == fence[1][0]]
            later = [each for each in later if abs(len(each[1]) - len(fence[1])) <= 1]
            if later or is_long:
                return text[fence.end() : later[-1].start() if later else len(text)]
    return ""


def _up_to_instructions(text: str) -> str:
    if not (after := first_match(_AFTER_DOCUMENTS, text)):
        return text
    kept, _, last = text[: after.start()].rstrip().rpartition("\n")
    return kept if FENCE.match(last) else text[: after.start()]
