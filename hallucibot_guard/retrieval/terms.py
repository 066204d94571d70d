"""Search terms, and how much of a question a passage holds."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from functools import cache

import Stemmer

from hallucibot_guard.meaning.words import folded
from hallucibot_guard.risk.language import is_foreign
from hallucibot_guard.risk.lexicon import english

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+)")
_ASKING_WORDS = ("please", "tell", "many", "much", "get", "know", "could", "would", "us")
_OTHER_LANGUAGES = (
    *("GERMAN", "DUTCH", "FRENCH", "SPANISH", "PORTUGUESE", "ITALIAN"),
    *("RUSSIAN", "SWEDISH", "NORWEGIAN", "TURKISH"),
)
DENSE_ALONE = 0.1


def terms_of(text: str) -> list[str]:
    return _stems(_words(text, _stop_words(foreign=False)))


def term_weights(query: str, rarity: Callable[[str], float] = lambda _: 1.0) -> dict[str, float]:
    """A term weighs more the rarer it is in English, and by `rarity`, in the documents."""
    words = _words(query, _stop_words(foreign=is_foreign(query)))
    # Pairs of characters overlap, and half of them straddle two words.
    zipfs = [6 if _is_pair(w) else z for w, z in zip(words, english().zipfs(words), strict=True)]
    found = zip(_stems(words), zipfs, strict=True)
    return {term: rarity(term) * (7.5 - min(max(zipf, 2), 7)) for term, zipf in found}


def relevance(weights: Mapping[str, float], held: Collection[str], cosine: float | None) -> float:
    """From 0 to 1. With vectors, a passage can match in meaning and share no word."""
    share = sum(w for term, w in weights.items() if term in held) / (sum(weights.values()) or 1)
    if any(map(_is_pair, weights)):
        share = math.sqrt(share)
    return round(share if cosine is None else max((share + cosine) / 2, cosine - DENSE_ALONE, 0), 3)


def _is_pair(word: str) -> bool:
    return bool((found := _WORD.match(word)) and found[1])


def _words(text: str, stop_words: frozenset[str]) -> list[str]:
    """A script without spaces is indexed by pairs of characters."""
    words = []
    for run, word in _WORD.findall(folded(text).casefold()):
        words += [word] if word else [run[at : at + 2] for at in range(max(len(run) - 1, 1))]
    return [word for word in words if word not in stop_words]


def _stems(words: list[str]) -> list[str]:
    # A stemmer must not be shared between threads.
    stems: list[str] = Stemmer.Stemmer("english").stemWords(words)
    return stems


@cache
def _stop_words(*, foreign: bool) -> frozenset[str]:
    from bm25s import stopwords  # Slow to import, and most gateways have no local retriever.

    names = ("EN_PLUS", *(_OTHER_LANGUAGES if foreign else ()))
    listed = [word for name in names for word in getattr(stopwords, f"STOPWORDS_{name}", ())]
    return frozenset(map(folded, [*listed, *_ASKING_WORDS]))
