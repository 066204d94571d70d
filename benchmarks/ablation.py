"""The paper's ablation ladder, on a sample of the data and with a smaller encoder.

Usage: python benchmarks/ablation.py DATA OUT
"""

import json
import random
import sys
from dataclasses import replace
from pathlib import Path

from hallucibot_training.evaluate.page import as_html
from hallucibot_training.evaluate.report import evaluate
from hallucibot_training.files import write_whole
from hallucibot_training.labels import paper_labels
from hallucibot_training.outcomes import read_outcomes
from hallucibot_training.pipeline import train
from hallucibot_training.recipe import Recipe

ROWS = {"train": 3000, "val": 1000, "test": 2000}
PLAIN = Recipe(
    max_tokens=48,
    epochs=2,
    learning_rate=1e-4,
    target="binary",
    class_weights=True,
    factual=False,
    **dict.fromkeys(("scenario_tag", "consensus", "calibrate", "tune_threshold"), False),
)
TAGGED = replace(PLAIN, scenario_tag=True)
CONSENSUS = replace(TAGGED, consensus=True)
# Each rung's recipe, and the folder of its weights, which the rungs after training share.
RUNGS = {
    "binary": (PLAIN, "plain"),
    "+ scenario": (TAGGED, "tagged"),
    "+ consensus": (CONSENSUS, "consensus"),
    "+ calibration": (replace(CONSENSUS, calibrate=True), "consensus"),
    "+ threshold": (replace(CONSENSUS, calibrate=True, tune_threshold=True), "consensus"),
    "7 classes": (replace(TAGGED, target="classes"), "classes"),
    "+ ordinal": (replace(TAGGED, target="ordinal"), "ordinal"),
}


def write_sample(data: Path, path: Path) -> Path:
    """Of the questions with enough answers for the paper's labels."""
    rows = [row for _, row in read_outcomes(data)]
    rows = [row for row in rows if paper_labels(row.outcomes, 0).any_wrong is not None]
    random.Random(0).shuffle(rows)
    chosen = [row for split, n in ROWS.items() for row in [r for r in rows if r.split == split][:n]]
    write_whole(path, "\n".join(row.model_dump_json() for row in chosen))
    return path


def main(data: Path, out: Path) -> None:
    data = write_sample(data, out / "sample.jsonl")
    bundles: dict[str, Path | None] = {}
    for number, (name, (recipe, work)) in enumerate(RUNGS.items(), 1):
        bundles[name] = folder = out / f"rung-{number}"
        if not (folder / "manifest.json").exists():
            train(data, folder, out / "work" / work, recipe)
    report = evaluate(bundles, data)
    (out / "evaluation.json").write_text(json.dumps(report, indent=2))
    (out / "evaluation.html").write_text(as_html(report), "utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
