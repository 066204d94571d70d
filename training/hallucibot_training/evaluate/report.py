"""`hallucibot evaluate`: the figures of each bundle and each baseline, on the same questions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from tqdm import tqdm

from hallucibot_guard.errors import InputError
from hallucibot_guard.question.types import Scenario
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_training import metrics
from hallucibot_training.examples import Example, check_names, is_from, load_outcomes, sample
from hallucibot_training.labels import CLASSES
from hallucibot_training.metrics import Floats

Score = Callable[[Sequence[Example]], Floats]
FORMAT_VERSION = 1
FLAGGED = tuple(step / 20 for step in range(21))
RESAMPLES = 200


@dataclass(frozen=True, slots=True)
class Candidate:
    name: str
    is_baseline: bool
    risk: Floats
    any_wrong: Floats
    threshold: float
    """On `any_wrong`."""
    classes: Floats
    disagreement: Floats | None = None


def shares(rows: Sequence[Example]) -> Floats:
    return np.array([row.wrong_share for row in rows], float)


def paper_label(rows: Sequence[Example], name: str) -> Floats:
    """NaN where the row has too few answers for it."""
    return np.array([getattr(row.paper, name) for row in rows], float)


def of_bundle(
    name: str, scorer: OnnxScorer, validation: Sequence[Example], rows: Sequence[Example]
) -> Candidate:
    """With its own calibration and threshold, and with no LLM named."""

    def risk_logits(examples: Sequence[Example]) -> Floats:
        return np.array([scorer.raw_outputs(example.question)["risk"] for example in examples])

    found = [scorer.predict(row.question, None) for row in tqdm(rows, name, disable=None)]
    outputs, logits = scorer.manifest.outputs, np.array([p.raw["risk"] for p in found])
    if "class_0" in outputs:
        classes = np.array([[p.raw[f"class_{n}"] for n in range(CLASSES)] for p in found])
    else:
        classes = _classes(risk_logits(validation), validation, logits)
    return Candidate(
        name,
        False,
        np.array([p.risk for p in found]),
        np.array([p.risk if p.any_wrong is None else p.any_wrong for p in found]),
        scorer.manifest.thresholds.get("any_wrong", 0.5),
        classes,
        np.array([p.disagreement for p in found]) if "disagreement" in outputs else None,
    )


def baselines(
    training: Sequence[Example], validation: Sequence[Example], rows: Sequence[Example]
) -> Iterator[Candidate]:
    """Fitted on the training rows, then calibrated and thresholded as a bundle is."""
    ones = np.ones(len(rows))
    classes = _classes(np.zeros(len(validation)), validation, 0 * ones)
    yield Candidate("Flag everything", True, ones, ones, 0.0, classes)
    scores = {"Length": _length, "Scenario alone": _scenario(training), "TF-IDF": _tfidf(training)}
    for name, score in scores.items():
        fitted, given = score(validation), score(rows)
        centre, spread = fitted.mean(), fitted.std() or 1.0
        fitted, given = (fitted - centre) / spread, (given - centre) / spread
        risk = _calibrated(fitted, shares(validation))
        labels = paper_label(validation, "any_wrong")
        known = ~np.isnan(labels)
        any_wrong = _calibrated(fitted[known], labels[known])
        threshold = metrics.best_threshold(any_wrong(fitted[known]), labels[known] >= 0.5)
        classes = _classes(fitted, validation, given)
        yield Candidate(name, True, risk(given), any_wrong(given), threshold, classes)


def _calibrated(scores: Floats, labels: Floats) -> Callable[[Floats], Floats]:
    columns = np.column_stack([scores, np.ones(len(scores))])
    scale, bias = metrics.fit_logistic(columns, labels, np.zeros(2), np.full(2, 0.1))
    return lambda given: metrics.sigmoid(scale * given + bias)


def _length(rows: Sequence[Example]) -> Floats:
    return np.log1p([len(row.question.text.split()) for row in rows])


def _scenario(training: Sequence[Example]) -> Score:
    def scenarios(rows: Sequence[Example]) -> NDArray[np.int64]:
        return np.array([get_args(Scenario).index(row.question.scenario) for row in rows])

    seen, wrong = scenarios(training), shares(training)
    means = (np.bincount(seen, wrong, 3) + wrong.mean()) / (np.bincount(seen, minlength=3) + 1)
    return lambda rows: means[scenarios(rows)]


def _tfidf(training: Sequence[Example]) -> Score:
    def texts(rows: Sequence[Example]) -> list[str]:
        return [f"{row.question.scenario} {row.question.text}" for row in rows]

    words = TfidfVectorizer(
        ngram_range=(1, 2), min_df=1 + (len(training) > 1000), sublinear_tf=True
    )
    ridge = Ridge(alpha=3).fit(words.fit_transform(texts(training)), shares(training))
    return lambda rows: np.asarray(ridge.predict(words.transform(texts(rows))))


def _classes(fitted: Floats, validation: Sequence[Example], given: Floats) -> Floats:
    """For a model with no head for the classes: their chances, from its one score."""
    labels = paper_label(validation, "wrong_class")
    known = ~np.isnan(labels)
    present = np.unique(labels[known]).astype(int)
    chances = np.zeros((len(given), CLASSES))
    chances[:, present] = 1
    if len(present) > 1:
        model = LogisticRegression().fit(fitted[known, None], labels[known])
        chances[:, present] = model.predict_proba(given[:, None])
    return chances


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
