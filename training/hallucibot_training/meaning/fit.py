"""Fit the trees on the pairs that no rule refuses."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from hallucibot_guard.meaning.comparison import Comparison, compare
from hallucibot_guard.meaning.rules import broken_rule, gross_change
from hallucibot_guard.meaning.trees import Trees
from hallucibot_training.meaning.pairs import Pair

FOLDS = 5
WEIGHTS = {"sac3": 1.5, "ambigqa_contrast": 4.0, "edited": 0.6, "polite": 0.5}
ACCEPTED = 0.64
"""The threshold is the strictest that accepts this share of the recorded paraphrases."""

Row = tuple[Pair, Comparison]


def fit_trees(pairs: Sequence[Pair]) -> Trees:
    compared = [(pair, compare(pair.original, pair.rewording)) for pair in pairs]
    rows = [
        (pair, found)
        for pair, found in compared
        if not gross_change(pair.original, pair.rewording)
        and not broken_rule(pair.original, pair.rewording, found)
    ]
    folds = np.array([pair.group // 2 % FOLDS for pair, _ in rows])
    # A row's features must not rest on word counts that include the row itself.
    usual = [_usual([r for r, f in zip(rows, folds, strict=True) if f != k]) for k in range(FOLDS)]
    features = [found.features(usual[fold]) for (_, found), fold in zip(rows, folds, strict=True)]
    names = list(features[0])
    table = np.array([list(row.values()) for row in features], float)
    changed = np.array([not pair.same for pair, _ in rows])
    weights = np.array([WEIGHTS.get(pair.source, 1.0) for pair, _ in rows])

    def fitted(chosen: np.ndarray) -> list[Any]:
        model = HistGradientBoostingClassifier(
            learning_rate=0.08,
            max_iter=150,
            max_depth=4,
            min_samples_leaf=30,
            early_stopping=False,
            monotonic_cst=[int(name.startswith("+")) for name in names],
        ).fit(table[chosen], changed[chosen], weights[chosen])
        trees = [_nested(tree.nodes, 0) for (tree,) in model._predictors]
        return [round(float(model._baseline_prediction.item()), 3), *trees]

    held_out = np.zeros(len(rows))
    for fold in range(FOLDS):
        trees = Trees({}, names, fitted(folds != fold), 0)
        held_out[folds == fold] = [trees.change(features[i]) for i in np.flatnonzero(folds == fold)]
    recorded = np.sort(held_out[[pair.source == "sac3" for pair, _ in rows]])
    wanted = int(ACCEPTED * sum(pair.source == "sac3" for pair in pairs))
    threshold = round(float(recorded[min(wanted, len(recorded) - 1)]), 3)
    return Trees(_usual(rows), names, fitted(folds >= 0), threshold)


def _usual(rows: Sequence[Row]) -> dict[str, float]:
    """Counted once for each subject, since one question has ten paraphrases."""
    seen = {
        (pair.group, pair.same, word.key)
        for pair, found in rows
        for word, _ in (*found.dropped, *found.added)
    }
    same, other = (Counter(w for _, s, w in seen if s == wanted) for wanted in (True, False))
    return {
        word: round(math.log((same[word] + 1) / (other[word] + 1)), 2)
        for word, count in sorted((same + other).items())
        if count > 1
    }


def _nested(nodes: np.ndarray, place: int) -> Any:
    node = nodes[place]
    if node["is_leaf"]:
        return round(float(node["value"]), 3)
    branches = [_nested(nodes, node[side]) for side in ("left", "right")]
    return [int(node["feature_idx"]), round(float(node["num_threshold"]), 4), *branches]
