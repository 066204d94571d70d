"""Train a bundle's fact-seeking head, and leave its graph and every other output as they are.

python -m hallucibot_training.seeking DATA OUT [--bundle DIR]
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from importlib import resources
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from hallucibot_guard.errors import HallucibotError, InputError
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk import bundle
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_guard.risk.scorer import is_foreign
from hallucibot_guard.risk.seeking import SeekingHead, Wording
from hallucibot_training import figures, metrics
from hallucibot_training.card import with_prompt_figures
from hallucibot_training.examples import Example, load_examples, sample
from hallucibot_training.files import bundle_files, write_bundle
from hallucibot_training.metrics import Floats
from hallucibot_training.taught import TAUGHT, retold, taught_requests

SEED = 0
GRAPH_WEIGHT, GRAPH_REACH = 0.5, 6.0
OUTCOME_ROWS, RETOLD_SHARE, LONGEST_RETOLD = 6000, 0.2, 200
LEAST_COUNT, PENALTY, OPENING_SCALE, MOST_WEIGHTS = 4, 0.3, 0.35, 16_000
REQUESTS = f"{TAUGHT}.requests"
_SECTION = re.compile(r"\n## The fact-seeking head\n.*?(?=\n## |\Z)", re.S)


def train_head(data: Path, out: Path, source: Path | None = None) -> bundle.Manifest:
    """Writes a copy of the bundle, with this head added or replaced. With no `source`, a bundle
    that is already in `out` gets the head, so that the bundled model never takes its place."""
    source = source or (out if (out / bundle.MANIFEST).exists() else bundle.BUNDLED)
    loaded, files = bundle.load_bundle(source), bundle_files(source)
    if "factual" not in loaded.manifest.outputs:
        raise InputError(f"{source}: has no factual output for the head to build on")
    examples = load_examples(data, SEED)
    content = fit_head(_training_rows(examples), OnnxScorer(loaded)).content()
    settings = {
        "seeking": bundle.checksum(content),
        "calibration": loaded.manifest.calibration | {"factual": bundle.Platt()},
    }
    manifest = loaded.manifest.model_copy(update=settings)
    scorer = OnnxScorer(replace(loaded, manifest=manifest, seeking=content))
    prompts, measured = [e for e in examples if not e.records], dict(manifest.figures)
    for split in ("val", "test"):
        if found := figures.run_split(scorer, prompts, split).get("factual"):
            own = figures.measure_prompts(found, bundle.Platt(), manifest.thresholds["factual"])
            measured[split] = measured.get(split, {}) | metrics.rounded(own)
    manifest = manifest.model_copy(update={"figures": measured})
    card = _SECTION.sub("", files.get(bundle.CARD, b"").decode())
    section = resources.files("hallucibot_training").joinpath("seeking.md").read_text("utf-8")
    files[bundle.CARD] = f"{with_prompt_figures(card, manifest)}\n{section}".encode()
    write_bundle(out, manifest, files | {bundle.SEEKING: content})
    return manifest


def _training_rows(examples: Sequence[Example]) -> list[Example]:
    rng, train = random.Random(SEED), [e for e in examples if e.split == "train"]
    outcomes = sample([e for e in train if e.records], OUTCOME_ROWS)
    rows = [e for e in train if not e.records] + [replace(e, source="outcomes") for e in outcomes]
    rows += [
        replace(e, question=Question(retold(e.question.text, rng)))
        for e in rows
        if e.question.scenario == "abstractive"
        and len(e.question.text) < LONGEST_RETOLD
        and rng.random() < RETOLD_SHARE
    ]
    rows += [
        Example(Question(text), "train", REQUESTS, factual=factual)
        for text, factual in taught_requests(rng)
    ]
    return [e for e in rows if not is_foreign(e.question.text)]


def fit_head(rows: Sequence[Example], scorer: OnnxScorer) -> SeekingHead:
    """A logistic regression on what the graph gets wrong, fitted again on its largest weights."""
    raws = scorer.raw_many([e.question for e in rows])
    offsets = GRAPH_WEIGHT * np.clip([raw["factual"] for raw in raws], -GRAPH_REACH, GRAPH_REACH)
    labels, shares = np.array([e.factual for e in rows], float), _shares(rows)
    wordings = [Wording.of(e.question.text) for e in rows]
    vectorizer = DictVectorizer()
    table = vectorizer.fit_transform(map(_values, wordings)).tocsc()
    names, counts = vectorizer.get_feature_names_out(), np.diff(table.indptr)

    def fitted(columns: NDArray[np.intp]) -> Floats:
        chosen = table[:, columns].tocsr()

        def loss(values: Floats) -> tuple[float, Floats]:
            weights = values[1:]
            logits = values[0] + chosen @ weights + offsets
            errors = shares * (metrics.sigmoid(logits) - labels)
            misfit = shares @ np.logaddexp(0, logits * (1 - 2 * labels))
            slopes = np.append(errors.sum(), chosen.T @ errors + PENALTY * weights)
            return misfit + PENALTY / 2 * weights @ weights, slopes

        return np.asarray(minimize(loss, np.zeros(len(columns) + 1), jac=True, method="L-BFGS-B").x)

    common = np.flatnonzero(counts >= LEAST_COUNT)
    kept = np.sort(common[np.argsort(-abs(fitted(common)[1:]), kind="stable")[:MOST_WEIGHTS]])
    bias, *weights = fitted(kept).tolist()
    openings = {opening for wording in wordings for opening in wording.openings}
    return SeekingHead(
        bias=round(bias, 2),
        graph_weight=GRAPH_WEIGHT,
        graph_reach=GRAPH_REACH,
        weights={
            name: round(weight * (OPENING_SCALE if name in openings else 1), 1)
            for name, weight in zip(names[kept], weights, strict=True)
        },
    )


def _values(wording: Wording) -> dict[str, float]:
    terms = {term: count * wording.term_share for term, count in Counter(wording.terms).items()}
    return terms | dict.fromkeys(wording.openings, OPENING_SCALE)


def _shares(rows: Sequence[Example]) -> Floats:
    """A large source counts for less by the row, and the two labels weigh the same."""
    sizes = Counter((e.source, e.factual) for e in rows)
    usual = np.array([5000 if e.source == REQUESTS else 2000 for e in rows])
    shares = np.sqrt(usual / [sizes[e.source, e.factual] for e in rows]).clip(max=2)
    seeks = np.array([e.factual for e in rows], bool)
    totals = np.where(seeks, shares[seeks].sum(), shares[~seeks].sum())
    return np.asarray(shares * len(rows) / 2 / totals)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a bundle's fact-seeking head.")
    parser.add_argument("data", type=Path, help="a folder with outcomes/ and traffic/")
    parser.add_argument("out", type=Path, help="where the copy of the bundle goes")
    parser.add_argument("--bundle", type=Path, help="default: the one in OUT, or the bundled one")
    given = parser.parse_args()
    try:
        train_head(given.data, given.out, given.bundle)
    except HallucibotError as error:
        parser.error(str(error))
    print(f"Wrote {given.out}. Its figures are in {given.out / bundle.CARD}.")


if __name__ == "__main__":
    main()
