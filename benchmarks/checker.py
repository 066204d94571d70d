"""The checker's figures on chat answers, pooled, and on three public sets that it never saw.

Usage: python benchmarks/checker.py DATA [CHECKER]
"""

import json
import sys
from pathlib import Path

from hallucibot_gateway.cli.verify import load_checker
from hallucibot_training.checker.rows import measure, read_datasets, rows_to_measure

UNSEEN, MOST_ROWS = ("mtrag", "ragtruth_summary", "fib"), 450


def main(data: Path, name: str | None = None) -> None:
    checker, chats = load_checker(name), read_datasets(data, ["chat_*"])
    del chats["chat_languages"]
    sets = {"chat": [row for rows in chats.values() for row in rows if row.split == "test"]}
    for dataset, rows in read_datasets(data, UNSEEN).items():
        sets[dataset] = rows_to_measure(rows, "test", MOST_ROWS)
    for dataset, rows in sets.items():
        print(dataset, json.dumps(measure(checker, rows, lambda: None)), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
