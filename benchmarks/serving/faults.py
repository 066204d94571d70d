"""The gateway under load, while things break. It exits with 1 if any promise is not kept.

Usage: python benchmarks/serving/faults.py [--seconds 10] [NAME...]

It needs Linux. The database's faults need POSTGRES_BIN, the folder of PostgreSQL's programs.
"""

import argparse
import os
import tempfile
from pathlib import Path

import hostile
import outages
import pressure
import servers
import uvloop
from trial import Trial

from hallucibot_gateway.addresses import raise_file_limit

SCENARIOS = {s.__name__: s for kind in (pressure, outages, hostile) for s in kind.SCENARIOS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=SCENARIOS, help=", ".join(SCENARIOS))
    parser.add_argument("--seconds", type=float, default=10)
    options, broken = parser.parse_args(), False
    if unknown := set(options.names) - SCENARIOS.keys():
        parser.error(f"no such scenario: {', '.join(unknown)}")
    raise_file_limit()
    os.sched_setaffinity(0, {servers.LOAD_CORE})
    for name in options.names:
        with tempfile.TemporaryDirectory() as scratch, servers.upstream(Path(scratch)) as target:
            trial = Trial(Path(scratch), target, options.seconds)
            uvloop.run(SCENARIOS[name](trial))
        for kept, finding in trial.findings:
            print(f"{'ok' if kept else 'FAIL':<5}{name}: {finding}", flush=True)
            broken |= not kept
    raise SystemExit(broken)


if __name__ == "__main__":
    main()
