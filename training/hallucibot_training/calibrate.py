"""Fit one LLM's profile from its outcomes. Needs only NumPy."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hallucibot_guard.errors import InputError
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk import bundle
from hallucibot_guard.risk.bundle import Profile
from hallucibot_guard.risk.calibration import exact_name, family_name, profile_for
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_guard.risk.scorer import is_foreign
from hallucibot_training import metrics
from hallucibot_training.files import bundle_files, write_bundle
from hallucibot_training.metrics import Floats
from hallucibot_training.outcomes import read_outcomes
from hallucibot_training.splits import question_key, stable_hash

MIN_QUESTIONS = 30
FOLDS = 5
BIAS_STRENGTH, WEIGHT_STRENGTH = 0.2, 8.0


@dataclass(frozen=True, slots=True)
class Calibration:
    name: str
    profile: Profile
    before: dict[str, float]
    after: dict[str, float]
    """Cross-validated: each question is scored by a fit that did not see it."""


def calibrate(data: Path, model: str, out: Path, source: Path | None = None) -> Calibration:
    """Writes a copy of the bundle, with this profile added or replaced."""
    name = exact_name(model)
    if not name:
        raise InputError("--model is empty")
    loaded = bundle.load_bundle(source)
    scorer, manifest = OnnxScorer(loaded), loaded.manifest
    questions, shares = _outcomes_of(model, data)
    fitted = [n for n in manifest.outputs if n in ("risk", "difficulty") or n.startswith("trait_")]
    raws = [scorer.raw_outputs(question) for question in questions]
    columns = np.array([[1.0, *(raw[output] for output in fitted)] for raw in raws])
    current = profile_for(model, manifest)
    prior = np.array([current.bias, *(current.weights.get(output, 0.0) for output in fitted)])

    folds = np.array([stable_hash(question_key(q.text)) % FOLDS for q in questions])
    held_out = np.zeros(len(shares))
    for fold in np.unique(folds):
        rest = folds != fold
        held_out[~rest] = columns[~rest] @ _fit(columns[rest], shares[rest], prior)
    bias, *weights = _fit(columns, shares, prior).round(4).tolist()
    profile = Profile(
        bias=bias, weights=dict(zip(fitted, weights, strict=True)), questions=len(raws)
    )

    files = bundle_files(source or bundle.BUNDLED)
    remark = f"\nCalibrated for {json.dumps(name)} on {len(raws):,} questions.\n"
    files[bundle.CARD] = files.get(bundle.CARD, b"") + remark.encode()
    update = {
        "format_version": bundle.FORMAT_VERSION,
        "profiles": manifest.profiles | {name: profile},
    }
    write_bundle(out, manifest.model_copy(update=update), files)
    return Calibration(
        name,
        profile,
        metrics.calibration_figures(columns @ prior, shares),
        metrics.calibration_figures(held_out, shares),
    )


def _outcomes_of(model: str, data: Path) -> tuple[list[Question], Floats]:
    """An outcome that names no model is taken to be this one's."""
    questions, shares, others = [], [], set()
    for _, row in read_outcomes(data):
        others |= {outcome.model for outcome in row.outcomes if outcome.model}
        own = [o for o in row.outcomes if family_name(o.model or model) == family_name(model)]
        if own and not (question := row.found()).skipped and not is_foreign(question.text):
            questions.append(question)
            shares.append(sum(o.wrong for o in own) / sum(o.n for o in own))
    if len(questions) < MIN_QUESTIONS:
        named = f" Its models include: {', '.join(sorted(others)[:8])}." if others else ""
        raise InputError(
            f"{data}: {len(questions)} English questions have outcomes of '{model}', and "
            f"{MIN_QUESTIONS} are needed.{named}"
        )
    return questions, np.array(shares)


def _fit(columns: Floats, shares: Floats, prior: Floats) -> Floats:
    """The level moves freely. The weights stay near the prior until the outcomes insist."""
    strength = np.array([BIAS_STRENGTH, *[WEIGHT_STRENGTH] * (len(prior) - 1)])
    return metrics.fit_logistic(columns, shares, prior, strength)
