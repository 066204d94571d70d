"""How often the `match` grader agrees with EVOUNA's human judges, beside plain containment.

Usage: python benchmarks/grader_agreement.py DATA [SPLIT]
"""

import re
import sys
from pathlib import Path
from statistics import mean

from hallucibot_guard.tools.rows import numbered_rows
from hallucibot_training.simulate.matching import matches


def normalised(text: str) -> str:
    return " ".join(re.sub(r"[^\w\s]|\b(a|an|the)\b", "", text.lower()).split())


def contains(question: str, output: str, answers: list[str]) -> bool:
    return any(normalised(answer) in normalised(output) for answer in answers)


def main(data: str, split: str = "test") -> None:
    for dataset in ("nq", "triviaqa"):
        judged = [
            ((row["question"], outcome["outputs"][0], row["answers"]), not outcome["wrong"])
            for path in Path(data, "outcomes").glob(f"{dataset}.*")
            for _, row in numbered_rows(path)
            for outcome in row["outcomes"]
            if row["split"] == split and outcome["source"] == "evouna"
            if not outcome.get("abstained")
        ]
        for grader in (contains, matches):
            marks = [(grader(*case), right) for case, right in judged]
            print(
                f"{dataset} ({len(marks)} answers), {grader.__name__}: "
                f"agrees on {mean(ours == right for ours, right in marks):.1%}; "
                f"{mean(not right for ours, right in marks if not ours):.1%} of its wrongs hold"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
