"""A transformer in ONNX form with its tokenizer, as NLI models and the embedders are."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from hallucibot_guard.errors import BundleError
from hallucibot_guard.inference.device import CPU, Device
from hallucibot_guard.inference.session import new_session
from hallucibot_guard.tools.text import well_formed

TOKENIZER = "tokenizer.json"
# Several times the noise of int8 arithmetic in a logit, and far less than any fault's effect.
MAX_GAP = 0.5
PROBE = ("The model was loaded a minute ago, and is warm.", "The model is warm.")
_Run = Callable[[dict[str, Any]], Any]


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
    """One text or pair a run, so that no padding is computed, and no output depends on another."""

    def __init__(self, folder: Path, graph: str, max_tokens: int, device: Device = CPU) -> None:
        session = new_session(folder / graph)
        self._inputs = [given.name for given in session.get_inputs()]
        self._tokenizer = read_tokenizer(folder)
        self._tokenizer.enable_truncation(max_tokens)
        on_cpu: _Run = lambda inputs: session.run(None, inputs)[0]  # noqa: E731
        probe = self._encoded(*PROBE)
        expected = on_cpu(probe)
        self._run, self.placement = device.place(
            on_cpu,
            folder / graph,
            lambda runner: partial(runner.run, recurring=False),
            lambda run: np.allclose(run(probe), expected, atol=MAX_GAP),
        )

    def run(self, text: str, pair: str | None = None) -> NDArray[np.float32]:
        """The graph's first output."""
        output: NDArray[np.float32] = self._run(self._encoded(text, pair))[0]
        return output

    def _encoded(self, text: str, pair: str | None) -> dict[str, Any]:
        found = self._tokenizer.encode(well_formed(text), pair and well_formed(pair))
        known = {
            "input_ids": found.ids,
            "attention_mask": found.attention_mask,
            "token_type_ids": found.type_ids,
        }
        return {name: np.array([known[name]], np.int64) for name in self._inputs}
