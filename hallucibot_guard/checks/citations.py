"""Every citation mark, URL, DOI, quotation and match of a pattern must occur in the sources."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from urllib.parse import unquote

from hallucibot_guard.context.answer import Answer, Doubt, Finding
from hallucibot_guard.context.features import Check
from hallucibot_guard.errors import UncheckableError
from hallucibot_guard.meaning.words import folded
from hallucibot_guard.question.marks import scan
from hallucibot_guard.tools.patterns import Regex, RegexField
from hallucibot_guard.tools.schema import OneOrMore
from hallucibot_guard.wire.sources import Sources, as_prose

MAX_CITATIONS, MAX_OMISSIONS = 1000, 8

_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.S)
_MARK = re.compile(
    r"[\[【［〔](?:\^|(?:source|doc|document|passage) ?)?(\d[\d ,;，、\u2013-]{0,40}+)"  # noqa: RUF001
    r"(?:†[^\]】\n]{0,100})?[\]】］〕]",  # noqa: RUF001
    re.I,
)
_NUMBERED = re.compile(
    r"<\w{1,20}\s[^<>]{0,300}?\b(?:id|index)=[\"']?(\d{1,3})[\"'\s>]"
    r"|(?:^|>)[ \t]{0,8}(?:\[\^?|#{0,4} ?(?:source|document|passage) [\[#]?)(\d{1,3})[\]:.\s]",
    re.I | re.M,
)
# Other scripts put no space between an address and the punctuation after it.
_IN_AN_ADDRESS = (
    r"[^\s<>\"'`\]\\|«»\u060c\u061f\u06d4\u0964\u2014-\u2026\u3001-\u301f\uff01-\uff65]+"
)
_URL = re.compile(rf"(?<![A-Za-z\d])(?:https?://|www\.){_IN_AN_ADDRESS}", re.I)
_DOI = re.compile(rf"(?<![A-Za-z\d])10\.\d{{4,9}}/{_IN_AN_ADDRESS}")
_WORD = re.compile(r"[\u3040-\u9fff]|\w+")
_ASCII_START = re.compile(r"[ -~]*")
_QUOTATION = re.compile(
    r'"([^"\n]{1,1000}+)"|[“„«「『]([^“”„«»「」『』\n]{1,1000}+)[”“»」』]|^((?:>.*\n?)++)', re.M
)
_OMISSION = re.compile(r"(\.\.\.|…|\[[^\[\]]*\])")
_ASIDE = re.compile(
    r"[>\s]*+(?:\[!|[*_]{1,2}[^*_\n]{1,40}(?::[*_]|[*_]{1,2}:)|[\u2139-\u2bff\U0001f300-\U0001faff]"
    r"|\W{0,4}(?:note|tip|hint|warning|caution|important|reminder|disclaimer|example|nb)s?\W{0,3}"
    r"[:\n—-])",
    re.I,
)
_ATTRIBUTES = re.compile(
    r"(?:\b(?:says?|said|stat(?:es?|ed|ing)|reads?|writes|wrote|quot\w+|notes|noted|according to"
    r"|puts? it|describ\w+|calls?|words|mentions?|specifi\w+|promis\w+|cit(?:es?|ed))\b"
    r"[^.!?\n]{0,40}|:\s{0,3})\Z",
    re.I,
)
_SUGGESTS = re.compile(
    r"(?:\b(?:so-called|known as|such as|something like|for example|e\.g\.|search for)"
    r"|\b(?:you (?:can|could|might|may|should)|try|just)(?: \w+)?"
    r" (?:say|writ|ask|typ|tell|repl|send|search)\w*[^.!?\n]{0,30})\W{0,4}\Z",
    re.I,
)
SHORTEST_QUOTATION = 5
"""Fewer words in quotation marks are a term or irony, unless they are attributed to someone."""


class Citations(Check, name="citations"):
    """Each citation mark, URL, DOI and quotation must occur in the sources."""

    default_threshold, complaint = None, "cites something that is not in its sources"

    patterns: OneOrMore[RegexField] = ()
    """RE2 expressions for other things that must occur in the sources, such as case numbers."""

    async def measure(self, answer: Answer) -> Finding:
        def check() -> Finding:
            text = "\n\n".join(map(as_prose, answer.completion.choices))
            return check_citations(text, answer.sources, self.patterns)

        return await answer.request.resources.word_checks.run(check)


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
    prose, known, seen = _CODE.sub(" ", answer), _numbers_of(sources), 0
    for mark in dict.fromkeys(_MARK.findall(prose)):
        if new := _cited(mark) & ~seen:
            seen |= new
            numbers = (n for n in range(new.bit_length()) if new >> n & 1)
            yield from ((f"[{number}]", bool(known >> number & 1)) for number in numbers)

    dois = {form.casefold() for doi in _all(_DOI, unquote(whole)) for form in _forms(doi)}
    for doi in dict.fromkeys(map(_trimmed, _DOI.findall(answer))):
        yield doi, any(form.casefold() in dois for form in _forms(doi))
    urls, lowered = {form for url in _all(_URL, whole) for form in _forms(url)}, whole.casefold()
    for url in dict.fromkeys(map(_trimmed, _URL.findall(answer))):
        if not ("doi.org/" in url and _DOI.search(url)):
            bare = _address(url)
            is_there = not urls.isdisjoint(_forms(url))
            yield url, is_there or ("/" not in bare and _stands_in(bare, lowered))

    # The pages that the upstream read may hold any words.
    quotations = () if sources.pages else dict.fromkeys(_quotations(prose))
    words = _words(whole) if quotations else ""
    for quotation in quotations:
        yield quotation, all(part in words for part in _quoted_parts(quotation))

    spaced = " ".join(whole.casefold().split())
    for pattern in patterns:
        for text in dict.fromkeys(match.group(0) for match in pattern.compiled.finditer(answer)):
            if text.strip():
                yield text, _stands_in(" ".join(text.casefold().split()), spaced)


def _all(pattern: re.Pattern[str], text: str) -> Iterator[str]:
    """What each match holds in its one group that took part, or else the whole of it."""
    return (match[match.lastindex or 0] for match in scan(pattern, text))


def _quotations(prose: str) -> Iterator[str]:
    """What is offered as a source's own words: no aside, term or suggested wording."""
    for found in _QUOTATION.finditer(prose):
        before = prose[max(0, found.start() - 80) : found.start()]
        if _SUGGESTS.search(before) or (found[3] and _ASIDE.match(found[3])):
            continue
        lines = [line.lstrip("> ") for line in found[found.lastindex or 0].splitlines()]
        # A line that starts with a dash names the author.
        for text in (line.strip() for line in lines if not line.startswith(("—", "--"))):
            count = len(_words(text).split())
            is_attributed = found[3] or _ATTRIBUTES.search(before)
            if count >= (2 if is_attributed else SHORTEST_QUOTATION):
                yield text


def _quoted_parts(quotation: str) -> Iterator[str]:
    """Between its omissions. Brackets inside a word, as in "[t]hat", change only that end of it."""
    pieces = ["", *_OMISSION.split(quotation, MAX_OMISSIONS), ""]
    for before, part, after in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
        if not (words := _words(part)).strip():
            continue
        words = words.lstrip() if before.endswith("]") and part[:1].isalnum() else words
        yield words.rstrip() if after.startswith("[") and part[-1:].isalnum() else words


def _numbers_of(sources: Sources) -> int:
    """Those that the documents are labelled with, as bits. Unlabelled ones count from 1."""
    labels = set(map(int, _all(_NUMBERED, sources.whole)))
    count = 0 if labels else len(sources.documents)
    known = sum(1 << label for label in labels) | _bits(1, max(count, sources.pages))
    for mark in {mark for text in sources.documents for mark in _all(_MARK, text)}:
        known |= _cited(mark)
    return known


def _cited(mark: str) -> int:
    """As bits, so that a range costs no more than a number. Four digits in brackets are a year."""
    ranges = re.findall(r"\b(\d{1,3})\b(?: ?[\u2013-] ?(\d{1,3})\b)?", mark)
    return reduce(or_, (_bits(int(first), int(last or first)) for first, last in ranges), 0)


def _bits(first: int, last: int) -> int:
    return max(0, (2 << last) - (1 << first))


def _forms(address: str) -> set[str]:
    """Where a script has no spaces, the sentence may go on straight after an address."""
    start = _ASCII_START.match(address)
    is_cut = start and start[0][-1:].isalnum() and address[start.end() :][:1] >= "\u0e00"
    return {_address(address), *([_address(start[0])] if start and is_cut else [])}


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
    words = _all(_WORD, folded(text).casefold())
    return f" {' '.join(words)} "


def _stands_in(text: str, whole: str) -> bool:
    """Not as the start or end of a longer number or word."""
    place = -1
    for _ in range(MAX_CITATIONS):
        if (place := whole.find(text, place + 1)) < 0:
            break
        before, after = whole[place - 1 : place], whole[place + len(text) : place + len(text) + 1]
        if not (before.isalnum() and text[0].isalnum()) and not (
            after.isalnum() and text[-1].isalnum()
        ):
            return True
    return False
