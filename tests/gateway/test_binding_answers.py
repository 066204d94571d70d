"""The baseline also binds a second answer and a tool turn, and the record tells of both rules."""

import json
from pathlib import Path

import pytest

from support.checked import ASKED, FALSE, TRUE, answering, checking
from support.checkers import Literal
from support.gateway import BLOCK, REROUTE, RETRIEVE, RISKY, chat

TELL = {"action": "tell_model", "message": "Cite the handbook."}
WARN = {"action": "warn", "message": "This may have changed."}
TO_CHEAP = {"action": "escalate", "model": "cheap"}


@pytest.fixture
def bound(start, upstream):
    def begin(company, own):
        upstream.handlers["answer"] = answering(
            {"m": FALSE, "strong": FALSE, "cheap": TRUE, "json": '{"days": 9}'}
        )
        Path("company.yaml").write_text(json.dumps({"rules": [{"name": "company", **company}]}))
        return start(
            {"rules": [{"name": "own", **own}]}, baseline="company.yaml", checker=Literal()
        )

    return begin


def failing_to(reaction):
    return checking(on_fail=reaction)["rules"][0]


def models_asked(upstream):
    return [seen.json["model"] for seen in upstream.requests]


@pytest.mark.parametrize(
    ("company", "models"),
    [
        (REROUTE, ["strong"]),
        ({"when": {"model": "cheap"}, **BLOCK}, ["m"]),
        (TELL, ["m", "cheap"]),
    ],
)
def test_a_teams_second_answer_keeps_to_the_baselines_models(bound, upstream, company, models):
    gateway = bound(company, failing_to(TO_CHEAP))
    record = gateway.record(gateway.post(chat(ASKED)))
    assert models_asked(upstream) == models
    assert ("not asked again: the baseline" in (record["note"] or "")) == (len(models) == 1)


def test_and_does_not_drop_its_instruction(bound, upstream):
    bound(TELL, failing_to(RETRIEVE) | RETRIEVE).post(chat(RISKY))
    sent = [seen.json["messages"][0]["content"] for seen in upstream.requests]
    assert sent and all(TELL["message"] in each for each in sent)


def test_the_baselines_last_resort_goes_before_the_teams_warning(bound):
    company = failing_to({**REROUTE, "model": "gone", "otherwise": WARN})
    reply = bound(company, failing_to({**WARN, "message": "Enjoy!"})).post(chat(ASKED))
    assert reply.json()["choices"][0]["message"]["content"].endswith(WARN["message"])


@pytest.mark.parametrize("own", [WARN, TO_CHEAP])
def test_a_tool_turn_stays_with_the_baselines_model(bound, upstream, own):
    gateway = bound(REROUTE, {"when": {"skipped": "tool_turn"}, **own})
    gateway.record(gateway.post(body := chat()))
    call = {"id": "1", "type": "function", "function": {"name": "look", "arguments": "{}"}}
    body["messages"] += [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": TRUE},
    ]
    gateway.post(body)
    assert models_asked(upstream) == ["strong", "strong"]


def test_a_record_has_both_actions(bound):
    gateway = bound(TELL, REROUTE)
    assert gateway.record(gateway.post(chat()))["actions"] == ["escalate", "tell_model"]


def test_but_no_warning_that_was_left_off_json(bound):
    gateway = bound(WARN, {"action": "pass"})
    assert gateway.record(gateway.post(chat(model="json")))["delivered"] is None


def test_the_score_route_knows_where_the_team_would_send_it(bound):
    gateway = bound({"when": {"model": "strong"}, **BLOCK}, REROUTE)
    found = gateway.post({"question": RISKY, "model": "m"}, "/v1/guard/score").json()
    assert (found["action"], found["policy"]) == ("block", "company")
