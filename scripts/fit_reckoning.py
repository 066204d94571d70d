"""Refit the network that tells how a value in a claim comes about.

Usage: python scripts/fit_reckoning.py DATA
"""

import sys
from pathlib import Path

from hallucibot_guard.checks.reckoning.ways import WEIGHTS
from hallucibot_training.checker.reckoning import cases_in, fit
from hallucibot_training.checker.rows import read_datasets
from hallucibot_training.checker.written import written_rows

if __name__ == "__main__":
    datasets = read_datasets(Path(sys.argv[1]), ["chat_*"])
    del datasets["chat_languages"]
    rows = [row for each in datasets.values() for row in each if row.split == "train"]
    fit([*cases_in([*rows, *written_rows()])]).write(WEIGHTS)
