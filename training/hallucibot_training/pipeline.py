"""`hallucibot train`, from a data folder to a bundle."""

from pathlib import Path

from transformers import AutoTokenizer

from hallucibot_guard.errors import InputError
from hallucibot_guard.risk import bundle
from hallucibot_guard.risk.encoding import QuestionEncoder
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_training import figures
from hallucibot_training.card import write_card
from hallucibot_training.examples import load_examples
from hallucibot_training.export import export_graph
from hallucibot_training.fit import fit
from hallucibot_training.network import HEADS
from hallucibot_training.recipe import TAGS, Recipe


def train(data: Path, out: Path, work: Path, recipe: Recipe) -> bundle.Manifest:
    examples = load_examples(data, recipe.seed)
    try:
        tokenizer = AutoTokenizer.from_pretrained(recipe.encoder).backend_tokenizer
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load the encoder '{recipe.encoder}': {error}") from None
    for folder in (out, work):
        folder.mkdir(parents=True, exist_ok=True)

    training = [example for example in examples if example.split == "train"]
    encoder = QuestionEncoder(tokenizer, TAGS, recipe.max_tokens)
    graph = export_graph(fit(training, encoder, recipe, work / "checkpoint.pt"))
    files = {bundle.GRAPH: graph, bundle.TOKENIZER: tokenizer.to_str().encode()}
    uncalibrated = bundle.Manifest(
        encoder=recipe.encoder,
        max_tokens=recipe.max_tokens,
        tags=TAGS,
        outputs=HEADS,
        calibration=dict.fromkeys(HEADS, bundle.Platt()),
        thresholds={"factual": figures.FACTUAL_THRESHOLD},
        checksums={name: bundle.checksum(content) for name, content in files.items()},
    )

    scorer = OnnxScorer(bundle.Bundle(uncalibrated, graph, files[bundle.TOKENIZER]))
    outputs = {split: figures.run_split(scorer, examples, split) for split in ("val", "test")}
    calibration = figures.calibrate(outputs["val"])
    measured = {split: figures.measure(found, calibration) for split, found in outputs.items()}
    manifest = uncalibrated.model_copy(update={"calibration": calibration, "figures": measured})

    files[bundle.CARD] = write_card(manifest, recipe, training).encode()
    files[bundle.MANIFEST] = f"{manifest.model_dump_json(indent=2)}\n".encode()
    for name, content in files.items():
        (out / name).write_bytes(content)
    return manifest
