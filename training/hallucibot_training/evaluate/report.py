"""`hallucibot evaluate`, from bundles and data to figures."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from hallucibot_guard.errors import InputError
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_training import metrics
from hallucibot_training.evaluate.candidates import (
    Candidate,
    baselines,
    of_bundle,
    paper_label,
    shares,
)
from hallucibot_training.examples import Example, check_names, is_from, load_outcomes, sample
from hallucibot_training.metrics import Floats

FORMAT_VERSION = 1
FLAGGED = tuple(step / 20 for step in range(21))
RESAMPLES = 200


def evaluate(
    bundles: Mapping[str, Path | None],
    data: Path,
    *,
    split: str = "test",
    unseen: Sequence[str] = (),
    max_rows: int | None = None,
) -> dict[str, Any]:
    """`unseen` datasets are measured whole, and the baselines are fitted without them."""
    scorers = {name: OnnxScorer(path) for name, path in bundles.items()}
    examples = load_outcomes(data)
    check_names(unseen, examples)
    examples = sample(examples, max_rows)
    seen = [example for example in examples if not is_from(example, unseen)]
    parts = {name: [e for e in seen if e.split == name] for name in ("train", "val", split)}
    if empty := [name for name, rows in parts.items() if not rows]:
        raise InputError(f"{data}: too few questions: none is in the split '{empty[0]}'")
    rows = [e for e in examples if is_from(e, unseen)] if unseen else parts[split]
    candidates = [of_bundle(name, scorer, parts["val"], rows) for name, scorer in scorers.items()]
    candidates += baselines(parts["train"], parts["val"], rows)
    labels = paper_label(rows, "any_wrong")
    sources = np.array([row.source for row in rows])
    report: dict[str, Any] = metrics.rounded(
        {
            "format_version": FORMAT_VERSION,
            "split": f"all of {', '.join(unseen)}" if unseen else split,
            "questions": len(rows),
            "wrong_share": float(shares(rows).mean()),
            "with_paper_label": int((~np.isnan(labels)).sum()),
            "any_wrong_share": metrics.mean(labels[~np.isnan(labels)] >= 0.5),
            "datasets": {
                str(name): {
                    "questions": int(n),
                    "wrong_share": float(shares(rows)[sources == name].mean()),
                }
                for name, n in zip(*np.unique(sources, return_counts=True), strict=True)
            },
            "bundles": {name: scorer.bundle_id for name, scorer in scorers.items()},
            "flagged": FLAGGED,
            "models": [_figures(candidate, rows) for candidate in candidates],
        }
    )
    return report


def _figures(candidate: Candidate, rows: Sequence[Example]) -> dict[str, Any]:
    risks, wrong = candidate.risk, shares(rows)
    sources = np.array([row.source for row in rows])
    within = metrics.auroc_by_dataset(risks, wrong, sources)
    return {
        "name": candidate.name,
        "baseline": candidate.is_baseline,
        "auroc_pooled": metrics.auroc(risks, wrong),
        "auroc_pooled_interval": _interval(risks, wrong),
        "auroc_within": metrics.mean(list(within.values())),
        "auroc_by_dataset": {
            str(name): metrics.auroc(risks[sources == name], wrong[sources == name])
            for name in np.unique(sources)
        },
        "brier": metrics.brier(risks, wrong),
        "calibration_error": metrics.calibration_error(risks, wrong),
        "reliability": metrics.reliability(risks, wrong),
        "caught": metrics.caught(risks, wrong, FLAGGED),
        "any_wrong": _paper_figures(candidate, rows),
        "auroc_disagreement": _auroc(candidate.disagreement, paper_label(rows, "disagreement")),
    }


def _paper_figures(candidate: Candidate, rows: Sequence[Example]) -> dict[str, float] | None:
    labels = paper_label(rows, "any_wrong")
    known = ~np.isnan(labels)
    if not known.any():
        return None
    chances, positive = candidate.any_wrong[known], labels[known] >= 0.5
    classes = paper_label(rows, "wrong_class")[known].astype(int)
    return {
        "threshold": candidate.threshold,
        **metrics.classification(chances >= candidate.threshold, positive),
        "auroc": metrics.auroc(chances, positive.astype(float)),
        "brier": metrics.brier(chances, positive.astype(float)),
        **{f"top_{k}": metrics.top_k(candidate.classes[known], classes, k) for k in (1, 2, 3)},
    }


def _auroc(scores: Floats | None, labels: Floats) -> float | None:
    known = ~np.isnan(labels)
    return (
        metrics.auroc(scores[known], labels[known]) if scores is not None and known.any() else None
    )


def _interval(risks: Floats, wrong: Floats) -> list[float]:
    """95%, by resampling the questions."""
    draws = np.random.default_rng(0).integers(len(risks), size=(RESAMPLES, len(risks)))
    found = [
        value for rows in draws if not np.isnan(value := metrics.auroc(risks[rows], wrong[rows]))
    ]
    return [float(bound) for bound in np.percentile(found or [np.nan], [2.5, 97.5])]
