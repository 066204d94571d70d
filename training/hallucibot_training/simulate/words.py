"""Text as comparable words, so that "Six" and "6", or "Zürich" and "zurich", are the same."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_NUMBERS = {
    **{word: value for value, word in enumerate(_UNITS.split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    **{word: value for value, word in enumerate(_ORDINALS.split(), 1)},
}
_COMPOUND = re.compile(rf"\b({'|'.join(_TENS.split())})[ -]({'|'.join(_UNITS.split()[1:10])})\b")
_WORD = re.compile(r"(?:(?<![\w.)%])-)?\d+(?:\.\d+)?|[^\W\d_]+")
_FUNCTION_WORDS = re.compile(
    "a|an|the|of|in|on|at|to|by|for|from|with|and|or|as|is|are|was|were|be|it|its|that|this|s|"
    "who|what|when|where|which|why|how|do|does|did|has|have|had|their|his|her"
)


def words(text: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    plain = plain.casefold().replace("&", " and ").replace("\u2212", "-")
    plain = _COMPOUND.sub(lambda m: str(_NUMBERS[m[1]] + _NUMBERS[m[2]]), plain)
    plain = re.sub(r"(?<=\d),(?=\d{3}\b)|(?<=\d)(?:st|nd|rd|th)\b|(?<=\d)\.0+\b", "", plain)
    return [str(_NUMBERS.get(word, word)) for word in _WORD.findall(plain)]


def content_words(text: str) -> set[str]:
    return set(stems(text))


def stems(text: str) -> list[str]:
    return [stem(word) for word in words(text) if not _FUNCTION_WORDS.fullmatch(word)]


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    return str(Stemmer.Stemmer("english").stemWord(word))


def is_number(word: str) -> bool:
    return word[-1].isdigit()
