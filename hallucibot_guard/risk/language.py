"""The model knows only English. This word test errs towards calling a text English."""

import re
from functools import cache
from pathlib import Path

from hallucibot_guard.risk.encoding import bounded

# Not a TeX command, nor a part of an identifier.
_WORD = re.compile(r"(?<![\\\w])[^\W\d_]+")
_OTHER_SCRIPT = re.compile(r"(?![\u0000-\u036f\u1e00-\u1eff])[^\W\d_]")
NAME_WEIGHT, OPENING_WEIGHT = 0.2, 1.5


@cache
def _word_lists() -> tuple[frozenset[str], frozenset[str]]:
    """Common words that are far more common in English than elsewhere, and the reverse."""
    lines = Path(__file__).with_name("language_words.txt").read_text("utf-8").splitlines()
    return frozenset(lines[1].split()), frozenset(lines[2].split())


def is_foreign(text: str) -> bool:
    text = bounded(text)
    words = list(dict.fromkeys(_WORD.findall(text)))
    ours, theirs = _word_lists()
    if text.isascii() and theirs.isdisjoint(map(str.lower, words)):
        return False
    english = foreign = 0.0
    for place, word in enumerate(words):
        # Names and titles keep their own language, whichever the question is in.
        weight = NAME_WEIGHT if word.istitle() else 1.0
        weight, word = weight if place else OPENING_WEIGHT, word.casefold()
        english += weight * (word in ours)
        foreign += weight * (word in theirs)
    if not text.isascii():
        other_script, letters = len(_OTHER_SCRIPT.findall(text)), sum(map(str.isalpha, text))
        # A Chinese or Japanese question may be short beside the English name or code in it.
        if other_script > 0.6 * letters or (other_script > 0.15 * letters and english < 1.5):
            return True
    return foreign >= max(1.7 + 1.3 * english, 0.2 * len(words))
