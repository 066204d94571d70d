"""The loss, and training on the Hugging Face Trainer, which resumes from its own checkpoints."""

import hashlib
import io
import json
import shutil
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, nll_loss, softplus
from transformers import Trainer, TrainingArguments

from hallucibot_guard.errors import BundleError
from hallucibot_guard.risk.bundle import WEIGHTS, Bundle, checksum, load_bundle
from hallucibot_guard.risk.encoding import QuestionEncoder
from hallucibot_training.batches import LABELS, Row, catalogue_of, collate, rows_of, teaches
from hallucibot_training.examples import Example
from hallucibot_training.files import write_whole
from hallucibot_training.labels import CLASSES
from hallucibot_training.network import Catalogue, RiskNetwork
from hallucibot_training.readers import StaticReader
from hallucibot_training.recipe import AFTER_TRAINING, ARCHITECTURE, Recipe

OUTCOME_WEIGHT, KIND_WEIGHT, SIDE_WEIGHT = 2.0, 0.3, 0.3
# Keeps an LLM with few outcomes near the typical one.
PRIOR = 2e-4
CHECKPOINT_STEPS = 200
LEVELS_LEARNING_RATE = 0.01


class Objective(nn.Module):
    binary_weights: Tensor
    class_weights: Tensor

    def __init__(self, network: RiskNetwork, rows: Sequence[Row]) -> None:
        super().__init__()
        self.network = network
        labels = dict(zip(LABELS, np.array([row["targets"] for row in rows]).T, strict=True))
        binary, classes = np.ones((2, 2)), np.ones(CLASSES)
        if network.recipe.class_weights:
            known = [labels[name][~np.isnan(labels[name])] for name in LABELS[1:4]]
            binary = np.array([_inverse([(1 - x).sum(), x.sum()]) for x in known[:2]])
            classes = _inverse(np.bincount(known[2].astype(int), minlength=CLASSES).tolist())
        self.register_buffer("binary_weights", torch.tensor(binary).float(), persistent=False)
        self.register_buffer("class_weights", torch.tensor(classes).float(), persistent=False)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        targets: Tensor,
        kind: Tensor,
        outcomes: Tensor,
        rarity: Tensor | None = None,
        choice_ids: Tensor | None = None,
        cues: Tensor | None = None,
    ) -> dict[str, Tensor]:
        inputs = [x for x in (input_ids, attention_mask, rarity, choice_ids, cues) if x is not None]
        labels = dict(zip(LABELS, targets.unbind(1), strict=True))
        members = self.network.members(*inputs)
        each = [dict(zip(members, own, strict=True)) for own in zip(*members.values(), strict=True)]
        losses = [self._loss(found, labels, kind, outcomes).mean() for found in each]
        levels = self.network.levels
        spread = sum(
            x.square().sum() for x in (levels.weakness / 4, levels.loadings, levels.strictness)
        )
        return {"loss": torch.stack(losses).mean() + PRIOR * spread}

    def _loss(
        self, found: dict[str, Tensor], labels: dict[str, Tensor], kind: Tensor, outcomes: Tensor
    ) -> Tensor:
        side = 1.0
        if "kind" in found:
            loss, side = self._share_loss(found, labels, kind, outcomes), SIDE_WEIGHT
        elif "classes" in found:
            wanted = labels["class"].nan_to_num(-100).long()
            loss = nll_loss(found["classes"], wanted, self.class_weights, reduction="none")
        else:
            loss = _binary(found["any"], labels["any_wrong"], self.binary_weights[0])
        if "disagreement" in found:
            weights = self.binary_weights[1]
            loss = loss + side * _binary(found["disagreement"], labels["disagreement"], weights)
        if "factual" in found:
            loss = loss + labels["factual_weight"] * _binary(found["factual"], labels["factual"])
        return loss

    def _share_loss(
        self, found: dict[str, Tensor], labels: dict[str, Tensor], kind: Tensor, outcomes: Tensor
    ) -> Tensor:
        """Each outcome is explained by the question, by the LLM, and by who graded it."""
        levels = self.network.levels
        harder = found["harder"].gather(1, kind)
        model, grading, share, n = outcomes.unbind(2)
        model, grading, named = model.long(), grading.long(), model > 0
        own = levels.weakness[model] + (levels.loadings[model] * found["traits"][:, None]).sum(2)
        logits = levels.difficulty[kind] + harder + own * named + levels.strictness[grading]
        # Answers to one question are far from independent, so more of them count for little more.
        weights = n.sqrt()
        each = binary_cross_entropy_with_logits(logits, share, weights, reduction="none").sum(1)
        each = each / weights.sum(1) * (1 + 0.3 * weights.sum(1).log())
        typical = levels.typical[kind] + harder.detach()
        any_wrong = typical.detach() + softplus(found["any"])
        loss = (
            OUTCOME_WEIGHT * each
            + KIND_WEIGHT * cross_entropy(found["kind"], kind[:, 0], reduction="none")
            + _binary(typical, labels["share"])
            + SIDE_WEIGHT * _binary(any_wrong, labels["any_wrong"], self.binary_weights[0])
        )
        return loss * labels["weight"] * ~labels["share"].isnan()


def _binary(logits: Tensor, labels: Tensor, class_weights: Tensor | None = None) -> Tensor:
    """Cross-entropy for soft labels, and nothing for a missing one."""
    no, yes = (1.0, 1.0) if class_weights is None else class_weights
    logits, wanted = logits[:, 0], labels.nan_to_num()
    loss: Tensor = yes * wanted * softplus(-logits) + no * (1 - wanted) * softplus(logits)
    return loss * ~labels.isnan()


def _inverse(counts: Sequence[float]) -> np.ndarray:
    """Inverse frequencies, scaled so that the mean weight of a row is 1."""
    found = np.maximum(counts, 1)
    weights: np.ndarray = found.sum() / (len(found) * found)
    return weights


@dataclass(frozen=True, slots=True)
class Stage:
    bundle: Bundle
    architecture: dict[str, Any]
    catalogue: Catalogue
    state: dict[str, Tensor] = field(repr=False)

    def lend_to(self, network: RiskNetwork) -> None:
        """Tables that have grown by new kinds or models keep their new entries."""
        for name, tensor in network.state_dict().items():
            if name in self.state:
                tensor[tuple(map(slice, self.state[name].shape))] = self.state[name]


def saved_weights(network: RiskNetwork) -> bytes:
    about = {"architecture": network.recipe.part(ARCHITECTURE), **asdict(network.catalogue)}
    # Half precision is ample for a starting point, and halves the file.
    state = {name: tensor.half().contiguous() for name, tensor in network.state_dict().items()}
    return save(state, {"stage": json.dumps(about)})


def load_stage(folder: Path) -> Stage:
    bundle = load_bundle(folder)
    if not (folder / WEIGHTS).exists():
        raise BundleError(f"{folder}: has no {WEIGHTS} to start from; train it again")
    if checksum((folder / WEIGHTS).read_bytes()) != bundle.manifest.checksums.get(WEIGHTS):
        raise BundleError(f"{folder / WEIGHTS}: damaged; its checksum is not the manifest's")
    try:
        with safe_open(folder / WEIGHTS, "pt") as file:
            about = json.loads(file.metadata()["stage"])
            state = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        architecture = about.pop("architecture")
        catalogue = Catalogue(**{name: tuple(names) for name, names in about.items()})
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        raise BundleError(f"{folder / WEIGHTS}: damaged: {error}") from None
    return Stage(bundle, architecture, catalogue, state)


def fit(
    examples: Sequence[Example],
    encoder: QuestionEncoder,
    recipe: Recipe,
    work: Path,
    start: Stage | None = None,
) -> RiskNetwork:
    """Its files in `work` are named for its data and settings, so only the same run resumes."""
    examples = [example for example in examples if teaches(example, recipe)]
    torch.manual_seed(recipe.seed)
    catalogue = catalogue_of(examples, start.catalogue if start else None)
    network = RiskNetwork(recipe.encoder, recipe, catalogue)
    rows = rows_of(examples, encoder, catalogue)
    steps = work / f"scorer-{_fingerprint(recipe, rows, start)}"
    if (finished := steps.with_suffix(".pt")).exists():
        network.load_state_dict(torch.load(finished, map_location="cpu", weights_only=True))
        return network.eval()

    _initialise(network, rows, start)
    objective = Objective(network, rows)
    trainer = Trainer(
        objective,
        _arguments(recipe, steps),
        collate,
        rows,
        optimizers=(_optimizer(network), None),
    )
    with redirect_stdout(sys.stderr):
        trainer.train(resume_from_checkpoint=last_whole_checkpoint(steps))
    trainer.accelerator.wait_for_everyone()
    network = network.cpu().eval()
    if trainer.is_world_process_zero():
        torch.save(network.state_dict(), content := io.BytesIO())
        write_whole(finished, content.getvalue())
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
    return digest.hexdigest()[:12]


def last_whole_checkpoint(folder: Path) -> str | None:
    """The Trainer writes its state last, so a folder without it was cut short."""
    whole = {}
    for state in folder.glob("checkpoint-*/trainer_state.json"):
        with suppress(ValueError, KeyError):
            whole[json.loads(state.read_bytes())["global_step"]] = str(state.parent)
    return whole[max(whole)] if whole else None
