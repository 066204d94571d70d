"""Whether a question is about the organisation. `benchmarks/assistant.py` fits the weights."""

import re
import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Literal

import numpy as np

from hallucibot_guard.question.types import Passage
from hallucibot_guard.retrieval.embedder import Embedder, Vectors
from hallucibot_guard.retrieval.query import Nearest, Query, is_short_question
from hallucibot_guard.retrieval.ranker import passage_terms, relevance, term_weights
from hallucibot_guard.risk.cues import english
from hallucibot_guard.risk.scorer import is_foreign

SubjectName = Literal["ours", "general"]
WEIGHTS = Path(__file__).with_name("gate.npz")
READ, READ_CHARACTERS = 3, 1200
"""How many passages the gate reads itself, and how much of each."""
NONE = 0.35
"""The cosine or share where there is nothing to compare: that of a question which is missed."""
PHRASES, COMMON_ZIPF = 2048, 4.5
_WORD = re.compile(r"\w+|[?:]")


@dataclass(frozen=True, slots=True)
class Gate:
    """A logistic model of four things, none of which is particular to a corpus."""

    general: Vectors
    """The centres of clusters of everyday prompts."""
    wording: Vectors
    """How questions to an organisation differ from those: in meaning, and then in `phrasing`."""
    weights: Vectors
    """One for each of `features`."""

    @classmethod
    def of(cls, stored: Mapping[str, Vectors]) -> "Gate":
        return cls(
            np.divide(stored["general"], 127, dtype=np.float32),
            stored["wording"],
            stored["weights"],
        )

    def features(self, query: Query, found: Nearest) -> Vectors:
        """A row for each of the query's wordings: its best cosine with a passage, the share of its
        words that one holds, its cosine with everyday prompts, its wording, and 1."""
        asked, cosines, texts = found.asked, found.cosines, query.wordings
        best = [replace(p, text=p.text[:READ_CHARACTERS]) for p in found.passages[:READ]]
        if asked is None or cosines is None:
            asked = np.array([_embedder().embed(text) for text in texts])
            rows = [_rows(p.title, p.text) for p in best]
            cosines = (np.concatenate(rows) @ asked.T).max(0) if rows else np.full(len(asked), NONE)
        held = [set(passage_terms(passage)) for passage in best]
        shares = [_share(text, held) for text in texts]
        everyday = np.sort(asked @ self.general.T)[:, -3:].mean(1)
        wording = np.hstack([asked, list(map(phrasing, texts))]) @ self.wording
        return np.stack([cosines, shares, everyday, wording, np.ones(len(asked))], 1)

    def subject(self, query: Query, found: Nearest) -> SubjectName:
        logits = self.features(query, found) @ self.weights
        alone, with_history = logits[0], logits[-1]
        # Any short question may go on from the last, so its conversation counts by half.
        leaning = 1 if query.follows_up else 0.5 * is_short_question(query.text)
        return "ours" if alone + leaning * max(with_history - alone, 0) >= 0 else "general"


def phrasing(text: str) -> Vectors:
    """Its common words and their pairs, hashed. An embedding holds the topic, and hardly tells
    "can we" from "write a"."""
    vector = np.zeros(PHRASES, np.float32)
    if is_foreign(text):
        vector[0] = 1  # Only its meaning can be read.
        return vector
    words = _WORD.findall(text.lower())
    zipfs = english().zipfs(words)
    words = [w if z >= COMMON_ZIPF or w in "?:" else "_" for w, z in zip(words, zipfs, strict=True)]
    marks = {*words, *map(" ".join, pairwise(["^", *words]))}
    for mark in marks:
        vector[1 + zlib.crc32(mark.encode()) % (PHRASES - 1)] = len(marks) ** -0.5
    return vector


def _share(text: str, held: Sequence[Collection[str]]) -> float:
    weights = term_weights(text)
    share = max((relevance(weights, terms, None) for terms in held), default=NONE)
    return max(share, NONE) if is_foreign(text) else share


@cache
def gate() -> Gate:
    _embedder()
    with np.load(WEIGHTS) as stored:
        return Gate.of(stored)


@cache
def _embedder() -> Embedder:
    return Embedder()


@lru_cache(2048)
def _rows(title: str | None, text: str) -> Vectors:
    return _embedder().embed_passage(Passage("", text, title))
