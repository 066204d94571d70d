"""From examples to padded batches of inputs and labels."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from hallucibot_guard.risk.encoding import QuestionEncoder
from hallucibot_training.examples import Example, Record
from hallucibot_training.network import Catalogue
from hallucibot_training.recipe import Recipe

INPUTS = ("input_ids", "attention_mask", "rarity", "choice_ids", "cues")
LABELS = ("share", "any_wrong", "disagreement", "class", "factual", "factual_weight", "weight")
MAX_KIND_WEIGHT = 3

Row = dict[str, NDArray[Any]]


def teaches(example: Example, recipe: Recipe) -> bool:
    label = example.wrong_share if recipe.target == "share" else example.paper.any_wrong
    return label is not None or (recipe.factual and example.factual is not None)


def catalogue_of(examples: Sequence[Example], earlier: Catalogue | None) -> Catalogue:
    """An earlier stage's names keep their rows."""
    old = earlier or Catalogue(kinds=())
    records = [record for example in examples for record in example.records]
    return Catalogue(
        _extended(old.kinds, (e.source for e in examples if e.wrong_share is not None)),
        _extended(old.models, (record.model for record in records)),
        _extended(old.gradings, (record.grading for record in records)),
    )


def _extended(names: tuple[str, ...], more: Iterable[str]) -> tuple[str, ...]:
    return (*names, *sorted(set(more) - set(names)))


def rows_of(examples: Sequence[Example], encoder: QuestionEncoder, names: Catalogue) -> list[Row]:
    kinds, models, gradings = (
        {name: number for number, name in enumerate(listed)}
        for listed in (names.kinds, names.models, names.gradings)
    )
    weights = _kind_weights(examples)
    rows = []
    for e in examples:
        paper = e.paper
        labels = [e.wrong_share, paper.any_wrong, paper.disagreement, paper.wrong_class, e.factual]
        labels += [e.factual_weight, weights.get(e.source, 1.0)]
        records = e.records or (Record("", "", e.wrong_share or 0.0, 1),)
        outcomes = [(models[r.model], gradings[r.grading], r.share, r.n) for r in records]
        rows.append(
            {
                **{name: batch[0] for name, batch in encoder.inputs(e.question).items()},
                "targets": np.array([math.nan if x is None else x for x in labels], np.float32),
                "kind": np.array([kinds.get(e.source, 0)]),
                "outcomes": np.array(outcomes, np.float32),
            }
        )
    return rows


def _kind_weights(examples: Sequence[Example]) -> dict[str, float]:
    """Small datasets weigh more, so that a large one does not speak for its whole scenario."""
    counts = Counter(example.source for example in examples if example.wrong_share is not None)
    usual = counts.total() / (len(counts) or 1)
    weights = {kind: min(usual / count, MAX_KIND_WEIGHT) ** 0.5 for kind, count in counts.items()}
    total = sum(weights[kind] * count for kind, count in counts.items())
    return {kind: weight * counts.total() / total for kind, weight in weights.items()}


def collate(rows: Sequence[Row]) -> dict[str, torch.Tensor]:
    batch = {}
    for name, first in rows[0].items():
        shape = map(max, zip(*(row[name].shape for row in rows), strict=True))
        padded = np.zeros((len(rows), *shape), first.dtype)
        for place, row in zip(padded, rows, strict=True):
            place[tuple(map(slice, row[name].shape))] = row[name]
        batch[name] = torch.from_numpy(padded)
    return batch
