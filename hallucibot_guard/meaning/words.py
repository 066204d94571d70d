"""A text as the words that the meaning guard compares."""

import re
import unicodedata
from dataclasses import dataclass

from hallucibot_guard.meaning.thesaurus import Lemmas, thesaurus
from hallucibot_guard.meaning.vocabulary import FUNCTION, LIGHT

_TOKEN = re.compile(r"\d+(?:[.,:]\d+)*(?:(?:st|nd|rd|th)\b)?|[^\W\d_]+|[.?!:,;]")
_INITIALS = re.compile(r"\b(?:[A-Za-z]\.){2,}")
_CONTRACTED = {"can't": "can not", "won't": "will not", "shan't": "shall not", "n't": " not"}
_CONTRACTION = re.compile("|".join(_CONTRACTED), re.I)
_UNMARKED = re.compile(r"\b(do|does|did|is|was|are|were|has|have|ca|could|would|should)nt\b", re.I)
_UNMARKED_IS = re.compile(r"\b(what|who|where|when|how)s\b", re.I)
_AFTER_A_SUBJECT = frozenset({"is", "was", "has", "had", "s"})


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
