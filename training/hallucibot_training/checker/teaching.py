"""The chat checker's training loop. It keeps a running mean of the weights, which is what ships."""

import copy
import io
import math
import random
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from hallucibot_guard.inference.claim_model import GRAPH, ClaimModel, pack
from hallucibot_training.checker.graph import as_graph
from hallucibot_training.checker.lessons import Lesson
from hallucibot_training.checker.optimizer import RotatedAdam
from hallucibot_training.checker.reader import FROZEN_LAYERS, Reader
from hallucibot_training.files import write_whole

WARM_STEPS, SAVE_EVERY, MEAN_OVER = 20, 20, 250
LAST_SHARE = 0.05
"""Of the rate, which falls evenly."""
SIFT_EVERY, LEAST_CHANCE, PER_ERROR = 60, 0.1, 3.0
WORD_WEIGHT, SMOOTHING = 0.5, 0.01


def summed_loss(reader: Reader, tokenizer: Tokenizer, lesson: Lesson) -> tuple[Tensor, Tensor]:
    """Of the lesson's examples, and of their words."""
    device = reader.pool.weight.device
    packed = pack(tokenizer, lesson.pairs())
    rows = [row for row, _ in packed.outputs]
    logits = reader(
        {name: torch.from_numpy(each).to(device) for name, each in packed.inputs.items()}
    )
    sizes = [len(each.claims) for each in lesson.examples]
    worst = torch.stack([some.max() for some in logits[rows, 0].split(sizes)])
    wrong = worst.new_tensor([each.is_wrong for each in lesson.examples])
    wanted = wrong * (1 - 2 * SMOOTHING) + SMOOTHING
    stands_for = worst.new_tensor([each.stands_for for each in lesson.examples])
    weights, at_fault = torch.zeros(2, len(logits))
    owners = [(each, claim) for each in lesson.examples for claim in each.claims]
    for (example, claim), (row, spans) in zip(owners, packed.outputs, strict=True):
        first, (start, end) = row + 1, claim.fault or (0, 0)
        if spans and (claim.fault or not example.is_wrong):
            marks = torch.tensor([float(start < b and a < end) for a, b in spans])
            at_fault[first : first + len(spans)] = marks
            # A fault of one word weighs as much as one of ten.
            share = marks / marks.sum().clamp(min=1) + (1 - marks) / len(spans)
            weights[first : first + len(spans)] = share * example.stands_for
    return (
        binary_cross_entropy_with_logits(worst, wanted, stands_for, reduction="sum"),
        binary_cross_entropy_with_logits(
            logits[:, 1], at_fault.to(device), weights.to(device), reduction="sum"
        ),
    )


def teach(
    reader: Reader,
    tokenizer: Tokenizer,
    lessons: Sequence[Lesson],
    rate: float,
    batch_size: int,
    checkpoint: Path,
) -> tuple[Reader, float]:
    """Also gives the latest mean loss. A batch is so many lessons. It resumes from `checkpoint`."""
    reader.to("cuda" if torch.cuda.is_available() else "cpu").requires_grad_(False)
    for part in (*reader.layers[FROZEN_LAYERS:], reader.marks, reader.pool, reader.verdict):
        part.requires_grad_(True)
    mean, trained = copy.deepcopy(reader), [p for p in reader.parameters() if p.requires_grad]
    optimizer = RotatedAdam(trained)
    kept: dict[str, torch.nn.Module | torch.optim.Optimizer]
    kept, losses = {"reader": reader, "mean": mean, "optimizer": optimizer}, list[float]()
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        losses = saved["losses"]
        for name, each in kept.items():
            each.load_state_dict(saved[name])
    sieve = None
    for first in range(len(losses) * batch_size, len(lessons), batch_size):
        batch = lessons[first : first + batch_size]
        if not torch.cuda.is_available():
            if not sieve or len(losses) % SIFT_EVERY == 0:
                write_whole(checkpoint.with_name(GRAPH), as_graph(reader))
                sieve = ClaimModel(checkpoint.parent)
            batch = _unlearnt(sieve, batch, random.Random(len(losses))) or batch
        losses.append(_gradients(reader, tokenizer, batch))
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        left = 1 - (1 - LAST_SHARE) * first / len(lessons)
        optimizer.advance(rate * min(len(losses) / WARM_STEPS, 1) * left)
        optimizer.zero_grad()
        with torch.no_grad():
            for old, new in zip(mean.parameters(), reader.parameters(), strict=True):
                old.lerp_(new, 1 / min(1 + len(losses) / 4, MEAN_OVER))
        if len(losses) % SAVE_EVERY == 0:
            states, content = {name: each.state_dict() for name, each in kept.items()}, io.BytesIO()
            torch.save({**states, "losses": losses}, content)
            write_whole(checkpoint, content.getvalue())
            print(f"Step {len(losses):,}: loss {_latest(losses):.3f}", file=sys.stderr, flush=True)
    return mean.cpu(), _latest(losses)


def _unlearnt(sieve: ClaimModel, batch: Sequence[Lesson], rng: random.Random) -> list[Lesson]:
    """Most examples that the model already gets right are left out, and the others of them count
    for more. On a CPU, the int8 graph finds them in a seventh of the time that training takes."""
    found = []
    for lesson in batch:
        judged, kept = iter(sieve.run(lesson.pairs())), []
        for example in lesson.examples:
            worst = max(next(judged).against for _ in example.claims)
            error = abs(example.is_wrong - 1 / (1 + math.exp(-worst)))
            if rng.random() < (chance := min(LEAST_CHANCE + PER_ERROR * error, 1)):
                kept.append(replace(example, stands_for=1 / chance))
        found += [replace(lesson, examples=tuple(kept))] if kept else []
    return found


def _gradients(reader: Reader, tokenizer: Tokenizer, batch: Sequence[Lesson]) -> float:
    count, total = sum(each.stands_for for lesson in batch for each in lesson.examples), 0.0
    for lesson in batch:
        of_claims, of_words = summed_loss(reader, tokenizer, lesson)
        ((of_claims + WORD_WEIGHT * of_words) / count).backward()  # type: ignore[no-untyped-call]
        total += of_claims.item()
    return total / count


def _latest(losses: Sequence[float]) -> float:
    return sum(losses[-SAVE_EVERY:]) / max(len(losses[-SAVE_EVERY:]), 1)
