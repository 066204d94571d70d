"""The scenarios of the load script that no other test has."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
SCRIPT = Path(__file__).parents[2] / "benchmarks/serving/faults.py"


@pytest.mark.parametrize("name", ["streams", "overload", "sigterm"])
def test_the_promise_is_kept(name):
    command = [sys.executable, SCRIPT, name, "--seconds", "3"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.startswith("ok"), done.stdout + done.stderr


def test_a_scenario_that_was_not_tried_is_no_success(monkeypatch):
    monkeypatch.delenv("POSTGRES_BIN", raising=False)
    done = subprocess.run([sys.executable, SCRIPT, "database"], capture_output=True, text=True)
    assert done.returncode == 1 and done.stdout.startswith("FAIL database: not tried")
