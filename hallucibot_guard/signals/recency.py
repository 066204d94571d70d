"""Whether a question's answer goes stale: a small convolutional network over each sentence."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from hallucibot_guard.risk.bundle import BUNDLED, TOKENIZER, sigmoid
from hallucibot_guard.risk.encoding import bounded
from hallucibot_guard.tools.text import as_seen

WEIGHTS = Path(__file__).with_name("recency.npz")
MAX_SENTENCES, MAX_TOKENS, LAYERS = 12, 48, 2
THRESHOLD = 0.45
"""Here both sides were right about equally often, on questions set aside for choosing it."""
Floats = NDArray[np.float32]
_BREAK = re.compile(r"(?<=[.!?])\s|\n")


class SentenceReader:
    """Training and serving share this, so they cannot differ."""

    def __init__(self) -> None:
        self.tokenizer = Tokenizer.from_file(str(BUNDLED / TOKENIZER))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True

    def read(self, text: str) -> list[list[int]]:
        """Each sentence's tokens. Of what is too long it keeps both ends, where questions stand."""
        text = as_seen(bounded(text)).replace("\u2019", "'")
        parts = [bare for part in _BREAK.split(text) if (bare := part.strip(" \t\r.!?"))] or [""]
        del parts[MAX_SENTENCES // 2 : -MAX_SENTENCES // 2]
        sentences = [self.tokenizer.encode(part).ids for part in parts]
        for ids in sentences:
            del ids[MAX_TOKENS // 2 : -MAX_TOKENS // 2]
        return sentences


class RecencyModel:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._reader = SentenceReader()
        self._weights = {name: array.astype(np.float32) for name, array in weights.items()}

    def chance(self, text: str) -> float:
        """That of the likeliest sentence, so that a story does not drown out its question."""
        return sigmoid(max(map(self._logit, self._reader.read(text))))

    def _logit(self, ids: list[int]) -> float:
        states = self._weights["words"][ids] * self._weights["step"]
        for layer in range(LAYERS):
            wide = np.zeros((len(ids) + 2, states.shape[1]), np.float32)
            wide[1:-1] = states
            windows = np.hstack([wide[:-2], states, wide[2:]])
            states = np.maximum(self._linear(f"windows.{layer}", windows), 0)
        return float(self._linear("out", np.maximum(self._linear("mix", states.max(0)), 0))[0])

    def _linear(self, name: str, values: Floats) -> Floats:
        return values @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]


@cache
def bundled_recency() -> RecencyModel:
    with np.load(WEIGHTS) as weights:
        return RecencyModel(weights)
