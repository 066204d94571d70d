import json
from pathlib import Path

import jsonschema
import pytest

from hallucibot_guard import Signals, decide, load_policy
from hallucibot_guard.errors import InputError
from hallucibot_guard.offline.explain import describe_policy
from hallucibot_guard.offline.json_schema import json_schema
from hallucibot_guard.policy.load import STARTERS, starter_path

RULES = """
rules:
  - {name: agent, when: {skipped: tool_turn, model: "agent-*"}, action: block}
  - {name: dose, when: {question_matches: "(?i)dosage"}, action: block}
  - name: high
    when: {scenario: [abstractive], risk: {at_least: 0.5, below: 0.8}}
    action: rewrite
  - {name: rest, action: escalate, model: big}
"""


def policy_of(text, name="p.yaml"):
    Path(name).write_text(text)
    return load_policy(name)


@pytest.mark.parametrize(
    ("signals", "rule"),
    [
        ({"risk": 0.5}, "high"),
        ({"risk": 0.8}, "rest"),
        ({"risk": 0.6, "scenario": "extractive"}, "rest"),
        ({"risk": 0.6, "question": "The DOSAGE?"}, "dose"),
        ({"skipped": "language", "question": "dosage"}, "dose"),
        ({"skipped": "not_factual"}, "rest"),
        ({"skipped": "background", "question": "dosage"}, "none"),
        ({"skipped": "tool_turn"}, "none"),
        ({"skipped": "tool_turn", "model": "agent-1"}, "agent"),
    ],
)
def test_the_first_rule_whose_conditions_hold_wins(signals, rule):
    assert decide(Signals(**signals), policy_of(RULES)).rule_name == rule


@pytest.mark.parametrize(
    ("text", "closed"),
    [
        ("on_error: block", True),
        ("on_error: block\nrules: [{name: a, action: pass}]", True),
        ("on_error: block\nrules: [{name: a, when: {skipped: error}, action: pass}]", False),
        (
            "on_error: block\n"
            "rules: [{name: a, when: {risk: {below: 1}}, action: block, on_error: pass}]",
            False,
        ),
        ("rules: [{name: a, when: {risk: {below: 1}}, action: block, on_error: block}]", True),
        (
            "rules: [{name: a, when: {risk: {below: 1}, model: x}, action: pass, on_error: block}]",
            False,
        ),
    ],
)
def test_a_scoring_error_follows_the_rules_that_needed_the_score(text, closed):
    assert decide(Signals(skipped="error"), policy_of(text)).fails_closed == closed


def test_extends_lends_rules_and_settings_but_never_mode():
    Path("sub").mkdir()
    Path("sub/base.yaml").write_text("extends: strict\nmode: shadow\nscore: all")
    policy = policy_of(
        "extends: sub/base.yaml\non_error: pass\nrules: [{name: mine, action: pass}]"
    )
    assert [rule.name for rule in policy.rules] == ["mine", "refuse", "unscored", "confirm"]
    settings = policy.settings
    assert (settings.mode, settings.score, settings.on_error) == ("enforce", "all", "pass")
    assert settings.honour_background is False
    Path("sub/base.yaml").write_text("extends: balanced")
    assert load_policy("p.yaml").hash != policy.hash


def rule(body):
    return f"version: 1\nrules:\n  - name: a\n    {body}\n"


def checked(settings):
    return rule(f"action: pass\n    check: {{by: citations, {settings}}}")


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i}: &a{i} [*a{i - 1}, *a{i - 1}]\n" for i in range(1, 28))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("version: 1\nrule: []", "p.yaml:2: rule: unknown key; did you mean 'rules'"),
        ("version: 1\nrules:", "p.yaml:2: rules: the file ends here.*write 'rules: \\[\\]'"),
        ("extends: strict\r\nrules:  # ours\r\n#  - name: a\r\n", "p.yaml:2: rules: .*cut off"),
        ("# Ours.\nversion: 1\n", "p.yaml:2: version: .*cut off"),
        ("rules:\ntests: []", "p.yaml:1: rules: has no value"),
        ("rules:\n  -", "p.yaml:2: .*expected a mapping"),
        ("mode: enforce\nextends:", "p.yaml:2: extends: .*cut off"),
        (rule("action: pass\n    check:"), "p.yaml:5: .*check: .*cut off"),
        (rule("action: pass\n    check:\n      by: citations\n      on_fail:"), "7: .*cut off"),
        ("version: 2", "p.yaml:1: version: 2 is not allowed"),
        ("version: '1'", "p.yaml:1: version: '1', in quotes, is not allowed"),
        ("version:\u00a01\nmode: off", "p.yaml:2: .*no-break space"),
        ("upstreams: {}", "p.yaml:1: upstreams: this is a config, not a policy"),
        ("mode: shadow\nmode: off", "p.yaml:2: mode: duplicate key"),
        ("rules:\n\t- x", "p.yaml:2: not valid YAML.*not tabs"),
        ("- a", "p.yaml:1: expected a mapping"),
        ("# nothing", "p.yaml:1: the file is empty"),
        ("\nextends: p.yaml", "p.yaml:2: extends: a cycle: p -> p"),
        ("\nextends: balnced", "p.yaml:2: extends: .*did you mean 'balanced'"),
        ("question_patterns: ['(.*)']", r"p.yaml:1: question_patterns\[0\]: needs a group"),
        ("tests: [{expect: pass}]", "p.yaml:1: .*exactly one of ask"),
        ("x: !!python/object/apply:os.getcwd []", "p.yaml:1: not valid YAML"),
        ("x: " + "[" * 600, "p.yaml:1: nested more than 32"),
        ("x: &x [*x]", "p.yaml:1: nested more than 32"),
        (BOMB, "more than 100,000 values"),
        ("#" * (2 << 20), "p.yaml: larger than the limit of 1 MiB"),
        (rule("when: {}"), r"p.yaml:3: rules\[0\].action: is required"),
        (rule("action: blok"), "p.yaml:4: .*'blok' is not allowed; expected 'pass'"),
        (rule("action: escalate"), "p.yaml:4: .*needs a retriever, a model or both"),
        (rule("action: block\n    model: x"), "p.yaml:5: .*does not apply to the action 'block'"),
        (rule("action: block\n    check: {by: citations}"), "p.yaml:5: .*never applies"),
        (
            rule("action: pass\n    check: {by: citations, samples: 2}"),
            "p.yaml:5: .*only to 'by: a",
        ),
        (rule("action: pass\n    check: [{by: agreement, on_fail: warn}]"), "5: .*{action: warn}"),
        (rule("action: pass\n    when: {model_gain: {below: 0}}"), "p.yaml:5: .*own 'model'"),
        (rule("action: pass\n    retriever: x"), "p.yaml:5: .*does not apply to the action"),
        (rule("action: pass\n    when: {retrieval: {below: 0.5}}"), "p.yaml:5: .*own 'retriever'"),
        (rule("when: {context_gain: {at_least: 0.2}}"), "p.yaml:4: .*removed.*go by 'retrieval'"),
        ("tests: [{signals: {risk_with_context: 0.2}, expect: pass}]", "1: .*go by 'retrieval'"),
        ("tests: [{signals: {riks: 0.2}, expect: pass}]", "p.yaml:1: .*did you mean 'risk'"),
        ("tests: [{ask: Why, expect: blok}]", "p.yaml:1: .*did you mean 'block'"),
        ("\nextends: rag-when-needed", "p.yaml:2: extends: .*removed.*use rag-first"),
        (rule("acton: block"), "p.yaml:4: .*did you mean 'action'"),
        (rule("action: pass\n    check: {by: citation}"), "p.yaml:5: .*'citation' is not allowed"),
        (
            checked("stream: verdict, on_fail: {action: escalate, model: x}"),
            "p.yaml:5: .*on_fail: 'escalate' cannot follow 'stream: verdict'; it needs 'hold'",
        ),
        (checked("stream: record, on_unchecked: {action: block}"), "'block' cannot follow"),
        (rule("when: {risk: 0.5}"), "p.yaml:4: .*say which side"),
        (rule("when:\n    action: block"), "p.yaml:4: .*when: has no value"),
        (rule("when: {risk: }"), "p.yaml:4: .*risk: has no value"),
        (rule("when: {risk: {at_least: 60}}"), "p.yaml:4: .*less than or equal to 1"),
        (rule("when: {risk: {at_least: 0.6, below: 0.5}}"), "p.yaml:4: .*no score can match"),
        (rule("when: {scenario: open}"), "p.yaml:4: .*'open' is not allowed"),
        (rule("when: {question_matches: '(?=a)'}"), "p.yaml:4: .*not a valid regular expression"),
        (rule("action: pass\n  - {name: a, action: pass}"), "p.yaml:5: .*duplicate rule name"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_policy_names_file_line_and_cause(text, expected):
    with pytest.raises(InputError, match=expected):
        policy_of(text)


def test_a_policy_may_have_no_rules_or_end_in_a_colon():
    assert policy_of("version: 1\nrules: []").rules == ()
    assert policy_of(rule("action: block\n    message: >-\n      Ask here:")).rules


SHOUTED = """
extends: Balanced
mode: Shadow
on_error: PASS
score: All
rules:
  - {name: One, when: {skipped: [Language, ERROR]}, action: Block, reply: Message, message: Pass}
  - name: Two
    when: {scenario: Extractive, model: GPT}
    action: REWRITE
    method: Naive
    on_error: Block
    check: {by: Grounding, stream: Hold, on_fail: {action: Warn}}
tests: [{signals: {skipped: Language}, expect: Block}]
"""


def test_our_words_are_taken_in_any_letter_case_and_the_users_are_kept():
    policy = policy_of(SHOUTED)
    (one, two, lent), settings, (test,) = (
        policy.rules,
        policy.settings,
        policy.layers[0].content.tests,
    )
    assert (settings.mode, settings.on_error, settings.score) == ("shadow", "pass", "all")
    assert (one.name, one.action, one.reply, one.message) == ("One", "block", "message", "Pass")
    assert (two.action, two.method, two.on_error) == ("rewrite", "naive", "block")
    (check,) = two.check
    assert (check.by, check.stream, check.on_fail.action) == ("grounding", "hold", "warn")
    assert (test.expect, decide(test.signals, policy).action) == ("block", "block")
    assert decide(Signals(scenario="extractive", model="GPT"), policy).rule is two
    assert lent.name == "second-opinion"


@pytest.mark.parametrize("name", ["balanced", "rag-first", "stronger-model"])
def test_a_starter_lends_no_leave_to_deliver_what_was_not_checked(name):
    policy = policy_of(f"extends: {name}")
    assert policy.on_error_of(None) is None
    assert policy_of(describe_policy(policy)).on_error_of(None) is None


@pytest.mark.parametrize(
    ("earlier", "action"),
    [
        ("{when: {model: other}, action: pass}", "block"),
        ("{when: {risk: {at_least: 0.9}}, action: block}", "block"),
        ("{when: {model: m}, action: pass}", "pass"),
        ("{when: {risk: {below: 0.2}}, action: pass}", "pass"),
        ("{when: {skipped: [tool_turn, background]}, action: pass}", "pass"),
    ],
)
@pytest.mark.parametrize("skipped", ["tool_turn", "background"])
def test_typed_words_are_blocked_unless_an_earlier_rule_let_them_by(earlier, action, skipped):
    blocking = "{name: b, when: {question_matches: dosage}, action: block}"
    policy = policy_of(f"rules: [{{name: a, {earlier[1:]}, {blocking}]")
    assert decide(Signals(skipped=skipped, model="m", typed="dosage"), policy).action == action


@pytest.mark.parametrize(
    ("step", "name"),
    [("block", "a"), ("rewrite, otherwise: {action: block}", "a"), ("pass", "none")],
)
def test_only_a_rule_that_can_block_reads_more_than_the_question(step, name):
    policy = policy_of(f"rules: [{{name: a, when: {{question_matches: dose}}, action: {step}}}]")
    assert decide(Signals(question="Why?", typed="A dose. Why?"), policy).rule_name == name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_policy_saved_on_windows_loads(encoding):
    Path("p.yaml").write_bytes(
        rule("action: block\n    message: é").replace("\n", "\r\n").encode(encoding)
    )
    assert load_policy("p.yaml").rules[0].message == "é"


def test_the_published_schema_is_current_and_agrees_with_the_loader():
    schema = json.loads(starter_path("observe").with_name("policy.schema.json").read_text())
    assert schema == json_schema()
    validator = jsonschema.Draft202012Validator(schema)
    for policy in [*map(load_policy, STARTERS), policy_of(RULES)]:
        assert validator.is_valid(policy.layers[0].file.data)
    assert not validator.is_valid({"rules": [{"name": "a", "action": "pass", "wen": {}}]})
