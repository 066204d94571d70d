"""Every citation mark, URL, DOI, quotation and match of a pattern must occur in the sources."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from hallucibot_guard.context.answer import Answer, Doubt, Finding
from hallucibot_guard.context.features import Check
from hallucibot_guard.errors import UncheckableError
from hallucibot_guard.meaning.words import folded
from hallucibot_guard.tools.patterns import Regex, RegexField
from hallucibot_guard.tools.schema import OneOrMore
from hallucibot_guard.wire.sources import Sources, as_prose

MAX_CITATIONS = 1000

_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.S)
_MARK = re.compile(r"\[(?:\^|(?:source|doc|document|passage) ?)?(\d[\d ,;\u2013-]{0,40})\]", re.I)
_NUMBERED = re.compile(
    r"<\w{1,20}\s[^<>]{0,300}?\b(?:id|index)=[\"']?(\d{1,3})[\"'\s>]"
    r"|(?:^|>)[ \t]{0,8}(?:\[\^?|#{0,4} ?(?:source|document|passage) [\[#]?)(\d{1,3})[\]:.\s]",
    re.I | re.M,
)
_URL = re.compile(r"(?:\bhttps?://|\bwww\.)[^\s<>\"'`\]\\]+", re.I)
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s<>\"'`\]\\]+")
_QUOTATION = re.compile(r'"([^"\n]{1,1000})"|[“„«]([^“”«»\n]{1,1000})[”“»]|^> ?(.+)', re.M)
_OMISSION = re.compile(r"\.\.\.|…|\[[^\[\]]*\]")


class Citations(Check, name="citations"):
    """Each mark, URL, DOI and quotation must occur in the sources."""

    default_threshold, complaint = None, "cites something that is not in its sources"

    patterns: OneOrMore[RegexField] = ()
    """RE2 expressions for more things that must occur in the sources."""

    async def measure(self, answer: Answer) -> Finding:
        queue = answer.request.resources.word_checks
        return await queue.run(lambda: check_citations(answer.text, answer.sources, self.patterns))


def check_citations(answer: str, sources: Sources, patterns: Sequence[Regex] = ()) -> Finding:
    found: dict[str, bool] = {}
    for citation, is_there in _citations(as_prose(answer), sources, patterns):
        found[citation] = is_there
        if len(found) > MAX_CITATIONS:
            raise UncheckableError(f"the answer has more than {MAX_CITATIONS:,} citations")
    missing = tuple(Doubt(citation) for citation, is_there in found.items() if not is_there)
    return Finding(round(len(missing) / (len(found) or 1), 4), missing)


def _citations(
    answer: str, sources: Sources, patterns: Sequence[Regex]
) -> Iterator[tuple[str, bool]]:
    # A tool's JSON may escape slashes and letters.
    whole = "\n".join([sources.whole, *map(as_prose, sources.documents)])
    prose, known = _CODE.sub(" ", answer), _numbers_of(sources)
    for mark in _MARK.findall(prose):
        yield from ((f"[{number}]", number in known) for number in _cited(mark))

    dois = {_address(doi).casefold() for doi in _DOI.findall(unquote(whole))}
    for doi in map(_trimmed, _DOI.findall(answer)):
        yield doi, _address(doi).casefold() in dois
    urls = set(map(_address, _URL.findall(whole)))
    for url in map(_trimmed, _URL.findall(answer)):
        if not ("doi.org/" in url and _DOI.search(url)):
            bare = _address(url)
            yield url, bare in urls or ("/" not in bare and _stands_in(bare, whole.casefold()))

    words = _words(whole)
    for quotation in map("".join, _QUOTATION.findall(prose)):
        parts = [_words(part) for part in _OMISSION.split(quotation)]
        # One word in quotation marks is a term, or irony.
        if len("".join(parts).split()) > 1:
            yield quotation.strip(), all(part in words for part in parts if part.strip())

    spaced = " ".join(whole.casefold().split())
    for pattern in patterns:
        for text in dict.fromkeys(match.group(0) for match in pattern.compiled.finditer(answer)):
            if text.strip():
                yield text, _stands_in(" ".join(text.casefold().split()), spaced)


def _numbers_of(sources: Sources) -> set[int]:
    """Those that the documents are labelled with. Unlabelled ones count from 1."""
    labels = {int("".join(groups)) for groups in _NUMBERED.findall(sources.whole)}
    inside = {n for text in sources.documents for m in _MARK.findall(text) for n in _cited(m)}
    return (labels or set(range(1, len(sources.documents) + 1))) | inside


def _cited(mark: str) -> Iterator[int]:
    """Four digits in brackets are a year."""
    for first, last in re.findall(r"\b(\d{1,3})\b(?: ?[\u2013-] ?(\d{1,3})\b)?", mark):
        yield from range(int(first), int(last or first) + 1)


def _trimmed(address: str) -> str:
    """Without the punctuation of the sentence around it."""
    address = address.rstrip(".,;:!?*_")
    unopened = address.count(")") - address.count("(")
    return address[:-unopened].rstrip(".,") if unopened > 0 and address[-1] == ")" else address


def _address(url: str) -> str:
    bare = re.sub(r"(?i)^(?:https?://)?(?:www\.)?", "", _trimmed(url)).partition("#")[0]
    host, slash, path = unquote(bare).rstrip("/").partition("/")
    return host.casefold() + slash + path


def _words(text: str) -> str:
    words = re.findall(r"[\u3040-\u9fff]|\w+", folded(text).casefold())
    return f" {' '.join(words)} "


def _stands_in(text: str, whole: str) -> bool:
    """Not as the start or end of a longer number or word."""
    place = -1
    while (place := whole.find(text, place + 1)) >= 0:
        before, after = whole[place - 1 : place], whole[place + len(text) : place + len(text) + 1]
        if not (before.isalnum() and text[0].isalnum()) and not (
            after.isalnum() and text[-1].isalnum()
        ):
            return True
    return False
