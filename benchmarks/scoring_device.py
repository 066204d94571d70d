"""The GPU's backends beside the CPU: how far their scores differ, and how fast they are.

Usage: python benchmarks/scoring_device.py DATA [--on-cpu]

DATA is a folder with outcomes/, whose validation questions are scored. With --on-cpu, the CPU runs
the GPU's graphs: that shows their agreement, and nothing of their speed.
"""

import random
import statistics
import sys
import time
from pathlib import Path

from hallucibot_guard import Guard
from hallucibot_guard.context.checker import CheckerModel, OnnxChecker
from hallucibot_guard.errors import DeviceError
from hallucibot_guard.inference import device
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_training.outcomes import data_files, read_outcomes

QUESTIONS, CLAIMS = 1000, 100
data, *flags = sys.argv[1:]
if on_cpu := flags == ["--on-cpu"]:
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    from support.devices import runner_on_the_cpu

    device.why_no_gpu, device.open_runner = lambda: None, runner_on_the_cpu

rows = [row for file in data_files(Path(data, "outcomes")) for _, row in read_outcomes(file)]
every = [row.as_question() for row in rows if row.split == "val"]
random.Random(0).shuffle(every)
questions = every[:QUESTIONS]
# A source's own sentence, that sentence with a word dropped, and another source's.
sources = [q.sources[0][:600] for q in every if q.sources and ". " in q.sources[0][:300]][:CLAIMS]
firsts = [source.split(". ")[0].split() for source in sources]
claims = [
    (w, w[: len(w) // 2] + w[len(w) // 2 + 1 :], firsts[n - 1])[n % 3] for n, w in enumerate(firsts)
]
CheckerModel().prepare()


def seconds(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def results(device):
    scorer, guard = OnnxScorer(device=device), Guard(checker=OnnxChecker(device=device))
    risks = [each.risk for each in scorer.predict_many(questions, None)]
    if not (on_cpu and device.kind == "cuda"):
        alone = statistics.median(seconds(scorer.predict, each, None) for each in questions)
        rate = len(questions) / seconds(scorer.predict_many, questions, None)
        print(
            f"{scorer.placement.where}: {1000 * alone:.2f} ms alone, {rate:,.0f} a second batched"
        )
    pairs = zip(claims, sources, strict=True)
    doubts = [guard.verify(" ".join(words) + ".", source).inconsistency for words, source in pairs]
    return {"risk": risks, "inconsistency": [each or 0 for each in doubts]}


expected = results(device.CPU)
for backend in ("onnxruntime", "torch"):
    try:
        found = results(device.Device("cuda", backend))
    except DeviceError as error:
        print(f"{backend}: {error}")
        continue
    for name, values in found.items():
        gaps = [abs(a - b) for a, b in zip(values, expected[name], strict=True)]
        print(
            f"{backend}, {name}: differs by {statistics.mean(gaps):.4f} on average, and by "
            f"{max(gaps):.4f} at most; {sum(gap > 0.02 for gap in gaps)} of {len(gaps)} over 0.02"
        )
