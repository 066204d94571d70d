"""`hallucibot train`, from a data folder to a bundle."""

import math
import os
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import wordfreq
from transformers import AutoTokenizer

from hallucibot_guard.errors import InputError
from hallucibot_guard.risk import bundle
from hallucibot_guard.risk.cues import Lexicon
from hallucibot_guard.risk.onnx import OnnxScorer, encoder_for
from hallucibot_training import figures, metrics
from hallucibot_training.card import write_card
from hallucibot_training.examples import (
    Example,
    check_names,
    is_from,
    is_taught,
    load_examples,
    sample,
)
from hallucibot_training.export import can_fuse, export_graph, fused_graph
from hallucibot_training.figures import learned_profiles
from hallucibot_training.files import write_bundle
from hallucibot_training.fit import Stage, fit, load_stage, saved_weights
from hallucibot_training.network import RiskNetwork
from hallucibot_training.recipe import ARCHITECTURE, Recipe

MIN_ROWS = 10
MIN_TAUGHT = 1000


def train(
    data: Path, out: Path, work: Path, recipe: Recipe, start_from: Path | None = None
) -> bundle.Manifest:
    """Under `torchrun`, the first process alone calibrates and writes the bundle."""
    start = load_stage(start_from) if start_from else None
    if start:
        recipe = replace(recipe, **{name: start.architecture[name] for name in ARCHITECTURE})
    examples = _chosen(data, recipe, is_later_stage=bool(start))
    draft = start.bundle if start else _draft(recipe)
    for folder in (out, work):
        folder.mkdir(parents=True, exist_ok=True)

    training = [example for example in examples if example.split == "train"]
    network = fit(training, encoder_for(draft), recipe, work, start)
    if int(os.environ.get("RANK", "0")):
        return draft.manifest.model_copy(update={"figures": {}})

    files = {bundle.GRAPH: export_graph(network), bundle.TOKENIZER: draft.tokenizer}
    files |= {bundle.LEXICON: draft.lexicon} if draft.lexicon else {}
    files[bundle.WEIGHTS] = saved_weights(network)
    made = _uncalibrated(draft, network, files)
    files |= {bundle.FUSED: made.fused} if made.fused else {}
    files |= {bundle.SEEKING: made.seeking} if made.seeking else {}
    manifest = _finished(made, network, examples, start)
    files[bundle.CARD] = write_card(manifest, recipe, training, is_later_stage=bool(start)).encode()
    write_bundle(out, manifest, files)
    return manifest


def _chosen(data: Path, recipe: Recipe, *, is_later_stage: bool) -> list[Example]:
    examples = load_examples(data, recipe.seed)
    check_names(recipe.leave_out, examples)
    examples = [e for e in examples if not is_from(e, recipe.leave_out)]
    examples = [e for e in examples if recipe.factual or e.records]
    own = sample([e for e in examples if not is_taught(e)], recipe.max_rows)
    for split in ("train", "val", "test"):
        rows = [e for e in own if e.split == split and e.records]
        if len(rows) < (MIN_ROWS if split == "train" else 1):
            raise InputError(f"{data}: too few questions: {len(rows)} in the split '{split}'")
        if recipe.target != "share" and all(e.paper.any_wrong is None for e in rows):
            raise InputError(f"{data}: '{recipe.target}' needs five or more answers to a question")
    taught = [e for e in examples if is_taught(e)]
    # They must not drown a small dataset, nor speak for a team's own LLM.
    most = min(len(taught), max(MIN_TAUGHT, sum(e.split == "train" for e in own)))
    taught = random.Random(recipe.seed).sample(taught, most)
    return own + [replace(e, wrong_share=None) if is_later_stage else e for e in taught]


def _draft(recipe: Recipe) -> bundle.Bundle:
    """A bundle with no graph yet, which already says how a question is encoded."""
    try:
        tokenizer = AutoTokenizer.from_pretrained(recipe.encoder)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load the encoder '{recipe.encoder}': {error}") from None
    if recipe.reader == "transformer" and recipe.max_tokens > tokenizer.model_max_length:
        raise InputError(f"max_tokens: {recipe.encoder} reads {tokenizer.model_max_length} at most")
    manifest = bundle.Manifest(
        encoder=recipe.encoder,
        max_tokens=recipe.max_tokens,
        tags=recipe.tags,
        outputs=(),
        calibration={},
        thresholds={},
        checksums={},
    )
    lexicon = _english().content if recipe.reader == "static" else None
    return bundle.Bundle(manifest, b"", tokenizer.backend_tokenizer.to_str().encode(), lexicon)


def _english() -> Lexicon:
    frequencies = wordfreq.get_frequency_dict("en", "large")
    return Lexicon.of({w: 9 + math.log10(f) for w, f in frequencies.items() if w.isalpha()})


def _uncalibrated(
    draft: bundle.Bundle, network: RiskNetwork, files: dict[str, bytes]
) -> bundle.Bundle:
    recipe, heads = network.recipe, [name for name in figures.CHANCES if name in network.outputs]
    thresholds = {"any_wrong": 0.5, "factual": recipe.factual_threshold}
    graph = files[bundle.GRAPH]
    fused = fused_graph(graph, recipe) if can_fuse(recipe) else None
    settings = {
        "fused": {bundle.checksum(graph): bundle.checksum(fused)} if fused else {},
        "outputs": network.outputs,
        "calibration": dict.fromkeys(heads, bundle.Platt()),
        "thresholds": {name: thresholds[name] for name in heads if name in thresholds},
        "checksums": {name: bundle.checksum(content) for name, content in files.items()},
        "profiles": {},
    }
    manifest = draft.manifest.model_copy(update=settings)
    return replace(draft, manifest=manifest, graph=graph, fused=fused)


def _finished(
    made: bundle.Bundle, network: RiskNetwork, examples: Sequence[Example], start: Stage | None
) -> bundle.Manifest:
    recipe, scorer = network.recipe, OnnxScorer(made)
    outputs = {split: figures.run_split(scorer, examples, split) for split in ("val", "test")}
    calibration, thresholds = dict(made.manifest.calibration), dict(made.manifest.thresholds)
    if start and recipe.factual:
        # A team's rows are all questions, and cannot place this boundary.
        calibration["factual"] = start.bundle.manifest.calibration["factual"]
        thresholds["factual"] = start.bundle.manifest.thresholds["factual"]
    if recipe.calibrate:
        calibration |= figures.calibrate(outputs["val"])
    if recipe.tune_threshold and (found := outputs["val"].get("any_wrong")):
        chances = found.probabilities(calibration["any_wrong"])
        thresholds["any_wrong"] = metrics.best_threshold(chances, found.labels >= 0.5)
    return made.manifest.model_copy(
        update={
            "calibration": calibration,
            "thresholds": thresholds,
            "profiles": learned_profiles(network, scorer, examples),
            "figures": {
                split: figures.measure(found, calibration, thresholds.get("factual", 0.5))
                for split, found in outputs.items()
            },
        }
    )
