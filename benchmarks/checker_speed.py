"""The CPU time of checking a five-sentence answer on three passages, in checkouts that take turns.

Usage: python benchmarks/checker_speed.py DATA CHECKOUT...
"""

import json
import os
import random
import subprocess
import sys
from pathlib import Path
from statistics import median

from hallucibot_guard.checks.claims import claims_of
from hallucibot_training.checker.rows import read_datasets

ANSWERS, WARM_UP = 15, 1
WORKER = """
import json, sys, time
from hallucibot_guard import Guard
guard = Guard()
for line in sys.stdin:
    answer, passages, question = json.loads(line)
    start = time.process_time()
    guard.verify(answer, passages, question=question)
    print(time.process_time() - start, flush=True)
"""


def cases(data: Path) -> list[tuple[str, list[str], str | None]]:
    """Each answer draws on all three of its passages, which is the slow case."""
    datasets = read_datasets(data, ["chat_policies", "chat_products"]).values()
    rows = {
        row.source: (row, said)
        for each in datasets
        for row in each
        if not row.inconsistent and len(said := [c.sentence for c in claims_of(row.claim)]) > 1
    }
    rng, found = random.Random(0), []
    for _ in range(WARM_UP + ANSWERS):
        three = rng.sample(list(rows.values()), 3)
        answer = "\n".join([sentence for _, said in three for sentence in said[:2]][:5])
        found.append((answer, [row.source for row, _ in three], three[0][0].question))
    return found


def main(data: Path, checkouts: list[str]) -> None:
    workers = {
        checkout: subprocess.Popen(
            [sys.executable, "-c", WORKER],
            cwd=checkout,
            env={**os.environ, "PYTHONPATH": f".{os.pathsep}training"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        for checkout in checkouts
    }
    seconds: dict[str, list[float]] = {checkout: [] for checkout in checkouts}
    for case in cases(data):
        for checkout, worker in workers.items():
            assert worker.stdin and worker.stdout
            print(json.dumps(case), file=worker.stdin, flush=True)
            seconds[checkout].append(float(worker.stdout.readline()))
    for checkout, worker in workers.items():
        worker.communicate()
        print(f"{checkout}: median {1000 * median(seconds[checkout][WARM_UP:]):.0f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
