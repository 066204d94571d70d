"""A transformer in ONNX form with its tokenizer, as NLI models and the embedders are."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from hallucibot_guard.errors import BundleError
from hallucibot_guard.inference.batches import Batches
from hallucibot_guard.inference.device import CPU, Device
from hallucibot_guard.inference.session import new_session
from hallucibot_guard.tools.text import well_formed

TOKENIZER = "tokenizer.json"
# Several times the noise of int8 arithmetic in a logit, and far less than any fault's effect.
MAX_GAP = 0.5
PROBE = ("The model was loaded a minute ago, and is warm.", "The model is warm.")
CPU_BATCH_GAP, GPU_BATCH_GAP = 0.001, 0.02
"""What rounding alone may move an output by."""
_FIELDS = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
_Run = Callable[[dict[str, Any]], Any]
Output = NDArray[np.float32]


def read_tokenizer(folder: Path) -> Tokenizer:
    try:
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    except Exception as error:  # noqa: BLE001 - it raises nothing narrower
        raise BundleError(f"{folder / TOKENIZER}: not a usable tokenizer: {error}") from None
    tokenizer.no_padding()
    tokenizer.no_truncation()
    # A typed "[SEP]" is text, and must not act as the special token.
    tokenizer.encode_special_tokens = True
    return tokenizer


class TextModel:
    """No output depends on another text. An int8 graph scales its activations over a whole batch,
    so on the CPU it takes one text a run."""

    def __init__(self, folder: Path, graph: str, max_tokens: int, device: Device = CPU) -> None:
        session = new_session(folder / graph)
        self._inputs = [given.name for given in session.get_inputs()]
        self._tokenizer = read_tokenizer(folder)
        self._tokenizer.enable_truncation(max_tokens)
        on_cpu: _Run = lambda inputs: session.run(None, inputs)[0]  # noqa: E731
        probes = self._tokenizer.encode_batch([PROBE, PROBE[1]])
        probe = self._padded(probes[:1])
        expected = on_cpu(probe)
        self._run, self.placement = device.place(
            on_cpu,
            folder / graph,
            lambda runner: partial(runner.run, recurring=False),
            lambda run: np.allclose(run(probe), expected, atol=MAX_GAP),
        )
        on_gpu = self.placement.where != "cpu"
        can_share = self._keeps_apart(probes, GPU_BATCH_GAP if on_gpu else CPU_BATCH_GAP)
        self._batches = Batches(self._together, len, on_gpu=on_gpu) if can_share else self._apart

    def run(self, text: str) -> Output:
        return self.run_many([text])[0]

    def run_many(self, texts: Sequence[str | tuple[str, str]]) -> list[Output]:
        """The graph's first output, for each text or pair."""
        given = [
            well_formed(t) if isinstance(t, str) else tuple(map(well_formed, t)) for t in texts
        ]
        return self._batches(self._tokenizer.encode_batch(given))

    def _keeps_apart(self, rows: list[Encoding], gap: float) -> bool:
        try:
            both = zip(self._together(rows), self._apart(rows), strict=True)
            return all(np.allclose(one, other, atol=gap) for one, other in both)
        except Exception:  # noqa: BLE001 - a graph may be made for a batch of one
            return False

    def _apart(self, rows: Sequence[Encoding]) -> list[Output]:
        return [self._together([row])[0] for row in rows]

    def _together(self, rows: list[Encoding]) -> list[Output]:
        """An output for each token loses its padding."""
        found = zip(self._run(self._padded(rows)), rows, strict=True)
        return [output[: len(row)] if output.ndim > 1 else output for output, row in found]

    def _padded(self, rows: Sequence[Encoding]) -> dict[str, Any]:
        shape = len(rows), max(map(len, rows))
        inputs = {name: np.zeros(shape, np.int64) for name in self._inputs}
        for name, values in inputs.items():
            for number, row in enumerate(rows):
                values[number, : len(row)] = getattr(row, _FIELDS[name])
        return inputs
