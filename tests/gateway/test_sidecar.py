import json
import re
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from support.contract import CITING, FAKE, POLICIES, REAL
from support.gateway import (
    ADMIN_KEY,
    BLOCK,
    EASY,
    KEY,
    OTHER_KEY,
    REROUTE,
    RETRIEVE,
    RISKY,
    chat,
    eventually,
    serving,
    when_risky,
    write_config,
)

PATH, TRUSTED = "/beta/litellm_basic_guardrail_api", "litellm-key-0123"


NONE = {"action": "NONE"}


def show(gateway, text, key=TRUSTED, kind="request", call="c1", **who):
    body = {
        **{"input_type": kind, "litellm_call_id": call, "model": "m", "texts": [text]},
        "structured_messages": chat(text)["messages"] if kind == "request" else None,
        "request_data": {f"user_api_key_{name}": value for name, value in who.items()},
    }
    return gateway.post(body, PATH, key)


@pytest.fixture
def sidecar(start):
    teams = {"a": {"keys": [KEY]}, "free": {"policy": "observe", "litellm_teams": ["id-7"]}}
    teams["lab"] = {"policy": "observe", "litellm_teams": ["alias:The lab"]}
    return lambda policy: start(policy, teams=teams, litellm={"keys": [TRUSTED]}, upstreams=None)


def test_only_litellms_key_may_name_a_team(sidecar):
    gateway = sidecar(when_risky(BLOCK))
    assert show(gateway, RISKY, team_id="id-7").json() == {"action": "NONE"}
    assert show(gateway, RISKY, KEY, team_id="id-7").json()["action"] == "BLOCKED"
    assert show(gateway, RISKY, team_id="x", team_alias="free").json()["action"] == "BLOCKED"
    assert [record["team"] for record in gateway.records()] == ["free", "a", "x"]
    assert show(gateway, RISKY, "wrong").status_code == 401
    assert gateway.post({"input_type": "other"}, PATH, TRUSTED).status_code == 400


def test_an_answer_is_checked_against_its_own_request(sidecar):
    gateway = sidecar(POLICIES["warning"])
    first = show(gateway, CITING, hash="one")
    assert show(gateway, FAKE, kind="response", hash="another").json() == NONE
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


@pytest.mark.parametrize(
    "settings",
    [
        {"admin_key": ADMIN_KEY},
        {"teams": {"a": {"reader_keys": [ADMIN_KEY]}}},
        {"teams": {"a": {"keys": [KEY]}}},
        {"litellm": {"keys": [TRUSTED]}},
    ],
)
def test_once_any_key_is_set_it_needs_one(start, upstream, settings):
    gateway = start(when_risky(RETRIEVE), settings={"teams": None, "litellm": {}} | settings)
    for key in ("", "wrong", ADMIN_KEY):
        assert show(gateway, RISKY, key, team_id="a").status_code == 401
    assert not gateway.records() and not upstream.seen["search"]


def test_with_no_key_set_it_serves_only_this_machine(start):
    gateway = start(when_risky(BLOCK), teams={"a": {}}, litellm={}, upstreams=None)
    assert show(gateway, RISKY, "", team_id="a").json()["action"] == "BLOCKED"
    page = {"origin": "https://other.example"}
    assert gateway.post({"input_type": "request"}, PATH, headers=page).status_code == 403
    gateway.services.is_exposed = True
    assert show(gateway, RISKY, "", team_id="a").status_code == 401


def test_an_alias_counts_only_where_the_config_names_an_alias(sidecar):
    gateway = sidecar(when_risky(BLOCK))
    assert show(gateway, RISKY, team_id="x", team_alias="The lab").json() == NONE
    for who in ({"team_id": "x", "team_alias": "id-7"}, {"team_alias": "a"}):
        reason = show(gateway, EASY, **who).json()["blocked_reason"]
        assert f"'alias:{who['team_alias']}'" in reason
    for who in ({"team_id": "y", "team_alias": "x"}, {"team_id": "free"}, {"team_alias": "x"}, {}):
        assert show(gateway, RISKY, **who).json()["action"] == "BLOCKED"
    teams = [record["team"] for record in gateway.records()]
    assert teams == ["lab", "y", "litellm:free", "alias:x", "default"]


def checking(policy=(), **check):
    rules = [{"name": "cited", "when": {"question_matches": "manual"}, "action": "pass"}]
    rules[0]["check"] = {"by": "citations", **check}
    return {"rules": rules, **dict(policy)}


WARN = {"action": "warn", "message": "Unchecked."}


@pytest.mark.parametrize(
    ("policy", "action", "outcome"),
    [
        (checking(on_fail=BLOCK), "block", "BLOCKED"),
        (checking(on_fail=BLOCK | {"reply": "message"}, share=0.1), "block", "BLOCKED"),
        (checking({"on_error": "block"}, on_fail=WARN), "block", "BLOCKED"),
        (checking(on_fail=BLOCK, on_unchecked=WARN), "warn", "GUARDRAIL_INTERVENED"),
        (checking(on_fail=BLOCK, on_unchecked={"action": "pass"}), "pass", "NONE"),
        (checking({"on_error": "pass"}, on_fail=BLOCK), "pass", "NONE"),
        (checking(on_fail=WARN), "pass", "NONE"),
    ],
)
def test_an_answer_to_a_request_from_before_a_restart(sidecar, policy, action, outcome):
    gateway = sidecar(policy)
    reply = show(gateway, REAL, kind="response")
    record = gateway.record(reply)
    assert (reply.json()["action"], record["action"]) == (outcome, action)
    assert "may have restarted" in record["error"] and record["verdicts"][0]["status"] == "failed"


def test_an_answer_that_no_rule_would_check_is_not_taken_for_a_stray(sidecar):
    gateway = sidecar(checking(on_fail=BLOCK))
    show(gateway, EASY)
    assert show(gateway, FAKE, kind="response").json() == NONE
    assert show(gateway, "", kind="response", call="only-a-tool-call").json() == NONE
    assert show(gateway, FAKE, kind="response", team_id="id-7").json() == NONE
    assert len(gateway.records()) == 1


def test_a_call_id_that_is_used_again_frees_no_answer_of_its_check(sidecar):
    gateway = sidecar(checking(on_fail=BLOCK))
    for question in (EASY, CITING, EASY):
        show(gateway, question)
    assert show(gateway, FAKE, kind="response").json()["action"] == "BLOCKED"
    show(gateway, EASY)
    assert show(gateway, FAKE, kind="response").json() == NONE


def huge_calls():
    said = [{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}] * 150_000
    parts = [{"type": "text", "text": text} for text in ["a"] * 150_000 + [RISKY]]
    yield {"structured_messages": [*said, *chat(RISKY)["messages"]]}
    yield {"structured_messages": chat(parts)["messages"], "texts": ["a"] * 300_000 + [RISKY]}
    yield {"input_type": "response", "texts": ["a"] * 900_000}


@pytest.mark.slow
def test_a_huge_call_holds_up_no_other(tmp_path, upstream):
    """By the gateway's own clock too, which stands still while the machine is busy elsewhere."""
    policy = {"rules": [{"name": "all", **RETRIEVE, "check": {"by": "citations"}}]}
    config = write_config(tmp_path, upstream, policy)
    with serving(tmp_path, "--config", config) as (gateway, process), ThreadPoolExecutor() as pool:
        clocks = time.monotonic, lambda: sum(psutil.Process(process.pid).cpu_times()[:2])
        for call in huge_calls():
            body, waits = json.dumps({"input_type": "request", **call}).encode(), []
            sending = pool.submit(gateway.post, body, PATH)
            while not sending.done():
                starts = [clock() for clock in clocks]
                gateway.http.get("/healthz")
                waits.append(min(now() - then for now, then in zip(clocks, starts, strict=True)))
                time.sleep(0.01)
            assert sending.result().json()["action"] != "BLOCKED" and max(waits) < 0.25


def test_a_call_id_makes_no_response_the_teams_own(start, upstream):
    gateway = start(teams={"a": {"keys": [KEY]}, "b": {"keys": [OTHER_KEY]}})
    theirs = gateway.post({"model": "m", "input": EASY}, "/v1/responses", OTHER_KEY).json()["id"]
    show(gateway, EASY, KEY, call=theirs)
    following = {"model": "m", "input": EASY, "previous_response_id": theirs}
    assert gateway.post(following, "/v1/responses").status_code == 403
    assert gateway.post(following, "/v1/responses", OTHER_KEY).status_code == 200


def test_a_rule_can_name_litellms_key_and_warn(sidecar):
    rule = {"name": "bots", "when": {"key": "bot-*"}, "action": "warn", "message": "Careful."}
    gateway = sidecar({"rules": [rule]})
    for alias, expected in [("bot-1", ["Yes.\n\nCareful."]), ("person", None)]:
        who = {"call": alias, "alias": alias, "user_id": "ann", "hash": alias}
        assert show(gateway, EASY, **who).json() == NONE
        assert show(gateway, "Yes.", kind="response", **who).json().get("texts") == expected
    assert {(r["key_name"], r["key_owner"]) for r in gateway.records()} == {
        ("bot-1", "ann"),
        ("person", "ann"),
    }
    assert '"ann"' not in gateway.log.getvalue()


def test_a_rule_on_tags_is_refused_since_litellm_tells_none(sidecar):
    gateway = sidecar({"rules": []})
    rule = {"name": "outside", "when": {"tags": "external"}, **BLOCK}
    (gateway.folder / "policy.yaml").write_text(json.dumps({"rules": [rule]}))
    assert "no tags" in eventually(lambda: gateway.services.refused_edit).error


def test_the_baseline_binds_a_team_that_is_off_in_every_way_of_asking(start, tmp_path):
    check = {"name": "all", "action": "pass", "check": {"by": "citations", "on_fail": BLOCK}}
    company = when_risky(BLOCK)["rules"] + [check]
    (tmp_path / "company.yaml").write_text(json.dumps({"rules": company}))
    gateway = start({"mode": "off", "rules": []}, baseline="company.yaml")
    assert show(gateway, RISKY, KEY).json()["action"] == "BLOCKED"
    assert show(gateway, FAKE, KEY, "response", "never seen").json()["action"] == "BLOCKED"
    scored = gateway.post({"question": RISKY}, "/v1/guard/score").json()
    assert (scored["policy"], scored["action"]) == ("company", "block")
