"""The four conditions of Eugene Yan's out-of-domain finetuning, measured on FIB.

Usage: python benchmarks/out_of_domain.py DATA OUT [RECIPE]
"""

import json
import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn import metrics
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from hallucibot_guard.context.checker import labels_of
from hallucibot_training.checker import network, pipeline
from hallucibot_training.checker.recipe import load_recipe
from hallucibot_training.checker.rows import read_datasets
from hallucibot_training.metrics import Floats, sigmoid

THRESHOLD = 0.8


def conditions(data: Path, out: Path, reference: str) -> tuple[Floats, dict[str, Floats]]:
    """On the validation and test rows together. Nothing is chosen by either."""
    recipe, rows = load_recipe(reference), read_datasets(data, ["fib_yan"])["fib_yan"]
    train, held = ([r for r in rows if (r.split == "train") == wanted] for wanted in (True, False))
    usb, fib = recipe.stages
    found = {}
    plans = {"Untuned": (), "FIB only": (fib,), "USB only": (usb,), "USB, then FIB": (usb, fib)}
    for number, (name, stages) in enumerate(plans.items()):
        if stages:
            folder = out / f"condition-{number}"
            pipeline.train(data, folder, out / "work", recipe.model_copy(update={"stages": stages}))
        model, tokenizer = (
            network.load_trained(folder) if stages else network.load_base(recipe.base)
        )
        labels = labels_of(model.config.id2label, recipe.reading)
        pairs = [(row.source, row.claim) for row in held]
        found[name] = sigmoid(network.predict(model, tokenizer, pairs, labels, recipe.max_tokens))
    shortcut = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression(C=30))
    shortcut.fit([row.claim for row in train], [row.inconsistent for row in train])
    found["Claim alone (TF-IDF)"] = shortcut.predict_proba([row.claim for row in held])[:, 1]
    return np.array([row.inconsistent for row in held], float), found


def plot(wrong: Floats, found: dict[str, Floats]) -> Figure:
    figure = Figure((13, 7), layout="constrained")
    top, bottom = figure.subfigures(2, height_ratios=(3, 2))
    roc, pr = top.subplots(1, 2)
    roc.set(xlabel="False positive rate", ylabel="Recall", title="ROC")
    pr.set(xlabel="Recall", ylabel="Precision", title="Precision and recall", ylim=(0.4, 1.02))
    for axes, (name, scores) in zip(bottom.subplots(1, len(found)), found.items(), strict=True):
        style = "--" if name.startswith("Claim") else "-"
        roc.plot(*metrics.roc_curve(wrong, scores)[:2], style, label=name)
        pr.plot(*metrics.precision_recall_curve(wrong, scores)[1::-1], style)
        for label, kind in enumerate(("consistent", "inconsistent")):
            axes.hist(scores[wrong == label], np.linspace(0, 1, 21), alpha=0.6, label=kind)
        axes.axvline(THRESHOLD, color="black", linewidth=0.8)
        axes.set(title=name, xlabel="Chance of inconsistency")
    roc.legend()
    bottom.axes[0].legend()
    return figure


def main(data: Path, out: Path, reference: str = "usb-then-fib-small") -> None:
    wrong, found = conditions(data, out, reference)
    scores = {name: each.round(4).tolist() for name, each in found.items()}
    (out / "scores.json").write_text(json.dumps({"inconsistent": wrong.tolist(), **scores}))
    plot(wrong, found).savefig(out / "out-of-domain.png", dpi=80)
    print(
        "| Condition | ROC AUC | PR AUC | Recall at 0.8 | Precision at 0.8 |\n" + "|---" * 5 + "|"
    )
    for name, each in found.items():
        figures = (
            metrics.roc_auc_score(wrong, each),
            metrics.average_precision_score(wrong, each),
            metrics.recall_score(wrong, each >= THRESHOLD),
            metrics.precision_score(wrong, each >= THRESHOLD, zero_division=np.nan),
        )
        print(f"| {name} | {' | '.join(f'{figure:.2f}' for figure in figures)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
