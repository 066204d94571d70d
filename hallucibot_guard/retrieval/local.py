"""BM25 over a folder."""

import asyncio
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import httpx
import numpy as np
import Stemmer

from hallucibot_guard.retrieval.documents import read_folder
from hallucibot_guard.retrieval.retriever import Passage, Retriever, TopK
from hallucibot_guard.schema import RelativePath, Schema, Share

_WORD = re.compile(r"\w+")
_ASKING_WORDS = ("please", "tell", "many", "much", "get", "know", "could", "would", "us")


class LocalSettings(Schema):
    type: Literal["local"]
    path: RelativePath
    top_k: TopK = 3
    min_score: Share = 0.35

    def build(self, http: httpx.AsyncClient) -> Retriever:
        return LocalRetriever(read_folder(self.path), self.top_k, self.min_score)


class LocalRetriever:
    """BM25 ranks. Its scores have no scale, so relevance is judged apart: it is the share of
    the question's words, weighted by rarity, that a passage holds."""

    def __init__(self, passages: Sequence[Passage], top_k: int, min_score: float) -> None:
        import bm25s  # Slow to import, and most gateways have no local retriever.

        self._passages, self._top_k, self._min_score = passages, top_k, min_score
        self._stop_words = frozenset([*bm25s.stopwords.STOPWORDS_EN_PLUS, *_ASKING_WORDS])
        # The library cannot index a passage without terms.
        corpus = [self._terms(f"{p.title} {p.text}") or [""] for p in passages]
        self._holding = Counter(term for terms in corpus for term in set(terms))
        self._index = bm25s.BM25()
        self._index.index(corpus, show_progress=False)

    async def search(self, query: str) -> list[Passage]:
        return await asyncio.to_thread(self._search, query)

    def _search(self, query: str) -> list[Passage]:
        weights = {term: self._rarity(term) for term in self._terms(query)}
        known = [term for term in weights if term in self._holding]
        if not known:
            return []
        found = []
        for row in np.argsort(-self._index.get_scores(known), kind="stable")[: self._top_k]:
            passage = self._passages[row]
            held = weights.keys() & self._terms(f"{passage.title} {passage.text}")
            score = sum(weights[term] for term in held) / sum(weights.values())
            if held and score >= self._min_score:
                found.append(replace(passage, score=round(score, 3)))
        return found

    def _rarity(self, term: str) -> float:
        # Smoothed, so that in a folder of a few pages an absent word does not outweigh the rest.
        return math.log((len(self._passages) + 20) / (self._holding[term] + 1))

    def _terms(self, text: str) -> list[str]:
        words = [word for word in _WORD.findall(text.casefold()) if word not in self._stop_words]
        # A stemmer must not be shared between threads.
        stems: list[str] = Stemmer.Stemmer("english").stemWords(words)
        return stems
