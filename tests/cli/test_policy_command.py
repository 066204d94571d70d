import json
from pathlib import Path

from hallucibot_guard import load_policy
from hallucibot_guard.policy.load import STARTERS
from support.gateway import BLOCK, RISKY, chat, when_risky, write_config


def test_every_starter_has_tests_and_passes_them(cli):
    result = cli("policy", "test", *STARTERS)
    assert (result.code, result.err) == (0, "") and result.out.endswith("passed, 0 failed\n")


def test_a_failing_test_names_its_line_and_exits_1(cli):
    Path("p.yaml").write_text("extends: strict\ntests:\n  - {signals: {risk: 0.9}, expect: pass}")
    result = cli("policy", "test", "p.yaml")
    assert result.code == 1
    assert "p.yaml:3" in result.out and "expected pass; got block, rule refuse" in result.out


def test_check_covers_the_config_and_needs_no_keys(cli, tmp_path, upstream):
    write_config(tmp_path, upstream, team={"keys": "${NOT_SET_ANYWHERE}"})
    assert cli("policy", "check").code == 0
    Path("policy.yaml").write_text("rules:\n  - {name: a, action: escalate, retriever: serch}")
    result = cli("policy", "check")
    assert result.code == 2
    assert "policy.yaml:2" in result.err and "did you mean 'search'" in result.err


def test_explain_prints_an_effective_policy_that_loads(cli):
    Path("p.yaml").write_text(
        "extends: rag-first\nrules: [{name: a, when: {question_matches: x}, action: block}]"
    )
    Path("flat.yaml").write_text(cli("policy", "explain", "p.yaml").out)
    flat, layered = load_policy("flat.yaml"), load_policy("p.yaml")
    assert (flat.rules, flat.settings) == (layered.rules, layered.settings)


def test_explain_says_why_each_rule_did_or_did_not_match(cli, tmp_path, upstream):
    policy = when_risky(BLOCK)
    policy["rules"].insert(0, {"name": "mini", "when": {"model": "*-mini"}, "action": "pass"})
    write_config(tmp_path, upstream, policy)
    Path("body.json").write_text(json.dumps(chat(RISKY)))
    for arguments in (["--team", "a", RISKY], ["policy.yaml", "--request", "body.json"]):
        out = cli("policy", "explain", *arguments).out
        assert "mini: no match: needs model *-mini" in out
        assert "risky: MATCH (risk at_least=0.6)" in out and "decision  block" in out
