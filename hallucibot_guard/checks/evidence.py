"""For each claim, the few sentences of the sources that bear on it."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from hallucibot_guard.checks.claims import statements
from hallucibot_guard.meaning.words import thesaurus
from hallucibot_guard.retrieval.ranker import term_weights, terms_of
from hallucibot_guard.tools.text import well_formed

EVIDENCE_WORDS = 130
MAX_CANDIDATES = 40
CONTEXT, SYNONYM, AGAIN, BESIDE = 0.2, 0.4, 0.3, 0.25
"""Weights: a word from around the claim, a synonym, one already covered, and one next door."""

_WRAPPED = re.compile(r"(?<=[a-z,]) ?\r?\n(?=[a-z]+[ ,.][a-z ])")
_FIELD = re.compile(r'"(\w{1,100})": ?(?:"([^"\\]{0,200})")?')
_ROW = re.compile(r"<tr\b[^<>]{0,200}>((?:(?!</?tr\b).){0,2000}+)</tr>", re.I | re.S)
_CELL = re.compile(r"<t[dh]\b[^<>]{0,200}>", re.I)
_LAYOUT = re.compile(r"</t[dh]>|</?t(?:head|body)\b[^<>]{0,200}>|</table>", re.I)
_TABLE = re.compile(r"<table\b[^<>]{0,200}>", re.I)
_JOINT = re.compile(r"_|(?<=[a-z]{2})(?=[A-Z][a-z])")


@dataclass(frozen=True, slots=True)
class Unit:
    """A sentence, list item or table row of a source."""

    source: int
    text: str
    terms: frozenset[str]
    words: int
    lead: int | None
    """The place of the heading or lead-in that it stands under."""


class Evidence:
    """A word's weight is its rarity in English, not in the sources, so that adding unrelated
    ones does not change what is chosen. `go_on` may raise, to stop the reading of long sources."""

    def __init__(self, sources: Sequence[str], go_on: Callable[[], None] = lambda: None) -> None:
        self.units: list[Unit] = []
        holding: dict[str, list[int]] = defaultdict(list)
        for number, source in enumerate(sources):
            heading = lead = None
            for each in statements(_as_markdown(_WRAPPED.sub(" ", well_formed(source)))):
                go_on()
                text = each.own if each.own[-1] in ".!?:;," else f"{each.own}."
                terms = frozenset(terms_of(text)) | frozenset(terms_of(_JOINT.sub(" ", text)))
                text, place = _FIELD.sub(_spelled, text), len(self.units)
                words = max(len(text.split()), len(text) // 7)
                self.units.append(Unit(number, text, terms, words, lead if each.lead else heading))
                for term in terms:
                    holding[term].append(place)
                if heading is None or each.sentence.startswith("#"):
                    heading = place
                lead = lead if each.lead else place
        self._holding = {term: np.array(places) for term, places in holding.items()}

    def __contains__(self, term: str) -> bool:
        return term in self._holding

    def text(self, places: Iterable[int]) -> str:
        return " ".join(self.units[place].text for place in sorted(places))

    def select(self, claim: str, context: str = "", words: int = EVIDENCE_WORDS) -> str:
        """In the sources' own order. `context` is the question, or the sentence before."""
        return self.text(self.widened(self.best(claim, context, words), words, reach=1))

    def best(self, claim: str, context: str, words: int) -> list[int]:
        """The places that cover most of the claim in so many words, the closest first."""
        weights, scores = self._weights(claim, context), np.zeros(len(self.units))
        for term, weight in weights.items():
            if term in self:
                scores[self._holding[term]] += weight
        candidates = [int(p) for p in np.argsort(-scores, kind="stable")[:MAX_CANDIDATES]]
        beside = {p: max([0, *(scores[n] for n in self._around(p, 1))]) for p in candidates}
        chosen: list[int] = []

        def gain(place: int) -> float:
            own = sum(weights[term] for term in sorted(self.units[place].terms & weights.keys()))
            return float(own + BESIDE * min(own, beside[place]))

        least = max(scores.max(initial=0) / 8, 1e-9)
        while candidates and gain(best := max(candidates, key=gain)) >= least:
            candidates.remove(best)
            if not chosen or self._words([*chosen, best]) <= words:
                chosen.append(best)
                weights |= {t: AGAIN * weights[t] for t in self.units[best].terms & weights.keys()}
        return chosen

    def widened(self, places: Sequence[int], words: int, reach: int = 12) -> frozenset[int]:
        """With their headings and neighbours, as far as so many words allow."""
        if len(self.units) <= words and self._words(range(len(self.units))) <= words:
            return frozenset(range(len(self.units)))
        places = places or range(min(len(self.units), 1))
        chosen, room = set(places), words - self._words(places)
        leads = (lead for place in places if (lead := self.units[place].lead) is not None)
        # The best place's surroundings matter most, since a sentence often has its subject there.
        near = [
            (step * (1 + rank), n)
            for rank, place in enumerate(places)
            for step in range(1, reach + 1)
            for n in self._around(place, step)
        ]
        for place in [*leads, *(n for _, n in sorted(near))]:
            if place not in chosen and self.units[place].words <= room:
                chosen.add(place)
                room -= self.units[place].words
        return frozenset(chosen)

    def _words(self, places: Collection[int]) -> int:
        return sum(self.units[place].words for place in places)

    def _weights(self, claim: str, context: str) -> dict[str, float]:
        weights = {term: CONTEXT * weight for term, weight in term_weights(context).items()}
        for word in dict.fromkeys(re.findall(r"[a-z]{3,}", claim)):
            for term, weight in term_weights(word).items():
                if term not in self:
                    weights |= dict.fromkeys(synonyms(word), SYNONYM * weight)
        return weights | term_weights(claim)

    def _around(self, place: int, step: int) -> list[int]:
        units = self.units
        near = (n for n in (place - step, place + step) if 0 <= n < len(units))
        return [n for n in near if units[n].source == units[place].source]


def _as_markdown(source: str) -> str:
    """Markdown files hold HTML tables too, often with each cell on a line of its own."""

    def row(found: re.Match[str]) -> str:
        cells = [" ".join(cell.split()) for cell in _CELL.split(found[1])[1:]]
        return f"\n|{'|'.join(cells)}|\n" + "|-|\n" * ("<th" in found[1] and "<td" not in found[1])

    # After an empty row, the first one is kept even if it is no header.
    return _ROW.sub(row, _TABLE.sub("\n|\n", _LAYOUT.sub("", source)))


def _spelled(field: re.Match[str]) -> str:
    """A field of JSON that stands in other text, as in an agent's log. Quotes cost many tokens."""
    return f"{_JOINT.sub(' ', field[1])}: {field[2] or ''}"


def synonyms(word: str) -> list[str]:
    """As terms."""
    same = thesaurus().same(lemmas := thesaurus().lemmas(word)) | lemmas
    return terms_of(" ".join(sorted(same)))
