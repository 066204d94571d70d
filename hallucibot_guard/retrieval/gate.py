"""Whether a question is about the organisation. `benchmarks/assistant.py` fits the weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

import numpy as np

from hallucibot_guard.question.types import Passage
from hallucibot_guard.retrieval.embedder import Embedder, Vectors
from hallucibot_guard.retrieval.query import Nearest, Query

SubjectName = Literal["ours", "general"]
WEIGHTS = Path(__file__).with_name("gate.npz")
EMBEDDED, EMBEDDED_CHARACTERS = 3, 1200
"""Of passages that come without vectors: how many are read, and how much of each."""
NONE = 0.35
"""The cosine that is assumed with no passage: that of a question which the documents miss."""


@dataclass(frozen=True, slots=True)
class Gate:
    """A logistic model of three things, none of which is particular to a corpus."""

    general: Vectors
    """The centres of clusters of everyday prompts."""
    wording: Vectors
    """The direction in which questions to an organisation differ from those."""
    weights: Vectors
    """One for each of `features`."""

    @classmethod
    def of(cls, stored: Mapping[str, Vectors]) -> "Gate":
        return cls(stored["general"].astype(np.float32) / 127, stored["wording"], stored["weights"])

    def features(self, query: Query, found: Nearest) -> Vectors:
        """The best cosine with a passage, that with everyday prompts, the wording, and 1. There
        is a row for the question, and for a follow-up another with its conversation."""
        asked, cosines = found.asked, found.cosines
        if asked is None or cosines is None:
            asked = np.array([_embedder().embed(text) for text in query.wordings])
            rows = [_rows(p.title, p.text[:EMBEDDED_CHARACTERS]) for p in found.passages[:EMBEDDED]]
            cosines = (np.concatenate(rows) @ asked.T).max(0) if rows else np.full(len(asked), NONE)
        everyday = np.sort(asked @ self.general.T)[:, -3:].mean(1)
        columns = [cosines, everyday, asked @ self.wording, np.ones(len(asked))]
        return np.stack(columns, 1, dtype=np.float32)[: 1 + query.follows_up]

    def subject(self, query: Query, found: Nearest) -> SubjectName:
        return "ours" if (self.features(query, found) @ self.weights).max() >= 0 else "general"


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
