"""Untagged text: lettered choices, and a question before or after a pasted document."""

import re
from dataclasses import replace

from hallucibot_guard.question.wrappers import Region, marked_sources

MIN_DOCUMENT = 600
MAX_ASKING = 500
CHOICES_WINDOW = 8000

_CHOICE = re.compile(r"^[ \t]{0,8}\(?([A-Ja-j])[.):][ \t]+(\S.*)$", re.M)
_REQUEST = re.compile(
    r"(?:please )?(?:who|what|when|where|which|why|how|tell|explain|name|list|give|describe|"
    r"identify|state|provide|summari[sz]e|translate|write|based on|according to)\b",
    re.I,
)
_SENTENCE_BREAK = re.compile(r"(?<=[a-z0-9)\"]{2}[.!?])\s+")
_BREAKS = (re.compile(r"\n[ \t\r]*\n"), re.compile(r"\n"), _SENTENCE_BREAK)


def asks(text: str) -> bool:
    return "?" in text or bool(_REQUEST.match(text.lstrip()))


def by_choices(region: Region) -> Region:
    text = region.text
    run: list[re.Match[str]] = []
    for line in _CHOICE.finditer(text, max(0, len(text) - CHOICES_WINDOW)):
        letter = ord(line[1].lower()) - ord("a")
        if letter in (0, len(run)):
            run = [*run[:letter], line]
    # Lettered lines that ask are parts of the question, not answers to choose from.
    if len(run) < 2 or all("?" in line[2] for line in run):
        return region
    if not text[: run[0].start()].strip() or len(text) - run[-1].end() > MAX_ASKING:
        return region
    choices = tuple(line[2].strip() for line in run)
    return replace(region.narrow(0, run[0].start()), choices=choices)


def by_position(region: Region) -> Region:
    """Try the last and the first paragraph, then line, then sentence."""
    text = region.text
    for separator in _BREAKS:
        ends = []
        if late := list(separator.finditer(text, max(0, len(text) - MAX_ASKING))):
            ends.append((late[-1].end(), len(text), text[: late[-1].start()]))
        if early := separator.search(text, 0, MAX_ASKING):
            ends.append((0, early.start(), text[early.end() :]))
        for start, end, rest in sorted(ends, key=lambda e: "?" not in text[e[0] : e[1]]):
            marked = marked_sources(rest)
            least = MIN_DOCUMENT * (2 if separator is _SENTENCE_BREAK else 1)
            if asks(text[start:end]) and (marked or len(rest) >= least):
                return region.narrow(start, end, marked or [rest])
    return region
