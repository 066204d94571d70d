"""From labelled rows to a checker's folder. Each finished stage is kept, so a run can resume."""

import hashlib
import shutil
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import torch
from peft import get_peft_model_state_dict
from safetensors.torch import save
from torch.nn.functional import binary_cross_entropy_with_logits
from transformers import AutoConfig, Trainer, TrainingArguments

from hallucibot_guard.context.checker import (
    ADAPTER,
    BUNDLED,
    MANIFEST,
    CheckerManifest,
    CheckerModel,
    Labels,
    OnnxChecker,
    labels_of,
    read_manifest,
)
from hallucibot_guard.errors import InputError
from hallucibot_guard.inference.claim_model import GRAPH
from hallucibot_guard.inference.text_model import TOKENIZER
from hallucibot_training.checker import chat, network
from hallucibot_training.checker.calibration import calibrated, measure_rows
from hallucibot_training.checker.export import export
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
from hallucibot_training.splits import stable_hash

RATE = 2e-4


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
        learning_rate=recipe.learning_rate or RATE,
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


def card(manifest: CheckerManifest, recipe: CheckerRecipe) -> str:
    figures = manifest.figures
    kind = f"A LoRA adapter of rank {recipe.rank} for" if manifest.is_plain_nli else "Tuned from"
    lines = [
        "# Answer checker",
        "",
        f"{kind} `{manifest.base}`, whose licence also applies.",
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
    if start := start or (BUNDLED if recipe.base == "bundled" else None):
        earlier = read_manifest(start)
        method = "lora" if earlier.is_plain_nli else "chat"
        recipe = recipe.model_copy(update={"base": earlier.base, "method": method})
    parts = [_parts(data, stage, recipe) for stage in recipe.stages]
    trained: list[dict[str, Any]] = []
    for number, (stage, (rows, _)) in enumerate(zip(recipe.stages, parts, strict=True)):
        flat = [row for each in rows.values() for row in each]
        folder = work / f"stage-{_fingerprint(recipe, stage, flat, start)}"
        is_due = not (folder / MANIFEST).exists()
        if is_due and recipe.method == "chat":
            mixed_in = {name: rows[name] for name in stage.mixed_in if name in rows}
            own = [row for name, each in rows.items() if name not in mixed_in for row in each]
            chat.train_stage(own, mixed_in, recipe, stage, start, folder)
        elif is_due:
            pairs = _pairs(data, flat, stage.made, recipe, number)
            _train_stage(pairs, recipe, stage, start, folder)
        counts = {name: len(each) for name, each in rows.items()}
        made = stage.made * (recipe.method == "lora")
        figures = read_manifest(folder).figures
        trained.append({**stage.model_dump(), "data": counts, "made": made, **figures})
        start = folder
    manifest = read_manifest(folder).model_copy(update={"figures": {"stages": trained}})
    validation = {name: rows for _, held in parts for name, rows in held.items() if rows}
    if validation and recipe.calibrate:
        settings = CheckerModel(model=str(folder))
        if not settings.is_prepared():
            export(settings.source, settings.prepared_at())
        manifest = calibrated(manifest, measure_rows(OnnxChecker(settings), validation))
    for name in _files(manifest):
        write_whole(out / name, (folder / name).read_bytes())
    write_whole(out / "MODEL_CARD.md", card(manifest, recipe))
    write_whole(out / MANIFEST, f"{manifest.model_dump_json(indent=2)}\n")
    return manifest


def _files(manifest: CheckerManifest) -> tuple[str, str]:
    """The first holds the weights."""
    return (ADAPTER, "adapter_config.json") if manifest.is_plain_nli else (GRAPH, TOKENIZER)


def _parts(data: Path, stage: Stage, recipe: CheckerRecipe) -> tuple[Datasets, Datasets]:
    rows: Datasets = {}
    validation: Datasets = {}
    for name, each in read_datasets(data, [*stage.data, *stage.mixed_in]).items():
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
    digest.update((start / _files(read_manifest(start))[0]).read_bytes() if start else b"")
    return digest.hexdigest()[:12]
