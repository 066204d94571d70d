import re
import subprocess
import sys

import psutil
import pytest

from hallucibot_gateway.demo.processes import MODEL, free_port
from support.gateway import Client, eventually

pytestmark = pytest.mark.slow


def test_the_demo_shows_four_actions_with_a_real_llm_and_stays_up(tmp_path):
    port, output = free_port(), tmp_path / "output"
    command = [sys.executable, "-m", "hallucibot_gateway", "demo", "--port", str(port)]
    with output.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as demo:
        try:
            eventually(lambda: "stays up" in output.read_text() or demo.poll() is not None, 600)
            shown = output.read_text()
            assert re.findall(r"decided +(\w+)", shown) == [
                "PASS",
                "ESCALATE",
                "REWRITE",
                "BLOCK",
            ], shown
            done = ["forwarded byte", "added the", "the model", "refused, with"]
            assert re.findall(r"done +(\S+ \S+)", shown) == done, shown
            assert re.search(r"answer .*27", shown), "the answer should come from the handbook"

            stream = (
                Client(port)
                .sdk()
                .chat.completions.create(
                    model=MODEL,
                    messages=[{"role": "user", "content": "What is the capital of France?"}],
                    max_tokens=20,
                    stream=True,
                )
            )
            assert stream.response.headers["x-hallucibot-action"] == "pass"
            assert "Paris" in "".join(c.choices[0].delta.content or "" for c in stream if c.choices)
            servers = psutil.Process(demo.pid).children()
        finally:
            demo.terminate()
    assert len(servers) >= 2 and not psutil.wait_procs(servers, timeout=10)[1]
