"""From labelled rows to a checker's folder. Each finished stage is kept, so a run can resume."""

import hashlib
import shutil
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from peft import get_peft_model_state_dict
from safetensors.torch import save
from torch.nn.functional import binary_cross_entropy_with_logits
from transformers import AutoConfig, Trainer, TrainingArguments

from hallucibot_guard.checks.evidence import CUES, Evidence, Novelty
from hallucibot_guard.context.checker import (
    ADAPTER,
    MANIFEST,
    CheckerManifest,
    Labels,
    labels_of,
    read_manifest,
)
from hallucibot_guard.errors import InputError
from hallucibot_training.checker import network
from hallucibot_training.checker.network import against, collate, encoded
from hallucibot_training.checker.pairs import (
    Material,
    Pair,
    labelled_pair,
    made_pairs,
    read_material,
)
from hallucibot_training.checker.recipe import CheckerRecipe, Stage
from hallucibot_training.checker.rows import Datasets, Labelled, read_datasets, training_part
from hallucibot_training.files import write_whole
from hallucibot_training.fit import last_whole_checkpoint
from hallucibot_training.metrics import auroc, fit_logistic
from hallucibot_training.splits import stable_hash

MAX_ROWS = 1000
# In rows: what the data must outweigh to move a weight from its default.
STRENGTH = 5.0
# Labelled claims are mostly small edits, and their labels often overlook a new name or number.
# Fitted freely, the cues would let a changed one pass.
LEAST = {"number": 2.0, "name": 1.8, "words": 1.0}


def fit_stage(
    model: Any,
    tokenizer: Any,
    pairs: Sequence[Pair],
    labels: Labels,
    recipe: CheckerRecipe,
    epochs: int,
    steps: Path,
) -> float:
    """Returns the mean loss. It resumes from a checkpoint in `steps`."""
    rows = encoded(tokenizer, [(pair.evidence, pair.claim) for pair in pairs], recipe.max_tokens)
    for row, pair in zip(rows, pairs, strict=True):
        row["labels"] = pair.label

    def loss(outputs: Any, wanted: torch.Tensor, num_items_in_batch: Any = None) -> torch.Tensor:
        mean = binary_cross_entropy_with_logits(against(outputs.logits, labels), wanted)
        return mean / recipe.gradient_accumulation

    on_gpu = torch.cuda.is_available()
    arguments = TrainingArguments(
        str(steps),
        num_train_epochs=epochs,
        max_steps=recipe.max_steps or -1,
        per_device_train_batch_size=recipe.batch_size,
        gradient_accumulation_steps=recipe.gradient_accumulation,
        learning_rate=recipe.learning_rate,
        warmup_steps=0.05,
        bf16=on_gpu and torch.cuda.is_bf16_supported(),
        train_sampling_strategy="group_by_length",
        save_steps=1000 if on_gpu else 50,
        save_total_limit=2,
        logging_steps=200,
        seed=recipe.seed,
        label_names=["labels"],
        remove_unused_columns=False,
        dataloader_pin_memory=on_gpu,
        disable_tqdm=not sys.stderr.isatty(),
        report_to=[],
    )
    collator: Any = partial(collate, pad=tokenizer.pad_token_id)
    trainer = Trainer(model, arguments, collator, rows, compute_loss_func=loss)
    with redirect_stdout(sys.stderr):
        found = trainer.train(resume_from_checkpoint=last_whole_checkpoint(steps))
    return float(found.training_loss)


def calibrated(
    manifest: CheckerManifest, folder: Path, validation: Datasets, recipe: CheckerRecipe
) -> CheckerManifest:
    named = [(name, row) for name, rows in validation.items() for row in rows[:MAX_ROWS]]
    if not (named and recipe.calibrate):
        return manifest.model_copy(update={"figures": {}})
    pairs = [labelled_pair(row, whole=recipe.evidence == "whole") for _, row in named]
    texts = [(pair.evidence, pair.claim) for pair in pairs]
    model = network.load_trained(folder)
    logits = network.predict(*model, texts, manifest.labels, manifest.max_tokens)
    wrong = np.array([row.inconsistent for _, row in named], float)
    cues = [
        Novelty([row.source], Evidence([row.source]), row.question).cues(pair.claim)
        for (_, row), pair in zip(named, pairs, strict=True)
    ]
    columns = np.c_[logits, [[each[name] for name in CUES] for each in cues], wrong * 0 + 1]
    names = ("model", *CUES)
    prior = np.array([*(manifest.weights.get(name, 0) for name in names), 0])
    fitted = fit_logistic(columns, wrong, prior, np.full(len(prior), STRENGTH))
    *weights, bias = (round(float(value), 3) for value in fitted)
    weights = [max(w, LEAST.get(name, w)) for name, w in zip(names, weights, strict=True)]
    update = {"weights": dict(zip(names, weights, strict=True)), "bias": bias}
    manifest, logits = manifest.model_copy(update=update), columns @ np.array(fitted)
    sources = np.array([name for name, _ in named])
    found = {
        name: round(auroc(logits[own], wrong[own]), 3)
        for name in validation
        if 0 < wrong[own := sources == name].mean() < 1
    }
    return manifest.model_copy(update={"figures": {"validation_auroc": found}})


def card(manifest: CheckerManifest, recipe: CheckerRecipe) -> str:
    figures = manifest.figures
    lines = [
        "# Answer checker",
        "",
        f"A LoRA adapter of rank {recipe.rank} for `{manifest.base}`, whose licence also applies.",
        "It scores whether an English sentence follows from evidence. Use it with `checker.model`",
        "in the config, or `hallucibot verify --checker`.",
        "",
        "| Stage | Labelled rows | Made pairs | Epochs | Mean loss |",
        "|---|---|---|---|---|",
    ]
    for number, stage in enumerate(figures["stages"], 1):
        rows = ", ".join(f"{name} {count:,}" for name, count in stage["data"].items())
        lines.append(
            f"| {number} | {rows} | {stage['made']:,} | {stage['epochs']} | {stage['loss']} |"
        )
    if recipe.max_steps:
        lines += ["", f"Each stage was stopped after {recipe.max_steps} steps."]
    if found := figures.get("validation_auroc"):
        listed = ", ".join(f"{name} {value}" for name, value in found.items())
        lines += ["", f"AUROC on validation rows of the same datasets: {listed}."]
    lines += ["", "For other datasets, run `hallucibot evaluate --task consistency`.", ""]
    return "\n".join(lines)


def train(
    data: Path, out: Path, work: Path, recipe: CheckerRecipe, start: Path | None = None
) -> CheckerManifest:
    if not recipe.stages:
        raise InputError("the recipe has no stage")
    if start:
        recipe = recipe.model_copy(update={"base": read_manifest(start).base})
    parts = [_parts(data, stage, recipe) for stage in recipe.stages]
    trained: list[dict[str, Any]] = []
    for number, (stage, (rows, _)) in enumerate(zip(recipe.stages, parts, strict=True)):
        flat = [row for each in rows.values() for row in each]
        folder = work / f"stage-{_fingerprint(recipe, stage, flat, start)}"
        if not (folder / MANIFEST).exists():
            _train_stage(
                _pairs(data, flat, stage.made, recipe, number), recipe, stage, start, folder
            )
        counts = {name: len(each) for name, each in rows.items()}
        trained.append({**stage.model_dump(), "data": counts, **read_manifest(folder).figures})
        start = folder
    manifest = read_manifest(folder)
    validation = {name: rows for _, held in parts for name, rows in held.items() if rows}
    manifest = calibrated(manifest, folder, validation, recipe)
    figures = {"stages": trained, **manifest.figures}
    manifest = manifest.model_copy(update={"figures": figures})
    for name in (ADAPTER, "adapter_config.json"):
        write_whole(out / name, (folder / name).read_bytes())
    write_whole(out / "MODEL_CARD.md", card(manifest, recipe))
    write_whole(out / MANIFEST, f"{manifest.model_dump_json(indent=2)}\n")
    return manifest


def _parts(data: Path, stage: Stage, recipe: CheckerRecipe) -> tuple[Datasets, Datasets]:
    rows: Datasets = {}
    validation: Datasets = {}
    for name, each in read_datasets(data, stage.data).items():
        if name not in recipe.leave_out:
            each.sort(key=lambda row: stable_hash("rows", row.group or row.source))
            rows[name], validation[name] = (
                part[: recipe.max_rows or stage.rows] for part in training_part(each)
            )
    if not any(rows.values()):
        raise InputError(f"{data}: no row to train on; those of a test split never are")
    return rows, validation


def _pairs(
    data: Path, rows: Sequence[Labelled], made: int, recipe: CheckerRecipe, number: int
) -> list[Pair]:
    pairs = [labelled_pair(row, whole=recipe.evidence == "whole") for row in rows]
    if made:
        material = read_material(data) if data.is_dir() else Material()
        pairs += made_pairs(rows, material, made, recipe.seed + number)
    print(f"Stage {number + 1}: {len(pairs):,} pairs", file=sys.stderr)
    return pairs


def _train_stage(
    pairs: Sequence[Pair], recipe: CheckerRecipe, stage: Stage, start: Path | None, folder: Path
) -> None:
    torch.manual_seed(recipe.seed)
    model, tokenizer = network.with_new_adapter(recipe, start)
    labels = labels_of(AutoConfig.from_pretrained(recipe.base).id2label, recipe.reading)
    loss = fit_stage(model, tokenizer, pairs, labels, recipe, stage.epochs, folder / "steps")
    weights = get_peft_model_state_dict(model)
    write_whole(
        folder / ADAPTER, save({k: v.half().cpu().contiguous() for k, v in weights.items()})
    )
    model.peft_config["default"].save_pretrained(str(folder))
    figures = {"loss": round(loss, 4), "qlora": network.uses_qlora(recipe)}
    manifest = CheckerManifest(
        base=recipe.base, labels=labels, max_tokens=recipe.max_tokens, figures=figures
    )
    write_whole(folder / MANIFEST, manifest.model_dump_json())
    shutil.rmtree(folder / "steps", ignore_errors=True)


def _fingerprint(
    recipe: CheckerRecipe, stage: Stage, rows: Sequence[Labelled], start: Path | None
) -> str:
    settings = recipe.model_dump_json(exclude={"stages", "calibrate"})
    digest = hashlib.sha256(ascii((settings, stage, rows)).encode())
    digest.update((start / ADAPTER).read_bytes() if start else b"")
    return digest.hexdigest()[:12]
