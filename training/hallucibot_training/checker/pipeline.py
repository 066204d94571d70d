"""From labelled rows to a checker's folder. Each finished stage is kept, and not trained again."""

import hashlib
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from peft import get_peft_model_state_dict
from safetensors.torch import save
from transformers import AutoConfig

from hallucibot_guard.context.checker import (
    ADAPTER,
    MANIFEST,
    CheckerManifest,
    labels_of,
    read_manifest,
)
from hallucibot_guard.errors import InputError
from hallucibot_training.checker import network
from hallucibot_training.checker.calibrate import calibrated
from hallucibot_training.checker.card import card
from hallucibot_training.checker.fit import fit_stage
from hallucibot_training.checker.material import Material, read_material
from hallucibot_training.checker.pairs import Pair, labelled_pair, made_pairs
from hallucibot_training.checker.recipe import CheckerRecipe, Stage
from hallucibot_training.checker.rows import Datasets, Labelled, read_datasets, training_part
from hallucibot_training.files import write_whole
from hallucibot_training.splits import stable_hash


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
