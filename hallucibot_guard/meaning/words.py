"""A text as the words that the meaning guard compares, and which of them mean the same."""

import gzip
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from hallucibot_guard.meaning.vocabulary import FUNCTION, LIGHT, SYNONYMS
from hallucibot_guard.tools.text import slices

_ENDINGS = (
    *(("s", ""), ("es", ""), ("ies", "y"), ("ied", "y"), ("ly", "")),
    *(("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e")),
    *(("est", ""), ("est", "e"), ("iest", "y"), ("er", ""), ("er", "e"), ("ier", "y")),
)
_VERB_ENDINGS = ("ed", "ing", "ied")
_DEGREES = ("est", "iest", "er", "ier", "ly")
Lemmas = frozenset[str]
_TOKEN = re.compile(r"\d+(?:[.,:]\d+)*(?:(?:st|nd|rd|th)\b)?|[^\W\d_]+|[.?!:,;]")
_INITIALS = re.compile(r"\b(?:[A-Za-z]\.){2,}")
_CONTRACTED = {"can't": "can not", "won't": "will not", "shan't": "shall not", "n't": " not"}
_CONTRACTION = re.compile("|".join(_CONTRACTED), re.I)
_UNMARKED = re.compile(r"\b(do|does|did|is|was|are|were|has|have|ca|could|would|should)nt\b", re.I)
_UNMARKED_IS = re.compile(r"\b(what|who|where|when|how)s\b", re.I)
_AFTER_A_SUBJECT = frozenset({"is", "was", "has", "had", "s"})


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


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    """In lower case and without accents."""
    lemmas: Lemmas
    is_name: bool
    is_capital: bool
    opens_clause: bool

    @property
    def key(self) -> str:
        """The same for most forms of one word."""
        return min(self.lemmas, key=lambda lemma: (len(lemma), lemma))

    @property
    def is_number(self) -> bool:
        return self.text[0].isdigit()

    @property
    def is_content(self) -> bool:
        is_acronym = self.is_name and self.text in ("us", "who", "it")
        return self.text not in FUNCTION or is_acronym

    @property
    def is_light(self) -> bool:
        return not self.is_name and not self.lemmas.isdisjoint(LIGHT)


def folded(text: str) -> str:
    if text.isascii():
        return text
    return "".join(map(_without_accents, slices(text)))


def _without_accents(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text.replace("\u2019", "'"))
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", decomposed))


def words_of(text: str) -> list[Word]:
    text = _INITIALS.sub(lambda found: found[0].replace(".", ""), folded(text))
    text = _UNMARKED_IS.sub(r"\1's", _UNMARKED.sub(r"\1n't", text))
    text = _CONTRACTION.sub(lambda found: _CONTRACTED[found[0].casefold()], text)
    case_tells = not (text.isupper() or text.istitle())
    words = []
    tokens = _TOKEN.findall(text)
    for before, token, after in zip([".", *tokens], tokens, [*tokens[1:], "."], strict=False):
        if not token[0].isalnum():
            continue
        lower = token.casefold()
        lemmas = thesaurus().lemmas(lower)
        is_capital = token[0].isupper()
        if lower in FUNCTION:
            is_name = case_tells and len(token) > 1 and token.isupper()
        else:
            is_common = bool(thesaurus().parts_of_speech(lemmas)) or lower in LIGHT
            is_telling = case_tells and (before not in ".?!:" or after in _AFTER_A_SUBJECT)
            is_name = is_capital and (is_telling or not is_common) and lower != "tv"
        words.append(Word(lower, lemmas, is_name, is_capital, not before[0].isalnum()))
    return words
