import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hallucibot_guard import Guard, Signals, decide, load_policy
from hallucibot_guard.policy.load import STARTERS
from hallucibot_guard.policy.reach import unreachable
from support.checked import FALSE, SOURCE, TRUE, checking
from support.gateway import BLOCK, EASY, KEY, PASS, REROUTE, write_config

DOSES = {"name": "doses", "when": {"question_matches": "dosage"}, **BLOCK}
REFUNDS = {"ask": "When is my refund paid?", "sources": [SOURCE]}


def written(name, policy):
    Path(name).write_text(json.dumps(policy, indent=1))
    return name


def of_conditions(*whens, **last):
    rules = [{"name": f"r{n}", "when": when, **PASS} for n, when in enumerate(whens)]
    rules[0] |= last
    return written("own.yaml", {"rules": rules})


def risk(**bounds):
    return {"risk": bounds}


@pytest.mark.parametrize(
    "whens",
    [
        [{}, risk(at_least=0.9)],
        [risk(at_least=0.5), risk(at_least=0.8) | {"model": "m"}],
        [risk(below=0.5), risk(at_least=0.5), {"disagreement": {"at_least": 0.2}}],
        [{"model": "gpt-*"}, {"model": ["gpt-4o*", "gpt-5"]}],
        [{"scenario": ["abstractive", "extractive"]}, {"scenario": "multiple_choice"}, {}],
        [{"question_matches": "dose"}, {"question_matches": "dose", "model": "m"}],
        [{"question_matches": ".*"}, {"question_matches": "dose"}],
        [{"tags": ["a", "b"]}, {"tags": "a"}],
        [{}, {"skipped": "language"}],
    ],
)
def test_a_rule_that_can_never_match_fails_the_check(cli, whens):
    result = cli("policy", "check", of_conditions(*whens))
    assert result.code == 2 and f"'r{len(whens) - 1}' can never match" in result.err
    assert "own.yaml:" in result.err and "'r0' of own" in result.err


@pytest.mark.parametrize(
    "whens",
    [
        [risk(at_least=0.8), risk(at_least=0.5)],
        [risk(below=0.5), risk(at_least=0.5), {}],
        [{"model": "gpt-4?"}, {"model": "gpt-4*"}],
        [{"question_matches": "dose"}, {"question_matches": "dosage"}],
        [{"tags": "a"}, {"tags": ["a", "b"]}],
        [{}, {"skipped": "tool_turn"}],
        [{"key": "*"}, {}],
    ],
)
def test_one_that_can_does_not(cli, whens):
    assert cli("policy", "check", of_conditions(*whens)).code == 0


@pytest.mark.parametrize("partly", [{"mode": "shadow"}, {"rollout": 0.9}, {"mode": "off"}])
def test_a_rule_that_is_being_rolled_out_hides_none(cli, partly):
    assert cli("policy", "check", of_conditions({}, {}, **partly)).code == 0


def test_an_inherited_rule_is_overridden_only_by_name(cli):
    written("company.yaml", {"rules": [DOSES]})
    written("own.yaml", {"extends": "company.yaml", "rules": [{"name": "all", **PASS}]})
    assert "belongs in the config's baseline" in cli("policy", "check", "own.yaml").err
    written("own.yaml", {"extends": "company.yaml", "rules": [DOSES | PASS]})
    assert cli("policy", "check", "own.yaml", *STARTERS).code == 0


CONDITIONS = st.fixed_dictionaries(
    {},
    optional={
        "risk": st.sampled_from([{"at_least": 0.3}, {"below": 0.6}, {"at_least": 0.6}]),
        "scenario": st.sampled_from(["abstractive", ["extractive", "multiple_choice"]]),
        "model": st.sampled_from(["a*", "ab", "c"]),
    },
)


@settings(max_examples=40)
@given(st.lists(CONDITIONS, min_size=2, max_size=5))
def test_it_agrees_with_trying_every_request(tmp_path_factory, whens):
    policy = load_policy(of_conditions(*whens))
    matched = {
        decide(Signals(**score, scenario=scenario, model=model), policy).rule_name
        for score in ({"risk": 0.1}, {"risk": 0.4}, {"risk": 0.7}, {"skipped": "language"})
        for scenario in ("abstractive", "extractive", "multiple_choice")
        for model in ("a", "ab", "c", "d")
    }
    dead = {rule.name for rule in policy.rules} - matched
    assert {str(error).split("'")[1] for error in unreachable(policy)} == dead


@pytest.fixture
def under(tmp_path, upstream, cli):
    def run(own, *tests):
        written("company.yaml", {"rules": [DOSES], "tests": tests})
        write_config(tmp_path, upstream, own, baseline="company.yaml")
        return cli("policy", "test")

    return run


def test_every_teams_policy_runs_the_baselines_tests(under):
    tests = {"ask": "What dosage?", "expect": "block"}, {"ask": EASY, "expect": "pass"}
    stricter = under({"rules": [{"name": "all", **REROUTE}]}, *tests)
    assert stricter.code == 0 and "2 passed" in stricter.out
    blocking = under({"rules": [{"name": "all", **BLOCK}]}, *tests)
    assert blocking.code == 1 and "under policy" in blocking.out and "1 failed" in blocking.out


@pytest.mark.parametrize(("mode", "own"), [("shadow", "policy.yaml"), ("enforce", "company.yaml")])
def test_a_baseline_that_no_team_runs_for_it_is_tested_alone(tmp_path, upstream, cli, mode, own):
    tests = [{"ask": "What dosage?", "expect": "pass"}]
    written("company.yaml", {"mode": mode, "rules": [DOSES], "tests": tests})
    write_config(tmp_path, upstream, baseline="company.yaml", default_policy=own)
    assert "0 passed, 1 failed" in cli("policy", "test").out


def test_a_teams_test_and_explanation_tell_what_the_baseline_does(under, cli):
    assert under({"rules": [], "tests": [{"ask": "What dosage?", "expect": "pass"}]}).code == 1
    shown = cli("policy", "explain", "--team", "a", "What dosage?").out
    assert "together  block (rule doses of the baseline)" in shown
    assert Guard.from_config("hallucibot.yaml").decide("What dosage?", team="a").action == "block"


def test_a_test_gives_sources_and_an_answer(cli):
    tests = [
        {**REFUNDS, "answer": FALSE, "expect": "block"},
        {**REFUNDS, "answer": TRUE, "expect": "pass"},
        {**REFUNDS, "answer": FALSE, "expect": "pass"},
    ]
    result = cli("policy", "test", written("own.yaml", checking(on_fail=BLOCK) | {"tests": tests}))
    assert "2 passed, 1 failed" in result.out and "expected pass; got block" in result.out


def test_a_test_gives_tool_calls(cli):
    def case(order, expect):
        call = {"name": "refund", "arguments": {"order_id": order}}
        return {"ask": "Please refund order A-10482.", "tool_calls": [call], "expect": expect}

    policy = checking("tools", on_fail={"action": "repair"})
    policy["tests"] = [case("A-10482", "pass"), case("A-77315", "repair")]
    assert "2 passed" in cli("policy", "test", written("own.yaml", policy)).out


def test_a_check_that_needs_an_llm_passes_no_test(cli):
    tests = [{**REFUNDS, "answer": FALSE, "expect": "block"}]
    policy = checking("judge", on_fail=BLOCK) | {"tests": tests}
    result = cli("policy", "test", written("own.yaml", policy))
    assert result.code == 1 and "cannot run in a test" in result.out


def test_a_test_names_a_shadow_rule_a_user_or_a_key(cli):
    rules = [
        {"name": "trial", "mode": "shadow", **BLOCK},
        {"name": "batch", "when": {"tags": "batch"}, "action": "warn"},
        {"name": "few", "rollout": 0.001, **REROUTE},
    ]
    tests = [
        {"ask": EASY, "expect": "block", "rule": "trial"},
        {"ask": EASY, "tags": ["batch"], "expect": "warn"},
        {"signals": {"risk": 0.2}, "expect": "escalate"},
        {"signals": {"risk": 0.2}, "user": 7, "expect": "pass", "rule": "none"},
    ]
    assert (
        "4 passed"
        in cli("policy", "test", written("own.yaml", {"rules": rules, "tests": tests})).out
    )


@pytest.mark.parametrize("key", [{KEY: "nightly"}, {"name": "nightly"}, {"key": ""}])
def test_a_slip_in_a_named_key_is_refused_and_shows_no_key(tmp_path, upstream, cli, key):
    write_config(tmp_path, upstream, team={"keys": [key]})
    result = cli("policy", "check")
    assert result.code == 2 and "teams.a.keys" in result.err and KEY not in result.err


def test_a_plugins_check_cannot_have_a_field_that_the_policy_owns(tmp_path, upstream, cli):
    Path("mine.py").write_text(
        "from hallucibot_guard.extend import Check\n"
        "class Mine(Check, name='mine'):\n"
        "    at_most: int = 3\n"
        "    async def measure(self, answer): ...\n"
    )
    write_config(tmp_path, upstream, plugins=["mine.py"])
    assert "has a field 'at_most'" in cli("policy", "check").err


def test_explain_tells_whom_a_rollout_leaves_out_though_nothing_is_measured_for_them(cli):
    rule = {"name": "stale", "rollout": 0.5, "when": {"needs_recent": True}, "action": "warn"}
    policy, question = written("own.yaml", {"rules": [rule]}), "Who is the mayor of Lyon?"
    told = {cli("policy", "explain", policy, question, "--user", f"u{n}").out for n in range(6)}
    left_out, given = sorted(told, key=lambda text: "MATCH" in text)
    assert "the rollout leaves this user out" in left_out and "for 50% of users" in given
