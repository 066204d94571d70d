"""The GPU's backends beside the CPU: how fast they are, and how far their scores differ.

Usage: python benchmarks/scoring_device.py [DATA] [--on-cpu]

DATA is a folder with outcomes/, whose validation questions are scored. Without it, the questions
are made up. With --on-cpu, the CPU runs the GPU's graphs: that shows their agreement, and nothing
of their speed.
"""

import argparse
import itertools
import random
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from serving.answers import ANSWER, SOURCE
from serving.load import QUESTIONS

from hallucibot_guard import Guard
from hallucibot_guard.context.checker import OnnxChecker
from hallucibot_guard.errors import DeviceError
from hallucibot_guard.inference import device
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_training.outcomes import data_files, read_outcomes

SCORED, CLAIMS, AT_ONCE, SECONDS = 1000, 100, 32, 3
Claims = list[tuple[str, str]]


def inputs(data: Path | None) -> tuple[list[Question], Claims]:
    if data:
        rows = [row for file in data_files(data / "outcomes") for _, row in read_outcomes(file)]
        every = [row.as_question() for row in rows if row.split == "val"]
        random.Random(0).shuffle(every)
        sources = [q.sources[0][:600] for q in every if q.sources and ". " in q.sources[0][:300]]
    else:
        every = list(map(Question, itertools.islice(QUESTIONS, SCORED)))
        sources = list(map(" ".join, itertools.pairwise(SOURCE.splitlines())))
    # A source's own sentence, that sentence with a word dropped, and another source's.
    firsts = [source.split(". ")[0].split() for source in sources[:CLAIMS]]
    claims = [
        (w, w[: len(w) // 2] + w[len(w) // 2 + 1 :], firsts[n - 1])[n % 3]
        for n, w in enumerate(firsts)
    ]
    return every[:SCORED], [(" ".join(w) + ".", s) for w, s in zip(claims, sources, strict=False)]


def seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def answers_a_second(guard: Guard, at_once: int) -> float:
    """Of five sentences. Each has another question, so that none is remembered."""
    began, numbers = time.perf_counter(), itertools.count()

    def work(_: int) -> None:
        while time.perf_counter() < began + SECONDS:
            guard.verify(ANSWER, SOURCE, question=f"What is known? ({began}, {next(numbers)})")

    with ThreadPoolExecutor(at_once) as threads:
        list(threads.map(work, range(at_once)))
    return next(numbers) / (time.perf_counter() - began)


def results(
    place: device.Device, questions: list[Question], claims: Claims, *, is_timed: bool
) -> dict[str, list[float]]:
    scorer, guard = OnnxScorer(device=place), Guard(checker=OnnxChecker(device=place))
    risks = [each.risk for each in scorer.predict_many(questions, None)]
    doubts = [guard.verify(claim, source).inconsistency or 0 for claim, source in claims]
    if is_timed:
        alone = statistics.median(seconds(scorer.predict, each, None) for each in questions)
        rate = len(questions) / seconds(scorer.predict_many, questions, None)
        one, many = (answers_a_second(guard, at_once) for at_once in (1, AT_ONCE))
        print(
            f"{scorer.placement.where}: a score in {1000 * alone:.2f} ms, and {rate:,.0f} questions"
            f" a second; {one:,.1f} checked answers a second, and {many:,.1f} {AT_ONCE} at a time"
        )
    return {"risk": risks, "inconsistency": doubts}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path)
    parser.add_argument("--on-cpu", action="store_true")
    options = parser.parse_args()
    if options.on_cpu:
        sys.path.append(str(Path(__file__).parents[1] / "tests"))
        from support.devices import runner_on_the_cpu

        device.why_no_gpu, device.open_runner = lambda: None, runner_on_the_cpu
    given, is_timed = inputs(options.data), not options.on_cpu
    expected = results(device.CPU, *given, is_timed=is_timed)
    for backend in ("onnxruntime", "torch"):
        try:
            found = results(device.Device("cuda", backend), *given, is_timed=is_timed)
        except DeviceError as error:
            print(f"{backend}: {error}")
            continue
        for name, values in found.items():
            gaps = [abs(a - b) for a, b in zip(values, expected[name], strict=True)]
            print(
                f"{backend}, {name}: differs by {statistics.mean(gaps):.4f} on average, and by "
                f"{max(gaps):.4f} at most; {sum(g > 0.02 for g in gaps)} of {len(gaps)} over 0.02"
            )


if __name__ == "__main__":
    main()
