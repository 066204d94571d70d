import pytest

from support.contract import CITING, FAKE, POLICIES
from support.gateway import BLOCK, KEY, REROUTE, RISKY, chat, when_risky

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
