"""A model bundle: a folder with an ONNX graph, a tokenizer, a manifest and a model card."""

import hashlib
import json
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from hallucibot_guard.errors import BundleError
from hallucibot_guard.question.types import Scenario
from hallucibot_guard.schema import describe

FORMAT_VERSION = 1
BUNDLED = Path(__file__).parent / "bundled"
MANIFEST, GRAPH, TOKENIZER, CARD = "manifest.json", "model.onnx", "tokenizer.json", "MODEL_CARD.md"


class Platt(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    scale: float = 1.0
    bias: float = 0.0

    def probability(self, logit: float) -> float:
        return 0.5 + 0.5 * math.tanh((self.scale * logit + self.bias) / 2)


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True)

    format_version: int = FORMAT_VERSION
    encoder: str
    max_tokens: int
    tags: dict[Scenario, str]
    outputs: tuple[str, ...]
    calibration: dict[str, Platt]
    thresholds: dict[str, float]
    checksums: dict[str, str]
    figures: dict[str, Any] = {}


@dataclass(frozen=True, slots=True)
class Bundle:
    manifest: Manifest
    graph: bytes = field(repr=False)
    tokenizer: bytes = field(repr=False)

    @property
    def id(self) -> str:
        return _short_id(self.manifest, "checksums", "tags", "max_tokens")

    @property
    def calibration_id(self) -> str:
        return _short_id(self.manifest, "calibration", "thresholds")


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def load_bundle(folder: Path | None = None) -> Bundle:
    folder = folder or BUNDLED
    try:
        manifest = _parse_manifest((folder / MANIFEST).read_bytes(), folder / MANIFEST)
        files = {name: (folder / name).read_bytes() for name in (GRAPH, TOKENIZER)}
    except OSError as error:
        raise BundleError(f"not a model bundle: {error.filename}: {error.strerror}") from None
    for name, content in files.items():
        if checksum(content) != manifest.checksums.get(name):
            raise BundleError(f"{folder / name}: damaged; its checksum is not the manifest's")
    return Bundle(manifest, files[GRAPH], files[TOKENIZER])


def _parse_manifest(content: bytes, path: Path) -> Manifest:
    try:
        data = json.loads(content)
        version = data.get("format_version") if isinstance(data, dict) else None
        if version != FORMAT_VERSION:
            raise BundleError(f"{path}: format {version}, but this version reads {FORMAT_VERSION}")
        manifest = Manifest.model_validate(data)
    except ValidationError as error:
        raise BundleError(f"{path}: {describe(error)}") from None
    except ValueError as error:
        raise BundleError(f"{path}: not valid JSON: {error}") from None
    heads = set(manifest.outputs) & set(manifest.calibration)
    if not {"risk", "factual"} <= heads or "factual" not in manifest.thresholds:
        raise BundleError(f"{path}: needs calibrated risk and factual outputs, and a threshold")
    return manifest


def _short_id(manifest: Manifest, *fields: str) -> str:
    chosen = manifest.model_dump(mode="json", include=set(fields))
    return checksum(json.dumps(chosen, sort_keys=True).encode())[:12]
