"""Rows that say whether a source supports a claim, and a checker's figures on them."""

import re
import time
from collections.abc import Callable, Collection, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import field_validator

from hallucibot_guard.checks.grounding import THRESHOLD
from hallucibot_guard.checks.verification import GivenClaim, verify
from hallucibot_guard.context.checker import Checker
from hallucibot_guard.errors import InputError
from hallucibot_guard.tools.rows import read_rows
from hallucibot_guard.tools.schema import nearest
from hallucibot_training.metrics import auroc, classification, rounded
from hallucibot_training.outcomes import MAX_BYTES, data_files, file_stem
from hallucibot_training.splits import GivenSplit, stable_hash


class Labelled(GivenClaim):
    inconsistent: bool
    split: GivenSplit | None = None
    group: str | None = None
    """Rows about one document share it, and so a split."""
    fault: tuple[int, int] | None = None
    """Where the wrong words start and end in the claim."""

    @field_validator("fault", mode="before")
    @classmethod
    def _from_a_cell(cls, value: Any) -> Any:
        return (re.findall(r"\d+", value) or None) if isinstance(value, str) else value

    @field_validator("split", mode="before")
    @classmethod
    def _if_named(cls, value: Any) -> Any:
        return None if str(value or "").strip().lower() in ("", "all") else value


Datasets = dict[str, list[Labelled]]


def read_datasets(data: Path, names: Collection[str] = ("*",)) -> Datasets:
    """`data` is a file, or a folder with consistency/. `names` are globs."""
    if not data.exists():
        raise InputError(f"{data}: no such file or folder")
    folder = data / "consistency" if (data / "consistency").is_dir() else data
    paths = {file_stem(path): path for path in (data_files(folder) if data.is_dir() else [data])}
    for name in names:
        if not any(fnmatch(stem, name) for stem in paths):
            raise InputError(f"{folder} has no dataset '{name}'; {nearest(name, paths)}")
    wanted = [stem for stem in paths if any(fnmatch(stem, name) for name in names)]
    return {stem: list(read_rows(paths[stem], Labelled, MAX_BYTES)) for stem in wanted}


def training_part(rows: Sequence[Labelled]) -> tuple[list[Labelled], list[Labelled]]:
    """To train on, and to validate on. Test rows are in neither. A dataset that lacks one of the
    two splits gives a quarter of its other documents to validation."""
    usable = [row for row in rows if row.split != "test"]
    has_both = {"train", "val"} <= {row.split for row in usable}
    train: list[Labelled] = []
    validation: list[Labelled] = []
    for row in usable:
        held = row.split == "val" if has_both else stable_hash(row.group or row.source) % 4 == 0
        (validation if held else train).append(row)
    return train, validation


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
            "at_threshold": classification(found >= THRESHOLD, wrong > 0),
            "faithful_failed": (found[wrong == 0] >= THRESHOLD).mean() if wrong.min() < 1 else None,
            "median_ms": 1000 * np.median(seconds),
        }
    )


def novel_words(row: Labelled) -> float:
    known, words = (
        set(re.findall(r"\w+", row.source.lower())),
        re.findall(r"\w+", row.claim.lower()),
    )
    return sum(word not in known for word in words) / (len(words) or 1)
