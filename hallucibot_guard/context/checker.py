"""The model that checks answers.

A chat checker (format 2), such as the bundled one, is a folder that is ready to run. An NLI model
of pairs, with or without an adapter (format 1), is made into a graph once, by `models fetch`.
"""

import hashlib
import math
import os
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError

from hallucibot_guard.errors import BundleError, InputError, MissingExtraError
from hallucibot_guard.inference.claim_model import GRAPH, ClaimModel, Judgement, Pair
from hallucibot_guard.inference.device import CPU, Device
from hallucibot_guard.inference.session import ModelName, NotFetchedError
from hallucibot_guard.inference.text_model import TextModel
from hallucibot_guard.tools.schema import Name, Schema, describe

MANIFEST, ADAPTER = "checker.json", "adapter_model.safetensors"
BUNDLED = Path(__file__).parents[1] / "checks" / "bundled"
MULTILINGUAL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
Reading = Literal["unsupported", "contradiction"]

_SUPPORTED = re.compile(r"entail|support|consistent|factual|faithful|grounded|^(?:yes|true)$")
_NEGATED = re.compile(r"^(?:not?|non|un|in)[ _-]?(?=entail|support|consist|fact|faith|ground)")
_CONTRADICTED = re.compile(r"contradict|refute")
# Part of a prepared model's name. Raise it when graphs are exported differently.
EXPORT_VERSION = 1
_TO_PREPARE = ("torch", "transformers", "peft", "onnx")


class Labels(BaseModel, frozen=True):
    """Places among a model's logits."""

    supported: int
    against: tuple[int, ...]
    """Empty for a model with one logit, which rises with support."""


class CheckerManifest(BaseModel, frozen=True, allow_inf_nan=False):
    format_version: Literal[1, 2] = 1
    base: str
    labels: Labels = Labels(supported=0, against=())
    max_tokens: int = 320
    weights: dict[str, float] = {"model": 1.0, "number": 3.0, "name": 1.5}
    """Of the model's logit, of each cue, and of products such as `model*worked`. With `bias`,
    they give a sentence's log-odds."""
    bias: float = 0.0
    figures: dict[str, Any] = {}

    @property
    def is_plain_nli(self) -> bool:
        return self.format_version == 1

    @property
    def is_multilingual(self) -> bool:
        return self.base == MULTILINGUAL

    def logit(self, measures: Mapping[str, float]) -> float:
        return self.bias + sum(w * measured(name, measures) for name, w in self.weights.items())


def measured(name: str, measures: Mapping[str, float]) -> float:
    return math.prod(measures.get(part, 0) for part in name.split("*"))


def read_manifest(folder: Path) -> CheckerManifest:
    try:
        return CheckerManifest.model_validate_json((folder / MANIFEST).read_bytes())
    except OSError as error:
        raise BundleError(f"not a checker: {error.filename}: {error.strerror}") from None
    except ValidationError as error:
        raise BundleError(f"{folder / MANIFEST}: {describe(error)}") from None


def labels_of(
    names: Mapping[int, str], reading: Reading = "unsupported", supported: str | None = None
) -> Labels:
    """From a config's `id2label`. `supported` names the label when the config does not tell."""
    lower = {int(place): name.lower() for place, name in names.items()}
    if len(lower) == 1:
        return Labels(supported=0, against=())
    if supported is None:
        found = [p for p, n in lower.items() if _SUPPORTED.search(n) and not _NEGATED.match(n)]
    else:
        found = [place for place, name in lower.items() if name == supported.lower()]
    if len(found) != 1:
        raise BundleError(
            f"cannot tell which of the labels {', '.join(names.values())} means that a claim is "
            "supported; name it with checker.supported_label, or --supported-label"
        )
    others = [place for place in sorted(lower) if place != found[0]]
    contradicted = [place for place in others if _CONTRADICTED.search(lower[place])]
    against = contradicted if reading == "contradiction" and contradicted else others
    return Labels(supported=found[0], against=tuple(against))


class Checker(Protocol):
    """Called from worker threads."""

    manifest: CheckerManifest

    def judge(self, pairs: Sequence[Pair]) -> list[Judgement]:
        """One for each pair."""


class CheckerModel(Schema):
    model: ModelName = "bundled"
    """It is `bundled`, `multilingual`, the folder of a trained checker, or the name of an NLI model
    on Hugging Face."""
    supported_label: Name | None = None
    """The label that means supported, if the model's own config does not say."""

    @property
    def source(self) -> str:
        return {"bundled": str(BUNDLED), "multilingual": MULTILINGUAL}.get(self.model, self.model)

    def prepared_at(self) -> Path:
        """Named for what it was made from, so that a new adapter is never mistaken for it."""
        source = Path(self.source)
        digest = hashlib.sha256(ascii((EXPORT_VERSION, self.supported_label)).encode())
        if (source / MANIFEST).exists():
            if not (manifest := read_manifest(source)).is_plain_nli:
                return source
            try:
                digest.update(manifest.base.encode() + (source / ADAPTER).read_bytes())
            except OSError as error:
                raise BundleError(f"not a checker: {error.filename}: {error.strerror}") from None
        else:
            files = sorted(source.iterdir()) if source.is_dir() else []
            digest.update(
                ascii((self.model, [(p.name, p.stat().st_mtime_ns) for p in files])).encode()
            )
        home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        cache = Path(os.environ.get("HALLUCIBOT_CACHE") or Path(home, "hallucibot"))
        return cache / "checkers" / digest.hexdigest()[:16]

    def is_prepared(self) -> bool:
        """Raises MissingExtraError if it is not, and cannot be."""
        if (self.prepared_at() / MANIFEST).exists():
            return True
        if not all(map(find_spec, _TO_PREPARE)):
            raise MissingExtraError(f"The checker '{self.model}'", "verify")
        return False

    def prepare(self) -> None:
        """In a process of its own, which takes PyTorch's memory with it when it ends."""
        if not self.is_prepared():
            arguments = [self.source, str(self.prepared_at()), self.supported_label or ""]
            command = [sys.executable, "-m", "hallucibot_training.checker.export", *arguments]
            done = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False)
            if done.returncode:
                lines = done.stderr.strip().splitlines() or [f"exit status {done.returncode}"]
                raise InputError(f"cannot prepare the checker: {lines[-1]}")


class OnnxChecker:
    def __init__(self, settings: CheckerModel | None = None, device: Device = CPU) -> None:
        settings = settings or CheckerModel()
        if not settings.is_prepared():
            raise NotFetchedError(f"{settings.model} checker")
        folder, source = settings.prepared_at(), Path(settings.source)
        self.manifest = read_manifest(source if (source / MANIFEST).exists() else folder)
        self._model = (
            TextModel(folder, GRAPH, self.manifest.max_tokens, device)
            if self.manifest.is_plain_nli
            else ClaimModel(folder, device)
        )
        self.placement = self._model.placement

    def judge(self, pairs: Sequence[Pair]) -> list[Judgement]:
        if isinstance(self._model, ClaimModel):
            return self._model.run(pairs)
        found = self._model.run_many([(pair.premise, pair.claim) for pair in pairs])
        return list(map(self._of_pair, found))

    def _of_pair(self, logits: NDArray[np.float32]) -> Judgement:
        labels = self.manifest.labels
        doubt = np.logaddexp.reduce(logits[list(labels.against)]) if labels.against else 0
        return Judgement(float(doubt - logits[labels.supported]))
