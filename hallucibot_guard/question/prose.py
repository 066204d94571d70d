"""Untagged text: lettered choices, and a question before or after a pasted document."""

import re
from dataclasses import replace

from hallucibot_guard.question.marks import asks, marked_sources, without_lead_in
from hallucibot_guard.question.region import Region
from hallucibot_guard.question.wrappers import MAX_ASKING

MIN_DOCUMENT = 600
CHOICES_WINDOW = 8000

_CHOICE = re.compile(r"^[ \t]{0,8}(?:[-*] )?[(\[]?([A-Ja-j])[.):\]][ \t]+(\S.*)$", re.M)
_IN_A_LINE = re.compile(
    r"(?<=\s)\(?([A-Ja-j])[.)][ \t]+(\S.{0,200}?)(?=\s+\(?[A-Ja-j][.)]\s|$)", re.M
)
_HEADING = re.compile(r"\s(?:Options|(?:Answer )?Choices):\s{0,9}\Z", re.I)
_SENTENCE_BREAK = re.compile(r"(?<=[a-z0-9)\"]{2}[.!?])\s+")
_MAY_BE_A_CHOICE, _MAY_END_A_SENTENCE = re.compile(r"[.):\]][ \t]"), re.compile(r"[.!?]\s")
_BREAKS = (re.compile(r"\n[ \t\r]*\n"), re.compile(r"\n"), _SENTENCE_BREAK)


def by_choices(region: Region) -> Region:
    text = region.text
    if not _MAY_BE_A_CHOICE.search(text, max(0, len(text) - CHOICES_WINDOW)):
        return region
    for pattern, least in ((_CHOICE, 2), (_IN_A_LINE, 3)):
        run: list[re.Match[str]] = []
        for line in pattern.finditer(text, max(0, len(text) - CHOICES_WINDOW)):
            letter = ord(line[1].lower()) - ord("a")
            if letter in (0, len(run)):
                run = [*run[:letter], line]
        # Lettered lines that ask are parts of the question, not answers to choose from.
        if len(run) < least or all("?" in line[2] for line in run):
            continue
        end = run[0].start()
        if not text[:end].strip() or len(text) - run[-1].end() > MAX_ASKING:
            continue
        if pattern is _IN_A_LINE and not text[:end].rstrip().endswith(("?", ":")):
            continue
        heading = _HEADING.search(text, max(0, end - 30), end)
        choices = tuple(line[2].strip() for line in run)
        return replace(region.narrow(0, heading.start() if heading else end), choices=choices)
    return region


def by_position(region: Region) -> Region:
    """Try the last and the first paragraph, then line, then sentence."""
    text = region.text
    if "\n" not in text and not _MAY_END_A_SENTENCE.search(text):
        return region
    for separator in _BREAKS:
        ends = []
        if late := list(separator.finditer(text, max(0, len(text) - MAX_ASKING))):
            # A line on how to answer may follow the question.
            cut = late[-2] if late[1:] and _asks_between(text, late[-2], late[-1]) else late[-1]
            ends.append((cut.end(), len(text), text[: cut.start()]))
        if early := separator.search(text, 0, MAX_ASKING):
            ends.append((0, early.start(), text[early.end() :]))
        for start, end, rest in sorted(ends, key=lambda e: "?" not in text[e[0] : e[1]]):
            if not asks(text[start:end]):
                continue
            least = MIN_DOCUMENT * (2 if separator is _SENTENCE_BREAK else 1)
            if (marked := marked_sources(rest)) or len(rest) >= least:
                return region.narrow(start, end, marked or [without_lead_in(rest) or rest])
    return region


def _asks_between(text: str, earlier: re.Match[str], later: re.Match[str]) -> bool:
    tail = text[later.end() :]
    is_short = len(tail) < 120 and "?" not in tail
    starts_right = re.match(r"(?:please |only )?(?:answer|reply|respond|be|keep|thank)", tail, re.I)
    return is_short and bool(starts_right) and "?" in text[earlier.end() : later.start()]
