"""One record as its page tells it: each attempt in order, with the doubted words marked."""

import json
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any

from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.kinds import kind_of
from hallucibot_guard.audit.record import on_attempt

MAX_DIFF_WORDS = 2000
_NUMBER = re.compile(r"\[(\d{1,9})\]")
_BRACKETS = re.compile(r"[\[【［〔][^\[\]\n]{1,160}?[\]】］〕]")  # noqa: RUF001
_OPENING, _BETWEEN, _JSON = re.compile(r"[\[{]\s*+"), re.compile(r"[\s,:]++"), json.JSONDecoder()
_STRENGTHS = (None, "supported", "doubted", "words")
View = dict[str, Any]
Run = tuple[str | None, str]


def outline(entry: Entry) -> View:
    """What was done and what would have been, as the list and the page both show it."""
    kind = kind_of(entry)
    named = ("shown", "done", "would", "gave_way", "verdict", "is_shadow", "guard_failed")
    return {name: getattr(kind, name) for name in named}


def story(entry: Entry) -> View:
    before, after = entry["question"], entry["rewritten_question"]
    was_sent = (entry["model_used"] or entry["upstream"]) and entry["action"] != "relay"
    rows = entry["attempts"] or ([{}] if was_sent or entry["verdicts"] else [])
    last = max((each["attempt"] for each in entry["verdicts"] or ()), default=1)
    return {
        "record": entry,
        "outline": outline(entry),
        "diff": diff(before, after) if before and after else None,
        "attempts": [
            _attempt(entry, {**entry, **row} if number == last else row, number)
            | {"is_last": number == last}
            for number, row in enumerate(rows, 1)
        ],
    }


def _attempt(entry: Entry, row: View, number: int) -> View:
    checks = on_attempt(entry, number)
    doubts = [each for check in checks for each in check.get("doubted") or ()]
    supports = [each for check in checks for each in check.get("supported") or ()]

    def of_call(place: int | None) -> list[View]:
        return [each for each in doubts if each.get("call") == place]

    passages = row.get("passages") or [{"id": each} for each in row.get("passage_ids") or ()]
    sources = [
        {**each, "kind": "passage", "name": each["id"], "number": place}
        for place, each in enumerate(passages, 1)
    ]
    sources += [
        {**each, "number": int(each["name"]) if str(each["name"]).isdecimal() else None}
        for each in row.get("sources") or ()
    ]
    return {
        **{name: row.get(name) for name in ("model_used", "answer_risk", "retriever")},
        **({"correction": row["correction"]} if "correction" in row else {}),
        "number": number,
        "sources": sources,
        "answer": marked(row.get("answer"), of_call(None), supports),
        "calls": [
            {**call, "arguments": marked(call["arguments"], of_call(place))}
            for place, call in enumerate(row.get("calls") or ())
        ],
        "samples": row.get("samples") or [],
        "checks": [
            check | {"doubted": [_with_marks(each) for each in check.get("doubted") or ()]}
            for check in checks
        ],
    }


def _with_marks(doubt: View) -> View:
    """One with a pointer is in our own words, and its value is marked in the JSON."""
    return doubt | {"runs": marked(doubt.get("text"), [] if "pointer" in doubt else [doubt])}


def marked(
    text: str | None, doubts: Sequence[View], supports: Sequence[View] = ()
) -> list[Run] | None:
    """Runs of the text, each with its mark. Parts are found by their words, since redaction has
    moved the offsets that the record holds."""
    if text is None:
        return None
    strengths = bytearray(len(text))

    def mark(start: int, end: int, name: str) -> None:
        strengths[start:end] = bytes([_STRENGTHS.index(name)]) * (end - start)

    for each in supports:
        for start, end in _places(each.get("text"), text):
            mark(start, end, "supported")
    found = [
        (each, *place)
        for each in doubts
        for place in _pointed(each.get("pointer"), text) or _places(each.get("text"), text)
    ]
    for each, start, end in found:
        mark(start, end, "doubted" if each.get("words") else "words")
    for each, start, end in found:
        for word in each.get("words") or ():
            if (at := text.find(word, start, end)) >= 0:
                mark(at, at + len(word), "words")
    runs, done = list[Run](), 0
    for strength, run in groupby(strengths):
        runs.append((_STRENGTHS[strength], text[done : (done := done + sum(1 for _ in run))]))
    return runs


def _pointed(pointer: str | None, text: str) -> list[tuple[int, int]]:
    """Where the value stands that a JSON Pointer names, if it is there."""
    if not pointer or not (opening := _OPENING.search(text)):
        return []
    at = opening.start()

    def read() -> object:
        nonlocal at
        value, end = _JSON.raw_decode(text, at)
        at = end + len(gap[0] if (gap := _BETWEEN.match(text, end)) else "")
        return value

    try:
        for name in pointer.split("/")[1:]:
            name, is_list = name.replace("~1", "/").replace("~0", "~"), text[at] == "["
            if not (opening := _OPENING.match(text, at)):
                return []
            at = opening.end()
            for _ in range(int(name) if is_list else 0):
                read()
            while not is_list and read() != name:
                read()
        return [(at, _JSON.raw_decode(text, at)[1])]
    except (ValueError, IndexError, RecursionError):
        return []


def _places(part: str | None, text: str) -> Iterator[tuple[int, int]]:
    """A check names the mark `[7]`, which the answer may write as `[1, 7]` or `[Source 7]`."""
    if not (part := (part or "").removesuffix("…")):
        return
    if cited := _NUMBER.fullmatch(part):
        for found in _BRACKETS.finditer(text):
            ranges = re.findall(r"(\d{1,9})(?: ?[-\u2013] ?(\d{1,9}))?", found[0])
            if any(int(low) <= int(cited[1]) <= int(high or low) for low, high in ranges):
                yield found.span()
    elif (start := text.find(part)) >= 0:
        yield start, start + len(part)


def diff(before: str, after: str) -> list[tuple[str, str]]:
    """Runs of text, each with the element that shows it."""
    old, new = (re.findall(r"\s*+(?:\w+|\S)", text.rstrip()) for text in (before, after))
    if max(len(old), len(new)) > MAX_DIFF_WORDS:
        return [("del", before), ("ins", after)]
    matcher = SequenceMatcher(None, list(map(str.strip, old)), list(map(str.strip, new)))
    runs = []
    for kind, low, high, start, end in matcher.get_opcodes():
        gone, come = "".join(old[low:high]), "".join(new[start:end])
        runs += [("span", come)] if kind == "equal" else [("del", gone), ("ins", come)]
    return [run for run in runs if run[1]]
