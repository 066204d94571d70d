"""One stage of training a chat checker, from an NLI model or from an earlier such checker."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import torch

from hallucibot_guard.context.checker import (
    BUNDLED,
    MANIFEST,
    CheckerManifest,
    labels_of,
    read_manifest,
)
from hallucibot_guard.inference.claim_model import GRAPH
from hallucibot_guard.inference.text_model import TOKENIZER, read_tokenizer
from hallucibot_training.checker.graph import as_graph, from_graph
from hallucibot_training.checker.lessons import Lesson, lessons
from hallucibot_training.checker.network import load_base
from hallucibot_training.checker.reader import from_nli
from hallucibot_training.checker.recipe import CheckerRecipe, Stage
from hallucibot_training.checker.rows import Datasets, Labelled
from hallucibot_training.checker.teaching import teach
from hallucibot_training.checker.written import written_rows
from hallucibot_training.files import write_whole

RATE = 3e-5


def train_stage(
    rows: Sequence[Labelled],
    mixed_in: Datasets,
    recipe: CheckerRecipe,
    stage: Stage,
    start: Path | None,
    folder: Path,
) -> None:
    torch.manual_seed(recipe.seed)
    earlier = read_manifest(start or BUNDLED)
    if start:
        reader = from_graph((start / GRAPH).read_bytes())
        pieces = (start / TOKENIZER).read_text("utf-8")
    else:
        model, tokenizer = load_base(recipe.base)
        supported = labels_of(model.config.id2label).supported
        reader, pieces = from_nli(model, tokenizer.backend_tokenizer.to_str(), supported)
    write_whole(folder / TOKENIZER, pieces)
    rows = [*rows, *written_rows()] if stage.written else rows
    most = recipe.max_steps and recipe.max_steps * recipe.batch_size
    taught = list(islice(epochs(rows, mixed_in, stage, recipe.seed), most))
    rate, checkpoint = recipe.learning_rate or RATE, folder / "steps.pt"
    reader, loss = teach(
        reader, read_tokenizer(folder), taught, rate, recipe.batch_size, checkpoint
    )
    write_whole(folder / GRAPH, as_graph(reader))
    manifest = CheckerManifest(
        format_version=2,
        base=recipe.base,
        weights=earlier.weights,
        bias=earlier.bias,
        figures={"loss": round(loss, 4)},
    )
    write_whole(folder / MANIFEST, manifest.model_dump_json())
    checkpoint.unlink(missing_ok=True)


def epochs(
    rows: Sequence[Labelled], mixed_in: Datasets, stage: Stage, seed: int
) -> Iterator[Lesson]:
    for epoch in range(stage.epochs):
        rng = random.Random(seed + epoch)
        found = list(lessons(rows, rng))
        for name, others in mixed_in.items():
            found += islice(lessons(others, rng), stage.mixed_in.get(name))
        yield from rng.sample(found, len(found))
