"""What a gateway does without, so that it starts quickly and stays small."""

import subprocess
import sys

from support.gateway import write_config

PROGRAM = """
import sys
from pathlib import Path
from hallucibot_gateway.launch import Plan
plan = Plan(Path(sys.argv[1]), True)
plan.build(*plan.load())
print(*sys.modules)
"""


def test_a_gateway_without_checks_loads_nothing_that_it_does_not_use(tmp_path, upstream):
    write_config(tmp_path, upstream)
    command = [sys.executable, "-c", PROGRAM, tmp_path / "hallucibot.yaml"]
    loaded = set(subprocess.check_output(command, text=True).split())
    assert "hallucibot_gateway.proxy" in loaded
    assert not loaded & {
        *("aiohttp", "fastapi", "scipy", "bm25s", "jsonschema", "sqlalchemy.dialects.postgresql"),
        *("hallucibot_gateway.console.routes", "hallucibot_guard.checks.grounding"),
        *("rapidfuzz", "hallucibot_guard.meaning.guard", "hallucibot_guard.checks.sureness.words"),
    }
