"""What a claim holds that its sources lack. Small NLI models often overlook one changed word."""

import re
from collections.abc import Sequence

from hallucibot_guard.checks.evidence import Evidence
from hallucibot_guard.meaning.literals import NUMBER_WORDS
from hallucibot_guard.meaning.thesaurus import thesaurus
from hallucibot_guard.retrieval.terms import term_weights, terms_of

CUES = ("number", "name", "words")

_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_SCALED = re.compile(r"(?<![\d.,])(\d[\d.,]{0,20}) (thousand|[mb]illion|trillion)")
_NAME = re.compile(r"\b[A-Z][a-z]{2,}")


class Novelty:
    def __init__(self, sources: Sequence[str], evidence: Evidence, question: str | None) -> None:
        text = " ".join(sources)
        spelled = {NUMBER_WORDS.get(word) for word in re.findall(r"[a-z]+", text.lower())}
        self._numbers = _numbers(text) | {_bare(n) for n in re.findall(r"\d+", text)} | spelled
        self._scaled = set(_SCALED.findall(text))
        self._evidence = evidence
        self._asked = frozenset(terms_of(question or ""))

    def cues(self, claim: str) -> dict[str, float]:
        """Whether a number is new, whether a name is, and the share of new words by rarity."""
        weights = term_weights(claim)
        new = {t for t in weights if t not in self._evidence and t not in self._asked}
        names = [
            name[0]
            for name in _NAME.finditer(claim)
            if name.start() or not thesaurus().parts_of_speech(thesaurus().lemmas(name[0].lower()))
        ]
        names = [name for name in names if not self._has_other_form(name)]
        rescaled = {number for number, _ in set(_SCALED.findall(claim)) - self._scaled}
        is_rescaled = any(number in rescaled for number, _ in self._scaled)
        return {
            "number": float(is_rescaled or not _numbers(claim) <= self._numbers),
            "name": float(not new.isdisjoint(terms_of(" ".join(names)))),
            "words": sum(weights[term] for term in new) / (sum(weights.values()) + 3),
        }

    def _has_other_form(self, name: str) -> bool:
        """As "German" is of "Germany"."""
        forms = thesaurus().same(frozenset({name.lower()}))
        alike = " ".join(form for form in forms if form[:2] == name[:2].lower())
        return any(term in self._evidence for term in terms_of(alike))


def _numbers(text: str) -> set[str | None]:
    return {_bare(number) for number in _NUMBER.findall(text)}


def _bare(number: str) -> str:
    whole, _, fraction = number.replace(",", "").partition(".")
    return f"{whole.lstrip('0')}.{fraction.rstrip('0')}".rstrip(".") or "0"
