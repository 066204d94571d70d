"""The ways to fill a value's slot: a copy of one operand, or a few steps of arithmetic.

A small network scores each step by how its operand fits the slot. It never sees the number that
the claim gives, so what it finds is a second opinion on that number. scripts/fit_reckoning.py
trains it.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hallucibot_guard.checks.reckoning.operands import Floats, Origin, Slot
from hallucibot_guard.checks.values import DAY, Value

WEIGHTS = Path(__file__).with_name("network.npz")
ROLES = ("start", "plus", "minus", "times", "over", "the last term times")
MAX_STEPS, BEAM, KEPT, REACH = 5, 60, 16, 12
"""`KEPT` ways of each length are found, at most. `REACH` is in log-odds below the best step."""
NEVER = np.float32(-1e4)
BARRED_TURNS = np.zeros((len(ROLES), len(ROLES)), np.float32)
BARRED_TURNS[[0, 3, 4], 5] = NEVER  # After anything but a sum, the last term is the whole.
ROUNDED = 0.2
"""What a way counts for if it only comes close to the value."""
LEAST_CHANCE = 1e-4
Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Network:
    weights: Mapping[str, Floats]
    words: Mapping[str, int]

    @classmethod
    def read(cls, path: Path) -> "Network":
        with np.load(path) as stored:
            weights = {name: stored[name].astype(np.float32) for name in stored if name != "words"}
            return cls(weights, {word: n for n, word in enumerate(stored["words"].tolist())})

    def write(self, path: Path) -> None:
        halves: dict[str, Any] = {name: w.astype(np.float16) for name, w in self.weights.items()}
        np.savez_compressed(path, words=[*self.words], **halves)

    def scores(self, slot: Slot) -> tuple[Floats, Floats]:
        """Of each operand in each role, and last as a copy. Then of each number of steps."""
        w = self.weights
        said = w["slot_words"][self.known(slot.words)].sum(0)
        near = np.array([w["operand_words"][self.known(each)].sum(0) for each in slot.neighbours])
        context = np.maximum(slot.traits @ w["traits"] + said, 0)
        hidden = np.maximum(slot.fits @ w["fits"] + near + context @ w["context"], 0)
        hidden = hidden + np.maximum(hidden @ w["inner"] + hidden.max(0) @ w["rivals"], 0)
        return hidden @ w["roles"], (context + hidden.max(0)) @ w["lengths"]

    def known(self, words: Iterable[str]) -> list[int]:
        return sorted({self.words[word] for word in words if word in self.words})


@cache
def bundled() -> Network:
    return Network.read(WEIGHTS)


@dataclass(frozen=True, slots=True)
class Ways:
    """Those that give the slot's value."""

    steps: Integers
    """[way, step]: the operand's number times that of all roles, plus the role's. Then -1."""
    is_rounded: NDArray[np.bool_]
    chances: Floats


@dataclass(frozen=True, slots=True)
class Reckoning:
    unlikeliness: float
    """From 0 for a value that is certain, to 1 for one that no way gives."""
    operands: list[Origin]
    """Those of the likeliest way."""


def reckoned(slot: Slot) -> Reckoning:
    ways = ways_to(slot, bundled())
    chances = ways.chances * np.where(ways.is_rounded, ROUNDED, 1)
    steps = ways.steps[chances.argmax()] if len(chances) else ()
    return Reckoning(
        round(math.log(min(chances.sum() + LEAST_CHANCE, 1), LEAST_CHANCE), 4),
        [slot.origins[slot.owners[step // len(ROLES)]] for step in steps if step >= 0],
    )


def barred(slot: Slot) -> NDArray[np.bool_]:
    """[last operand, next operand, role]: the steps that change nothing or repeat a value."""
    x = slot.amounts[:, None]
    is_idle = np.hstack([np.ones_like(x, bool), x == 0, x == 0, *[(x == 0) | (x == 1)] * 3])
    found: NDArray[np.bool_] = is_idle | (slot.owners[:, None] == slot.owners)[..., None]
    return found


def ways_to(slot: Slot, network: Network, most_steps: int = MAX_STEPS) -> Ways:
    """A beam search, in which no value is used twice."""
    (roles, lengths), w, count = network.scores(slot), network.weights, len(slot.amounts)
    after = np.where(barred(slot), NEVER, roles[:, :-1] + slot.links @ w["links"])
    turns = w["turns"] + BARRED_TURNS
    steps, scores = len(ROLES) * np.arange(count)[:, None], roles[:, 0]
    totals = last = slot.amounts
    is_used = same_value = slot.owners[:, None] == slot.owners
    found = [_ended(slot.value, steps, totals, roles[:, -1] + lengths[0])]
    for length in range(1, most_steps):
        operand, role = np.divmod(steps[:, -1], len(ROLES))
        grown = after[operand] + (scores[:, None] + turns[role])[:, None]
        grown[is_used] = NEVER
        flat = grown.ravel()
        if not len(places := np.flatnonzero(flat > max(flat.max() - REACH, NEVER / 2))):
            break
        way, step = np.divmod(places, count * len(ROLES))
        operand, role = np.divmod(step, len(ROLES))
        a, b, term = totals[way], slot.amounts[operand], last[way]
        over = a / np.where(b, b, 1)
        totals = np.choose(role, (a, a + b, a - b, a * b, over, a + term * (b - 1)))
        last = np.choose(role, (a, b, -b, totals, totals, term * b))
        steps, scores = np.hstack([steps[way], step[:, None]]), flat[places]
        found.append(_ended(slot.value, steps, totals, scores + lengths[length]))
        best = _best(scores, BEAM)
        is_used = is_used[way[best]] | same_value[operand[best]]
        steps, scores, totals, last = steps[best], scores[best], totals[best], last[best]
    steps, is_rounded, scores = map(np.concatenate, zip(*found, strict=True))
    return Ways(steps, is_rounded, np.exp(scores - _of_all_ways(roles, after, turns, lengths)))


def _of_all_ways(*scores: Floats) -> float:
    """The logarithm of their summed weights. It counts those that come back to a value too."""
    roles, after, turns, lengths = (np.exp(each, dtype=float) for each in scores)
    ahead, masses = roles[:, 0] * turns[0][:, None], [roles[:, -1].sum()]
    for _ in range(1, MAX_STEPS):
        reached = (ahead[:, None] @ after.transpose(2, 0, 1))[:, 0]
        masses.append(reached.sum())
        ahead = turns.T @ reached
    return math.log(lengths @ masses)


def _ended(
    value: Value, steps: Integers, totals: NDArray[np.float64], scores: Floats
) -> tuple[Integers, NDArray[np.bool_], Floats]:
    """The likeliest of those that give the value. A difference may be taken either way round."""
    if value.is_moment:
        period = {"date": 366, "month": 12, "weekday": 7}.get(value.kind, DAY)
        gap = (abs(totals) - value.amount) % (period / 2 if value.either_half else period)
        slack = 1e-6
    else:
        gap = abs(abs(totals) - value.figure)
        digit = 10.0 ** -len(f"{value.figure:.4f}".rstrip("0").partition(".")[2])
        # A result may be rounded up or down, as for a number of boxes.
        slack = digit * (0.501 if steps.shape[1] == 1 else 0.999)
        slack = 0.1 * value.figure if value.is_rough else slack
    kept = np.flatnonzero(gap <= slack)
    kept = kept[_best(scores[kept], KEPT)]
    padded = np.full((len(kept), MAX_STEPS), -1)
    padded[:, : steps.shape[1]] = steps[kept]
    return padded, gap[kept] > 1e-6, scores[kept]


def _best(scores: Floats, count: int) -> Integers:
    is_all = len(scores) <= count
    return np.arange(len(scores)) if is_all else np.argpartition(-scores, count)[:count]
