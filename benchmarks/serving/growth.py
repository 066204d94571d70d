"""Time and memory at the usual size of a prompt, a folder and an audit log, and at ten times it.

Usage: python benchmarks/serving/growth.py

It exits with 1 if any cost grows much faster than the size does.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import servers
import uvloop
from load import QUESTIONS, hammer, percentile, request

from hallucibot_guard.audit.store import AuditStore

sys.path.append(str(servers.ROOT / "benchmarks"))
# Ten, and room for noise.
MOST_GROWTH = 15
_DICE = random.Random(0)
_WORDS = ["".join(_DICE.choices("aeioubcdglmnprst", k=_DICE.randint(2, 9))) for _ in range(20_000)]
Costs = dict[str, float]


def prose(characters: int) -> str:
    """Its words are as unevenly common as a language's."""
    words = [_WORDS[int(len(_WORDS) ** _DICE.random()) - 1] for _ in range(characters // 7)]
    sentences = (" ".join(words[n : n + 15]) + "." for n in range(0, len(words), 15))
    return "".join(each + (" " if n % 5 else "\n\n") for n, each in enumerate(sentences, 1))


def served(gateway: servers.Server, make=request) -> Costs:
    replies = uvloop.run(hammer(gateway.port, 1, 4, make))
    assert {reply.status for reply in replies} == {200}
    median = percentile([1000 * reply.seconds for reply in replies], 50)
    return {"request, ms": median, "start, s": gateway.seconds_to_ready, "MB": gateway.megabytes()}


def prompt_characters(folder: Path, target: int, size: int) -> Costs:
    text = prose(size)
    with servers.ours(folder, target) as gateway:
        return served(gateway, lambda: request(text=f"{text}\n\nQuestion: {next(QUESTIONS)}"))


def files_of_10_kb(folder: Path, target: int, size: int) -> Costs:
    (folder / "docs").mkdir()
    for number in range(size):
        (folder / f"docs/{number}.md").write_text(prose(10_000))
    policy = {"score": "all", "rules": [{"name": "r", "action": "escalate", "retriever": "docs"}]}
    retrievers = {"docs": {"type": "local", "path": "docs"}}
    with servers.ours(folder, target, policy, retrievers=retrievers) as gateway:
        return served(gateway, lambda: request(text=f"What is {prose(60)[:-2]}?"))


def audit_records(folder: Path, target: int, size: int) -> Costs:
    from console import fill

    fill(AuditStore(f"sqlite:///{folder}/audit.db"), size)
    with servers.ours(folder, target) as gateway:
        costs = served(gateway)
    command, began = [sys.executable, "-m", "hallucibot_gateway", "audit", "export"], time.time()
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return costs | {"export, s": time.time() - began}


def main() -> None:
    os.sched_setaffinity(0, {servers.LOAD_CORE})
    worst = 0.0
    for measure, usual in (
        (prompt_characters, 20_000),
        (files_of_10_kb, 200),
        (audit_records, 30_000),
    ):
        small, large = map(partial(_in_a_folder, measure), (usual, 10 * usual))
        cells = (f"{name} {small[name]:.1f} to {large[name]:.1f}" for name in small)
        print(f"{usual:,} to {10 * usual:,} {measure.__name__}: {'; '.join(cells)}", flush=True)
        worst = max(worst, *(large[name] / small[name] for name in small))
    raise SystemExit(worst > MOST_GROWTH)


def _in_a_folder(measure, size: int) -> Costs:
    with tempfile.TemporaryDirectory() as scratch, servers.upstream(Path(scratch)) as target:
        return measure(Path(scratch), target.port, size)


if __name__ == "__main__":
    main()
