"""The fact-seeking head: weights for a request's words, added to the graph's own `factual`.

It lives beside the graph, so it can be trained again while every other output stays the same.
"""

import gzip
import math
import re
from itertools import compress, pairwise, repeat

from pydantic import BaseModel

from hallucibot_guard.risk.encoding import bounded, plain
from hallucibot_guard.tools.read_only import read_only

FIRST, LAST = "first:", "last:"
WORDS_AT_AN_END = 32
_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?|\d+|[^\s,]")
_SENTENCE_ENDS = frozenset(".?!")


@read_only
class Wording:
    openings: list[str]
    """The first one, two and three words, of the request and of its last sentence."""
    terms: list[str]
    """Its words, and each pair of neighbours."""

    @classmethod
    def of(cls, text: str) -> "Wording":
        words = _WORD.findall(plain(bounded(text)))
        del words[WORDS_AT_AN_END:-WORDS_AT_AN_END]
        ends = compress(range(1, len(words)), map(_SENTENCE_ENDS.__contains__, words))
        last = max(ends, default=0)
        openings = [
            mark + " ".join(words[start : start + size])
            for mark, start in ((FIRST, 0), (LAST, last))
            for size in (1, 2, 3)
        ]
        return cls(openings, [*words, *map(" ".join, pairwise(words))])

    @property
    def term_share(self) -> float:
        """So that a long story does not drown out its question."""
        return 1 / math.sqrt(len(self.terms) or 1)


class SeekingHead(BaseModel, frozen=True, allow_inf_nan=False):
    bias: float
    graph_weight: float
    graph_reach: float
    """The graph's logit is cut off here: it is often sure and wrong about unfamiliar wording."""
    weights: dict[str, float]

    @classmethod
    def read(cls, content: bytes) -> "SeekingHead":
        return cls.model_validate_json(gzip.decompress(content))

    def content(self) -> bytes:
        return gzip.compress(self.model_dump_json().encode(), mtime=0)

    def logit(self, text: str, of_the_graph: float) -> float:
        wording, weight = Wording.of(text), self.weights.get
        openings = sum(map(weight, wording.openings, repeat(0.0)))
        terms = sum(map(weight, wording.terms, repeat(0.0))) * wording.term_share
        graph = max(-self.graph_reach, min(of_the_graph, self.graph_reach))
        return self.bias + openings + terms + self.graph_weight * graph
