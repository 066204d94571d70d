"""Pairs of wordings, and the meaning guard's trees, fitted on those that no rule refuses."""

import math
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from hallucibot_guard.llm.rewording import parse_rewrite
from hallucibot_guard.meaning.comparison import Comparison, compare
from hallucibot_guard.meaning.guard import Trees, broken_rule, gross_change
from hallucibot_guard.meaning.words import words_of
from hallucibot_guard.tools.rows import numbered_rows
from hallucibot_training.outcomes import MAX_BYTES, data_files, file_stem
from hallucibot_training.splits import stable_hash

_POLITE = ("Can you tell me {}?", "Please tell me {}.", "I would like to know {}?", "{}, exactly?")
FOLDS = 5
WEIGHTS = {"sac3": 1.5, "ambigqa_contrast": 4.0, "edited": 0.6, "polite": 0.5}
ACCEPTED = 0.64
"""The threshold is the strictest that accepts this share of the recorded paraphrases."""

Row = tuple["Pair", Comparison]


@dataclass(frozen=True, slots=True)
class Pair:
    source: str
    is_test: bool
    original: str
    rewording: str
    same: bool

    @property
    def group(self) -> int:
        """Pairs about one subject share their longest words, and so a group."""
        words = set(re.findall(r"\w+", self.original.lower()))
        if self.source.startswith(("paws", "ambigqa")):
            words &= set(re.findall(r"\w+", self.rewording.lower()))
        return stable_hash(*sorted(words, key=lambda word: (-len(word), word))[:2])


def read_pairs(data: Path) -> Iterator[Pair]:
    """Half of each file in paraphrase/ is for the test, as are the outcomes outside `train`."""
    for path in data_files(data / "paraphrase"):
        for _, row in numbered_rows(path, limit=MAX_BYTES):
            pair = Pair(file_stem(path), False, row["a"], row["b"], bool(row["same"]))
            yield replace(pair, is_test=pair.group % 2 == 0)
    for path in data_files(data / "outcomes"):
        if path.name.startswith(("nq.", "hotpotqa.")):
            yield from _recorded(path)


def _recorded(path: Path) -> Iterator[Pair]:
    for _, row in numbered_rows(path, limit=MAX_BYTES):
        question = row["question"]
        asked = [p for o in row["outcomes"] if o["source"] == "sac3" for p in o["paraphrases"]]
        for text in dict.fromkeys(map(parse_rewrite, asked)):
            if text.casefold().split() != question.casefold().split():
                yield Pair("sac3", row["split"] != "train", question, text, True)


def edited(pairs: Sequence[Pair], seed: int = 0) -> Iterator[Pair]:
    """The public pairs that differ are near copies, and those that agree are loose. Without
    these, the trees would learn that whatever is reworded freely is faithful."""
    rng = random.Random(seed)
    questions = [pair for pair in pairs if not pair.source.startswith("paws")]
    stock = [word for pair in questions for word in _details(pair.original)]
    for pair in questions:
        bare = pair.original.rstrip("? ")
        if not pair.same:
            polite = rng.choice(_POLITE).format(bare[0].lower() + bare[1:])
            yield replace(pair, source="polite", rewording=polite, same=True)
        text = pair.rewording if pair.same else pair.original
        if shared := sorted({*_details(pair.original)} & {*_details(text)}):
            word, other = rng.choice(shared), rng.choice(stock)
            new = rng.choice((other, other, f"{other} {word}", f"{word} {other}", ""))
            if other not in pair.original.lower():
                changed = re.sub(rf"\b{word}\b", new, text, count=1)
                yield replace(pair, source="edited", rewording=changed, same=False)


def _details(text: str) -> list[str]:
    """Plain words only: a changed name or number is refused before the trees see it."""
    words = [w for w in words_of(text) if w.is_content and not (w.is_light or w.is_capital)]
    return [word.text for word in words if word.text.isalpha() and word.text in text]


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
