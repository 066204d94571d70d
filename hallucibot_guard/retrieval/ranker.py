"""Search over passages in memory, and how much of a question a passage holds."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import Stemmer

from hallucibot_guard.meaning.words import folded
from hallucibot_guard.question.types import Passage
from hallucibot_guard.retrieval.embedder import Embedder, Vectors
from hallucibot_guard.risk.cues import english
from hallucibot_guard.risk.scorer import is_foreign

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


def passage_terms(passage: Passage) -> list[str]:
    return terms_of(f"{passage.title} {passage.text}")


class Ranker:
    """BM25 ranks, with the vectors if there are any. Its scores have no scale, so relevance is
    judged apart: it is the share of the question's words, by rarity, that a passage holds."""

    def __init__(
        self,
        passages: Sequence[Passage],
        top_k: int,
        min_score: float,
        terms: Sequence[list[str]] | None = None,
        dense: tuple[Embedder, Vectors] | None = None,
    ) -> None:
        import bm25s  # Slow to import, and most gateways have no local retriever.

        self._passages, self._top_k, self._min_score = passages, top_k, min_score
        self._dense = dense
        # The library cannot index a passage without terms.
        corpus = [each or [""] for each in terms or map(passage_terms, passages)]
        self._holding = Counter(term for each in corpus for term in set(each))
        self._index = bm25s.BM25()
        if corpus:
            self._index.index(corpus, show_progress=False)

    def find(self, query: str) -> list[Passage]:
        weights = term_weights(query, self._rarity)
        known = [term for term in weights if term in self._holding]
        ranks = self._index.get_scores(known) if known else np.zeros(len(self._passages))
        cosines = None
        if self._dense and weights:
            embedder, vectors = self._dense
            cosines = vectors @ embedder.embed(query)
            ranks = ranks / ranks.max(initial=1e-9) + 2 * cosines
        found = []
        for row in np.argsort(-ranks, kind="stable")[: self._top_k]:
            passage, cosine = self._passages[row], None if cosines is None else float(cosines[row])
            score = relevance(weights, set(passage_terms(passage)), cosine)
            if score > 0 and score >= self._min_score:
                found.append(replace(passage, score=score))
        return found

    def _rarity(self, term: str) -> float:
        # Smoothed, so that in a folder of a few pages an absent word does not outweigh the rest.
        return math.log((len(self._passages) + 20) / (self._holding[term] + 1))
