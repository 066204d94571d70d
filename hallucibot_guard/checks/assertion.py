"""Whether a sentence asserts something that needs a source: a small model of its words.

Sympathy, questions, refusals and advice to ask someone do not. scripts/fit_claims.py trains it.
"""

import gzip
import json
import re
from functools import cache
from itertools import pairwise

from hallucibot_guard.context.checker import BUNDLED
from hallucibot_guard.risk.bundle import sigmoid
from hallucibot_guard.risk.cues import english

WEIGHTS = BUNDLED / "claims.json.gz"
_WORD = re.compile(r"\d+|[\w']+|[?!:\uff1f]")


def features(text: str) -> set[str]:
    """Its words and pairs of words. A rare word also stands for all that are as rare."""
    written = _WORD.findall(text)
    lower = [word.lower() for word in written]
    words = [
        "<number>" if word.isdigit() else word if zipf > 3.5 or not word.isalpha() else "<rare>"
        for word, zipf in zip(lower, english().zipfs(lower), strict=True)
    ]
    names = ["<name>" for word in written[1:] if word.istitle() and word[:2] not in ("I", "I'")]
    pairs = map(" ".join, pairwise(["<start>", *words, "<end>"]))
    return {*lower, *words, *pairs, *names, f"<length {min(len(words) // 3, 8)}>", "<any>"}


def asserting(text: str) -> float:
    """From 0 to 1."""
    weights = _weights()
    return sigmoid(round(sum(weights.get(name, 0) for name in features(text)), 6))


@cache
def _weights() -> dict[str, float]:
    found: dict[str, float] = json.loads(gzip.decompress(WEIGHTS.read_bytes()))
    return found
