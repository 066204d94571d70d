"""Dense vectors, from sentence-transformers models in ONNX form."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hallucibot_guard.errors import InputError
from hallucibot_guard.inference.session import NotFetchedError, model_folder
from hallucibot_guard.inference.text_model import TOKENIZER, TextModel
from hallucibot_guard.question.types import Passage
from hallucibot_guard.risk.scorer import is_foreign

DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
GRAPHS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
BRIDGE = Path(__file__).with_name("bridge.npz")
MAX_TOKENS, WINDOW_CHARACTERS = 256, 200
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|(?<=[\u3002\uff01\uff1f])|\n")

Vectors = NDArray[np.float32]


class EmbedderMissingError(InputError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"the model '{name}' is not on this machine; run: hallucibot models fetch --all"
        )


class Embedder:
    """The default model reads only English. Once the multilingual one is fetched, it reads the
    other languages, and a linear map takes its vectors into the default model's space."""

    def __init__(self, name: str = DEFAULT_EMBEDDER, *, download: bool = False) -> None:
        self.name = name
        for graph in GRAPHS:
            try:
                folder = model_folder(name, [TOKENIZER, graph], download=download)
            except NotFetchedError:
                raise EmbedderMissingError(name) from None
            if (folder / graph).is_file() and (folder / TOKENIZER).is_file():
                break
        else:
            raise InputError(f"'{name}' needs tokenizer.json, and one of {', '.join(GRAPHS)}")
        self._model = TextModel(folder, graph, MAX_TOKENS)
        self.is_multilingual = name == DEFAULT_EMBEDDER and _converted().is_dir()
        self.size = len(self.embed("warm"))

    def embed(self, text: str) -> Vectors:
        """The mean over the tokens, with length 1."""
        vector: Vectors = self.embed_many([text])[0]
        return vector

    def embed_many(self, texts: Sequence[str]) -> Vectors:
        foreign = [text for text in texts if self.is_multilingual and is_foreign(text)]
        found = {text: unit(row @ _bridge()) for text, row in _means(multilingual, foreign)}
        found |= _means(lambda: self._model, [text for text in texts if text not in found])
        return np.array([found[text] for text in texts])

    def embed_passage(self, passage: Passage) -> Vectors:
        """A row for the whole, then one for each window. A detail is lost in the whole's mean."""
        parts = dict.fromkeys([passage.text, *_windows(passage.text)])
        return self.embed_many([f"{passage.title or ''}\n{part}" for part in parts])


def _means(model: Callable[[], TextModel], texts: list[str]) -> Iterator[tuple[str, Vectors]]:
    for text, tokens in zip(texts, model().run_many(texts) if texts else (), strict=True):
        yield text, unit(tokens.mean(0))


def _windows(text: str) -> Sequence[str]:
    windows = [""]
    for sentence in filter(None, map(str.strip, _SENTENCE_END.split(text))):
        if len(windows[-1]) + len(sentence) // 2 > WINDOW_CHARACTERS:
            windows.append("")
        windows[-1] = f"{windows[-1]} {sentence}".lstrip()
    return [window for window in windows if window] if len(windows) > 1 else []


def unit(vector: Vectors) -> Vectors:
    scaled: Vectors = vector / np.linalg.norm(vector)
    return scaled


@cache
def multilingual() -> TextModel:
    if not _converted().is_dir():
        raise EmbedderMissingError(MULTILINGUAL)
    return TextModel(_converted(), "model.onnx", MAX_TOKENS)


@cache
def _bridge() -> Vectors:
    with np.load(BRIDGE) as stored:
        return np.asarray(stored["codes"], np.float32)


def _converted() -> Path:
    from huggingface_hub.constants import HF_HOME

    return Path(HF_HOME, "hallucibot", MULTILINGUAL.rpartition("/")[2])


def fetch_models() -> list[str]:
    """Downloads the embedders that the condition `subject` needs, and gives their names."""
    Embedder(download=True)
    if not (target := _converted()).is_dir():
        from hallucibot_guard.retrieval.convert import bert_graph  # Slow to import.

        files = [TOKENIZER, "config.json", "model.safetensors"]
        source = model_folder(MULTILINGUAL, files, download=True)
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            (made := Path(scratch, "made")).mkdir()
            (made / "model.onnx").write_bytes(bert_graph(source, Path(scratch)))
            shutil.copyfile(source / TOKENIZER, made / TOKENIZER)
            if not target.is_dir():  # Another process may have been quicker.
                made.rename(target)
    return [DEFAULT_EMBEDDER, MULTILINGUAL]
