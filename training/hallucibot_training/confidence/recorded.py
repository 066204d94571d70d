"""Recorded answers of real LLMs, with how sure each was and whether it was wrong."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hallucibot_guard.tools.rows import numbered_rows
from hallucibot_guard.wire.logprobs import Token

WITH_TOKENS = ("triviaqa", "nq")
WITH_ONE_NUMBER = ("simpleqa", "mmlu")
WITH_A_JUDGE = ("triviaqa_ptrue", "truthfulqa_ptrue")


@dataclass(frozen=True, slots=True)
class Recorded:
    dataset: str
    split: str
    question: str
    model: str
    tokens: tuple[Token, ...]
    p_true: float | None
    wrong: bool


def read(data: Path, dataset: str) -> Iterator[Recorded]:
    """Where only a number was kept, the answer is one token."""
    for _, row in numbered_rows(data / f"confidence/{dataset}.jsonl.gz"):
        for each in row["answers"]:
            logprobs = each["logprobs"] or ()
            tokens = tuple(zip(each["tokens"] or ["X"], logprobs, strict=False))
            known = dataset, row["split"], row["question"], each["model"]
            yield Recorded(*known, tokens, each["p_true"], each["wrong"])
