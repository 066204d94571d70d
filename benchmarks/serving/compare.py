"""The upstream alone, LiteLLM's proxy, Portkey's gateway and ours, in turn on the same core.

Usage: python benchmarks/serving/compare.py [--seconds 10] [--rounds 3] [NAME...]

It needs Linux, two cores and npm. Each figure is the median of the rounds.
"""

import argparse
import os
import sqlite3
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path

import servers
import uvloop
from load import Reply, hammer, percentile, request
from servers import Server

CHUNKS, CONNECTIONS = 200, 32
# Node compiles what runs often, and is several times slower until it has.
WARM_REQUESTS = 8000
RATE, READY, MEMORY = "Requests a second", "Time to ready, s", "Resident memory, MB"
LATENCIES = ("Latency p50, ms", "Latency p99, ms", "First token p50, ms")


async def measure(server: Server, seconds: float, every: list[Reply]) -> dict[str, float]:
    warm_by = time.monotonic() + 3 * seconds

    async def run(connections: int, share: float, **fields: object) -> list[Reply]:
        making = partial(request, server.headers, **fields)
        replies = await hammer(server.port, connections, share * seconds, making)
        if failed := [reply for reply in replies if reply.status != 200 or not reply.first_token]:
            raise SystemExit(f"{len(failed)} of {len(replies)} requests failed: {failed[0]}")
        every.extend(replies)
        return replies

    async def cpu_of_a_stream(chunks: int) -> float:
        before = server.cpu_seconds()
        replies = await run(4, 0.3, stream=True, max_tokens=chunks, temperature=0.005)
        return (server.cpu_seconds() - before) / len(replies)

    while len(every) < WARM_REQUESTS and time.monotonic() < warm_by:
        await run(CONNECTIONS, 0.5)
    await run(1, 0.1, stream=True)
    alone = [1000 * reply.seconds for reply in await run(1, 0.5)]
    began = time.perf_counter()
    busy = [1000 * reply.seconds for reply in await run(CONNECTIONS, 1)]
    rate = len(busy) / (time.perf_counter() - began)
    first = [1000 * reply.first_token for reply in await run(1, 0.3, stream=True)]
    chunk = (await cpu_of_a_stream(CHUNKS + 1) - await cpu_of_a_stream(1)) / CHUNKS
    latencies = (percentile(alone, 50), percentile(alone, 99), percentile(first, 50))
    return {
        RATE: rate,
        "Latency p99 under that load, ms": percentile(busy, 99),
        **dict(zip(LATENCIES, latencies, strict=True)),
        "CPU for a streamed chunk, µs": 1e6 * chunk,
        MEMORY: server.megabytes(),
        READY: server.seconds_to_ready,
    }


def check_ours(folder: Path, replies: list[Reply]) -> None:
    with closing(sqlite3.connect(folder / "audit.db")) as database:
        (stored,) = database.execute("SELECT count(risk) FROM records").fetchone()
    if stored != len(replies):
        raise SystemExit(f"{len(replies)} requests, but {stored} scored records")


def report(found: dict[str, dict[str, float]]) -> None:
    direct = found.pop("direct")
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
        print(f"| {figure} | " + " | ".join([*cells, *(f"{r:.1f}x" for r in ratios)]) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["litellm", "portkey", "ours"])
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if options.names != ["ours"]:
        servers.install_peers()
    os.sched_setaffinity(0, {servers.LOAD_CORE})
    rounds = defaultdict(list)
    for name in ["direct", *options.names] * options.rounds:
        with (
            tempfile.TemporaryDirectory() as scratch,
            servers.upstream(folder := Path(scratch)) as target,
        ):
            is_direct, replies = name == "direct", []
            with (
                nullcontext(target)
                if is_direct
                else getattr(servers, name)(folder, target.port) as server
            ):
                rounds[name].append(
                    uvloop.run(measure(server, options.seconds / (4 if is_direct else 1), replies))
                )
            if name == "ours":
                check_ours(folder, replies)
        print(f"{name}: {rounds[name][-1][RATE]:,.0f} a second", file=sys.stderr)
    report(
        {
            name: {k: statistics.median(r[k] for r in each) for k in each[0]}
            for name, each in rounds.items()
        }
    )


if __name__ == "__main__":
    main()
