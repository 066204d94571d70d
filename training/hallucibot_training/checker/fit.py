"""One stage of LoRA training, on the Hugging Face Trainer."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch.nn.functional import binary_cross_entropy_with_logits
from transformers import Trainer, TrainingArguments

from hallucibot_guard.context.checker import Labels
from hallucibot_training.checker.network import against, collate, encoded
from hallucibot_training.checker.pairs import Pair
from hallucibot_training.checker.recipe import CheckerRecipe
from hallucibot_training.fit import last_whole_checkpoint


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
