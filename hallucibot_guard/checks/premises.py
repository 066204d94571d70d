"""What the model reads for each claim of an answer. Training reads answers in the same way."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from hallucibot_guard.checks.claims import Claim, plain, statements
from hallucibot_guard.checks.evidence import Evidence

LEAST_WORDS, PER_WORD, MOST_WORDS = 60, 2.5, 160
"""Of evidence, in words. A long claim rests on more of it."""
ASKED_WORDS, BEFORE_WORDS, CLOSEST = 60, 20, 4
SHORT_WORDS, SHORT_ANSWER_WORDS = 5, 6

_OF_THEMSELVES = re.compile(r"\b(?:i|im|ive|my|we|our)\b", re.I)
_REFERS_BACK = re.compile(
    r"(?:\S+ ){0,4}(?:it|its|they|their|them|that|this|these|those|he|she|his|her|both|then|"
    r"otherwise|so)\b",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Reading:
    claim: Claim
    premise: str
    """The question, the sentence before if the claim seems to lean on it, and the evidence."""
    closest: tuple[int, ...]
    """The places of the evidence that bear on it most, the best first."""
    places: frozenset[int]
    """All that the model reads of the evidence."""


def reading_of(claim: Claim, previous: str, evidence: Evidence, asked: str) -> Reading:
    words = min(LEAST_WORDS + int(PER_WORD * len(claim.text.split())), MOST_WORDS)
    closest = evidence.best(claim.text, f"{asked} {previous}", words)
    leans = len(claim.text.split()) <= SHORT_WORDS or _REFERS_BACK.match(claim.text)
    before = last_words(previous, BEFORE_WORDS) if leans else ""
    places = evidence.widened(closest, words)
    parts = {"Asked": asked, "Before": before, "Source": evidence.text(places)}
    premise = " ".join(f"{name}: {text}" for name, text in parts.items() if text)
    return Reading(claim, premise, tuple(closest[:CLOSEST]), places)


def hypothesis(claim: str, question: str | None) -> str:
    """For a model of pairs: "Nine days." asserts nothing without its question."""
    is_short = len(claim.split()) <= SHORT_ANSWER_WORDS
    return f"{last_words(question, ASKED_WORDS)} {claim}" if question and is_short else claim


def as_asked(question: str, said: Sequence[str] = ()) -> str:
    """The question's end, after what the user has said of themselves anywhere in the chat."""
    end = last_words(question, ASKED_WORDS)
    told = (each.own for text in said[-8:] for each in statements(text[:4000]))
    own = [text for text in told if _OF_THEMSELVES.search(text) and text not in plain(end)]
    return f"{last_words(' '.join(own), ASKED_WORDS // 2)} {end}".strip()


def last_words(text: str, count: int) -> str:
    return " ".join(text[-8 * count :].split()[-count:])
