"""The upstream alone, LiteLLM's proxy, Portkey's gateway and ours, on the same core.

Usage: python benchmarks/serving/compare.py [--seconds 3] [--rounds 10] [--before DIR] [NAME...]

It needs Linux, two cores and npm. All run at once, and take short turns under load, so that a
machine whose speed wanders treats them alike. `--before` adds another checkout of this project.
The names are `litellm`, `portkey` and `ours`; without any, all three run.
"""

import argparse
import os
import random
import sqlite3
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import answers
import servers
import uvloop
from load import Reply, hammer, percentile, request
from servers import Server

CHUNKS, CONNECTIONS, STARTS = 200, 32, 5
# Node compiles what runs often, and is several times slower until it has.
WARM_REQUESTS, WARM_SECONDS = 8000, 30
RATE, READY, MEMORY = "Requests a second", "Time to ready, s", "Resident memory, MB"
CHECKS = ("confidence", "grounding")
LATENCIES = ("Latency p50, ms", "Latency p99, ms", "First token p50, ms")


@dataclass
class Runner:
    server: Server
    sent: int = 0
    found: dict[str, list[float]] = field(default_factory=partial(defaultdict, list))
    verdicts: set[str | None] = field(default_factory=set)

    async def run(self, connections: int, seconds: float, **fields: object) -> list[Reply]:
        making = partial(request, self.server.headers, **fields)
        replies = await hammer(self.server.port, connections, seconds, making)
        if failed := [reply for reply in replies if reply.status != 200 or not reply.first_token]:
            raise SystemExit(f"{len(failed)} of {len(replies)} requests failed: {failed[0]}")
        self.sent += len(replies)
        return replies

    async def warm(self, _: float) -> None:
        deadline = time.monotonic() + WARM_SECONDS
        while self.sent < WARM_REQUESTS and time.monotonic() < deadline:
            await self.run(CONNECTIONS, 3)
        await self.run(1, 1, stream=True)

    async def busy(self, seconds: float) -> None:
        began = time.perf_counter()
        self.found["busy"] += [1000 * r.seconds for r in await self.run(CONNECTIONS, seconds)]
        self.found["seconds"].append(time.perf_counter() - began)

    async def alone(self, seconds: float) -> None:
        self.found["alone"] += [1000 * r.seconds for r in await self.run(1, seconds / 3)]
        streams = await self.run(1, seconds / 6, stream=True)
        self.found["first"] += [1000 * reply.first_token for reply in streams]

    async def chunks(self, seconds: float) -> None:
        cpu = []
        for chunks in (1, CHUNKS + 1):
            before = self.server.cpu_seconds()
            replies = await self.run(
                4, seconds / 6, stream=True, max_tokens=chunks, temperature=0.005
            )
            cpu.append((self.server.cpu_seconds() - before) / len(replies))
        self.found["chunk"].append(1e6 * (cpu[1] - cpu[0]) / CHUNKS)

    async def answers(self, connections: int, seconds: float, source: str = "") -> None:
        began = time.perf_counter()
        replies = await self.run(connections, seconds, model="long", source=source)
        self.found[f"answers on {connections}"].append(len(replies))
        self.found[f"seconds on {connections}"].append(time.perf_counter() - began)
        self.verdicts |= {reply.headers.get("x-hallucibot-check") for reply in replies}

    def answer_rate(self, connections: int) -> float:
        count, seconds = (sum(self.found[f"{n} on {connections}"]) for n in ("answers", "seconds"))
        return count / seconds

    def figures(self) -> dict[str, float]:
        busy, alone, first = (self.found[name] for name in ("busy", "alone", "first"))
        latencies = (percentile(alone, 50), percentile(alone, 99), percentile(first, 50))
        return {
            RATE: len(busy) / sum(self.found["seconds"]),
            "Latency p99 under that load, ms": percentile(busy, 99),
            **dict(zip(LATENCIES, latencies, strict=True)),
            "CPU for a streamed chunk, µs": statistics.median(self.found["chunk"]),
            MEMORY: self.server.megabytes(),
        }


def check_ours(folder: Path, sent: int) -> None:
    with closing(sqlite3.connect(folder / "audit.db")) as database:
        (stored,) = database.execute("SELECT count(risk) FROM records").fetchone()
    if stored != sent:
        raise SystemExit(f"{sent} requests, but {stored} scored records")


def checked_rates(folder: Path, target: Server, seconds: float, rounds: int) -> dict[str, float]:
    """On answers of five sentences and 100 tokens."""
    with ExitStack() as stack:
        runners = {}
        for by in ("none", *CHECKS):
            (apart := folder / by).mkdir()
            start = partial(servers.checking, by=by) if by in CHECKS else servers.ours
            runners[by] = runner = Runner(stack.enter_context(start(apart, target.port)))
            uvloop.run(runner.run(4, 0.5, model="long", source=answers.SOURCE))
        plain, weighing, grounded = runners.values()
        for number in range(rounds):
            uvloop.run(plain.answers(CONNECTIONS, seconds / 2))
            uvloop.run(weighing.answers(CONNECTIONS, seconds / 2))
            if number % 4 == 0:
                for connections in (1, CONNECTIONS):
                    uvloop.run(grounded.answers(connections, seconds, answers.SOURCE))
    for by in CHECKS:
        if lacking := runners[by].verdicts - {"pass", "fail"}:
            raise SystemExit(f"some answers got no verdict by {by}, but: {lacking}")
    without, weighed = plain.answer_rate(CONNECTIONS), weighing.answer_rate(CONNECTIONS)
    return {
        "Requests a second on 100-token answers, with no check": without,
        "The same with `by: confidence`": weighed,
        "The second against the first": weighed / without,
        "Answers checked `by: grounding` a second, on 1 connection": grounded.answer_rate(1),
        f"The same on {CONNECTIONS} connections": grounded.answer_rate(CONNECTIONS),
    }


def ratios(found: dict[str, dict[str, float]]) -> dict[str, float]:
    """Ours divided by another's, so a delay or a time is better when it is lower."""
    ours, direct, rows = found["ours"], found["direct"][LATENCIES[0]], {}
    if peer := found.get("portkey"):
        rows["Requests a second, against Portkey"] = ours[RATE] / peer[RATE]
        own, theirs = (each[LATENCIES[0]] - direct for each in (ours, peer))
        rows["Delay added to a lone request, against Portkey's"] = own / theirs
    if before := found.get("before"):
        rows["Time to ready, against the other checkout"] = ours[READY] / before[READY]
    return rows | {"Memory with no check or retriever in use, MB": ours[MEMORY]}


def report(found: dict[str, dict[str, float]]) -> None:
    direct, found = found["direct"], {n: each for n, each in found.items() if n != "direct"}
    peers = [name for name in found if name != "ours" and "ours" in found]
    print("| | " + " | ".join(["direct", *found, *(f"against {name}" for name in peers)]) + " |")
    print("|---" * (2 + len(found) + len(peers)) + "|")
    for figure, base in direct.items():
        is_added = figure in LATENCIES
        own = {name: each[figure] - base * is_added for name, each in found.items()}
        ratios = [(own["ours"] / own[name]) ** (1 if figure == RATE else -1) for name in peers]
        cells = [
            f"{base:,.{2 * (base < 100)}f}"
            if "Latency" in figure or is_added or figure == RATE
            else ""
        ]
        cells += ["+" * is_added + f"{value:,.{2 * (value < 100)}f}" for value in own.values()]
        print(f"| {figure} | " + " | ".join([*cells, *(f"{r:.2f}x" for r in ratios)]) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["litellm", "portkey", "ours"])
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--before", type=Path)
    options = parser.parse_args()
    servers.install_peers(options.names)
    os.sched_setaffinity(0, {servers.LOAD_CORE})
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        target = stack.enter_context(servers.upstream(folder))
        starts = {
            name: partial(getattr(servers, name), folder, target.port) for name in options.names
        }
        if options.before:
            (apart := folder / "before").mkdir()
            starts["before"] = partial(
                servers.ours, apart, target.port, root=options.before.resolve()
            )
        ready = defaultdict(list, direct=[0])
        for name in [*starts] * min(STARTS, options.rounds):
            with starts[name]() as server:
                ready[name].append(server.seconds_to_ready)
        runners = {"direct": Runner(target)}
        runners |= {name: Runner(stack.enter_context(start())) for name, start in starts.items()}
        rounds = options.rounds
        turns = ["warm", *["busy", "alone"] * rounds, *["chunks"] * min(3, rounds)]
        shuffled = partial(random.Random(0).sample, list(runners.items()), len(runners))
        for turn in turns:
            # Shuffled, so that no server always follows the same one.
            for name, runner in shuffled():
                uvloop.run(getattr(runner, turn)(options.seconds / (4 if name == "direct" else 1)))
        found = {n: r.figures() | {READY: statistics.median(ready[n])} for n, r in runners.items()}
        report(found)
        if "ours" in runners:
            check_ours(folder, runners["ours"].sent)
            rows = ratios(found) | checked_rates(folder, target, options.seconds, rounds)
            print("\n| | Ours |\n|---|---|")
            for name, value in rows.items():
                print(f"| {name} | {value:,.{2 * (value < 100)}f} |")


if __name__ == "__main__":
    main()
