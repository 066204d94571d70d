import json
from pathlib import Path

import pytest

from support.checked import ASKED, FALSE, TRUE, answering, checking
from support.gateway import BLOCK, EASY, PASS, REROUTE, RETRIEVE, RISKY, chat, when_risky

MAIL = "Who owns the address ann@rival.example?"
CARD = "Is 4111 1111 1111 1111 a valid card?"
LONG = "What is " + "very " * 4000 + "secret?"


def on_words(name, pattern, step=REROUTE, **when):
    return {"name": name, "when": {"question_matches": pattern, **when}, **step}


@pytest.fixture
def replay(cli):
    def run(*rules, flags=(), **settings):
        Path("new.yaml").write_text(json.dumps({"rules": rules, **settings}))
        result = cli("policy", "replay", "new.yaml", *flags)
        assert result.code == 0, result.err
        return result.out

    return run


def test_changes_are_listed_and_records_without_text_are_counted(start, replay):
    gateway = start(when_risky(BLOCK, mode="shadow"))
    for question in (EASY, EASY, RISKY):
        gateway.post(chat(question))
    shown = replay(on_words("cups", "Copa"))
    assert "1 of 3 decisions" in shown and "2 records lack the text that the rule 'cups'" in shown
    change = json.loads(replay(on_words("cups", "Copa"), flags=["--json"]))
    assert (change["team"], change["decided"], change["would"]) == ("a", "block", "escalate")


@pytest.mark.parametrize("text", ["none", "flagged", "all"])
@pytest.mark.parametrize("step", [BLOCK, REROUTE])
def test_rules_in_force_change_nothing_whatever_became_of_the_text(start, cli, replay, text, step):
    rules = [
        on_words("marker", "email|card\\]", step),
        on_words("rivals", "@rival", step),
        on_words("cards", "4111", step),
        on_words("secrets", "secret", step),
    ]
    gateway = start({"rules": rules}, audit={"text": text})
    for question in (EASY, MAIL, CARD, LONG, "Is bob@ours.example in use?"):
        gateway.post(chat(question))
    assert {each["rule"] for each in gateway.records()} == {None, "rivals", "cards", "secrets"}
    unchanged = "0 of 5 decisions would change.\n"
    assert cli("policy", "replay", "policy.yaml").out == unchanged
    assert replay(*rules, {"name": "new", "when": {"model": "other"}, **BLOCK}) == unchanged
    dropped = json.loads(replay(*rules[:-1], flags=["--json"]))
    assert (dropped["rule"], dropped["would"]) == ("secrets", "pass")


def test_a_new_pattern_is_judged_only_by_text_that_is_still_there(start, replay):
    gateway = start(audit={"text": "all"})
    for question in (EASY, MAIL, LONG):
        gateway.post(chat(question))
    for pattern in ("@rival", "email", "secret", "very *.$"):
        shown = replay(on_words("new", pattern))
        assert "0 of 3 decisions" in shown and "2 records lack the redacted or cut text" in shown
    assert replay(on_words("new", "^(Who|What)")).startswith("3 of 3 decisions would change.\n\n")


def test_a_new_block_may_also_match_around_the_question(start, replay):
    gateway = start(audit={"text": "all"})
    for question in (EASY, RISKY):
        gateway.post(chat(question))
    shown = replay(on_words("cups", "Copa", BLOCK))
    assert "1 of 2 decisions" in shown and "1 records lack the words around the question" in shown


def test_a_pattern_that_matched_still_does_when_its_rule_becomes_a_block(start, replay):
    start({"rules": [on_words("rivals", "@rival")]}).post(chat(MAIL))
    assert replay(on_words("rivals", "@rival", BLOCK)).startswith("1 of 1 decisions")


def test_a_rule_that_was_never_reached_is_no_evidence(start, replay):
    gateway = start({"rules": [on_words("r", "capital", model="other")]})
    gateway.post(chat(EASY))
    assert "1 records lack the text" in replay(on_words("r", "capital"))


def test_a_tool_turn_that_kept_its_model_is_no_change(start, cli, replay):
    gateway = start(policy := when_risky(REROUTE))
    call = {"id": "c", "type": "function", "function": {"name": "f", "arguments": "{}"}}
    gateway.post(body := chat(RISKY))
    body["messages"] += [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": "25,000"},
    ]
    assert gateway.record(gateway.post(body))["decided"] == "escalate"
    unchanged = "0 of 2 decisions would change.\n"
    assert cli("policy", "replay", "policy.yaml").out == replay(*policy["rules"]) == unchanged


def test_a_lookup_that_shadow_mode_left_out_is_made_on_whole_text_only(start, cli):
    rule = {"name": "docs", "when": {"retrieval": {"at_least": 0.1}}, **RETRIEVE}
    gateway = start({"mode": "shadow", "rules": [rule]}, audit={"text": "all"})
    for question in (RISKY, MAIL):
        gateway.post(chat(question))
    assert cli("policy", "replay", "policy.yaml").out.splitlines() == [
        "0 of 2 decisions would change.",
        "1 records lack the redacted or cut text that the rule 'docs' needs, and cannot be judged.",
        "Shadow decisions that a lookup had left open would be: 1 escalate.",
    ]


def test_records_of_a_policy_that_was_off_have_no_score(start, replay):
    start({"mode": "off", "rules": []}).post(chat(RISKY))
    assert "1 records lack a score that the rule 'risky'" in replay(*when_risky(BLOCK)["rules"])


def test_another_way_of_finding_questions_is_pointed_out(start, replay):
    start().post(chat(EASY))
    shown = replay(question_patterns=["Q: (?P<question>.*)"])
    assert "1 records were read with other question_patterns" in shown


def test_tuning_a_rule_goes_by_the_same_evidence(start, cli):
    rules = [on_words("rivals", "@rival", PASS), *when_risky(BLOCK)["rules"]]
    gateway = start({"rules": rules, "score": "all"})
    for question in (EASY, RISKY, MAIL):
        gateway.post(chat(question))
    result = cli("policy", "tune", "policy.yaml", "--rule", "risky", "--share", "30%", "--json")
    assert json.loads(result.out)["scored"] == 2 and "lack" not in result.err


@pytest.mark.parametrize("text", ["none", "all"])
def test_a_block_on_words_around_the_question_is_no_change(start, replay, text):
    rules = [on_words("merger", "Falcon", BLOCK)]
    gateway = start({"rules": rules}, audit={"text": text})
    call = {"id": "c", "type": "function", "function": {"name": "f", "arguments": "{}"}}
    prefilled = [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": "Done"},
    ]
    for first in ("Project Falcon closes soon.", "Good morning."):
        turns = [{"role": "user", "content": each} for each in (first, EASY)]
        gateway.post(chat(messages=turns))
        gateway.post(chat(messages=turns + prefilled))
    assert sorted(each["decided"] for each in gateway.records()) == ["block"] * 2 + ["pass"] * 2
    assert replay(*rules) == "0 of 4 decisions would change.\n"
    assert replay().startswith("2 of 4 decisions")


@pytest.mark.parametrize("keeps", [True, False])
def test_a_new_check_is_run_on_the_answers_that_were_kept(start, upstream, replay, keeps):
    upstream.handlers["answer"] = answering({"m": FALSE, "right": TRUE})
    gateway = start(audit={"text": "all", "answers": keeps})
    for body in (chat(ASKED), chat(ASKED, model="right"), chat(EASY)):
        gateway.post(body)
    shown = replay(*checking(on_fail=BLOCK)["rules"])
    assert f"{keeps:d} of 3 decisions" in shown and ("pass, then block" in shown) == keeps
    assert f"ran on {3 * keeps} kept answers, and could not on {3 - 3 * keeps}." in shown
    assert "could not on 3." in replay(*checking("judge", on_fail=BLOCK)["rules"])


def test_the_baseline_and_a_rollout_decide_as_they_would_in_traffic(start, replay):
    Path("company.yaml").write_text(json.dumps(when_risky(BLOCK)))
    slowly = {"name": "slowly", "rollout": 0.5, **REROUTE}
    gateway = start({"rules": [slowly]}, baseline="company.yaml")
    for body in (chat(RISKY), chat(EASY), *(chat(EASY, user=f"u{n}") for n in range(12))):
        gateway.post(body)
    passed = sum(record["action"] == "pass" for record in gateway.records())
    assert replay(slowly, {"name": "rest", **PASS}).startswith("0 of 14 decisions")
    assert passed and replay(slowly | {"rollout": 1}).startswith(f"{passed} of 14 decisions")
