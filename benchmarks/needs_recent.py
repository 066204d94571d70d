"""How often `needs_recent` is right, on model-written questions that it was not tuned on.

python benchmarks/needs_recent.py
"""

import csv
import time
from collections import defaultdict
from pathlib import Path

from hallucibot_guard import Guard, load_policy
from hallucibot_guard.signals.recency import bundled_recency

HERE = Path(__file__).parent


def main() -> None:
    with (HERE / "needs_recent_questions.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    guard, policy = Guard(), load_policy(HERE / "needs_recent.yaml")
    results = defaultdict[tuple[str, str], list[bool]](list)
    for row in rows:
        is_recent = row["needs_recent"] == "1"
        is_right = (guard.decide(row["question"], policy).action == "warn") == is_recent
        for style in ("all", row["style"]):
            results["goes stale" if is_recent else "keeps", style].append(is_right)
    for (side, style), right in sorted(results.items()):
        print(f"{side:11} {style:8} {sum(right):3} of {len(right)}")
    start = time.process_time()
    for row in rows:
        bundled_recency().chance(row["question"])
    print(f"{1000 * (time.process_time() - start) / len(rows):.2f} ms a question")


if __name__ == "__main__":
    main()
