"""Search over passages in memory, and how much of a question a passage holds."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import Stemmer
from numpy.typing import NDArray

from hallucibot_guard.meaning.words import folded
from hallucibot_guard.question.types import Passage
from hallucibot_guard.retrieval.embedder import DEFAULT_EMBEDDER, Embedder, Vectors
from hallucibot_guard.retrieval.query import Nearest, Query
from hallucibot_guard.risk.cues import english
from hallucibot_guard.risk.scorer import is_foreign

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+)")
_ASKING_WORDS = ("please", "tell", "many", "much", "get", "know", "could", "would", "us")
_OTHER_LANGUAGES = (
    *("GERMAN", "DUTCH", "FRENCH", "SPANISH", "PORTUGUESE", "ITALIAN"),
    *("RUSSIAN", "SWEDISH", "NORWEGIAN", "TURKISH"),
)
_SPELLED = re.compile(r"(?<![\w'])[^\W\d_]{4,24}(?![\w'])")
DENSE_ALONE = 0.1
WORDS_WEIGHT, HISTORY_WEIGHT, FOLLOW_UP_WEIGHT = 0.1, 0.3, 1.0
"""Beside the question's cosine: BM25, and the conversation for a new question or a follow-up."""
SHORTLIST, MAX_CORRECTED, KNOWN_ZIPF = 200, 12, 2.5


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


def passage_terms(passage: Passage) -> list[str]:
    return terms_of(f"{passage.title} {passage.text}")


def passage_words(passage: Passage) -> set[str]:
    return set(_SPELLED.findall(f"{passage.title or ''} {passage.text}".lower()))


class Speller:
    """Corrects a word that neither English nor the documents know to the documents' nearest."""

    def __init__(self, words: Iterable[str]) -> None:
        self._counts = Counter(words)
        self._by_initial: dict[str, list[str]] = {}
        for word, _ in self._counts.most_common():
            self._by_initial.setdefault(word[0], []).append(word)

    def corrected(self, text: str) -> str:
        if is_foreign(text):
            return text
        words = [w for w in dict.fromkeys(_SPELLED.findall(text.lower())) if w not in self._counts]
        rare = [w for w, z in zip(words, english().zipfs(words), strict=True) if z < KNOWN_ZIPF]
        better = {word: self._nearest(word) for word in rare[:MAX_CORRECTED]}
        return _SPELLED.sub(lambda word: better.get(word[0].lower()) or word[0], text)

    def _nearest(self, word: str) -> str | None:
        from rapidfuzz import process  # Slow to import.
        from rapidfuzz.distance import OSA

        known, slips = self._by_initial.get(word[0], []), 1 if len(word) < 8 else 2
        found = process.extractOne(word, known, scorer=OSA.distance, score_cutoff=slips)
        return found[0] if found else None


class Ranker:
    """Meaning ranks, with a little of BM25; without vectors, BM25 alone. A rank has no scale, so
    `relevance` is judged apart."""

    def __init__(
        self,
        passages: Sequence[Passage],
        terms: Sequence[list[str]] | None = None,
        embedder: Embedder | None = None,
        vectors: Sequence[Vectors] = (),
    ) -> None:
        """`vectors` has each passage's rows, as `embed_passage` gives them."""
        import bm25s  # Slow to import, and most gateways have no local retriever.

        self._passages, self._embedder, self._vectors = passages, embedder, vectors
        self._wholes = np.array([rows[0] for rows in vectors], np.float32)
        self.speller = Speller(word for passage in passages for word in passage_words(passage))
        # The library cannot index a passage without terms.
        self._terms = [each or [""] for each in terms or map(passage_terms, passages)]
        self._holding = Counter(term for each in self._terms for term in set(each))
        self._index = bm25s.BM25()
        if passages:
            self._index.index(self._terms, show_progress=False)

    def find(self, question: str, top_k: int, min_score: float) -> list[Passage]:
        """Only relevant passages."""
        if not term_weights(question):
            return []
        found = self.nearest(Query(question), top_k).passages
        return [each for each in found if each.score and each.score >= min_score]

    def nearest(self, query: Query, top_k: int) -> Nearest:
        """The best passages, however poor."""
        if not self._passages:
            return Nearest([])
        query = replace(query, text=self.speller.corrected(query.text))
        texts = query.wordings
        shares = np.array([1, FOLLOW_UP_WEIGHT if query.follows_up else HISTORY_WEIGHT], np.float32)
        shares = shares[: len(texts)]
        weights = [term_weights(text, self._rarity) for text in texts]
        ranks = shares @ np.array([self._by_words(each) for each in weights])
        asked = cosines = None
        if self._embedder:
            asked = np.array([self._embedder.embed(text) for text in texts])
            ranks *= WORDS_WEIGHT
            rows = _best(ranks + self._wholes @ (shares @ asked), SHORTLIST)
            cosines = self._cosines(rows, asked)
            order = _best(ranks[rows] + cosines @ shares, top_k)
            rows, cosines = rows[order], cosines[order]
        else:
            rows = _best(ranks, top_k)
        found, meant = [], -1 if query.follows_up else 0
        for row in rows:
            # That of the whole passage, since some window is near to almost any question.
            cosine = None if asked is None else float(self._wholes[row] @ asked[meant])
            score = relevance(weights[meant], set(self._terms[row]), cosine)
            found.append(replace(self._passages[row], score=score))
        if cosines is None or not self._embedder or self._embedder.name != DEFAULT_EMBEDDER:
            return Nearest(found)
        return Nearest(found, asked, cosines.max(0))

    def _by_words(self, weights: Mapping[str, float]) -> Vectors:
        known = [term for term in weights if term in self._holding]
        scores = self._index.get_scores(known) if known else np.zeros(len(self._passages))
        return np.asarray(scores / scores.max(initial=1e-9), np.float32)

    def _cosines(self, rows: NDArray[np.intp], asked: Vectors) -> Vectors:
        """For each passage and wording, the best of the passage and its windows."""
        own = [self._vectors[row] for row in rows]
        starts = np.cumsum([0, *map(len, own[:-1])])
        return np.maximum.reduceat(np.concatenate(own) @ asked.T, starts)

    def _rarity(self, term: str) -> float:
        # Smoothed, so that in a folder of a few pages an absent word does not outweigh the rest.
        return math.log((len(self._passages) + 20) / (self._holding[term] + 1))


def _best(ranks: Vectors, count: int) -> NDArray[np.intp]:
    """The places of the highest ranks, best first. Of equals, the earlier."""
    least = np.partition(ranks, -count)[-count] if count < len(ranks) else -np.inf
    places = np.flatnonzero(ranks >= least)
    return places[np.argsort(-ranks[places], kind="stable")[:count]]
