"""For each claim, the few sentences of the sources that bear on it, and what they lack."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from hallucibot_guard.checks.claims import sentences
from hallucibot_guard.meaning.literals import NUMBER_WORDS
from hallucibot_guard.meaning.words import thesaurus
from hallucibot_guard.retrieval.ranker import term_weights, terms_of
from hallucibot_guard.tools.text import well_formed

EVIDENCE_WORDS = 130
MAX_CANDIDATES = 40
CONTEXT, SYNONYM, AGAIN, BESIDE = 0.2, 0.4, 0.3, 0.25
"""Weights: a word from around the claim, a synonym, one already covered, and one next door."""

_BLANK_LINE = re.compile(r"\n\s*\n")
_WRAPPED = re.compile(r"(?<=[a-z,]) ?\r?\n(?=[a-z])")
CUES = ("number", "name", "words")

_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_SCALED = re.compile(r"(?<![\d.,])(\d[\d.,]{0,20}) (thousand|[mb]illion|trillion)")
_NAME = re.compile(r"\b[A-Z][a-z]{2,}")


@dataclass(frozen=True, slots=True)
class _Unit:
    paragraph: int
    text: str
    terms: frozenset[str]
    words: int


class Evidence:
    """A word's weight is its rarity in English, not in the sources, so that adding unrelated
    ones does not change what is chosen."""

    def __init__(self, sources: Sequence[str]) -> None:
        paragraphs = [p for source in sources for p in _BLANK_LINE.split(well_formed(source))]
        self._units = [
            _Unit(number, text, frozenset(terms_of(text)), len(text.split()))
            for number, paragraph in enumerate(dict.fromkeys(paragraphs))
            for line in _WRAPPED.sub(" ", paragraph).splitlines()
            for text in sentences(line)
        ]
        self._holding: dict[str, list[int]] = defaultdict(list)
        for place, unit in enumerate(self._units):
            for term in unit.terms:
                self._holding[term].append(place)

    def __contains__(self, term: str) -> bool:
        return term in self._holding

    def select(self, claim: str, context: str = "", words: int = EVIDENCE_WORDS) -> str:
        """In the sources' own order. `context` is the question, or the sentence before."""
        weights = self._weights(claim, context)
        scores: dict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            for place in self._holding.get(term, ()):
                scores[place] += weight
        candidates = sorted(scores, key=lambda place: (-scores[place], place))[:MAX_CANDIDATES]
        beside = {p: max([0, *(scores.get(n, 0) for n in self._neighbours(p))]) for p in candidates}
        chosen: list[int] = []

        def gain(place: int) -> float:
            own = sum(w for term, w in weights.items() if term in self._units[place].terms)
            return own + BESIDE * min(own, beside[place])

        def take(place: int) -> None:
            room = words - sum(self._units[each].words for each in chosen)
            if place not in chosen and (self._units[place].words <= room or not chosen):
                chosen.append(place)

        least = max(scores.values(), default=0) / 8
        while candidates and gain(best := max(candidates, key=gain)) >= least:
            candidates.remove(best)
            take(best)
            if best in chosen:
                weights |= {t: AGAIN * weights[t] for t in self._units[best].terms & weights.keys()}
            if len(chosen) == 1:
                # The best sentence often has its subject in the one before.
                for place in self._neighbours(best)[:1]:
                    take(place)
        for place in [n for each in chosen for n in self._neighbours(each)]:
            take(place)
        for place in range(0 if chosen else min(len(self._units), 3)):
            take(place)
        return " ".join(self._units[place].text for place in sorted(chosen))

    def _weights(self, claim: str, context: str) -> dict[str, float]:
        weights = {term: CONTEXT * weight for term, weight in term_weights(context).items()}
        for word in dict.fromkeys(re.findall(r"[a-z]{3,}", claim)):
            for term, weight in term_weights(word).items():
                if term not in self:
                    same = thesaurus().same(lemmas := thesaurus().lemmas(word)) | lemmas
                    weights |= dict.fromkeys(terms_of(" ".join(sorted(same))), SYNONYM * weight)
        return weights | term_weights(claim)

    def _neighbours(self, place: int) -> list[int]:
        units = self._units
        near = (n for n in (place - 1, place + 1) if 0 <= n < len(units))
        return [n for n in near if units[n].paragraph == units[place].paragraph]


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
