import csv
import json
import time
from pathlib import Path

import pytest

from hallucibot_guard.signals.recency import THRESHOLD, WEIGHTS, bundled_recency
from support.gateway import EASY, chat

QUESTIONS = Path(__file__).parents[2] / "benchmarks/needs_recent_questions.tsv"
STALE, LASTING = "Who is the mayor of Lyon?", "What is the current in a resistor?"
RULE = {"name": "stale", "when": {"needs_recent": True}, "action": "warn", "message": "May be old."}


@pytest.mark.parametrize("side", "01")
def test_each_side_of_the_held_out_questions_is_mostly_right(side):
    lines = QUESTIONS.read_text("utf-8").splitlines()
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    found = [bundled_recency().chance(r["question"]) for r in rows if r["needs_recent"] == side]
    assert sum((chance >= THRESHOLD) == int(side) for chance in found) >= 0.85 * len(found) > 0
    assert WEIGHTS.stat().st_size < 400_000


def test_a_rule_warns_of_an_answer_that_may_be_stale(start):
    gateway = start({"rules": [RULE]})
    for question, expected in [(STALE, True), (LASTING, False), ("Qui est le maire ?", False)]:
        reply = gateway.post(chat(question))
        assert ("May be old." in reply.text) == expected
        assert gateway.record(reply)["signals"]["needs_recent"] is expected


def test_it_is_measured_only_when_the_rules_other_conditions_hold(start):
    gateway = start({"rules": [RULE | {"when": {"needs_recent": True, "model": "other"}}]})
    assert "needs_recent" not in gateway.record(gateway.post(chat(STALE)))["signals"]


def test_policy_tests_and_explain_measure_it(cli, tmp_path):
    tests = [{"ask": STALE, "expect": "warn"}, {"ask": EASY, "expect": "pass"}]
    tests.append({"signals": {"needs_recent": True}, "expect": "warn"})
    (path := tmp_path / "p.yaml").write_text(json.dumps({"rules": [RULE], "tests": tests}))
    assert cli("policy", "test", path).code == 0
    assert "needs needs_recent true" in cli("policy", "explain", path, LASTING).out
    assert "stale: MATCH" in cli("policy", "explain", path, STALE).out


@pytest.mark.parametrize("value", ["recent", 1, {"at_least": 0.5}, None])
def test_it_takes_only_true_or_false(cli, tmp_path, value):
    rules = [RULE | {"when": {"needs_recent": value}}]
    (path := tmp_path / "p.yaml").write_text(json.dumps({"rules": rules}))
    result = cli("policy", "check", path)
    assert result.code and "needs_recent" in result.out + result.err


@pytest.mark.parametrize("piece", ["", "?", "a. ", "x", "\ud800", "[SEP] ", "e\u0301\n"])
def test_any_text_takes_bounded_time(piece):
    model, start = bundled_recency(), time.thread_time()
    assert 0 <= model.chance(piece * 1_000_000) <= 1 and time.thread_time() - start < 0.1
