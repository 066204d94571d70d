"""An NLI model in PyTorch, with or without an adapter, and its log-odds of inconsistency."""

import copy
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import torch
from peft import LoraConfig, PeftModel, get_peft_model, prepare_model_for_kbit_training
from transformers import AutoModelForSequenceClassification, AutoTokenizer, BitsAndBytesConfig

from hallucibot_guard.context.checker import Labels, read_manifest
from hallucibot_guard.errors import InputError
from hallucibot_training.checker.recipe import CheckerRecipe

_HEADS = ["classifier", "pooler", "classification_head"]


def load_base(name: str, **options: Any) -> tuple[Any, Any]:
    """Only safetensors, and never a repository's own code."""
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model, found = AutoModelForSequenceClassification.from_pretrained(
            name,
            use_safetensors=True,
            trust_remote_code=False,
            dtype=torch.float32,
            output_loading_info=True,
            **options,
        )
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load the model '{name}': {str(error).splitlines()[0]}") from None
    if found["missing_keys"]:
        raise InputError(f"'{name}' is not a classifier of text pairs: it has no trained head")
    return model.eval(), tokenizer


def load_trained(folder: Path) -> tuple[Any, Any]:
    model, tokenizer = load_base(read_manifest(folder).base)
    return PeftModel.from_pretrained(model, folder).merge_and_unload().eval(), tokenizer


def uses_qlora(recipe: CheckerRecipe) -> bool:
    return recipe.qlora and torch.cuda.is_available()


def with_new_adapter(recipe: CheckerRecipe, start: Path | None = None) -> tuple[Any, Any]:
    options = {}
    if uses_qlora(recipe):
        if not find_spec("bitsandbytes"):
            raise InputError("QLoRA needs bitsandbytes: pip install bitsandbytes")
        options["quantization_config"] = BitsAndBytesConfig(  # type: ignore[no-untyped-call]
            load_in_4bit=True,
            bnb_4bit_quant_type="nf4",
            bnb_4bit_compute_dtype=torch.bfloat16,
            llm_int8_skip_modules=_HEADS,
        )
    model, tokenizer = load_base(recipe.base, **options)
    if options:
        model = prepare_model_for_kbit_training(model, use_gradient_checkpointing=False)  # type: ignore[no-untyped-call]
    if not recipe.dropout:
        # The base model's too: on a CPU, drawing its masks is a large part of a step.
        for layer in model.modules():
            if isinstance(layer, torch.nn.Dropout):
                layer.p = 0.0
    if start:
        return PeftModel.from_pretrained(model, start, is_trainable=True), tokenizer
    linear = {n for n, layer in model.named_modules() if isinstance(layer, torch.nn.Linear)}
    heads = [name for name, _ in model.named_children() if name in _HEADS and name != "pooler"]
    inner = sorted(name for name in linear if name.split(".")[0] not in heads)
    config = LoraConfig(
        r=recipe.rank,
        lora_alpha=recipe.alpha,
        lora_dropout=recipe.dropout,
        target_modules=inner,
        modules_to_save=heads,
    )
    return get_peft_model(model, config), tokenizer


def against(logits: torch.Tensor, labels: Labels) -> torch.Tensor:
    logits = logits.float()
    doubt = logits[:, list(labels.against)].logsumexp(1) if labels.against else 0
    return doubt - logits[:, labels.supported]


def encoded(tokenizer: Any, pairs: Sequence[tuple[str, str]], limit: int) -> list[dict[str, Any]]:
    rows = []
    for start in range(0, len(pairs), 10_000):
        texts = map(list, zip(*pairs[start : start + 10_000], strict=True))
        batch = tokenizer(*texts, truncation=True, max_length=limit, split_special_tokens=True)
        names = [name for name in batch if name != "attention_mask"]
        rows += [
            {name: np.array(values, np.int32) for name, values in zip(names, row, strict=True)}
            for row in zip(*(batch[name] for name in names), strict=True)
        ]
    return rows


def collate(rows: Sequence[dict[str, Any]], pad: int) -> dict[str, torch.Tensor]:
    lengths = np.array([len(row["input_ids"]) for row in rows])
    mask = np.arange(-(-lengths.max() // 8) * 8) < lengths[:, None]
    batch = {"attention_mask": torch.from_numpy(mask).long()}
    for name in rows[0].keys() - {"labels"}:
        table = np.full(mask.shape, pad if name == "input_ids" else 0, np.int64)
        table[mask] = np.concatenate([row[name] for row in rows])
        batch[name] = torch.from_numpy(table)
    if "labels" in rows[0]:
        batch["labels"] = torch.tensor([float(row["labels"]) for row in rows])
    return batch


def predict(
    model: Any, tokenizer: Any, pairs: Sequence[tuple[str, str]], labels: Labels, limit: int
) -> np.ndarray:
    rows, found = encoded(tokenizer, pairs, limit), np.zeros(len(pairs))
    order = np.argsort([len(row["input_ids"]) for row in rows])
    on_gpu = torch.cuda.is_available()
    model, size = (copy.deepcopy(model).cuda().half(), 256) if on_gpu else (model, 8)
    with torch.inference_mode():
        for start in range(0, len(rows), size):
            places = order[start : start + size]
            batch = collate([rows[place] for place in places], tokenizer.pad_token_id)
            logits = model.eval()(**{k: v.to(model.device) for k, v in batch.items()}).logits
            found[places] = against(logits, labels).cpu().numpy()
    return found
