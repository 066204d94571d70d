"""Time for one 20-token question on one core, against RoBERTa-base in PyTorch.

Usage: python benchmarks/scoring_speed.py [BUNDLE]
"""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_guard.risk.scorer import score_question

QUESTION = "In which year did the Belgian cyclist who won the first stage of that race retire?"
ROBERTA = "FacebookAI/roberta-base"


def median_ms(run: Callable[[], object], times: int) -> float:
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        run()
        taken.append(time.perf_counter() - start)
    return 1000 * statistics.median(taken)


@torch.inference_mode()
def main() -> None:
    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(ROBERTA)
    roberta = AutoModelForSequenceClassification.from_pretrained(ROBERTA).eval()
    scorer = OnnxScorer(Path(sys.argv[1]) if sys.argv[1:] else None)
    print(f"{len(tokenizer(QUESTION).input_ids)} of RoBERTa's tokens; both times are from text")
    for _ in range(3):
        theirs = median_ms(lambda: roberta(**tokenizer(QUESTION, return_tensors="pt")), 30)
        ours = median_ms(lambda: score_question(scorer, Question(QUESTION), "gpt-4o", "all"), 2000)
        print(f"RoBERTa-base {theirs:.1f} ms, ours {ours:.3f} ms: {theirs / ours:.0f} times faster")


if __name__ == "__main__":
    main()
