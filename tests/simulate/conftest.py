import json
from pathlib import Path

import pytest

from support.quiz import quiz_master


@pytest.fixture
def simulate(cli, upstream):
    """Runs on `questions` of a team's own, whose answer is always Paris."""
    upstream.script(quiz_master())

    def run(*flags, questions=2, answer=None):
        if answer:
            upstream.script(quiz_master(answer))
        rows = [f"which city is number {number}?,Paris" for number in range(questions)]
        Path("quiz.csv").write_text("\n".join(["question,answer", *rows]))
        given = ["--model", "m", "--base-url", upstream.url, "--input", "quiz.csv", "--out", "sim"]
        result = cli("simulate", *given, *flags)
        files = sorted(Path("sim/outcomes").glob("*.jsonl"))
        result.rows = [json.loads(line) for f in files for line in f.read_text().splitlines()]
        return result

    return run
