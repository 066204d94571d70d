"""Search over passages in memory."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hallucibot_guard.question.types import Passage
from hallucibot_guard.retrieval.embedder import Embedder, Vectors
from hallucibot_guard.retrieval.terms import relevance, term_weights, terms_of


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
