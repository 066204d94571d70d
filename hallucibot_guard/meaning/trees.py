"""Boosted trees that weigh a comparison's features. `scripts/fit_meaning.py` fits them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

PATH = Path(__file__).with_name("trees.json")


@dataclass(frozen=True, slots=True)
class Trees:
    usual: Mapping[str, float]
    features: list[str]
    trees: list[Any]
    """A leaf is a number. A branch is a feature's place, a bound, and two subtrees."""
    threshold: float

    def change(self, features: Mapping[str, float]) -> float:
        """Above `threshold`, the meaning has probably changed."""
        values = [features[name] for name in self.features]
        total = 0.0
        for node in self.trees:
            while isinstance(node, list):
                node = node[2] if values[node[0]] <= node[1] else node[3]
            total += node
        return total


@cache
def fitted_trees() -> Trees:
    return Trees(**json.loads(PATH.read_bytes()))
