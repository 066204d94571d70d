"""The chat checker's graph, which judges a batch of claims, each against a premise of its own.

The pairs' tokens lie end to end, so that padding costs nothing outside attention.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from hallucibot_guard.inference.batches import Batches
from hallucibot_guard.inference.device import CPU, Device
from hallucibot_guard.inference.session import new_session
from hallucibot_guard.inference.text_model import MAX_GAP, PROBE, read_tokenizer
from hallucibot_guard.tools.text import well_formed

GRAPH = "model.onnx"
MAX_PREMISE, MAX_CLAIM = 384, 320
"""In tokens."""
OPENS, CLOSES = 1, 2
BUCKETS, REACH = 256, 511

Mark = tuple[int, int, int]
"""Where some words start and end, and which kind they are. A later mark covers an earlier."""


@dataclass(frozen=True, slots=True)
class Pair:
    premise: str
    claim: str
    marks: tuple[Mark, ...] = ()
    premise_marks: tuple[Mark, ...] = ()


@dataclass(frozen=True, slots=True)
class Packed:
    inputs: dict[str, NDArray[Any]]
    outputs: list[tuple[int, list[tuple[int, int]]]]
    """For each pair, its row of the output, and the characters of the tokens in the next rows."""


@dataclass(frozen=True, slots=True)
class _Tokens:
    """Of one pair."""

    ids: list[int]
    marks: list[int]
    spans: list[tuple[int, int]]
    """The characters of the claim's tokens, which come last but for the closing one."""


def pack(tokenizer: Tokenizer, pairs: Sequence[Pair]) -> Packed:
    return _joined(_tokenized(tokenizer, pairs))


def _tokenized(tokenizer: Tokenizer, pairs: Sequence[Pair]) -> list[_Tokens]:
    """In one call, during which other threads can run."""
    texts = [well_formed(text) for pair in pairs for text in (pair.premise, pair.claim)]
    read, rows = tokenizer.encode_batch(texts, add_special_tokens=False), []
    for pair, premise, claim in zip(pairs, read[::2], read[1::2], strict=True):
        first, spans = [OPENS, *premise.ids[:MAX_PREMISE], CLOSES], claim.offsets[:MAX_CLAIM]
        marks = [0, *_by_token(pair.premise_marks, premise.offsets[:MAX_PREMISE]), 0]
        marks += [*_by_token(pair.marks, spans), 0]
        rows.append(_Tokens([*first, *claim.ids[:MAX_CLAIM], CLOSES], marks, spans))
    return rows


def _by_token(marks: Sequence[Mark], spans: Sequence[tuple[int, int]]) -> list[int]:
    kinds = {at: kind for start, end, kind in marks for at in range(start, end)}
    return [kinds.get(end - 1, 0) for _, end in spans]


def _joined(rows: Sequence[_Tokens]) -> Packed:
    ids, marks, wanted = (list[int]() for _ in range(3))
    outputs, lengths = [], [len(row.ids) for row in rows]
    for row in rows:
        last = len(ids) + len(row.ids) - 1
        outputs.append((len(wanted), row.spans))
        wanted += [len(ids), *range(last - len(row.spans), last)]
        ids += row.ids
        marks += row.marks
    at = np.arange(max(lengths))
    is_token = at < np.array(lengths)[:, None]
    distances = _bucket(at[:, None] - at)
    inputs = {
        "ids": np.array(ids, np.int64),
        "marks": np.array(marks, np.int64),
        "rows": is_token.cumsum().reshape(is_token.shape) - 1,
        "places": np.flatnonzero(is_token),
        "mask": np.where(is_token, 0, -1e4).astype(np.float32)[:, None, :],
        "buckets": np.arange(distances.min(), distances.max() + 1),
        "distances": distances - distances.min(),
        "wanted": np.array(wanted, np.int64),
    }
    return Packed(inputs, outputs)


def _bucket(distance: NDArray[Any]) -> NDArray[np.int64]:
    """DeBERTa's: exact for near tokens, and logarithmic beyond."""
    near = BUCKETS // 2
    far = np.ceil(np.log(np.maximum(abs(distance), 1) / near) / np.log(REACH / near) * (near - 1))
    found = np.where(abs(distance) <= near, distance, (far + near) * np.sign(distance))
    return np.asarray(np.clip(found + BUCKETS, 0, 2 * BUCKETS - 1), np.int64)


@dataclass(frozen=True, slots=True)
class Judgement:
    against: float
    """The log-odds that the premise does not support the claim."""
    words: tuple[tuple[int, int, float], ...] = ()
    """For each token, its characters in the claim, and the log-odds that the fault is there."""


class ClaimModel:
    def __init__(self, folder: Path, device: Device = CPU) -> None:
        session, self._tokenizer = new_session(folder / GRAPH), read_tokenizer(folder)

        def on_cpu(inputs: dict[str, Any]) -> Any:
            return session.run(None, inputs)[0]

        probe = pack(self._tokenizer, [Pair(*PROBE)]).inputs
        expected = on_cpu(probe)
        self._run, self.placement = device.place(
            on_cpu,
            folder / GRAPH,
            lambda runner: partial(runner.run, recurring=False),
            lambda run: np.allclose(run(probe)[0], expected[0], atol=MAX_GAP),
        )
        on_gpu = self.placement.where != "cpu"
        self._batches = Batches(self._judged, lambda row: len(row.ids), on_gpu=on_gpu)

    def run(self, pairs: Sequence[Pair]) -> list[Judgement]:
        return self._batches(_tokenized(self._tokenizer, pairs))

    def _judged(self, rows: list[_Tokens]) -> list[Judgement]:
        packed, found = _joined(rows), []
        logits = self._run(packed.inputs)
        for row, spans in packed.outputs:
            each = zip(spans, logits[row + 1 : row + 1 + len(spans), 1].tolist(), strict=True)
            words = tuple((start, end, logit) for (start, end), logit in each)
            found.append(Judgement(float(logits[row, 0]), words))
        return found
