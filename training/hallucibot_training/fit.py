"""The training loop, which resumes from its own checkpoint."""

import hashlib
import random
from collections.abc import Sequence
from pathlib import Path

import torch
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from hallucibot_guard.errors import InputError
from hallucibot_guard.risk.encoding import QuestionEncoder
from hallucibot_training.examples import Example
from hallucibot_training.network import RiskNetwork
from hallucibot_training.recipe import Recipe

CHECKPOINT_STEPS = 200
WARM_UP_SHARE = 0.06


def fit(
    examples: Sequence[Example], encoder: QuestionEncoder, recipe: Recipe, checkpoint: Path
) -> RiskNetwork:
    torch.manual_seed(recipe.seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    ids = [encoder.encode(e.question) for e in examples]
    labels = [_labels(e) for e in examples]
    batches = _batches([len(row) for row in ids], recipe)[: recipe.max_steps]
    network = RiskNetwork(recipe.encoder).to(device).train()
    optimizer = torch.optim.AdamW(
        [p for p in network.parameters() if p.requires_grad], weight_decay=0.01, fused=True
    )
    run = hashlib.sha256(repr((recipe, ids, labels)).encode()).hexdigest()
    done = _resume(checkpoint, run, network, optimizer)
    steps = len(batches)
    for step in tqdm(range(done, steps), "Training", steps, initial=done, mininterval=5):
        rate = min((step + 1) / (WARM_UP_SHARE * steps + 1), 1 - step / steps)
        optimizer.param_groups[0]["lr"] = recipe.learning_rate * rate
        rows = [torch.tensor(ids[i], device=device) for i in batches[step]]
        mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        logits = network(pad_sequence(rows, batch_first=True), mask)
        targets, weights = torch.tensor([labels[i] for i in batches[step]], device=device).unbind(1)
        torch.autograd.backward(binary_cross_entropy_with_logits(logits, targets, weights))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if (step + 1) % CHECKPOINT_STEPS == 0 or step + 1 == steps:
            state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
            torch.save({"run": run, "step": step + 1, **state}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
    return network.cpu().eval()


def _labels(example: Example) -> list[list[float]]:
    """Targets and weights, each in the order of the heads."""
    return [
        [example.wrong_share or 0.0, float(bool(example.factual))],
        [
            float(example.wrong_share is not None),
            0.0 if example.factual is None else example.factual_weight,
        ],
    ]


def _batches(lengths: Sequence[int], recipe: Recipe) -> list[list[int]]:
    """Rows of like length go together, so that little time is spent on padding."""
    rng = random.Random(recipe.seed)
    batches: list[list[int]] = []
    for _ in range(recipe.epochs):
        order = sorted(range(len(lengths)), key=lambda i: lengths[i] + 2 * rng.random())
        epoch = [order[i : i + recipe.batch_size] for i in range(0, len(order), recipe.batch_size)]
        rng.shuffle(epoch)
        batches += epoch
    return batches


def _resume(path: Path, run: str, network: RiskNetwork, optimizer: torch.optim.Optimizer) -> int:
    if not path.exists():
        return 0
    state = torch.load(path, map_location="cpu", weights_only=True)
    if state["run"] != run:
        raise InputError(f"{path} is from other data or settings. Delete it, or change --work.")
    network.load_state_dict(state["network"])
    optimizer.load_state_dict(state["optimizer"])
    return int(state["step"])
