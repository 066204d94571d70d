"""Refit the trees of the rewrite's meaning guard.

Usage: python scripts/fit_meaning.py DATA
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from hallucibot_guard.meaning.guard import PATH
from hallucibot_training.meaning import edited, fit_trees, read_pairs

if __name__ == "__main__":
    pairs = [pair for pair in read_pairs(Path(sys.argv[1])) if not pair.is_test]
    trees = fit_trees([*pairs, *edited(pairs)])
    PATH.write_text(json.dumps(asdict(trees), separators=(",", ":")) + "\n")
