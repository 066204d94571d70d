"""A model bundle: a folder with an ONNX graph, a tokenizer, a manifest and a model card."""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from hallucibot_guard.errors import BundleError
from hallucibot_guard.question.types import Scenario
from hallucibot_guard.tools.schema import describe

FORMAT_VERSION = 2
READABLE_FORMATS = (1, 2)
BUNDLED = Path(__file__).parent / "bundled"
MANIFEST, GRAPH, TOKENIZER, CARD = "manifest.json", "model.onnx", "tokenizer.json", "MODEL_CARD.md"
LEXICON, WEIGHTS, FUSED = "lexicon.bin", "weights.safetensors", "fused.onnx"
SEEKING = "seeking.json.gz"


def sigmoid(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


class Platt(BaseModel, frozen=True, allow_inf_nan=False):
    scale: float = 1.0
    bias: float = 0.0

    def logit(self, raw: float) -> float:
        return self.scale * raw + self.bias


class Profile(BaseModel, frozen=True, allow_inf_nan=False):
    """One LLM: the logit of its risk is a weighted sum of the graph's outputs."""

    bias: float
    weights: dict[str, float]
    questions: int = 0
    """How many it was fitted on."""

    def logit(self, raw: Mapping[str, float]) -> float:
        return self.bias + sum(weight * raw[name] for name, weight in self.weights.items())


class Manifest(BaseModel, frozen=True):
    format_version: int = FORMAT_VERSION
    encoder: str
    max_tokens: int
    tags: dict[Scenario, str]
    outputs: tuple[str, ...]
    calibration: dict[str, Platt]
    thresholds: dict[str, float]
    checksums: dict[str, str]
    figures: dict[str, Any] = {}
    profiles: dict[str, Profile] = {}
    fused: dict[str, str] = {}
    """From the graph's checksum to that of its faster copy, which is no part of the bundle's id."""
    seeking: str | None = None
    """The checksum of the fact-seeking head. It moves no risk, so it is no part of the id."""


@dataclass(frozen=True, slots=True)
class Bundle:
    manifest: Manifest
    graph: bytes = field(repr=False)
    tokenizer: bytes = field(repr=False)
    lexicon: bytes | None = field(default=None, repr=False)
    """Only for a graph that takes cues."""
    fused: bytes | None = field(default=None, repr=False)
    seeking: bytes | None = field(default=None, repr=False)

    @property
    def id(self) -> str:
        return _short_id(self.manifest, "checksums", "tags", "max_tokens")

    @property
    def calibration_id(self) -> str:
        optional = [name for name in ("profiles", "seeking") if getattr(self.manifest, name)]
        return _short_id(self.manifest, "calibration", "thresholds", *optional)


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def load_bundle(folder: Path | None = None) -> Bundle:
    folder = folder or BUNDLED
    try:
        manifest = _parse_manifest((folder / MANIFEST).read_bytes(), folder / MANIFEST)
        names = [GRAPH, TOKENIZER, *manifest.checksums.keys() & {LEXICON}]
        checksums = dict(manifest.checksums)
        if (fused := manifest.fused.get(checksums.get(GRAPH, ""))) and (folder / FUSED).exists():
            names, checksums[FUSED] = [*names, FUSED], fused
        if manifest.seeking:
            names, checksums[SEEKING] = [*names, SEEKING], manifest.seeking
        files = {name: (folder / name).read_bytes() for name in names}
    except OSError as error:
        raise BundleError(f"not a model bundle: {error.filename}: {error.strerror}") from None
    for name, content in files.items():
        if checksum(content) != checksums.get(name):
            raise BundleError(f"{folder / name}: damaged; its checksum is not the manifest's")
    optional = (files.get(name) for name in (LEXICON, FUSED, SEEKING))
    return Bundle(manifest, files[GRAPH], files[TOKENIZER], *optional)


def _parse_manifest(content: bytes, path: Path) -> Manifest:
    try:
        data = json.loads(content)
        version = data.get("format_version") if isinstance(data, dict) else None
        if version not in READABLE_FORMATS:
            readable = " and ".join(map(str, READABLE_FORMATS))
            raise BundleError(f"{path}: format {version}, but this version reads {readable}")
        manifest = Manifest.model_validate(data)
    except ValidationError as error:
        raise BundleError(f"{path}: {describe(error)}") from None
    except ValueError as error:
        raise BundleError(f"{path}: not valid JSON: {error}") from None
    if cause := _inconsistency(manifest):
        raise BundleError(f"{path}: {cause}")
    return manifest


def _inconsistency(manifest: Manifest) -> str | None:
    outputs = set(manifest.outputs)
    if "risk" not in manifest.calibration or not manifest.calibration.keys() <= outputs:
        return "needs a calibrated risk output, and can calibrate only its own outputs"
    if "factual" in outputs and not {"factual"} & {*manifest.calibration} & {*manifest.thresholds}:
        return "its factual output needs a calibration and a threshold"
    if manifest.seeking and "factual" not in outputs:
        return "its fact-seeking head needs a factual output"
    for name, profile in manifest.profiles.items():
        if not profile.weights.keys() <= outputs:
            return f"the profile of '{name}' weighs an output that the graph lacks"
    return None


def _short_id(manifest: Manifest, *fields: str) -> str:
    chosen = manifest.model_dump(mode="json", include=set(fields))
    return checksum(json.dumps(chosen, sort_keys=True).encode())[:12]
