"""Trains the network that tells how a value in a claim comes about.

Nobody labelled the arithmetic. Each round searches for the ways that give each value. It then
makes those of the faithful values likelier, and those of the planted ones less likely.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, relu

from hallucibot_guard.checks.claims import Claim
from hallucibot_guard.checks.cues import MAX_VALUES, Known
from hallucibot_guard.checks.evidence import Evidence
from hallucibot_guard.checks.premises import as_asked, reading_of
from hallucibot_guard.checks.reckoning.operands import ORIGINS, Slot
from hallucibot_guard.checks.reckoning.ways import (
    BARRED_TURNS,
    MAX_STEPS,
    NEVER,
    ROLES,
    ROUNDED,
    Network,
    barred,
    ways_to,
)
from hallucibot_guard.checks.values import Value, values_of
from hallucibot_guard.wire.sources import as_prose
from hallucibot_training.checker.lessons import Example, by_question, examples_of
from hallucibot_training.checker.rows import Labelled

WIDTH, WORDS, BATCH, DECAY, DROPOUT = 64, 300, 64, 0.1, 0.2
MAX_WAYS, BESIDE_A_VALUE, AGAINST = 80, 14, 2.0
ROUNDS = ((2, 3e-3, 1e-9), (3, 3e-3, 1e-7), (5, 2e-3, 1e-5), (5, 7e-4, 1e-4))
"""The most steps to search, the learning rate, and the chance that any value has without a way.
That starts low, or else no arithmetic would be likely enough to be learnt."""
EPOCHS, PLAIN_COPIES = 3, 0.25
"""In each round, and the share that is kept of the values that a source gives as they stand."""


@dataclass
class Case:
    slot: Slot
    is_wrong: bool
    ways: np.ndarray = field(default_factory=lambda: np.empty((0, MAX_STEPS + 1), np.int16))
    """The steps of those that searches have found, and whether each is rounded."""

    def search(self, network: Network, most_steps: int) -> None:
        found = ways_to(self.slot, network, most_steps)
        new = np.column_stack([found.steps, found.is_rounded])[np.argsort(-found.chances)]
        every = np.concatenate([new.astype(np.int16), self.ways])
        first = np.unique(every.view(f"V{2 * every.shape[1]}"), return_index=True)[1]
        self.ways = every[np.sort(first)[:MAX_WAYS]]


def cases_in(rows: Sequence[Labelled]) -> Iterator[Case]:
    for group in by_question(rows):
        evidence, asked = Evidence([as_prose(group[0].source)]), as_asked(group[0].question or "")
        operands = Known(evidence, asked).operands
        for example in examples_of(group):
            said = example.claims[0]
            if wanted := _labelled_values(example):
                claim, previous = Claim(said.text, 0, said.text), "".join(said.earlier[-1:])
                reading = reading_of(claim, previous, evidence, asked)
                slots = operands.slots(reading, wanted, said.earlier)
                yield from (Case(slot, example.is_wrong) for slot in slots)


def _labelled_values(example: Example) -> list[Value]:
    """All of a faithful claim's, or the one that is a planted fault by itself."""
    said, *others = example.claims
    values, (start, end) = [*values_of(said.text)][:MAX_VALUES], said.fault or (0, 0)
    if not example.is_wrong:
        return values
    found = [value for value in values if value.start < end and start < value.end]
    if others or len(found) != 1:
        return []
    return found if end - start <= found[0].end - found[0].start + BESIDE_A_VALUE else []


def fit(cases: Sequence[Case]) -> Network:
    rng, _ = random.Random(0), torch.manual_seed(0)
    cases = [c for c in cases if not _is_written(c.slot) or rng.random() < PLAIN_COPIES]
    cases.sort(key=lambda case: len(case.slot.amounts) + 4 * rng.random())
    learner = Learner(cases)
    optimizer = torch.optim.AdamW(learner.parameters(), weight_decay=DECAY)
    for number, (most_steps, rate, floor) in enumerate(ROUNDS, 1):
        network, losses = learner.network(), []
        for case in cases:
            case.search(network, min(most_steps, 2) if _is_written(case.slot) else most_steps)
        batches = [batch_of(network, cases[n : n + BATCH]) for n in range(0, len(cases), BATCH)]
        optimizer.param_groups[0]["lr"] = rate
        for batch in (b for _ in range(EPOCHS) for b in rng.sample(batches, len(batches))):
            loss = _loss(learner(batch), batch["is_wrong"], floor)
            loss.backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(learner.parameters(), 2)
            optimizer.step()
            optimizer.zero_grad()
            losses.append(loss.item())
        print(f"Round {number}: loss {np.mean(losses[-len(batches) :]):.3f}", file=sys.stderr)
    return learner.network()


def _is_written(slot: Slot) -> bool:
    wanted = slot.value.amount if slot.value.is_moment else slot.value.figure
    return bool((slot.amounts[slot.fits[:, ORIGINS.index("source")] > 0] == wanted).any())


class Learner(nn.Module):
    """`Network` in PyTorch, for a batch of slots whose ways are known."""

    def __init__(self, cases: Sequence[Case]) -> None:
        super().__init__()
        slot = cases[0].slot
        seen = Counter(w for c in cases for w in {*c.slot.words}.union(*c.slot.neighbours))
        common = sorted(seen, key=lambda word: (-seen[word], word))[:WORDS]
        self.words = {word: number for number, word in enumerate(common)}
        shapes = {
            "traits": (len(slot.traits), WIDTH),
            "fits": (slot.fits.shape[1], WIDTH),
            **dict.fromkeys(("slot_words", "operand_words"), (len(common), WIDTH)),
            **dict.fromkeys(("context", "inner", "rivals"), (WIDTH, WIDTH)),
            "roles": (WIDTH, len(ROLES) + 1),
            "lengths": (WIDTH, MAX_STEPS),
            "links": (slot.links.shape[2], len(ROLES)),
            "turns": (len(ROLES), len(ROLES)),
        }
        spread = {name: 0.01 if "words" in name else 0.07 for name in shapes}
        self.w = nn.ParameterDict({n: spread[n] * torch.randn(s) for n, s in shapes.items()})

    def network(self) -> Network:
        return Network({n: w.detach().numpy().copy() for n, w in self.w.items()}, self.words)

    def forward(self, given: dict[str, Tensor]) -> Tensor:
        """For each slot, the chances of its exact ways and of its rounded ones."""
        roles, lengths = self._scores(given)
        after = roles[:, None, :, :-1] + given["links"].float() @ self.w["links"]
        after = after.masked_fill(given["barred"], float(NEVER))
        turns = self.w["turns"] + torch.from_numpy(BARRED_TURNS)

        steps, is_rounded = given["ways"][..., :-1].long(), given["ways"][..., -1]
        is_step, row = steps >= 0, torch.arange(len(steps))[:, None, None]
        operand, role = steps.clamp(min=0) // len(ROLES), steps.clamp(min=0) % len(ROLES)
        count = is_step.sum(-1).clamp(min=1)
        later = after[row, operand[..., :-1], operand[..., 1:], role[..., 1:]]
        later = (later + turns[role[..., :-1], role[..., 1:]]) * is_step[..., 1:]
        first = roles[row[..., 0], operand[..., 0], torch.where(count == 1, len(ROLES), 0)]
        weights = (first + later.sum(-1) + lengths.gather(1, count - 1)).double().exp()
        found = torch.stack([(weights * (is_rounded == kind)).sum(1) for kind in (0, 1)], 1)
        return (found / _of_all_ways(roles, after, turns, lengths)[:, None]).float()

    def _scores(self, given: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        def summed(table: str) -> Tensor:
            ids = given[table].long()
            counts = dropout((ids >= 0).float(), DROPOUT, self.training)
            return nn.functional.embedding_bag(
                ids.clamp(min=0).flatten(0, -2),
                w[table],
                mode="sum",
                per_sample_weights=counts.flatten(0, -2),
            ).view(*ids.shape[:-1], WIDTH)

        w, is_real = self.w, given["fits"][..., : len(ORIGINS)].sum(-1, keepdim=True)
        context = relu(given["traits"] @ w["traits"] + summed("slot_words"))
        own = given["fits"] @ w["fits"] + summed("operand_words")
        hidden = relu(own + (context @ w["context"])[:, None])
        hidden = dropout(hidden, DROPOUT, self.training) * is_real
        rivals = hidden.amax(1, keepdim=True) @ w["rivals"]
        hidden = (hidden + relu(hidden @ w["inner"] + rivals)) * is_real
        roles = hidden @ w["roles"] + (1 - is_real) * float(NEVER)
        return roles, (context + hidden.amax(1)) @ w["lengths"]


def _of_all_ways(*scores: Tensor) -> Tensor:
    roles, after, turns, lengths = (each.double().exp() for each in scores)
    ahead, masses = roles[:, None, :, 0] * turns[0][:, None], [roles[..., -1].sum(1)]
    after = after.permute(0, 3, 1, 2).contiguous()
    for _ in range(1, MAX_STEPS):
        reached = (ahead[:, :, None] @ after)[:, :, 0]
        masses.append(reached.sum((1, 2)))
        ahead = turns.T @ reached
    return (torch.stack(masses, 1) * lengths).sum(1)


def _loss(chances: Tensor, is_wrong: Tensor, floor: float) -> Tensor:
    given = (chances @ torch.tensor([1, ROUNDED]) + floor).log()
    against = torch.log1p(-0.99 * chances[:, 0].clamp(max=1))
    return -torch.where(is_wrong, AGAINST * against, given).mean()


def batch_of(network: Network, cases: Sequence[Case]) -> dict[str, Tensor]:
    def ids(lists: Sequence[list[str]]) -> np.ndarray:
        return _padded([np.array(network.known(each), np.int16) for each in lists], -1)

    slots = [case.slot for case in cases]
    arrays = {
        **{n: _padded([getattr(slot, n) for slot in slots]) for n in ("traits", "fits", "links")},
        "slot_words": ids([slot.words for slot in slots]),
        "operand_words": _padded([ids(slot.neighbours) for slot in slots], -1),
        "barred": _padded([barred(slot) for slot in slots], True),
        "ways": _padded([case.ways for case in cases], -1),
        "is_wrong": np.array([case.is_wrong for case in cases]),
    }
    return {name: torch.from_numpy(each) for name, each in arrays.items()}


def _padded(arrays: Sequence[np.ndarray], fill: int = 0) -> np.ndarray:
    shape = np.max([each.shape for each in arrays], 0).clip(1)
    whole = np.full((len(arrays), *shape), fill, arrays[0].dtype)
    for row, each in zip(whole, arrays, strict=True):
        row[tuple(map(slice, each.shape))] = each
    return whole
