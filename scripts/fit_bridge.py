"""Fits the linear map from the multilingual embedder's vectors to the default embedder's.

Both models read the same English texts. The multilingual one gives a translation nearly the same
vector, so the map holds for its other languages too.

Usage: python scripts/fit_bridge.py DATA
"""

import random
import sys
from pathlib import Path

import numpy as np

from hallucibot_guard.retrieval.embedder import BRIDGE, Embedder, multilingual, unit
from hallucibot_guard.risk.scorer import is_foreign
from hallucibot_guard.tools.rows import numbered_rows

FROM_EACH, CHARACTERS, RIDGE = 900, 140, 0.3


def main(data: Path) -> None:
    texts = []
    for path in sorted(data.glob("traffic/*.jsonl.gz")):
        prompts = sorted({row["prompt"][:CHARACTERS] for _, row in numbered_rows(path)})
        random.Random(0).shuffle(prompts)
        texts += [text for text in prompts[:FROM_EACH] if not is_foreign(text)]
    embedder = Embedder()
    given = np.array([unit(multilingual().run(text).mean(0)) for text in texts])
    wanted = np.array([embedder.embed(text) for text in texts])
    bridge = np.linalg.solve(given.T @ given + RIDGE * np.eye(given.shape[1]), given.T @ wanted)
    # Vectors are scaled to length 1 afterwards, so the map's own scale need not be kept.
    np.savez_compressed(BRIDGE, codes=(127 * bridge / abs(bridge).max()).round().astype(np.int8))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
