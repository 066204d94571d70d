"""The grader that compares meanings, for gold answers that are whole sentences."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

from hallucibot_guard.errors import InputError

THRESHOLD = 0.6
MAX_TOKENS = 256


class Similarity:
    def __init__(self, name: str) -> None:
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name)
            self._model = AutoModel.from_pretrained(name).eval()
        except (OSError, ValueError) as error:
            raise InputError(f"cannot load the embedding model '{name}': {error}") from None

    def __call__(self, output: str, answers: Sequence[str], distractors: Sequence[str]) -> bool:
        """With distractors, the nearest text decides. Without, the threshold does."""
        vectors = self._embed([output, *answers, *distractors])
        cosines = vectors[1:] @ vectors[0]
        bar = cosines[len(answers) :].max() if distractors else THRESHOLD
        return bool(cosines[: len(answers)].max() > bar)

    @torch.inference_mode()
    def _embed(self, texts: list[str]) -> NDArray[np.float32]:
        batch = self._tokenizer(
            texts, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"
        )
        states = self._model(**batch).last_hidden_state * batch["attention_mask"].unsqueeze(-1)
        return torch.nn.functional.normalize(states.sum(1)).numpy()
