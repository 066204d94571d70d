"""Refit the model of which sentences assert something.

Usage: python scripts/fit_claims.py DATA
"""

import gzip
import json
import sys
from pathlib import Path

from hallucibot_guard.checks.assertion import WEIGHTS
from hallucibot_training.checker.assertions import fit_assertions
from hallucibot_training.checker.rows import read_datasets

if __name__ == "__main__":
    datasets = read_datasets(Path(sys.argv[1]), ["chat_*", "qa_feedback", "lss"])
    rows = [row for each in datasets.values() for row in each if row.split == "train"]
    fitted = json.dumps(fit_assertions(rows), separators=(",", ":"))
    WEIGHTS.write_bytes(gzip.compress(fitted.encode(), mtime=0))
