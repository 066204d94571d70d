"""An NLI model as an int8 ONNX graph, prepared once by `hallucibot models fetch`."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from tokenizers import Tokenizer

from hallucibot_guard.checks.manifest import (
    ADAPTER,
    BUNDLED,
    MANIFEST,
    CheckerManifest,
    read_manifest,
)
from hallucibot_guard.cuda.choice import CPU, Device
from hallucibot_guard.errors import InputError, MissingExtraError
from hallucibot_guard.models import ModelName, NotFetchedError, cpu_session
from hallucibot_guard.schema import Name, Schema

GRAPH, TOKENIZER = "model.onnx", "tokenizer.json"
# Part of a prepared model's name. Raise it when graphs are exported differently.
EXPORT_VERSION = 1
# In log-odds: several times the noise of int8 arithmetic, and far less than any fault's effect.
MAX_GAP = 1.0
_PROBE = ("The model was loaded a minute ago, and is warm.", "The model is warm.")
_Run = Callable[[dict[str, Any]], Any]
_TO_PREPARE = ("torch", "transformers", "peft", "onnx")


class Checker(Protocol):
    """Called from worker threads."""

    manifest: CheckerManifest

    def against(self, evidence: str, claim: str) -> float:
        """The model's log-odds that the evidence does not support the claim."""


class CheckerModel(Schema):
    model: ModelName = "bundled"
    """A trained checker's folder, or any NLI or fact-checking model on Hugging Face."""
    supported_label: Name | None = None

    @property
    def source(self) -> str:
        return str(BUNDLED) if self.model == "bundled" else self.model

    def prepared_at(self) -> Path:
        """Named for what it was made from, so that a new adapter is never mistaken for it."""
        source = Path(self.source)
        digest = hashlib.sha256(ascii((EXPORT_VERSION, self.supported_label)).encode())
        if (source / MANIFEST).exists():
            digest.update(read_manifest(source).base.encode() + (source / ADAPTER).read_bytes())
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
            raise MissingExtraError("A check by grounding", "verify")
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
    """One claim a run, so that no padding is computed, and no score depends on another."""

    def __init__(self, settings: CheckerModel | None = None, device: Device = CPU) -> None:
        settings = settings or CheckerModel()
        if not settings.is_prepared():
            raise NotFetchedError(f"{settings.model} checker")
        folder, source = settings.prepared_at(), Path(settings.source)
        self.manifest = read_manifest(source if (source / MANIFEST).exists() else folder)
        session = cpu_session(folder / GRAPH)
        self._inputs = [given.name for given in session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self.manifest.max_tokens)
        self._tokenizer.encode_special_tokens = True
        on_cpu: _Run = lambda inputs: session.run(None, inputs)[0]  # noqa: E731
        expected = self._doubt(on_cpu, *_PROBE)
        self._run, self.placement = device.place(
            on_cpu,
            folder / GRAPH,
            lambda runner: partial(runner.run, recurring=False),
            lambda run: abs(self._doubt(run, *_PROBE) - expected) < MAX_GAP,
        )

    def against(self, evidence: str, claim: str) -> float:
        return self._doubt(self._run, evidence, claim)

    def _doubt(self, run: _Run, evidence: str, claim: str) -> float:
        found = self._tokenizer.encode(evidence, claim)
        known = {
            "input_ids": found.ids,
            "attention_mask": found.attention_mask,
            "token_type_ids": found.type_ids,
        }
        inputs = {name: np.array([known[name]], np.int64) for name in self._inputs}
        logits, labels = run(inputs)[0], self.manifest.labels
        doubt = np.logaddexp.reduce(logits[list(labels.against)]) if labels.against else 0
        return float(doubt - logits[labels.supported])
