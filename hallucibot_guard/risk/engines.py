"""The ways to run a bundle. In none of them does a score depend on the rest of its batch."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

import numpy as np

from hallucibot_guard.cuda.choice import Runner
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.bundle import Bundle
from hallucibot_guard.risk.encoding import (
    CHOICE_TOKENS,
    MAX_CHOICES,
    CueEncoder,
    Inputs,
    QuestionEncoder,
    stacked,
)
from hallucibot_guard.risk.fused import FusedGraph
from hallucibot_guard.sessions import new_session

Rows = list[list[float]]
GPU_ROWS, LEAST_TOKENS = (1, 8, 64, 512), 32
T = TypeVar("T")


class Engine(Protocol):
    batch: int
    """How many questions it gains by taking at once."""

    def logits(self, questions: Sequence[Question]) -> Rows: ...


class PlainEngine:
    """The graph's int8 scales are shared by a whole batch, so each question runs alone."""

    batch = 1

    def __init__(self, bundle: Bundle, encoder: QuestionEncoder) -> None:
        self.session: Any = new_session(bundle.graph)
        self._encoder = encoder

    def logits(self, questions: Sequence[Question]) -> Rows:
        return [self.session.run(None, self._encoder.inputs(q))[0][0].tolist() for q in questions]


class FusedEngine:
    # A larger one no longer fits the processor's cache.
    batch = 16

    def __init__(self, fused: bytes, graph: bytes, encoder: CueEncoder) -> None:
        self.session: Any = new_session(fused, arena=False)
        self._graph, self._encoder = FusedGraph(self.session, graph), encoder

    def logits(self, questions: Sequence[Question]) -> Rows:
        rows = [self._encoder.encoded(question) for question in questions]
        return _in_batches(rows, lambda row: bool(row.choices), self.batch, self._graph.logits)


class GpuEngine:
    """Batches are padded to a few shapes, so that the GPU's plan for each is made once."""

    batch = GPU_ROWS[-1]

    def __init__(self, runner: Runner, encoder: QuestionEncoder, max_tokens: int) -> None:
        self._runner, self._encoder, self._max_tokens = runner, encoder, max_tokens

    def logits(self, questions: Sequence[Question]) -> Rows:
        rows = [self._encoder.inputs(question) for question in questions]
        return _in_batches(rows, self._bucket, self.batch, self._run)

    def _bucket(self, row: Inputs) -> tuple[int, bool]:
        tokens = max(LEAST_TOKENS, 1 << (row["input_ids"].shape[1] - 1).bit_length())
        return min(tokens, self._max_tokens), "choice_ids" in row and bool(row["choice_ids"].any())

    def _run(self, rows: Sequence[Inputs]) -> Rows:
        (tokens, has_choices), size = (
            self._bucket(rows[0]),
            next(n for n in GPU_ROWS if n >= len(rows)),
        )
        padded = {}
        for name, values in stacked(rows).items():
            shape = values.shape[1:] if name == "cues" else (tokens,)
            if name == "choice_ids":
                shape = (MAX_CHOICES, CHOICE_TOKENS) if has_choices else (1, 1)
                values = values[:, : shape[0], : shape[1]]
            padded[name] = np.zeros((size, *shape), values.dtype)
            padded[name][tuple(map(slice, values.shape))] = values
        found: Rows = self._runner.run(padded, recurring=True)[: len(rows)].tolist()
        return found


def cpu_engine(bundle: Bundle, encoder: QuestionEncoder) -> PlainEngine | FusedEngine:
    if bundle.fused and isinstance(encoder, CueEncoder):
        return FusedEngine(bundle.fused, bundle.graph, encoder)
    return PlainEngine(bundle, encoder)


def _in_batches(
    rows: Sequence[T], bucket: Callable[[T], object], size: int, run: Callable[[Sequence[T]], Rows]
) -> Rows:
    if len(rows) == 1:
        return run(rows)
    buckets, found = dict[object, list[int]](), dict[int, list[float]]()
    for number, row in enumerate(rows):
        buckets.setdefault(bucket(row), []).append(number)
    for numbers in buckets.values():
        for start in range(0, len(numbers), size):
            some = numbers[start : start + size]
            found.update(zip(some, run([rows[number] for number in some]), strict=True))
    return [found[number] for number in range(len(rows))]
