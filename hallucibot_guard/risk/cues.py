"""Numbers that describe a question, its choices and its sources. The network weighs them."""

import itertools
import math
import re
import zlib
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import TypeVar

import numpy as np

from hallucibot_guard.risk.bundle import BUNDLED, LEXICON

ENTRY_BYTES = 5
CACHED_WORDS, CACHED_LETTERS = 8192, 16
MAX_SOURCE_CHARACTERS = 100_000
MAX_TERMS, MAX_PLACES, SENTENCE_REACH = 32, 12, 300
COMMON_ZIPF = 6.5
QUESTION_CUES, CHOICE_CUES, SOURCE_CUES = 18, 14, 4
CUES = QUESTION_CUES + CHOICE_CUES + SOURCE_CUES + 2
T = TypeVar("T")

_WORD = re.compile(r"[^\W_]+")
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d\b")
_SIGN = re.compile(r"[=+*/^\\$%]")
_DIGIT = re.compile(r"\d")
_ABOUT_OTHERS = re.compile(r"\b(?:above|both|neither|all of)\b")


def for_each_word(find: Callable[[str], T]) -> Callable[[Sequence[str]], list[T]]:
    """With a cache. Long words are rare, and would let one text fill it with megabytes."""
    cached = lru_cache(CACHED_WORDS)(find)

    def of(words: Sequence[str]) -> list[T]:
        if max(map(len, words), default=0) < CACHED_LETTERS:
            return list(map(cached, words))
        return [(cached if len(word) < CACHED_LETTERS else find)(word) for word in words]

    return of


class Lexicon:
    """The sorted CRC-32s of the words, as little-endian integers, then a byte for each word."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        size = len(content) // ENTRY_BYTES
        self._hashes = np.frombuffer(content, "<u4", size).astype(np.uintc, copy=False).data
        self._tenths = memoryview(content)[4 * size :]
        self.zipfs = for_each_word(self._zipf)

    @classmethod
    def of(cls, zipfs: Mapping[str, float]) -> "Lexicon":
        table = sorted((zlib.crc32(word.encode()), round(10 * z)) for word, z in zipfs.items())
        hashes, tenths = zip(*table, strict=True)
        return cls(np.array(hashes, "<u4").tobytes() + np.array(tenths, "u1").tobytes())

    def _zipf(self, word: str) -> float:
        """The Zipf scale: 7 for "the", 3 for one word in a million, 0 for an unknown word."""
        wanted = zlib.crc32(word.encode())
        place = bisect_left(self._hashes, wanted, 0, len(self._hashes) - 1)
        return self._tenths[place] / 10 if self._hashes[place] == wanted else 0.0


@cache
def english() -> Lexicon:
    """The bundled model's, for uses that must not depend on which model scores."""
    return Lexicon((BUNDLED / LEXICON).read_bytes())


def cues(
    text: str,
    words: Sequence[str],
    zipfs: Sequence[float],
    choices: Sequence[str],
    sources: str,
    lexicon: Lexicon,
) -> list[float]:
    """All text is in lower case. A cue of a part that the question lacks is NaN."""
    terms = dict(itertools.compress(zip(words, zipfs, strict=True), map(str.isalnum, words)))
    has_choices = len(choices) > 1
    return [
        *_of_question(text, words, zipfs, len(terms)),
        *(_of_choices(choices, set(terms), lexicon) if has_choices else [math.nan] * CHOICE_CUES),
        *(_of_sources(sources, terms) if sources else [math.nan] * SOURCE_CUES),
        float(has_choices),
        float(bool(sources)),
    ]


def _of_question(
    text: str, words: Sequence[str], zipfs: Sequence[float], distinct: int
) -> list[float]:
    rarest = sorted(itertools.compress(zipfs, map(str.isalpha, words))) or [5.0]
    numbers = sum(map(str.isdigit, words))
    counts = [
        len(rarest) + numbers,
        len(text) / (len(rarest) + numbers),
        *[bisect_left(rarest, bound) for bound in (1, 2.5, 3.5, 4.5)],
        numbers,
        len(_YEAR.findall(text)),
        len(_SIGN.findall(text)),
        *map(text.count, (",", ". ", '"')),
    ]
    return [
        *map(math.log1p, counts),
        *[*rarest, 7.0, 7.0][:3],
        _mean(rarest),
        rarest[len(rarest) // 2],
        distinct / (len(rarest) + numbers),
    ]


def _of_choices(choices: Sequence[str], asked: set[str], lexicon: Lexicon) -> list[float]:
    sets = [set(_WORD.findall(choice)) for choice in choices]
    alike = [len(a & b) / (len(a | b) or 1) for a, b in itertools.combinations(sets, 2)]
    echoes = [len(words & asked) / (len(words) or 1) for words in sets]
    every = set().union(*sets)
    zipfs = lexicon.zipfs(sorted(filter(str.isalpha, every))) or [5.0]
    lengths = [len(choice) for choice in choices]
    return [
        math.log(len(choices)),
        math.log1p(_mean(lengths)),
        (max(lengths) - min(lengths)) / (1 + max(lengths)),
        _mean([bool(_DIGIT.search(choice)) for choice in choices]),
        _mean(alike),
        max(alike),
        min(alike),
        max(echoes),
        min(echoes),
        _mean(zipfs),
        min(zipfs),
        float(any(map(_ABOUT_OTHERS.search, choices))),
        math.log1p(len(every - set.intersection(*sets))),
        math.log1p(len(every)),
    ]


def _of_sources(sources: str, terms: Mapping[str, float]) -> list[float]:
    """How much of the question the sources hold, in all and in one sentence. Rare words weigh."""
    rarest = sorted(terms, key=terms.__getitem__)[:MAX_TERMS]
    weights = {word: COMMON_ZIPF - terms[word] for word in rarest if terms[word] < COMMON_ZIPF}
    total = sum(weights.values()) or 1.0
    places = {word: place for word in weights if (place := sources.find(word)) >= 0}
    last_places = map(sources.rfind, itertools.islice(places, MAX_PLACES))
    sentences = {
        _sentence_at(sources, place)
        for place in (*itertools.islice(places.values(), MAX_PLACES), *last_places)
    }
    shares = [sum(weights[word] for word in places if word in text) / total for text in sentences]
    best, second, *_ = sorted([*shares, 0.0, 0.0], reverse=True)
    return [
        sum(map(weights.__getitem__, places)) / total,
        best,
        best - second,
        math.log(len(sources)),
    ]


def _sentence_at(text: str, place: int) -> str:
    low, high = max(0, place - SENTENCE_REACH), place + SENTENCE_REACH
    start, end = text.rfind(". ", low, place), text.find(". ", place, high)
    return text[max(start, low) : high if end < 0 else end]


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values)
