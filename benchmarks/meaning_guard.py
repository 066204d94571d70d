"""What the rewrite's meaning guard accepts, and whether ranking recorded paraphrases helps.

Usage: python benchmarks/meaning_guard.py DATA
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from hallucibot_guard.llm.rewording import parse_rewrite
from hallucibot_guard.meaning.guard import changed_meaning
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_guard.tools.rows import numbered_rows
from hallucibot_training.meaning import edited, read_pairs
from hallucibot_training.simulate.grading import is_refusal
from hallucibot_training.simulate.matching import matches

MODEL, MIN_GAIN = "gpt-3.5-turbo", 0.02


def acceptance(data: Path) -> None:
    pairs, found = [pair for pair in read_pairs(data) if pair.is_test], defaultdict(list)
    for pair in [*pairs, *edited(pairs)]:
        found[pair.source, pair.same].append(not changed_meaning(pair.original, pair.rewording))
    for (source, same), accepted in sorted(found.items()):
        print(f"{source}, same={same}: {np.mean(accepted):.1%} of {len(accepted)} accepted")


def best_of_ten(data: Path) -> None:
    """Each question was answered ten times as it stands, and once in each of ten paraphrases."""
    scorer, changes = OnnxScorer(), []
    for name in ("nq", "hotpotqa"):
        for _, row in numbered_rows(data / f"outcomes/{name}.abstractive.jsonl.gz"):
            for outcome in (o for o in row["outcomes"] if o["source"] == "sac3"):
                question, wrong = row["question"], defaultdict(list)
                for asked, text in zip(outcome["paraphrases"], outcome["outputs"], strict=True):
                    is_fine = matches(question, text, row["answers"]) or is_refusal(text)
                    wrong[asked if asked == question else parse_rewrite(asked)].append(not is_fine)
                faithful = [text for text in wrong if not changed_meaning(question, text)]
                risks = {t: scorer.predict(Question(t), MODEL).risk for t in [question, *faithful]}
                best = min(risks, key=risks.__getitem__)
                if (fall := risks[question] - risks[best]) >= MIN_GAIN and wrong[question]:
                    changes.append((fall, np.mean(wrong[question]) - np.mean(wrong[best])))
    predicted, real = np.array(changes).T
    means = np.random.default_rng(0).choice(real, (2000, len(real))).mean(1)
    low, high = np.percentile(means, [2.5, 97.5])
    print(
        f"Best of ten, on the {len(real)} questions that it rewrites: risk falls by "
        f"{predicted.mean():.3f}, wrong answers by {real.mean():.3f} ({low:.3f} to {high:.3f})"
    )


if __name__ == "__main__":
    acceptance(Path(sys.argv[1]))
    best_of_ten(Path(sys.argv[1]))
