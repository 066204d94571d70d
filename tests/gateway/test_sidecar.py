import re

import pytest

from support.contract import CITING, FAKE, POLICIES, REAL
from support.gateway import BLOCK, KEY, REROUTE, RISKY, chat, eventually, when_risky, write_config

PATH, TRUSTED = "/beta/litellm_basic_guardrail_api", "litellm-key-0123"


def show(gateway, text, key=TRUSTED, kind="request", **who):
    body = {
        **{"input_type": kind, "litellm_call_id": "c1", "model": "m", "texts": [text]},
        "structured_messages": chat(text)["messages"] if kind == "request" else None,
        "request_data": {f"user_api_key_{name}": value for name, value in who.items()},
    }
    return gateway.post(body, PATH, key)


@pytest.fixture
def sidecar(start):
    teams = {"a": {"keys": [KEY]}, "free": {"policy": "observe", "litellm_teams": ["id-7"]}}
    return lambda policy: start(policy, teams=teams, litellm={"keys": [TRUSTED]}, upstreams=None)


def test_only_litellms_key_may_name_a_team(sidecar):
    gateway = sidecar(when_risky(BLOCK))
    assert show(gateway, RISKY, team_id="id-7").json() == {"action": "NONE"}
    assert show(gateway, RISKY, KEY, team_id="id-7").json()["action"] == "BLOCKED"
    assert show(gateway, RISKY, team_id="x", team_alias="free").json()["action"] == "BLOCKED"
    assert [record["team"] for record in gateway.records()] == ["free", "a", "litellm:free"]
    assert show(gateway, RISKY, "wrong").status_code == 401
    assert gateway.post({"input_type": "other"}, PATH, TRUSTED).status_code == 400


def test_an_answer_is_checked_against_its_own_request(sidecar):
    gateway = sidecar(POLICIES["warning"])
    first = show(gateway, CITING, hash="one")
    assert show(gateway, FAKE, kind="response", hash="another").json() == {"action": "NONE"}
    warned = show(gateway, FAKE, kind="response", hash="one").json()
    assert warned == {"action": "GUARDRAIL_INTERVENED", "texts": [f"{FAKE}\n\nCareful."]}
    assert gateway.record(first)["action"] == "warn"


def test_it_says_that_it_cannot_change_the_model(sidecar):
    gateway = sidecar(when_risky(REROUTE))
    record = gateway.record(show(gateway, RISKY))
    assert record["action"] == "pass" and "cannot change the model" in record["error"]


@pytest.mark.parametrize("name", ["rerouting", "retrying"])
def test_a_policy_that_only_it_would_serve_is_refused_if_it_needs_more(
    cli, tmp_path, upstream, name
):
    write_config(tmp_path, upstream, POLICIES[name], litellm={"keys": [TRUSTED]}, upstreams=None)
    for command in (["serve", "--port", "0"], ["policy", "check"]):
        done = cli(*command)
        assert done.code == 2 and re.search(r"policy.yaml:\d+: .*sidecar cannot", done.err)


def test_a_growing_answer_is_judged_afresh_each_time(sidecar):
    gateway = sidecar(POLICIES["warning"])
    first = show(gateway, CITING)
    assert show(gateway, REAL[:-2], kind="response").json()["action"] == "GUARDRAIL_INTERVENED"
    assert show(gateway, REAL, kind="response").json() == {"action": "NONE"}
    record = gateway.record(first)
    assert (record["action"], [each["verdict"] for each in record["verdicts"]]) == (
        "pass",
        ["pass"],
    )


def test_a_request_whose_answer_never_comes_expires(sidecar, monkeypatch):
    monkeypatch.setattr("hallucibot_gateway.sidecar.WAITING_SECONDS", 0.2)
    gateway = sidecar(POLICIES["warning"])
    show(gateway, CITING)
    (line,) = eventually(gateway.lines)
    assert (line["outcome"], line["verdicts"][0]["status"]) == ("complete", "skipped")
