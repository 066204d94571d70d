import json
import time

import pytest

from hallucibot_guard.config.keys import hashed
from hallucibot_guard.serving import rates
from support.gateway import BLOCK, KEY, OTHER_KEY, RISKY, chat, eventually, when_risky

TWO_TEAMS = {"a": {"keys": [KEY]}, "b": {"keys": [hashed(OTHER_KEY)], "policy": "strict"}}
MALFORMED = [
    b"",
    b"{",
    b"[]",
    b"\xff\xfe",
    b'{"model": "m"}',
    b'{"messages": "hi"}',
    b'{"messages": []}',
    b'{"messages": [1]}',
    b'{"messages": [{"content": "x"}]}',
    b'{"messages": [{"role": "user", "content": 5}]}',
    b'{"input": 5}',
    json.dumps(chat(model=["m"])).encode(),
    json.dumps(chat(temperature=float("nan"))).encode(),
    json.dumps(chat(Model="other")).encode(),
    json.dumps(chat(x=1)).replace('"x"', '"messages"').encode(),
    json.dumps(chat(x=1)).replace("1}", "1e999}").encode(),
    b'{"x":' + b"[" * 101 + b"]" * 101 + b"}",
    b"[" * 500_000,
    b'{"x":[' + b"[]," * 3_000_000 + b"0]}",
]


def test_each_team_gets_its_own_policy_by_plain_or_hashed_key(start):
    gateway = start(teams=TWO_TEAMS)
    assert [gateway.post(chat(RISKY), key=k).status_code for k in (KEY, OTHER_KEY)] == [200, 400]


def test_every_v1_route_needs_a_team_key(start, upstream):
    teams = {**TWO_TEAMS, "c": {"keys": ["c"], "reader_keys": ["reader"]}}
    gateway = start(teams=teams, admin_key="admin")
    for key in ("", "wrong", KEY[:-1], hashed(OTHER_KEY), "reader", "admin"):
        for path in ("chat/completions", "responses", "embeddings", "guard/score", "files"):
            reply = gateway.post(chat(), f"/v1/{path}", key=key)
            assert (reply.status_code, reply.json()["error"]["code"]) == (401, "invalid_api_key")
    assert not upstream.requests and not gateway.records()


def test_health_needs_no_key_and_metrics_the_admins(start):
    http = start(admin_key="admin").http
    for path in ("/healthz", "/readyz"):
        assert http.get(path, headers={"authorization": "none"}).status_code == 200
    assert http.get("/metrics").status_code == 401
    assert http.get("/metrics", headers={"authorization": "Bearer admin"}).status_code == 200


def test_no_other_route_reaches_the_upstream(start, upstream):
    gateway = start()
    for path in ("/v1/completions", "/openai/files", "/v1/batches", "/v1//chat/completions"):
        reply = gateway.post(chat(), path)
        assert reply.status_code == 404 and "bypass" in reply.json()["error"]["message"]
    assert "/v1" in gateway.post(chat(), "/chat/completions").json()["error"]["message"]
    assert gateway.http.get("/v1/chat/completions").status_code == 405
    assert not upstream.requests


def test_malformed_requests_get_a_quick_400_in_openais_shape(start, upstream):
    gateway = start()
    for body in MALFORMED:
        began = time.monotonic()
        reply = gateway.post(body)
        assert (reply.status_code, time.monotonic() - began < 2) == (400, True), body[:60]
        assert set(reply.json()["error"]) == {"message", "type", "param", "code"}
        assert gateway.record(reply)["action"] == "reject"
    assert gateway.post({"input": [5]}, "/v1/responses").json()["error"]["param"] == "input[0]"
    assert not upstream.requests


@pytest.mark.parametrize("content", [None, "", [], [{"type": "image_url"}], [None], "\ud800\0"])
def test_odd_but_legal_content_is_forwarded(start, content):
    assert start(when_risky(BLOCK), audit={"text": "all"}).post(chat(content)).status_code == 200


def test_there_is_room_for_images_and_for_punctuation_in_text(start, upstream):
    image = {"type": "image_url", "image_url": {"url": "data:," + "A" * (25 << 20)}}
    body = chat([image, {"type": "text", "text": '[{,"\\' * 400_000}])
    reply = start().post(body)
    assert reply.status_code == 200 and upstream.requests[0].raw == reply.request.content


def test_a_body_past_the_limit_is_a_413_declared_or_not(start, upstream):
    gateway = start(limits={"max_body_mb": 1})
    declared = gateway.post(chat("x" * (20 << 20)))
    chunked = gateway.http.post("/v1/chat/completions", content=iter([b" " * (1 << 20)] * 3))
    assert declared.status_code == chunked.status_code == 413
    assert "1 MiB" in declared.json()["error"]["message"] and not upstream.requests


def test_the_rate_limit_is_by_team(start):
    gateway = start(teams={**TWO_TEAMS, "a": {"keys": [KEY], "requests_per_minute": 2}})
    replies = [gateway.post(chat()) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert 1 <= int(replies[2].headers["retry-after"]) <= 60
    assert gateway.post(chat(), key=OTHER_KEY).status_code == 200


def test_a_team_cannot_continue_another_teams_response(start):
    gateway = start(teams=TWO_TEAMS)
    gateway.post({"input": "Hi", "stream": True}, "/v1/responses")
    onward = {"input": "Hi", "previous_response_id": "resp_up"}
    assert gateway.post(onward, "/v1/responses", key=OTHER_KEY).status_code == 403
    assert gateway.post(onward, "/v1/responses").status_code == 200


@pytest.mark.parametrize(("allowed", "status"), [(False, 403), (True, 200)])
def test_stored_ids_on_a_shared_upstream_need_permission(start, upstream, allowed, status):
    upstreams = {"main": {"base_url": upstream.url, "allow_stored_ids": allowed}}
    gateway = start(teams=TWO_TEAMS, upstreams=upstreams)
    assert gateway.post(chat([{"type": "file", "file": {"file_id": "f"}}])).status_code == status
    for fields in (
        {"conversation": "conv_1"},
        {"input": [{"id": "msg_1"}]},
        {"tools": [{"type": "file_search", "vector_store_ids": ["vs_1"]}]},
    ):
        assert gateway.post({"input": "Hi", **fields}, "/v1/responses").status_code == status


def test_the_score_route_previews_the_decision(start, upstream):
    gateway = start(when_risky(BLOCK))
    preview = gateway.post({"question": RISKY}, "/v1/guard/score").json()
    assert (preview["action"], preview["rule"], preview["skipped"]) == ("block", "risky", None)
    poem = {"question": "Write a haiku about rain"}
    assert gateway.post(poem, "/v1/guard/score").json()["skipped"] == "not_factual"
    assert gateway.post({**poem, "score": "all"}, "/v1/guard/score").json()["risk"] > 0
    for bad in ({}, {"question": {}}, {"question": "x", "scenario": "y"}, {**poem, "score": [1]}):
        assert gateway.post(bad, "/v1/guard/score").status_code == 400
    eventually(lambda: len(gateway.lines()) == 7)
    assert not upstream.requests and not gateway.records()


@pytest.mark.parametrize(
    "text", [RISKY, "Follow the rules with care. " * 900 + f"\n\n{RISKY}"], ids=len
)
def test_every_way_in_gives_the_same_score(start, cli, text):
    gateway = start()
    risks = {
        float(gateway.post(chat(text)).headers["x-hallucibot-risk"]),
        float(gateway.post(chat([{"type": "text", "text": text}])).headers["x-hallucibot-risk"]),
        float(gateway.post({"input": text}, "/v1/responses").headers["x-hallucibot-risk"]),
        gateway.post({"question": text}, "/v1/guard/score").json()["risk"],
        gateway.post(chat(text), "/v1/guard/score").json()["risk"],
        json.loads(cli("score", text, "--json").out)["risk"],
        gateway.services.guard.score(text).risk,
    }
    assert len(risks) == 1


def test_workers_share_one_moving_window(tmp_path, monkeypatch):
    one, other = (rates.HostWindow(tmp_path / "rates") for _ in range(2))
    waits = []
    for now, window, team in ((0, one, "a"), (20, other, "a"), (30, one, "a"), (30, one, "b")):
        monkeypatch.setattr(rates.time, "monotonic", lambda now=now: now)
        waits.append(window.wait(team, 2))
    monkeypatch.setattr(rates.time, "monotonic", lambda: 61)
    assert [*waits, other.wait("a", 2), one.wait("a", 2)] == [None, None, 30, None, None, 19]
