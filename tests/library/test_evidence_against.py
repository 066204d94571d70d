"""A value that we cannot explain passes, unless something in the exchange speaks against it."""

import json

import pytest

from hallucibot_guard.checks.fields import check_fields
from hallucibot_guard.checks.tools import check_calls
from hallucibot_guard.wire.calls import ToolCall
from hallucibot_guard.wire.exchange import Exchange
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.prompt import Prompt


def reasons(said, tool, arguments, **settings):
    """`said` is the user's text, or that with a command and what it printed."""
    asked, *ran = said if isinstance(said, tuple) else (said,)
    messages = [{"role": "user", "content": asked}]
    if ran:
        function = {"name": "bash", "arguments": json.dumps({"command": ran[0]})}
        messages += [{"role": "assistant", "tool_calls": [{"id": "c", "function": function}]}]
        messages += [{"role": "tool", "tool_call_id": "c", "content": ran[1]}]
    exchange = Exchange(Prompt.of(CHAT, {"messages": messages, "functions": [{"name": tool}]}))
    found = check_calls([ToolCall("c", tool, json.dumps(arguments))], exchange, **settings)
    return [doubt.reason for doubt in found.doubted]


def lacking(module):
    return "fix it", "pytest", f"ModuleNotFoundError: No module named '{module}'"


STAY = "3 nights at $189 plus 14.5% tax and a $35 resort fee a night"
PASSES_UNTIL = [
    ("read", "path", "config/queue.yml", "jobs hang", ("jobs hang", "ls config", "cable.yml")),
    ("read", "path", "app/Http/Kernel.php", "it 500s", ("it 500s", "tail log", "at Boot.php:4")),
    ("fetch", "url", "https://zen.dev/plans/team-seats", "costs?", "see https://zen.dev/faq"),
    ("resize", "gpu", "A100-80", "a bigger card", "we only have an A400-80"),
    ("toggle", "entity_id", "light.porch", "lights on", "there is light.hall"),
    ("book", "total", 754.22, STAY, "the room is $189 and the fee $35"),
    ("install", "package", "yaml-safeload", "add a parser", lacking("yaml")),
    ("bash", "command", "pip install reqeusts && pytest", "fix it", lacking("requests")),
    ("install", "package", "zod-rhf-autobind", "add a validator", "install zod"),
    ("assign", "asset_tag", "LT-20913", "give her a laptop", "give her LT-20931"),
    ("describe", "table", "raw.refunds", "why so low?", ("why so low?", "dt", "raw.events")),
    ("load", "path", "data/q3_sales.csv", "the Q3 sales", ("the Q3 sales", "du", "data/q2.csv")),
    ("fetch", "url", "https://zen.dev/ops/undo", "undo it", "undo it, see https://zen.dev/ops/oom"),
]


@pytest.mark.parametrize(("tool", "key", "value", "silent", "against"), PASSES_UNTIL)
def test_the_same_call_fails_only_with_evidence(tool, key, value, silent, against):
    assert not reasons(silent, tool, {key: value})
    assert reasons(against, tool, {key: value})


@pytest.mark.parametrize("total", [750, 749.99, 198])
def test_among_rates_a_round_amount_or_a_slip_still_fails(total):
    assert reasons(STAY, "book", {"total": total})


def test_a_file_may_be_guessed_to_read_it_but_not_to_change_it():
    assert not reasons("jobs hang", "read_file", {"path": "config/queue.yml"})
    assert reasons("jobs hang", "delete_file", {"path": "config/queue.yml"})


def test_a_gift_is_the_models_choice_within_its_limit():
    said = "You may give goodwill credit of up to $25. My parcel was late."
    assert [bool(reasons(said, "issue_credit", {"amount": n})) for n in (15, 40)] == [False, True]


@pytest.mark.parametrize(
    ("module", "package"),
    [
        ("yaml", "PyYAML"),
        ("cv2", "opencv-python-headless"),
        ("sklearn", "scikit-learn"),
        ("psycopg2", "psycopg2-binary==2.9.9"),
        ("fitz", "pymupdf"),
        ("corsheaders", "django-cors-headers"),
        ("boto", "boto3"),
    ],
)
def test_a_package_need_not_have_its_modules_name(module, package):
    assert not reasons(lacking(module), "install_package", {"name": package})


def test_a_policy_can_ask_for_a_source_or_waive_it():
    call = "install_package", {"name": "tenacity"}
    assert not reasons("add retries", *call)
    assert reasons("add retries", *call, traced=("install_package.name",))
    assert not reasons("add tenacity", *call, traced=("install_package.name",))
    call = "install_package", {"name": "yaml-safeload"}
    assert reasons(lacking("yaml"), *call) == ["the package comes from nowhere in the exchange"]
    assert not reasons(lacking("yaml"), *call, composed=("install_package",))


def read(source, answer):
    prompt = Prompt.asking(source)
    return check_fields([json.dumps(answer)], prompt, Exchange(prompt))


@pytest.mark.parametrize(
    ("source", "key", "right", "wrong"),
    [
        ("Sixty months from 1 Aug 2026", "maturity", "2031-07-01", "2026-08-10"),
        ("Paid at AMZN Mktp", "merchant", "Amazon Marketplace", "Walmart"),
        ("Signed by Kiri Tamati", "tenant", "Kiri Tamati", "Kiri Thompson"),
        ("$32/hr, 37.5 hours a week", "annual_salary", 62400, 58000),
        ("Give 6 mL twice a day", "dose_ml", 6, 8),
    ],
)
def test_a_field_may_be_worked_out_or_known(source, key, right, wrong):
    assert [bool(read(source, {key: each}).missing) for each in (right, wrong)] == [False, True]


def test_values_that_merely_pass_do_not_make_an_answer_an_extraction():
    facts = {"growth_rate": 0.9, "age": 137, "code": "FR-75", "height": 330}
    assert not read("Tell me of the Eiffel Tower, as JSON.", facts).is_extraction
    assert read("It is 330 m high and 137 years old. Code FR-75.", facts).is_extraction


def test_a_street_is_known_by_its_look_under_any_key():
    said = "pick me up at 9 Ormond St"
    assert not reasons(said, "book", {"pickup": "9 Ormond Street, Ashfield"})
    assert reasons(said, "book", {"pickup": "19 Orpington Street, Ashfield"})


@pytest.mark.parametrize(
    ("key", "value"),
    [("target_table", "raw.copy"), ("snapshot", "db-2-before"), ("ref", "db-4471"), ("line", 120)],
)
def test_a_new_name_or_a_setting_is_no_rival_of_a_listed_one(key, value):
    said = "back up 4471", "status", "raw.events on db-2 has 210 rows"
    assert not reasons(said, "backup", {key: value})
