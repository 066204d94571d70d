import json
import shutil
from pathlib import Path

import pytest

from hallucibot_training.simulate.keys import key_for
from support.gateway import write_config
from support.quiz import quiz_master
from support.upstream import replying

RELEASED = Path(__file__).with_name("calls_without_endpoint.jsonl")
"""Two questions of the `simulate` fixture, as the first release stored them."""


@pytest.fixture(autouse=True)
def openai_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-openai")
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.delenv("OPENAI_API_BASE", raising=False)


@pytest.fixture
def other(new_upstream):
    other = new_upstream()
    other.script(quiz_master(lambda body: "Rome"))
    return other


@pytest.fixture
def evaluate(cli, upstream):
    upstream.script(quiz_master())
    Path("quiz.csv").write_text("question,answer\nWhich city is it?,Paris\n")
    rules = [{"name": "r", "action": "escalate", "model": "strong"}]
    Path("p.yaml").write_text(json.dumps({"rules": rules}))

    def run(*flags):
        given = ["--policy", "p.yaml", "--model", "m", "--input", "quiz.csv"]
        assert cli("evaluate", *given, *flags).code == 0
        arms = json.loads(Path("runs/evaluation/policy.json").read_text())["arms"]
        return arms["policy"]["wrong"]["value"]

    return run


def keys_seen(upstream):
    return {seen.headers.get("authorization") for seen in upstream.requests}


def wrong(result):
    return [row["outcomes"][0]["wrong"] for row in result.rows]


def test_a_simulation_reuses_only_the_replies_of_its_own_endpoint(simulate, upstream, other):
    assert wrong(simulate(questions=3)) == [0, 0, 0]
    assert "14 calls" in simulate("--base-url", other.url, "--estimate").out
    assert wrong(simulate("--base-url", other.url)) == [6, 6]
    assert wrong(simulate("--base-url", f"{upstream.url}/", questions=3)) == [0, 0, 0]
    assert (len(upstream.requests), len(other.requests)) == (21, 14)


def test_so_does_an_evaluation(evaluate, upstream, other):
    assert [evaluate("--base-url", each.url) for each in (upstream, other, upstream)] == [0, 1, 0]
    assert len(upstream.requests) == len(other.requests) == 2


def test_replies_that_name_no_endpoint_go_to_the_first_that_uses_them(simulate, upstream, other):
    Path("sim").mkdir()
    shutil.copy(RELEASED, "sim/calls.jsonl")
    assert " 0 calls" in simulate("--base-url", other.url, "--estimate").out
    assert "now count as this one's" in simulate(questions=1).err
    assert wrong(simulate("--base-url", other.url)) == [6, 6]
    again = simulate()
    assert wrong(again) == [0, 0] and "now count" not in again.err and not upstream.requests


@pytest.mark.parametrize(
    ("url", "paired", "is_sent"),
    [
        ("https://api.openai.com/v1", "", True),
        ("https://EU.api.openai.com/v1/", "", True),
        ("http://api.openai.com/v1", "", False),
        ("https://api.openai.com.example.org/v1", "", False),
        ("https://notapi.openai.com/v1", "", False),
        ("https://example.org/api.openai.com", "", False),
        ("https://example.org/ours/v1", "https://example.org/ours/v1/", True),
        ("https://example.org/v1", "https://example.org", True),
        ("https://example.org/theirs/v1", "https://example.org/ours/v1", False),
        ("https://example.org:8443/v1", "https://example.org/v1", False),
    ],
)
def test_openais_key_is_for_openai_and_the_url_paired_with_it(monkeypatch, url, paired, is_sent):
    monkeypatch.setenv("OPENAI_BASE_URL", paired)
    assert key_for(url, None) == "sk-openai" * is_sent


def test_neither_command_sends_openais_key_to_a_url_that_it_is_given(
    simulate, evaluate, tmp_path, upstream, other, monkeypatch
):
    monkeypatch.setenv("OPENAI_BASE_URL", other.url)
    evaluate()
    evaluate("--base-url", upstream.url)
    write_config(tmp_path, upstream, upstreams={"main": {"base_url": upstream.url}})
    evaluate("--out", "elsewhere")
    simulate()
    assert keys_seen(upstream) == {None} and keys_seen(other) == {"Bearer sk-openai"}


def test_a_named_key_goes_only_to_the_upstream_of_the_asked_model(
    evaluate, tmp_path, upstream, other, monkeypatch
):
    monkeypatch.setenv("OURS", "ours")
    upstreams = {"a": {"base_url": upstream.url, "models": "m"}, "b": {"base_url": other.url}}
    write_config(tmp_path, upstream, upstreams=upstreams)
    evaluate("--api-key-env", "OURS")
    assert keys_seen(upstream) == {"Bearer ours"} and keys_seen(other) == {None}


def test_a_refusal_says_that_no_key_was_sent(simulate, upstream):
    upstream.script(replying({"error": {"message": "Who are you?"}}, 401))
    assert "No key was sent: name its variable with --api-key-env" in simulate().err
