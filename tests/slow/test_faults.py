"""The scenarios of the load script that no other test has."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
SCRIPT = Path(__file__).parents[2] / "benchmarks/serving/faults.py"


@pytest.mark.parametrize("name", ["streams", "overload", "sigterm"])
@pytest.mark.long
def test_the_promise_is_kept(name):
    command = [sys.executable, SCRIPT, name, "--seconds", "3"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.startswith("ok"), done.stdout + done.stderr
