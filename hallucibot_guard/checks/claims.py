"""Text cut into sentences, list items and table rows, each with what it must be read with.

Every cut depends only on the text before it and on how the next sentence opens, so an answer
that grows is never cut differently.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

MAX_CHARACTERS, MAX_LEAD = 600, 160

_FENCE = re.compile(r"\s*(?:(?:[-*+]|\d{1,3}[.)]) +)?(?:`{3,}+[^`]*+|~{3,}+[^~]*+)$")
_RULE = re.compile(r"(?=[^|]*\|)(?=[^-]*-)[\s|:-]*$")
_ITEM = re.compile(r"\s*+(?:[-*+\u2022]|\d{1,3}[.)])\s")
_JSON = re.compile(r"\s*+(?:`{3}(?:json)?\s*+)?(?:\{|\[\s*+(?:[\[{\"]|[\d.-]++\s*+,|\Z)|\Z)")
_END = re.compile(
    r"[.!?\u0964\u061f][\"'\u201d\u2019)*_]{0,3}(?: ?\[[^\[\]]{1,30}\]){0,10}\s++(?=[^,;\[])"
    r"|[\u3002\uff01\uff1f][\u300d\u201d]?\s*+(?=[^\u300d\u201d\[])"
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Z]|Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Gov|Sen|Rep|Lt|Col|Sgt|Capt|Rev|Inc|Ltd|Co|"
    r"Corp|vs?|Fig|Vol|approx|ca?|al|pp?|e\.g|i\.e|[ap]\.m|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)"
    r"|^\W{0,8}\d{1,3})\Z"
)
_SOURCE = r"(?:passage|document|doc|source|excerpt|result)s?"
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^\s()]{1,500}\)")
_MARKS = re.compile(
    rf" ?(?:\[\^?(?:{_SOURCE}[ :_-]?)?\d[\d ,;\u2013-]{{0,40}}\]"
    r"|\u3010[^\u3010\u3011]{1,60}\u3011"
    rf"|\[[\w./-]{{1,80}}#[\w-]{{1,40}}\]|\[(?:sources?|id):[^\[\]]{{1,200}}\]"
    rf"|\((?:see |from )?{_SOURCE} \d[^()]{{0,40}}\)|\(sources?:[^()]{{1,200}}\))",
    re.I,
)
_MARKUP = re.compile(r"^(?:(?:[-*+\u2022>]|#{1,6}|\d{1,3}[.)]) )+|\*\*|\b__|__\b|`")
_REFERENCE = re.compile(
    r"\W{0,8}(?:sources?|references?|citations?)\W{0,4}(?::|$)|\[\d+\]:? ", re.I
)


@dataclass(frozen=True, slots=True)
class Claim:
    sentence: str
    """Exactly as the text has it."""
    start: int
    own: str
    """Without markup and citation marks. A row's cells are named by their columns."""
    lead: str = ""
    """What introduces the list that it is in."""

    @property
    def text(self) -> str:
        return f"{self.lead} {self.own}".lstrip()

    @property
    def end(self) -> int:
        return self.start + len(self.sentence)


def claims_of(answer: str) -> Iterator[Claim]:
    """All but code, tables' headers and lists of references. The checker has learned which of
    them assert something."""
    for claim in statements(answer, code=False):
        is_reference = _REFERENCE.match(claim.sentence) or _REFERENCE.match(claim.lead)
        if not is_reference or claim.sentence.endswith("."):
            yield claim


def statements(text: str, *, code: bool = True) -> Iterator[Claim]:
    header: list[str] = []
    leads: list[tuple[int, str]] = []
    last, fence = "", ""
    for start, line in _lines(text):
        if _FENCE.match(line):
            fence = "" if fence else line.strip()
        elif fence and not (code or fence.endswith(("markdown", "md"))):
            continue
        elif _RULE.match(line):
            header = _cells(last)
        elif line.lstrip().startswith("|") or (header and "|" in line):
            # A first row is the header, unless it gives a figure of its own.
            if header or "|" in last or re.search(r"\d", line):
                yield from _row(start, line, header)
        else:
            header = []
            depth = len(line) - len(line.lstrip()) if _ITEM.match(line) else -1
            leads = [each for each in leads if each[0] < depth]
            lead, own = " ".join(each[1] for each in leads)[-MAX_LEAD:], ""
            for at, sentence in _sentences(line):
                if re.search(r"\w", own := plain(sentence)):
                    yield Claim(sentence, start + at, own, lead)
            if own.endswith(":") or (own and not re.search(r"[.!?]\W{0,3}$", own[-4:])):
                leads = [*leads[-2:], (depth, f"{own[-MAX_LEAD:].rstrip(':')}:")]
        last = line


def settled(text: str) -> int:
    """How much of a growing answer consists of whole claims that nothing later can change.

    JSON is read as a whole, so none of it is settled.
    """
    if _JSON.match(text) or text.strip() in ("`", "``", "```j", "```js", "```jso"):
        return 0
    start = text.rfind("\n") + 1
    line = text[start:]
    is_code = sum(bool(_FENCE.match(each)) for _, each in _lines(text[:start])) % 2
    before = text[:start].rstrip().rpartition("\n")[2]
    # Any line that follows a row may yet turn out to be one.
    if is_code or "|" in before or line.lstrip().startswith("|") or _FENCE.match(line):
        return start
    return start + max(_ends(line), default=0)


def sentences(line: str) -> Iterator[str]:
    return (sentence for _, sentence in _sentences(line))


def plain(sentence: str) -> str:
    text = _MARKS.sub("", _LINK.sub(r"\1", " ".join(sentence.split()).replace("\u2019", "'")))
    return _MARKUP.sub("", text).strip()


def _lines(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    for line in text.split("\n"):
        if line.strip():
            yield start, line
        start += len(line) + 1


def _ends(line: str) -> Iterator[int]:
    """A citation mark after the full stop stays with its sentence."""
    start, has_capital = 0, line[:1].isupper()
    for end in _END.finditer(line):
        before, follows = line[max(start, end.start() - 12) : end.start()], line[end.end()]
        is_number = before.endswith("No") and follows.isdigit()
        is_short = end[0][0] == "." and _ABBREVIATION.search(before)
        if not (is_number or is_short or (follows.islower() and has_capital)):
            yield (start := end.end())
            has_capital = follows.isupper()


def _sentences(line: str) -> Iterator[tuple[int, str]]:
    start = 0
    for end in [*_ends(line), len(line)]:
        yield from _bounded(line, start, end)
        start = end


def _bounded(line: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    """A very long sentence is cut, at a space if it has one."""
    while start < end:
        stop = min(end, start + MAX_CHARACTERS)
        if stop < end and (space := line.rfind(" ", stop - 100, stop)) > 0:
            stop = space
        if piece := line[start:stop].strip():
            yield line.index(piece, start), piece
        start = stop


def _cells(line: str) -> list[str]:
    return [plain(cell) for cell in line.strip().strip("|").split("|")]


def _row(start: int, line: str, header: list[str]) -> Iterator[Claim]:
    for at, row in _bounded(line, 0, len(line)):
        names = header if row == line.strip() else []
        cells = [
            f"{names[n][:60]}: {cell}" if n < len(names) and names[n] else cell
            for n, cell in enumerate(_cells(row))
            if cell
        ]
        if re.search(r"\w", own := "; ".join(cells)):
            yield Claim(row, start + at, f"{own.rstrip('.')}.")
