"""Training on the Hugging Face Trainer, which resumes from its own checkpoints."""

import hashlib
import io
import json
import shutil
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import Trainer, TrainingArguments

from hallucibot_guard.errors import InputError
from hallucibot_guard.risk.encoding import QuestionEncoder
from hallucibot_training.batches import Row, catalogue_of, collate, rows_of, teaches
from hallucibot_training.examples import Example
from hallucibot_training.files import write_whole
from hallucibot_training.network import RiskNetwork
from hallucibot_training.objective import Objective
from hallucibot_training.readers import StaticReader
from hallucibot_training.recipe import AFTER_TRAINING, Recipe
from hallucibot_training.stages import Stage

CHECKPOINT_STEPS = 200
LEVELS_LEARNING_RATE = 0.01


def fit(
    examples: Sequence[Example],
    encoder: QuestionEncoder,
    recipe: Recipe,
    checkpoint: Path,
    start: Stage | None = None,
) -> RiskNetwork:
    """`checkpoint` gets the finished weights. Until then, a folder beside it keeps progress."""
    examples = [example for example in examples if teaches(example, recipe)]
    torch.manual_seed(recipe.seed)
    catalogue = catalogue_of(examples, start.catalogue if start else None)
    network = RiskNetwork(recipe.encoder, recipe, catalogue)
    rows = rows_of(examples, encoder, catalogue)
    run = _fingerprint(recipe, rows, start)
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
        _check_same_run(saved["run"], run, checkpoint)
        network.load_state_dict(saved["network"])
        return network.eval()

    _initialise(network, rows, start)
    steps = checkpoint.with_name(f"{checkpoint.stem}-steps")
    objective = Objective(network, rows)
    trainer = Trainer(
        objective,
        _arguments(recipe, steps),
        collate,
        rows,
        optimizers=(_optimizer(network), None),
    )
    if (steps / "run").exists():
        _check_same_run((steps / "run").read_text(), run, steps)
    if trainer.is_world_process_zero():
        write_whole(steps / "run", run)
    with redirect_stdout(sys.stderr):
        trainer.train(resume_from_checkpoint=last_whole_checkpoint(steps))
    trainer.accelerator.wait_for_everyone()
    network = network.cpu().eval()
    if trainer.is_world_process_zero():
        torch.save({"run": run, "network": network.state_dict()}, content := io.BytesIO())
        write_whole(checkpoint, content.getvalue())
        shutil.rmtree(steps)
    trainer.accelerator.end_training()
    return network


def _arguments(recipe: Recipe, folder: Path) -> TrainingArguments:
    has_gpu = torch.cuda.is_available()
    return TrainingArguments(
        output_dir=str(folder),
        num_train_epochs=recipe.epochs,
        max_steps=recipe.max_steps or -1,
        per_device_train_batch_size=recipe.batch_size,
        gradient_accumulation_steps=recipe.gradient_accumulation,
        warmup_steps=recipe.warm_up,
        seed=recipe.seed,
        use_cpu=not has_gpu,
        fp16=recipe.half_precision and has_gpu,
        train_sampling_strategy="group_by_length",
        remove_unused_columns=False,
        dataloader_pin_memory=has_gpu,
        ddp_find_unused_parameters=True,
        ddp_broadcast_buffers=False,
        save_steps=CHECKPOINT_STEPS,
        save_total_limit=2,
        logging_steps=min(CHECKPOINT_STEPS, recipe.max_steps or CHECKPOINT_STEPS),
        disable_tqdm=not sys.stderr.isatty(),
        report_to="none",
    )


def _optimizer(network: RiskNetwork) -> torch.optim.Optimizer:
    recipe = network.recipe
    learned = dict(network.reader.named_parameters()) | dict(network.heads.named_parameters())
    learned = {name: p for name, p in learned.items() if p.requires_grad}
    decayed = {name for name, p in learned.items() if p.dim() > 1 and not name.endswith("bias")}
    groups: list[dict[str, Any]] = [
        {
            "params": [learned[name] for name in sorted(decayed)],
            "weight_decay": recipe.weight_decay,
        },
        {"params": [learned[name] for name in sorted(learned.keys() - decayed)]},
        {"params": list(network.levels.parameters()), "lr": LEVELS_LEARNING_RATE},
    ]
    return torch.optim.AdamW(groups, recipe.learning_rate, weight_decay=0.0, fused=True)


@torch.no_grad()
def _initialise(network: RiskNetwork, rows: Sequence[Row], start: Stage | None) -> None:
    """Each kind starts at its mean, so that the heads have only differences to learn."""
    kinds = np.array([row["kind"][0] for row in rows])
    shares = np.array([row["targets"][0] for row in rows])
    for kind in np.unique(kinds[~np.isnan(shares)]):
        mean = np.nanmean(shares[kinds == kind]).clip(0.02, 0.98)
        level = float(np.log(mean / (1 - mean)))
        network.levels.typical[kind] = network.levels.difficulty[kind] = level
    if isinstance(network.reader, StaticReader):
        network.reader.scale_cues_like(torch.from_numpy(np.array([row["cues"] for row in rows])))
    if start:
        start.lend_to(network)


def _fingerprint(recipe: Recipe, rows: Sequence[Row], start: Stage | None) -> str:
    settings = {name: value for name, value in asdict(recipe).items() if name not in AFTER_TRAINING}
    digest = hashlib.sha256(repr((settings, start and start.bundle.id)).encode())
    for row in rows:
        for values in row.values():
            digest.update(values.tobytes())
    return digest.hexdigest()


def _check_same_run(saved: str, run: str, path: Path) -> None:
    if saved != run:
        raise InputError(f"{path} is from other data or settings. Delete it, or change --work.")


def last_whole_checkpoint(folder: Path) -> str | None:
    """The Trainer writes its state last, so a folder without it was cut short."""
    whole = {}
    for state in folder.glob("checkpoint-*/trainer_state.json"):
        with suppress(ValueError, KeyError):
            whole[json.loads(state.read_bytes())["global_step"]] = str(state.parent)
    return whole[max(whole)] if whole else None
