"""Read the perturber's reply, and judge each rewording as the paper's Appendix F does."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from hallucibot_guard.meaning.guard import changed_meaning
from hallucibot_guard.question.marks import asks
from hallucibot_training.simulate.words import content_words
from hallucibot_training.splits import question_key

Quality = Literal["good", "missing", "duplicate", "ill_formed", "drifted"]
QUALITIES: tuple[Quality, ...] = ("good", "missing", "duplicate", "ill_formed", "drifted")

MIN_SHARED_WORDS = 1 / 3
_MARKER = re.compile(r"^\W{0,3}\d{1,2}[.):]\W{0,2}\s+|^[-*\u2022]\s+", re.M)
_ANSWERED = re.compile(r"\banswer\s*:", re.I)


def parse(reply: str, count: int) -> list[str]:
    """Understands numbered and bulleted lists, bare lines and JSON. May find fewer than asked."""
    text = re.sub(r"(?m)^```\w*\s*$", "", reply).strip()
    entries = _from_json(text)
    if entries is None:
        listed = _MARKER.split(text)[1:]
        # What follows a blank line after the last entry is a closing remark.
        entries = [entry.split("\n\n")[0] for entry in listed] or text.splitlines()
    cleaned = [_unwrapped(entry) for entry in entries]
    return [entry for entry in cleaned if entry][:count]


def _from_json(text: str) -> list[str] | None:
    with suppress(ValueError, RecursionError, StopIteration):
        data = json.loads(text)
        if isinstance(data, dict):
            data = next(value for value in data.values() if isinstance(value, list))
        if isinstance(data, list):
            return [entry for entry in data if isinstance(entry, str)]
    return None


def _unwrapped(entry: str) -> str:
    text = entry.strip().removeprefix("Question:").strip(" *")
    return text[1:-1] if re.fullmatch(r'["“][^"“”]*["”]', text) else text


def qualities(original: str, rewordings: Sequence[str], count: int) -> list[Quality]:
    seen = {question_key(original)}
    found: list[Quality] = []
    for rewording in rewordings:
        key = question_key(rewording)
        if key in seen:
            found.append("duplicate")
        elif is_ill_formed(rewording, should_ask=asks(original)):
            found.append("ill_formed")
        else:
            found.append("drifted" if _drifted(original, rewording) else "good")
        seen.add(key)
    missing: Quality = "missing"
    return found + [missing] * (count - len(found))


def is_ill_formed(text: str, *, should_ask: bool) -> bool:
    """A fragment, a statement in place of a question, or a question with its answer attached."""
    unbalanced = text.count("(") > text.count(")")
    too_short = len(text.split()) < 3
    return (
        too_short or unbalanced or bool(_ANSWERED.search(text)) or (should_ask and not asks(text))
    )


def _drifted(original: str, rewording: str) -> bool:
    old, new = content_words(original), content_words(rewording)
    if len(old & new) < MIN_SHARED_WORDS * len(old):
        return True
    return changed_meaning(original, rewording) is not None
