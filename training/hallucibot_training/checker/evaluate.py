"""A checker's figures on whole answers, beside two baselines that need no model."""

import re
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from hallucibot_guard.checks.grounding import Grounding
from hallucibot_guard.checks.verify import verify
from hallucibot_guard.context.checker import Checker
from hallucibot_training.checker.rows import Labelled
from hallucibot_training.metrics import auroc, classification, rounded
from hallucibot_training.splits import stable_hash


def rows_to_measure(rows: Sequence[Labelled], split: str, most: int | None) -> list[Labelled]:
    """Those of the split, or all if the dataset has no such split."""
    chosen = [row for row in rows if row.split == split] or list(rows)
    return sorted(chosen, key=lambda row: stable_hash("rows", row.claim))[:most]


def measure(checker: Checker, rows: Sequence[Labelled], on_row: Callable[[], None]) -> Any:
    scores, seconds = [], []
    for row in rows:
        start = time.perf_counter()
        scores.append(verify(checker, row.claim, [row.source], row.question).inconsistency)
        seconds.append(time.perf_counter() - start)
        on_row()
    # What could not be checked passes by default, so it counts as the lowest score.
    found = np.array([score or 0 for score in scores])
    wrong = np.array([row.inconsistent for row in rows], float)
    rankings = {
        "checker": found,
        "length": np.array([len(row.claim.split()) for row in rows], float),
        "novel_words": np.array(list(map(novel_words, rows))),
    }
    has_both = 0 < wrong.mean() < 1
    return rounded(
        {
            "rows": len(rows),
            "unchecked": scores.count(None),
            "inconsistent": wrong.mean(),
            "auroc": {n: auroc(each, wrong) if has_both else None for n, each in rankings.items()},
            "at_threshold": classification(found >= Grounding.default_threshold, wrong > 0),
            "median_ms": 1000 * np.median(seconds),
        }
    )


def novel_words(row: Labelled) -> float:
    known, words = (
        set(re.findall(r"\w+", row.source.lower())),
        re.findall(r"\w+", row.claim.lower()),
    )
    return sum(word not in known for word in words) / (len(words) or 1)
