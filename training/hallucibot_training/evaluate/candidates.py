"""What is compared: each bundle and each baseline, as its scores on the same rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from tqdm import tqdm

from hallucibot_guard.question.types import Scenario
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_training import metrics
from hallucibot_training.examples import Example
from hallucibot_training.labels import CLASSES
from hallucibot_training.metrics import Floats

Score = Callable[[Sequence[Example]], Floats]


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
