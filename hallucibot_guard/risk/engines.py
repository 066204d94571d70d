"""The ways to run a bundle. In none of them does a score depend on the rest of its batch."""

import json
import math
import threading
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain
from struct import Struct
from typing import Any, Protocol

import numpy as np

from hallucibot_guard.inference.device import Runner
from hallucibot_guard.inference.queue import in_batches
from hallucibot_guard.inference.session import bound_run, new_session
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.bundle import Bundle
from hallucibot_guard.risk.cues import CUES
from hallucibot_guard.risk.encoding import (
    CHOICE_TOKENS,
    MAX_CHOICES,
    CueEncoder,
    Encoded,
    Inputs,
    QuestionEncoder,
    choice_table,
    stacked,
)

Rows = list[list[float]]
GPU_ROWS, LEAST_TOKENS = (1, 8, 64, 512), 32
LAYOUT, CHOICE_AXES = "codes", ("choices", "choice_tokens")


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
    """A lone question without choices has a session of its own, which is planned for just that.
    Its inputs and output stay in place, so it serves one thread at a time."""

    # A larger one no longer fits the processor's cache.
    batch = 16

    def __init__(self, fused: bytes, graph: bytes, encoder: CueEncoder, outputs: int) -> None:
        self.session: Any = new_session(fused, arena=False)
        self._lone = new_session(fused, fixed={"batch": 1, **dict.fromkeys(CHOICE_AXES, 0)})
        self._encoder, self._output = encoder, np.zeros((1, outputs), np.float32)
        place = json.loads(self.session.get_modelmeta().custom_metadata_map[LAYOUT])
        size = math.prod(place["shape"])
        self._codes = np.frombuffer(graph, np.int8, size, place["offset"]).reshape(place["shape"])
        self._bound, self._lock = cache(self._bind), threading.Lock()

    def logits(self, questions: Sequence[Question]) -> Rows:
        rows = list(map(self._encoder.encoded, questions))
        if len(rows) == 1 and not rows[0].choices and self._lock.acquire(blocking=False):
            try:
                return [self._bound(len(rows[0].ids))(rows[0])]
            finally:
                self._lock.release()
        return in_batches(rows, lambda row: bool(row.choices), self.batch, self._together)

    def _together(self, rows: Sequence[Encoded]) -> Rows:
        """Either all of them have choices, or none."""
        inputs = self._layout([len(row.ids) for row in rows]) | {
            "ids": np.fromiter(chain(*[row.ids for row in rows]), np.int64),
            "rarity": np.fromiter(chain(*[row.rarity for row in rows]), np.int64),
            "cues": np.array([row.cues for row in rows], np.float32),
        }
        if rows[0].choices:
            inputs["choice_ids"] = choice_table(rows)
        found: Rows = self.session.run(None, inputs)[0].tolist()
        return found

    def _bind(self, length: int) -> Callable[[Encoded], list[float]]:
        """The run for one question of this length. Its inputs are fields of one buffer."""
        fields = [("ids", "q", length), ("rarity", "q", length), ("cues", "f", (1, CUES))]
        given, form = np.zeros((), fields), Struct(f"{2 * length}q{CUES}f")
        inputs = self._layout([length]) | {name: given[name] for name, *_ in fields}
        run = bound_run(self._lone, inputs, self._output)
        into, output = given.data, self._output[0].data

        def logits(row: Encoded) -> list[float]:
            form.pack_into(into, 0, *row.ids, *row.rarity, *row.cues)
            run()
            found: list[float] = output.tolist()
            return found

        return logits

    def _layout(self, lengths: Sequence[int]) -> Inputs:
        """The inputs that follow from the lengths alone, such as which tokens are neighbours."""
        sizes = np.array(lengths, np.int64)
        ends, total = sizes.cumsum(), sum(lengths)
        starts, tokens, owners = ends - sizes, np.arange(total), np.arange(len(sizes)).repeat(sizes)
        windows = tokens[:, None] + (-1, 0, 1)
        windows[starts, 0] = windows[ends - 1, 2] = total
        shares = np.zeros((len(sizes), total), np.float32)
        shares[owners, tokens] = 1 / sizes[owners]
        return {
            "codes": self._codes,
            "places": tokens - starts[owners],
            "windows": windows,
            "rows": np.minimum(starts[:, None] + np.arange(max(lengths)), ends[:, None] - 1),
            "shares": shares,
            "choice_ids": np.empty((len(sizes), 0, 0), np.int64),
        }


class GpuEngine:
    """Batches are padded to a few shapes, so that the GPU's plan for each is made once."""

    batch = GPU_ROWS[-1]

    def __init__(self, runner: Runner, encoder: QuestionEncoder, max_tokens: int) -> None:
        self._runner, self._encoder, self._max_tokens = runner, encoder, max_tokens

    def logits(self, questions: Sequence[Question]) -> Rows:
        rows = [self._encoder.inputs(question) for question in questions]
        return in_batches(rows, self._bucket, self.batch, self._run)

    def _bucket(self, row: Inputs) -> tuple[int, bool]:
        tokens = max(LEAST_TOKENS, 1 << (row["input_ids"].shape[1] - 1).bit_length())
        return min(tokens, self._max_tokens), "choice_ids" in row and bool(row["choice_ids"].any())

    def _run(self, rows: Sequence[Inputs]) -> Rows:
        tokens, has_choices = self._bucket(rows[0])
        size = next(n for n in GPU_ROWS if n >= len(rows))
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
        return FusedEngine(bundle.fused, bundle.graph, encoder, len(bundle.manifest.outputs))
    return PlainEngine(bundle, encoder)
