"""What the console's pages are given, of requests that a real gateway served."""

import csv
import json
import random
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from hallucibot_gateway.console.impact import estimate
from hallucibot_guard.audit.erasure import erase
from hallucibot_guard.audit.labels import labels_of, put_labels
from hallucibot_guard.audit.redaction import redacted
from hallucibot_guard.audit.spool import Spool
from hallucibot_guard.audit.store import AuditStore, Filter
from support.gateway import (
    ADMIN_KEY,
    BLOCK,
    EASY,
    KEY,
    READER_KEY,
    RISKY,
    UPSTREAM_KEY,
    chat,
    eventually,
    when_risky,
)
from support.records import entry
from support.traffic import ASKED, CALL, REPAIRED, RULES, WRONG, send_all, start_busy
from support.upstream import saying

EVERYTHING = {"text": "all", "answers": True}
WARNED = {"by": "judge", "attempt": 1, "status": "checked", "verdict": "fail", "acted": "warn"}


def api(gateway, path, body=None, key=ADMIN_KEY, method=None, **params):
    method, headers = (
        method or ("GET" if body is None else "POST"),
        {"authorization": f"Bearer {key}"},
    )
    url = f"/console/api/{path}"
    return gateway.http.request(method, url, params=params, headers=headers, json=body)


def text_of(runs, mark=None):
    return [text for own, text in runs if own == mark] if mark else "".join(t for _, t in runs)


def test_a_record_tells_each_attempt_and_is_found_under_each_action(start, upstream):
    gateway = start_busy(start, upstream, audit=EVERYTHING)
    ids = send_all(gateway)

    def story(name):
        return api(gateway, f"records/{ids[name]}").json()

    def found(**filters):
        listed = {each["id"] for each in api(gateway, "records", **filters).json()["records"]}
        return {name for name, own in ids.items() if own in listed}

    first, second = story("repaired")["attempts"]
    assert (text_of(first["answer"]), text_of(second["answer"])) == (WRONG, REPAIRED)
    assert "forty" in "".join(text_of(first["answer"], "words"))
    assert first["checks"][0]["doubted"][0]["source"] == first["sources"][0]["name"]
    assert [each["number"] for each in first["sources"]] == [1, 2]
    assert "Refunds take forty days." in second["correction"]
    assert text_of(story("cited")["attempts"][0]["answer"], "words") == ["[1, 7]", "[Source 6]"]
    assert story("cited")["record"]["delivered"]["how"] == "added"
    assert len(story("twice")["attempts"][0]["samples"]) == 2
    assert story("blocked")["record"]["delivered"]["text"] == "Please ask a pharmacist."
    (call,), (result,) = story("call")["record"]["calls"], story("result")["record"]["sources"]
    assert json.loads(call["arguments"]) == {"order_id": "A-17", "note": "mail\n[email]"}
    (invented,) = story("call")["attempts"][0]["calls"]
    assert text_of(invented["arguments"], "words") == ['"ZX-90417"']
    assert result["kind"] == "tool" and "[card]" in result["text"]

    assert "twice" in found(action="rewrite") & found(action="escalate")
    assert found(action="failed, block") == {"broken", "blocked", "bound"}
    assert "broken" not in found(action="pass")
    assert found(would="block") == {"twice", "shadow"}
    assert found(decided="block") == {"blocked", "bound", "shadow"}
    assert found(rule="trial") == {"twice", "bound"} and found(verdict="fail") == {"cited"}
    assert found(id=f" {ids['plain'][:9].upper()} ") == {"plain"}

    overview = api(gateway, "overview").json()
    assert overview["unseen"]["not_looked_up"] == overview["relayed"]["requests"] == 1
    assert overview["total"]["cost"] > 0 == overview["total"]["unpriced"]
    changes = api(gateway, "impact").json()["candidate"]["decisions"]
    assert {(each["in_force"], each["candidate"]) for each in changes} >= {("rewrite", "warn")}
    (topic,) = (t for t in api(gateway, "gaps").json()["topics"] if "gift" in t["topic"])
    assert topic["nearest"] == "refunds.md#1"


@pytest.mark.parametrize("sample", [0, 1])
def test_shadow_mode_shows_its_reaction_or_says_what_it_left_unchecked(start, upstream, sample):
    upstream.script(saying(m="See [4]."))
    rule = {"name": "cited", "action": "pass", "check": {"by": "citations", "on_fail": BLOCK}}
    gateway = start(
        {"mode": "shadow", "shadow_sample": sample, "rules": [rule]}, admin_key=ADMIN_KEY
    )
    gateway.post(chat(f"<document>It is Canberra.</document>\n{EASY}", stream=True))
    eventually(gateway.lines)
    found = api(gateway, "overview").json()
    assert (found["total"]["done"], found["total"]["would"].get("block", 0)) == ({}, sample)
    assert found["unseen"]["not_checked"] == 1 - sample


def test_a_password_in_a_long_tool_result_is_redacted(start):
    gateway = start(audit=EVERYTHING)
    result = json.dumps({"password": "swordfish", "rows": ["row"] * 300})
    turns = [{"role": "assistant", "tool_calls": [CALL]}]
    turns.append({"role": "tool", "tool_call_id": CALL["id"], "content": result})
    reply = gateway.post({"model": "m", "messages": [*chat()["messages"], *turns]})
    (source,) = gateway.record(reply)["sources"]
    assert "lookup" in source["text"] and '"password": "[key]"' in source["text"]


def test_of_a_long_conversation_the_latest_sources_are_kept_and_marked(start):
    gateway = start(audit=EVERYTHING)
    results = [f"Result {n}: " + "paid by 4111 1111 1111 1111, " * 1500 for n in range(3)]
    turns = [{"role": "tool", "tool_call_id": "c", "content": text} for text in results]
    reply = gateway.post({"model": "m", "messages": [*chat()["messages"], *turns]})
    sources = gateway.record(reply)["sources"]
    assert "Result 2" in sources[-1]["text"] and "Result 0" not in str(sources)
    assert all(
        each["cut"] and each["kind"] == "tool" and "411" not in each["text"] for each in sources
    )


@pytest.mark.parametrize("text", ["none", "flagged"])
def test_no_new_text_is_kept_unless_answers_are(start, upstream, text):
    gateway = start_busy(start, upstream, audit={"text": text})
    send_all(gateway)
    stored = json.dumps(gateway.records())
    hidden = ["forty", "1,500", "mail\\n", "ZX-9", "fact check", "pharmacist", "Canberra"]
    hidden += ["4111 1"]  # Without the space, a score's digits could spell it.
    hidden += ["nine days", "A-17", "Copa"] * (text == "none")
    assert [word for word in hidden if word in stored] == []
    assert '"name": "lookup"' in stored


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        (json.dumps({"a": "card:\n4111 1111 1111 1111"}), "4111"),
        ('{"to": "ann\\u0040example.com"}', "example"),
        (json.dumps({"body": json.dumps({"password": "sword fish"})}), "fish"),
        ('{"cut": "ssn\\t078-05-1120 and \\u00', "078"),
    ],
)
def test_escapes_of_json_hide_nothing_from_redaction(text, secret):
    assert secret not in redacted(text)
    assert redacted(plain := 'Open "C:\\dir\\new" and print("a\\n")') == plain


def test_erasing_finds_a_session_and_an_owner_but_spares_the_key_s_other_users(store_url):
    store, spool = AuditStore(store_url), Spool(Path("waiting"))
    own = [entry(key_owner="ann"), entry(user="u1", session_id="ann")]
    own.append(entry(key_owner="ann", session_id="ann"))
    other, late = entry(user="bob", key_owner="ann"), entry(user="cy", key_owner="ann")
    store.write([*own, other])
    spool.append([late, entry(key_owner="ann")])
    assert list(store.search(Filter(user="ann"))) == own
    assert erase(store, spool, "ann")["removed"] == {"records": 3, "labels": 0, "waiting": 1}
    assert '"ann"' not in "".join(path.read_text() for path in spool.folder.glob("*.jsonl"))
    store.write([late])
    assert list(store.search(Filter())) == [each | {"key_owner": None} for each in (other, late)]
    assert entry(session_id="for ann@example.com")["session_id"] == "for [email]"


def test_feedback_never_replaces_a_reviewer_s_label(start, store_url, cli):
    gateway = start(admin_key=ADMIN_KEY, audit={"url": store_url})
    own = gateway.record(gateway.post(chat()))["id"]
    api(gateway, "labels", {"id": own, "wrong": True})
    assert gateway.post({"id": own, "label": "right"}, "/v1/guard/feedback").status_code == 200
    (listed,) = api(gateway, "records", label="wrong").json()["records"]
    assert (listed["label"]["source"], listed["label"]["feedback_wrong"]) == ("console", False)
    (row,) = csv.DictReader(api(gateway, "export").text.splitlines())
    assert (row["label"], row["label_source"], row["feedback_label"]) == (
        "wrong",
        "console",
        "right",
    )
    assert json.loads(cli("audit", "export", "--label", "wrong").out)["label"] == "wrong"

    restored = api(gateway, f"labels/{own}", method="DELETE").json()["label"]
    assert (restored["source"], restored["wrong"]) == ("feedback", False)
    assert [cli("labels", "remove", own[:8]).code for _ in range(2)] == [0, 2]
    assert len(api(gateway, "records", label="none").json()["records"]) == 1


def test_the_queue_s_random_share_is_fair_and_impact_recovers_the_truth(start, store_url):
    gateway = start(admin_key=ADMIN_KEY, audit=EVERYTHING | {"url": store_url})
    dice, truth, written = random.Random(1), {}, []
    for number in range(600):
        flagged = {"action": "warn", "verdicts": [WARNED | {"score": 0.9}]} if number < 60 else {}
        written.append(entry(id=dice.randbytes(16).hex(), answer="A.", risk=0.5, **flagged))
        truth[written[-1]["id"]] = number < 45 or number >= 546
    gateway.services.store.write([*written, entry(), entry(status=500, answer="Half")])
    assert api(gateway, "impact").json()["groups"]["acted"]["wrong"] is None

    for turn in [1] * 60 + [0] * 60:
        drawn = api(gateway, "review", {"turn": turn}).json()
        own = drawn["story"]["record"]["id"]
        api(gateway, "labels", {"id": own, "wrong": truth[own], "source": drawn["source"]})
    given = labels_of(gateway.services.store, list(truth))
    sample = sorted(own for own, label in given.items() if label["source"] == "random")
    assert len(given) == 120 and len(sample) > 60 and sample == sorted(truth)[: len(sample)]

    put_labels(gateway.services.store, dict.fromkeys(list(truth)[546:], True), "feedback")
    found = api(gateway, "impact").json()
    least, _, most = found["groups"]["passed"]["wrong"]
    assert found["groups"]["acted"]["wrong"] == [45, 45, 45] and least <= 54 <= most < 140
    assert found["chosen_labels"] == 0
    assert api(gateway, "tune", team="a").json()["labels"] == {"random": len(sample)}


def test_flagged_answers_alone_are_no_random_sample(start):
    gateway = start(admin_key=ADMIN_KEY, audit={"answers": True})
    gateway.services.store.write([entry(answer="A.", action="warn", verdicts=[WARNED])])
    drawn = api(gateway, "review", {"turn": 0}).json()
    assert (drawn["source"], drawn["partial"]) == ("flagged", ["a"])


def test_an_interval_holds_the_truth_as_often_as_it_says():
    dice, answers = random.Random(2), [number < 150 for number in range(1000)]
    found = (estimate(1000, dice.sample(answers, 60))["wrong"] for _ in range(400))
    assert sum(least <= 150 <= most for least, _, most in found) >= 380


def test_tune_counts_what_reaches_a_rule_and_gives_yaml_that_does_it(start, upstream):
    gateway = start_busy(start, upstream, audit=EVERYTHING)
    ids = send_all(gateway)
    found = api(gateway, "tune", team="a", threshold="risk:risky").json()
    reaching = {each["id"] for each in found["records"]}
    assert {ids["twice"], ids["plain"]} <= reaching and ids["repaired"] not in reaching
    (rule,) = YAML(typ="safe").load("0.03".join(found["yaml"]))
    assert rule == RULES[-1] | {"when": {"risk": {"at_least": 0.03}}}
    point = next(each for each in found["points"] if each["threshold"] == 0.03)
    assert round(point["flagged"] * found["requests"]) == len(reaching)

    found = api(gateway, "tune", team="a", threshold="grounding:refunds").json()
    assert YAML(typ="safe").load("0.5".join(found["yaml"]))[0]["check"]["threshold"] == 0.5
    assert ids["repaired"] in {each["id"] for each in found["records"]}
    assert api(gateway, "tune", team="a", threshold="risk:gone").status_code == 404


def test_the_playground_agrees_with_live_traffic_and_records_nothing(start, upstream):
    gateway = start_busy(start, upstream, audit=EVERYTHING)
    live = {name: gateway.record(gateway.post(chat(text))) for name, text in ASKED.items()}
    same = ("rule", "rule_from", "decided", "actions", "status", "trials", "model_used")
    for name, text in ASKED.items():
        tried = api(gateway, "playground", {"team": "a", "question": text, "ask": True}).json()
        assert [tried["record"][key] for key in same] == [live[name][key] for key in same]
        if name == "repaired":
            assert (tried["unguarded"]["text"], tried["guarded"]["text"]) == (WRONG, REPAIRED)
    assert len(gateway.records()) == len(ASKED)
    assert not any(b"merger" in each.raw for each in upstream.requests)
    assert {each.headers["authorization"] for each in upstream.requests} == {
        f"Bearer {UPSTREAM_KEY}"
    }


def test_only_the_admin_s_request_spends_an_upstream_key(start, upstream):
    gateway = start_busy(start, upstream)

    def tried(key=READER_KEY, **body):
        return api(gateway, "playground", {"team": "a", "model": "m"} | body, key)

    assert tried(question=EASY, ask=True).status_code == 403
    assert tried(question=RISKY).json()["needs_llm"]
    assert tried(question=ASKED["cited"]).json()["checks_due"] == ["citations"]
    checked = tried(question=ASKED["cited"], answer="See [9].").json()
    assert checked["record"]["actions"] == ["escalate", "warn"]
    assert tried(question=EASY, context="It is Canberra.").json()["record"]["sources"]
    assert tried(question=json.dumps(chat(ASKED["blocked"], stream=True))).json()["record"]["rule"]
    refused = tried(ADMIN_KEY, team="b", question=EASY, model="strong", ask=True).json()
    assert refused["guarded"]["status"] == 403
    shadow, enforced = (
        tried(ADMIN_KEY, team="b", question=RISKY, enforce=each).json()["outline"]
        for each in (False, True)
    )
    assert (shadow["would"], shadow["done"], enforced["done"]) == (["block"], [], ["block"])
    assert tried(ADMIN_KEY, team="b", question=EASY).json()["record"]["decided"] != "unknown"
    assert upstream.requests == upstream.seen["rewriter"] == []


def test_the_playground_decides_for_a_team_behind_litellm(start):
    Path("own.yaml").write_text(json.dumps(when_risky({"action": "escalate", "model": "strong"})))
    settings = {"litellm": {}, "admin_key": ADMIN_KEY, "teams": {"a": {"policy": "own.yaml"}}}
    (config := Path("hallucibot.yaml").resolve()).write_text(json.dumps(settings))
    gateway = start(config=config)
    tried = api(gateway, "playground", {"team": "a", "question": RISKY}).json()
    assert tried["record"]["model_used"] == "strong"


def test_a_refused_edit_is_shown_and_its_error_only_to_the_admin(start):
    gateway = start(admin_key=ADMIN_KEY, teams={"a": {"keys": KEY, "reader_keys": [READER_KEY]}})
    Path("policy.yaml").write_text("rules: [{name: x, action: blok}]")
    refused = eventually(lambda: api(gateway, "session").json()["refused_edit"])
    assert "blok" in refused["error"]
    assert refused["in_force"][0]["hash"] == gateway.record(gateway.post(chat()))["policy_hash"]
    assert api(gateway, "session", key=READER_KEY).json()["refused_edit"]["error"] is None
