"""Which English words mean the same, nearly the same, or the opposite. Derived from WordNet."""

import gzip
from collections import defaultdict
from functools import cache
from pathlib import Path

from hallucibot_guard.meaning.vocabulary import SYNONYMS

_ENDINGS = (
    *(("s", ""), ("es", ""), ("ies", "y"), ("ied", "y"), ("ly", "")),
    *(("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e")),
    *(("est", ""), ("est", "e"), ("iest", "y"), ("er", ""), ("er", "e"), ("ier", "y")),
)
_VERB_ENDINGS = ("ed", "ing", "ied")
_DEGREES = ("est", "iest", "er", "ier", "ly")
Lemmas = frozenset[str]


class Thesaurus:
    def __init__(self) -> None:
        self._parts: dict[str, str] = {}
        self._lemmas: dict[str, list[str]] = defaultdict(list)
        self._links: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(3)]
        content = gzip.decompress(Path(__file__).with_name("thesaurus.tsv.gz").read_bytes())
        for line in content.decode().splitlines():
            word, self._parts[word], forms, *columns = line.split("\t")
            for form in forms.split():
                self._lemmas[form].append(word)
            for links, column in zip(self._links, columns, strict=True):
                for other in column.split():
                    links[word].append(other)
                    links[other].append(word)
        for group in SYNONYMS:
            for word in group:
                self._links[0][word] += group

    def lemmas(self, word: str) -> Lemmas:
        """The word itself, and each dictionary form that it could be an inflection of."""
        found = {word, *self._lemmas.get(word, ())}
        for ending, restored in _ENDINGS:
            if word.endswith(ending) and len(word) > len(ending) + 1:
                stem = word[: -len(ending)]
                part = "v" if ending in _VERB_ENDINGS else "a" if ending in _DEGREES else ""
                for lemma in (stem + restored, *([stem[:-1]] if stem[-2] == stem[-1] else [])):
                    if lemma in self._parts and part in self._parts[lemma]:
                        found.add(lemma)
        return frozenset(found)

    def parts_of_speech(self, lemmas: Lemmas) -> str:
        """Of n, v, a and r. Empty for a name, or a word that is too rare."""
        return "".join(self._parts.get(lemma, "") for lemma in lemmas)

    def same(self, lemmas: Lemmas) -> Lemmas:
        return self._linked(0, lemmas)

    def near(self, lemmas: Lemmas) -> Lemmas:
        return self._linked(1, lemmas)

    def opposite(self, lemmas: Lemmas) -> Lemmas:
        return self._linked(2, lemmas)

    def _linked(self, kind: int, lemmas: Lemmas) -> Lemmas:
        return frozenset(word for lemma in lemmas for word in self._links[kind].get(lemma, ()))


@cache
def thesaurus() -> Thesaurus:
    return Thesaurus()
