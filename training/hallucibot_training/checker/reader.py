"""The chat checker's network in PyTorch: DeBERTa-v3, with marks on the claim's words."""

import json
import re
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from hallucibot_guard.checks.cues import MARKS
from hallucibot_guard.errors import InputError
from hallucibot_guard.inference.claim_model import BUCKETS

HEAD_WIDTH, EPSILON = 64, 1e-7
FROZEN_LAYERS, MARK_GAIN = 2, 100.0
"""Marks join above the frozen layers. They start at nothing, and the gain lets them catch up."""
COMMON_PIECES = 30_000
_IN_ENGLISH_TEXT = re.compile(r"[\x00-\u052f\u1e00-\u2e7f]")
"""Latin, Greek and Cyrillic letters, and signs."""
_NAMES = {
    r"deberta\.embeddings\.word_embeddings": "words",
    r"deberta\.embeddings\.LayerNorm": "words_norm",
    r"deberta\.encoder\.rel_embeddings": "distances",
    r"deberta\.encoder\.LayerNorm": "distances_norm",
    r"deberta\.encoder\.layer": "layers",
    r"attention\.self\.(\w+)_proj": r"\1",
    r"attention\.output\.dense": "mix",
    r"attention\.output\.LayerNorm": "mix_norm",
    r"intermediate\.dense": "up",
    r"output\.dense": "down",
    r"output\.LayerNorm": "down_norm",
    r"pooler\.dense": "pool",
}


class Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))
        self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.mix_norm, self.down_norm = (nn.LayerNorm(width, EPSILON) for _ in range(2))

    def forward(
        self, states: Tensor, distances: Tensor, given: Mapping[str, Tensor], is_last: bool
    ) -> Tensor:
        """The last layer gives only the wanted tokens' states."""
        scale, rows = (3 * HEAD_WIDTH) ** -0.5, given["rows"]
        query, key, value = (_heads(f(states)[rows]) for f in (self.query, self.key, self.value))
        query, places = query * scale, given["distances"].expand(*query.shape[:2], -1, -1)
        scores = query @ key.mT + given["mask"]
        scores += _by_distance(query, self.key(distances)).gather(3, places)
        scores += _by_distance(key, self.query(distances) * scale).gather(3, places.mT).mT
        mixed = (scores.softmax(-1) @ value).movedim(0, 2).flatten(2).flatten(0, 1)[given["places"]]
        if is_last:
            mixed, states = mixed[given["wanted"]], states[given["wanted"]]
        states = self.mix_norm(self.mix(mixed) + states)
        found: Tensor = self.down_norm(self.down(functional.gelu(self.up(states))) + states)
        return found


def _heads(states: Tensor) -> Tensor:
    return states.reshape(*states.shape[:-1], -1, HEAD_WIDTH).movedim(-2, 0).contiguous()


def _by_distance(states: Tensor, distances: Tensor) -> Tensor:
    return (states.flatten(1, 2) @ _heads(distances).mT).view(*states.shape[:3], -1)


class Reader(nn.Module):
    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        super().__init__()
        pieces, width = weights["words.weight"].shape
        depth = sum(name.endswith("up.weight") for name in weights)
        self.words, self.distances = nn.Embedding(pieces, width), nn.Embedding(2 * BUCKETS, width)
        self.words_norm, self.distances_norm = (nn.LayerNorm(width, EPSILON) for _ in range(2))
        self.layers = nn.ModuleList(Layer(width) for _ in range(depth))
        self.pool, self.verdict = nn.Linear(width, width), nn.Linear(width, 2)
        self.marks = nn.Embedding(len(MARKS), width, padding_idx=0)
        self.load_state_dict(weights)

    def forward(self, given: Mapping[str, Tensor]) -> Tensor:
        """A pair's first row has its logit first. Each of its claim's tokens has its own second."""
        states = self.words_norm(self.words(given["ids"]))
        distances = self.distances_norm(self.distances(given["buckets"]))
        for number, layer in enumerate(self.layers):
            if number == FROZEN_LAYERS:
                states = states + MARK_GAIN * self.marks(given["marks"])
            states = layer(states, distances, given, layer is self.layers[-1])
        found: Tensor = self.verdict(functional.gelu(self.pool(states)))
        return found


def from_nli(model: Any, tokenizer: str, supported: int) -> tuple[Reader, str]:
    """Keeps the commonest pieces and some single letters, which halves a small model."""
    config, spec = model.config, json.loads(tokenizer)
    if config.model_type != "deberta-v2" or config.position_buckets != BUCKETS:
        raise InputError("a chat checker starts from a DeBERTa-v3 model, or from another of ours")
    pieces = spec["model"]["vocab"]
    kept = [
        place
        for place, (piece, _) in enumerate(pieces)
        if place < COMMON_PIECES or _IN_ENGLISH_TEXT.fullmatch(piece)
    ]
    spec["model"]["vocab"] = [pieces[place] for place in kept]
    spec["added_tokens"] = [each for each in spec["added_tokens"] if each["id"] < COMMON_PIECES]
    weights = {}
    for name, weight in model.state_dict().items():
        for theirs, ours in _NAMES.items():
            name = re.sub(theirs, ours, name)
        weights[name] = weight
    weights["words.weight"] = weights["words.weight"][kept]
    weights["marks.weight"] = torch.zeros(len(MARKS), config.hidden_size)
    for part in ("weight", "bias"):
        labels = weights.pop(f"classifier.{part}")
        against = (labels.sum(0) - labels[supported]) / (len(labels) - 1) - labels[supported]
        weights[f"verdict.{part}"] = torch.stack([against, against / 4])
    return Reader(weights), json.dumps(spec, ensure_ascii=False)
