"""Dense vectors, from a sentence-transformers model in ONNX form."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hallucibot_guard.errors import InputError
from hallucibot_guard.inference.session import model_folder
from hallucibot_guard.inference.text_model import TextModel
from hallucibot_guard.question.types import Passage

DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
GRAPHS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
MAX_TOKENS = 256

Vectors = NDArray[np.float32]


class Embedder:
    def __init__(self, name: str = DEFAULT_EMBEDDER, *, download: bool = False) -> None:
        self.name = name
        for graph in GRAPHS:
            folder = model_folder(name, ["tokenizer.json", graph], download=download)
            if (folder / graph).is_file() and (folder / "tokenizer.json").is_file():
                break
        else:
            raise InputError(f"'{name}' needs tokenizer.json, and one of {', '.join(GRAPHS)}")
        self._model = TextModel(folder, graph, MAX_TOKENS)
        self.size = len(self.embed("warm"))

    def embed(self, text: str) -> Vectors:
        """The mean over the tokens, with length 1."""
        vector: Vectors = self._model.run(text).mean(0)
        return vector / np.linalg.norm(vector)

    def embed_passages(self, passages: Sequence[Passage]) -> Vectors:
        vectors = [self.embed(f"{passage.title}\n{passage.text}") for passage in passages]
        return np.array(vectors, np.float32).reshape(-1, self.size)
