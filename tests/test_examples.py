import runpy
import shutil
from pathlib import Path

import pytest

from hallucibot_gateway.demo.processes import free_port, running
from support.gateway import RETRIEVE, chat

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture(autouse=True)
def a_copy_of_the_examples(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.db*"))


def test_the_library_example(capsys):
    runpy.run_path("score.py")
    actions = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert actions == ["pass", "block", "pass", "safest"]


def test_the_policy_tests():
    tests = [test for name, test in runpy.run_path("policy_test.py").items() if name[:5] == "test_"]
    assert [test() for test in tests] == [None] * 3


def test_the_policy_and_the_csv(cli):
    assert cli("policy", "test").out.endswith("5 passed, 0 failed\n")
    assert len(cli("score", "--input", "questions.csv").out.splitlines()) == 5


def test_the_client_meets_all_four_actions(start, upstream, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("UPSTREAM_URL", upstream.url)
    monkeypatch.setenv("SUPPORT_KEY", "support-key")
    gateway = start(config=tmp_path / "hallucibot.yaml")
    monkeypatch.setenv("GATEWAY_URL", f"{gateway.origin}/v1")
    runpy.run_path("client.py")
    assert [r["decided"] for r in gateway.records()] == ["pass", "escalate", "rewrite", "block"]
    assert "block: Please ask the pharmacy desk." in capsys.readouterr().out


def test_the_search_service_fits_the_http_retriever(start, tmp_path):
    port = free_port()
    with running(["search_service", str(port)], f"http://127.0.0.1:{port}/docs", tmp_path / "log"):
        search = {"type": "http", "url": f"http://127.0.0.1:{port}/search"}
        gateway = start({"rules": [{"name": "all", **RETRIEVE}]}, retrievers={"search": search})
        reply = gateway.post(chat("How long is the warranty?"))
    assert reply.headers["x-hallucibot-passages"] == "warranty"
