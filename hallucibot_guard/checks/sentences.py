"""Text cut into sentences."""

import re
from collections.abc import Iterator

MAX_WORDS, MAX_CHARACTERS = 90, 900

_END = re.compile(r"[.!?][\"'\u201d\u2019)*]{0,3}(?: ?\[[^\[\]]{1,30}\]){0,10}\s+(?=[^\s,;])")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Z]|Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Gov|Sen|Rep|Lt|Col|Sgt|Capt|Rev|Inc|Ltd|Co|"
    r"Corp|vs?|Fig|Vol|approx|ca?|al|pp?|e\.g|i\.e|[ap]\.m|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)"
    r"|^\W{0,4}\d{1,3})\Z"
)


def sentences(line: str) -> Iterator[str]:
    """A citation mark after the full stop stays with its sentence. A very long one is cut."""
    start = 0
    for end in _END.finditer(line):
        before, follows = line[max(start, end.start() - 12) : end.start()], line[end.end()]
        is_number = before.endswith("No") and follows.isdigit()
        runs_on = follows.islower() and not line[start : end.start()].islower()
        if not (runs_on or is_number or (end[0][0] == "." and _ABBREVIATION.search(before))):
            yield from _bounded(line[start : end.end()])
            start = end.end()
    yield from _bounded(line[start:])


def _bounded(sentence: str) -> Iterator[str]:
    words = sentence.split()
    size = -(-len(words) // -(-len(words) // MAX_WORDS)) if words else 1
    for start in range(0, len(words), size):
        text = " ".join(words[start : start + size])
        yield from (text[at : at + MAX_CHARACTERS] for at in range(0, len(text), MAX_CHARACTERS))
