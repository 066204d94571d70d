"""What a checker is besides its weights, and how its logits are read."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from hallucibot_guard.errors import BundleError
from hallucibot_guard.schema import describe

MANIFEST, ADAPTER = "checker.json", "adapter_model.safetensors"
BUNDLED = Path(__file__).parent / "bundled"
Reading = Literal["unsupported", "contradiction"]

_SUPPORTED = re.compile(r"entail|support|consistent|factual|faithful|grounded|^(?:yes|true)$")
_NEGATED = re.compile(r"^(?:not?|non|un|in)[ _-]?(?=entail|support|consist|fact|faith|ground)")
_CONTRADICTED = re.compile(r"contradict|refute")


class Labels(BaseModel):
    """Places among a model's logits."""

    model_config = ConfigDict(frozen=True)

    supported: int
    against: tuple[int, ...]
    """Empty for a model with one logit, which rises with support."""


class CheckerManifest(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    format_version: Literal[1] = 1
    base: str
    labels: Labels
    max_tokens: int = 320
    weights: dict[str, float] = {"model": 1.0, "number": 3.0, "name": 1.5}
    """Of the model's logit and of each cue. With `bias`, they give a sentence's log-odds."""
    bias: float = 0.0
    figures: dict[str, Any] = {}

    def logit(self, model: float, cues: Mapping[str, float]) -> float:
        values = {"model": model, **cues}
        return self.bias + sum(weight * values.get(n, 0) for n, weight in self.weights.items())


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
