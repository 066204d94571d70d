"""What naming the LLM is worth, and whether the score can tell who gains from a stronger one.

Usage: python benchmarks/model_gain.py DATA [BUNDLE]
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from hallucibot_guard.risk.calibration import calibrated
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_training import metrics
from hallucibot_training.examples import Example, load_outcomes

ESCALATED = 0.3
RETRIEVING = "llama-3.1-8b-instruct"
PAIRS = (
    ("gpt-3.5-turbo", "gpt-4-turbo", False),
    ("gpt-4o-mini", "gpt-4o", False),
    ("llama-3.1-8b-instruct", "llama-3.1-70b-instruct", False),
    ("llama-3.1-8b-instruct", "llama-3.1-70b-instruct", True),
    ("gpt-oss-20b", "gpt-5.2", True),
)


def lift(scores: metrics.Floats, gains: metrics.Floats) -> str:
    """Wrong answers removed by escalating the top 30%, as a multiple of a random 30%."""
    draws = np.random.default_rng(0).integers(len(gains), size=(500, len(gains)))
    top = int(ESCALATED * len(gains))
    found = [
        gains[rows][np.argsort(-scores[rows])[:top]].mean() / gains[rows].mean()
        for rows in (np.arange(len(gains)), *draws)
    ]
    return "{:.2f} ({:.2f}-{:.2f})".format(found[0], *np.percentile(found[1:], [2.5, 97.5]))


def gain(example: Example, weak: str, strong: str) -> float | None:
    """Only outcomes that were graded alike are compared."""
    found = [
        one.share - other.share
        for one in example.records
        for other in example.records
        if (one.model, other.model, one.grading) == (weak, strong, other.grading)
    ]
    return float(np.mean(found)) if found else None


def is_open(example: Example) -> bool:
    return not example.question.choices and not example.source.startswith("gsm8k")


def main(data: Path, bundle: Path | None = None) -> None:
    scorer = OnnxScorer(bundle)
    rows = [(e, scorer.raw_outputs(e.question)) for e in load_outcomes(data) if e.split == "test"]

    def risks(raws: Sequence[dict[str, float]], model: str | None) -> metrics.Floats:
        return np.array([calibrated(raw, scorer.manifest, model).risk for raw in raws])

    wrong = np.array([record.share for e, _ in rows for record in e.records])
    for named in (False, True):
        found = np.concatenate(
            [risks([raw], r.model if named else None) for e, raw in rows for r in e.records]
        )
        print(
            f"{len(wrong)} outcomes, named={named}: AUROC {metrics.auroc(found, wrong):.3f}, "
            f"Brier {metrics.brier(found, wrong):.3f}, "
            f"calibration error {metrics.calibration_error(found, wrong):.3f}"
        )
    for weak, strong, only_open in PAIRS:
        paired = [(raw, gain(e, weak, strong)) for e, raw in rows if is_open(e) or not only_open]
        if known := [(raw, value) for raw, value in paired if value is not None]:
            raws, gains = [raw for raw, _ in known], np.array([value for _, value in known])
            predicted = risks(raws, weak) - risks(raws, strong)
            print(
                f"{weak} to {strong}, only open={only_open}, {len(gains)} questions: "
                f"gain {gains.mean():.3f}, predicted {predicted.mean():.3f}; "
                f"by risk {lift(risks(raws, weak), gains)}, by gain {lift(predicted, gains)}"
            )
    retrieval([example for example, _ in rows], scorer)


def retrieval(examples: Sequence[Example], scorer: OnnxScorer) -> None:
    """One model on one question, with and without a retrieved passage."""
    shares = {
        (e.source, e.question.text): (e.question, record.share)
        for e in examples
        for record in e.records
        if record.model == RETRIEVING and " adarague " in record.grading
    }
    found = []
    for (source, text), (question, wrong) in shares.items():
        helped = shares.get((source.replace(".abstractive", ".extractive"), text))
        if question.scenario == "abstractive" and helped:
            risk = scorer.predict(question, RETRIEVING).risk
            with_context = scorer.predict(replace(question, scenario="extractive"), RETRIEVING).risk
            found.append((wrong - helped[1], risk, risk - with_context))
    gains, by_risk, by_gain = np.array(found).T
    print(
        f"{RETRIEVING} to itself with retrieval, {len(gains)} questions: gain {gains.mean():.3f}, "
        f"predicted {by_gain.mean():.3f}; by risk {lift(by_risk, gains)}, "
        f"by gain {lift(by_gain, gains)}"
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
