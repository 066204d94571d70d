"""How well the agreement of recorded samples tells wrong answers from right ones.

Usage: python benchmarks/agreement.py DATA
"""

import random
import re
import sys
from collections import defaultdict
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from hallucibot_guard.checks.agreement import check_agreement
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_guard.tools.rows import numbered_rows
from hallucibot_training.metrics import auroc, fit_logistic

SIZES = (2, 3, 6)
FITTED_ON, DRAWS, FEW = 500, 1200, 100


def overlap(question: str, samples: list[str]) -> float:
    """The baseline: the mean Jaccard distance of their words, without the question's."""
    asked = set(re.findall(r"\w+", question.lower()))
    words = [set(re.findall(r"\w+", text.lower())) - asked for text in samples]
    return float(np.mean([len(a ^ b) / (len(a | b) or 1) for a, b in combinations(words, 2)]))


def table(rows: list[Any], size: int, draws: int, scorer: OnnxScorer) -> np.ndarray:
    """The first that is drawn stands as the answer. Records grade a question's samples together."""
    rng, found = random.Random(0), []
    for question, outcome in rows:
        risk = scorer.predict(Question(question), outcome["model"]).risk
        for _ in range(draws):
            drawn = rng.sample([text or "" for text in outcome["outputs"]], size)
            score = check_agreement(drawn[0], drawn[1:], question).score
            share = outcome["wrong"] / outcome["n"]
            found.append((overlap(question, drawn), score, risk, 1, share))
    return np.array(found)


def report(name: str, train: list[Any], rows: list[Any], scorer: OnnxScorer) -> None:
    cells = defaultdict(list)
    for size in SIZES:
        fitted = table(train[:FITTED_ON], size, 1, scorer)
        weights = fit_logistic(fitted[:, 1:4], fitted[:, 4], np.zeros(3), np.ones(3))
        held = table(rows, size, DRAWS // len(rows) + 1, scorer)
        rankings = {
            "overlap": held[:, 0],
            "agreement": held[:, 1],
            "with risk": held[:, 1:4] @ weights,
        }
        for title, scores in rankings.items():
            cells[title].append(f"{auroc(scores, held[:, 4]):.3f}")
    found = "; ".join(f"{title} {' / '.join(each)}" for title, each in cells.items())
    print(f"{name}, {len(rows)} questions: {found}; risk alone {auroc(held[:, 2], held[:, 4]):.3f}")


def main(data: Path) -> None:
    scorer = OnnxScorer()
    groups: dict[tuple[str, str], dict[bool, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for name in ("triviaqa", "nq", "hotpotqa"):
        for _, row in numbered_rows(data / f"outcomes/{name}.abstractive.jsonl.gz"):
            for outcome in row["outcomes"]:
                if len(outcome.get("outputs") or ()) >= max(SIZES):
                    held_out = row["split"] != "train"
                    groups[name, outcome["model"]][held_out].append((row["question"], outcome))
    for (name, model), rows in groups.items():
        report(f"{name}, {model}, held out", rows[False], rows[True], scorer)
        if len(rows[True]) < FEW:
            report(f"{name}, {model}, all splits", rows[False], rows[False] + rows[True], scorer)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
