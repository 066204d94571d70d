"""Running a bundle's fused graph, which takes a batch's questions end to end."""

import json
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from hallucibot_guard.risk.encoding import Encoded, Inputs, choice_table

LAYOUT = "codes"


class FusedGraph:
    def __init__(self, session: Any, graph: bytes) -> None:
        self.session = session
        place = json.loads(session.get_modelmeta().custom_metadata_map[LAYOUT])
        size = math.prod(place["shape"])
        self._codes = np.frombuffer(graph, np.int8, size, place["offset"]).reshape(place["shape"])
        self._alone = lru_cache(maxsize=None)(lambda length: _layout([length]))

    def logits(self, rows: Sequence[Encoded]) -> list[list[float]]:
        lengths = [len(row.ids) for row in rows]
        has_choices = any(row.choices for row in rows)
        inputs = {
            **(self._alone(lengths[0]) if len(rows) == 1 else _layout(lengths)),
            "codes": self._codes,
            "ids": np.array([each for row in rows for each in row.ids], np.int64),
            "rarity": np.array([each for row in rows for each in row.rarity], np.int64),
            "cues": np.array([row.cues for row in rows], np.float32),
            "choice_ids": choice_table(rows)
            if has_choices
            else np.empty((len(rows), 0, 0), np.int64),
        }
        found: list[list[float]] = self.session.run(None, inputs)[0].tolist()
        return found


def _layout(lengths: Sequence[int]) -> Inputs:
    """Which tokens are neighbours, and which belong to each question."""
    sizes = np.array(lengths, np.int64)
    ends, total = sizes.cumsum(), sum(lengths)
    starts, tokens, owners = ends - sizes, np.arange(total), np.arange(len(sizes)).repeat(sizes)
    windows = tokens[:, None] + (-1, 0, 1)
    windows[starts, 0] = windows[ends - 1, 2] = total
    shares = np.zeros((len(sizes), total), np.float32)
    shares[owners, tokens] = 1 / sizes[owners]
    rows = np.minimum(starts[:, None] + np.arange(max(lengths)), ends[:, None] - 1)
    return {"places": tokens - starts[owners], "windows": windows, "rows": rows, "shares": shares}
