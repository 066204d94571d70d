import gzip
import json

import openai
import pytest
from aiohttp import web

from hallucibot_gateway.demo.processes import free_port
from support.gateway import (
    EASY,
    KEY,
    PASS,
    REROUTE,
    RETRIEVE,
    REWRITE,
    RISKY,
    UPSTREAM_KEY,
    chat,
    when_risky,
)
from support.upstream import DONE, completion, delta, hanging, replying, streaming

EVERY_FORWARDING_ACTION = pytest.mark.parametrize("step", [PASS, REWRITE, RETRIEVE, REROUTE])
TOOLS = [{"type": "function", "function": {"name": "look", "parameters": {"type": "object"}}}]
CALL = {"id": "c1", "type": "function", "function": {"name": "look", "arguments": '{"a":1}'}}


def test_the_stock_sdk_is_scored_answered_and_audited(start):
    gateway = start()
    raw = gateway.sdk().chat.completions.with_raw_response.create(**chat(user="ann"))
    assert raw.parse().choices[0].message.content == "An answer."
    record = gateway.record(raw)
    assert 0 < record["risk"] == float(raw.headers["x-hallucibot-risk"]) < 0.3
    assert (record["team"], record["user"], record["action"]) == ("a", "ann", "pass")
    assert (record["completion_id"], record["usage"]["total_tokens"]) == ("chatcmpl-up", 7)


def test_a_pass_keeps_the_bytes_both_ways(start, upstream):
    sent = (
        b'{ "enable_thinking":false,\n"temperature":0.70, "model":"m","x":"\\u00e9 \xc3\xa9",'
        b'"messages":[{"role":"user","content":"Who wrote Emma?"}]}  '
    )
    answered = b'{"id" : "x",  "choices":[], "n":1.10}\n'
    upstream.script(replying(answered, headers={"x-request-id": "r1"}))
    reply = start().post(sent, params={"api-version": "1"}, headers={"x-title": "t"})
    seen = upstream.requests[0]
    assert (seen.raw, seen.headers["x-title"]) == (sent, "t")
    assert seen.path == "/v1/chat/completions?api-version=1"
    assert (reply.content, reply.headers["x-request-id"]) == (answered, "r1")


@EVERY_FORWARDING_ACTION
def test_unknown_fields_big_seeds_and_lone_surrogates_survive(start, upstream, step):
    extra = {"chat_template_kwargs": {"a": [None]}, "seed": 2**64 - 1, "user": "x\ud800"}
    body = chat(RISKY, **extra)
    body["messages"].insert(0, {"role": "system", "content": "Be brief \udc00", "name": "s"})
    reply = start(when_risky(step)).post(body)
    assert reply.headers["x-hallucibot-action"] == step["action"]
    seen = upstream.requests[0].json
    assert {key: seen[key] for key in extra} == extra
    assert seen["messages"][0] == body["messages"][0]


@EVERY_FORWARDING_ACTION
@pytest.mark.parametrize("stream", [False, True])
def test_tools_go_up_and_tool_calls_come_back(start, upstream, step, stream):
    upstream.script(
        streaming(delta(tool_calls=[{"index": 0, **CALL}]), delta("tool_calls"), DONE)
        if stream
        else replying(completion(None, tool_calls=[CALL]))
    )
    sdk = start(when_risky(step)).sdk()
    reply = sdk.chat.completions.create(**chat(RISKY, tools=TOOLS, stream=stream))
    message = next(iter(reply)).choices[0].delta if stream else reply.choices[0].message
    assert message.tool_calls[0].function.arguments == '{"a":1}'
    assert upstream.requests[0].json["tools"] == TOOLS


def test_an_upstream_429_keeps_its_status_body_and_headers(start, upstream):
    headers = {"retry-after": "7", "x-ratelimit-remaining-requests": "0"}
    upstream.script(replying(b'{"error": "slow"}', 429, headers))
    gateway = start()
    reply = gateway.post(chat())
    assert (reply.status_code, reply.content) == (429, b'{"error": "slow"}')
    assert headers.items() <= dict(reply.headers).items()
    assert (len(upstream.requests), gateway.record(reply)["status"]) == (1, 429)


def test_an_upstream_401_to_a_stream_is_a_401(start, upstream):
    upstream.script(replying({"error": {"message": "no"}}, 401))
    with pytest.raises(openai.AuthenticationError):
        start().sdk().chat.completions.create(**chat(stream=True))


def test_a_gzipped_answer_is_still_read(start, upstream):
    plain = json.dumps(completion()).encode()
    upstream.script(replying(gzip.compress(plain), headers={"content-encoding": "gzip"}))
    gateway = start()
    reply = gateway.post(chat())
    assert reply.content == plain
    assert gateway.record(reply)["usage"]["total_tokens"] == 7


def test_a_redirect_is_relayed_and_not_followed(start, upstream):
    upstream.script(replying(b"", 307, {"location": f"{upstream.url}/elsewhere"}))
    assert start().post(chat()).status_code == 307
    assert len(upstream.requests) == 1


def test_a_dropped_connection_is_not_retried(start, upstream):
    async def drop(request):
        request.transport.close()
        return web.Response()

    upstream.script(drop)
    gateway = start()
    assert gateway.post(chat()).status_code == gateway.http.get("/v1/models").status_code == 502
    assert len(upstream.requests) == 2


def test_cookies_are_never_replayed(start, upstream):
    upstream.script(replying(completion(), headers={"set-cookie": "session=1"}))
    url = upstream.url.replace("127.0.0.1", "localhost")
    gateway = start(upstreams={"main": {"base_url": url}})
    gateway.post(chat())
    gateway.post(chat(), headers={"cookie": "mine=1"})
    assert "cookie" not in upstream.requests[1].headers


def test_an_upstream_that_is_down_is_named_in_a_502(start):
    gateway = start(upstreams={"vllm-east": {"base_url": f"http://127.0.0.1:{free_port()}/v1"}})
    reply = gateway.post(chat())
    assert reply.status_code == 502
    assert "'vllm-east'" in reply.json()["error"]["message"]
    assert "connection refused" in reply.json()["error"]["message"]
    assert gateway.record(reply)["failed_stage"] == "upstream"


def test_a_silent_upstream_is_a_504(start, upstream):
    upstream.script(hanging)
    gateway = start(upstreams={"main": {"base_url": upstream.url, "timeout": 0.2}})
    assert gateway.post(chat()).status_code == 504


def test_the_first_upstream_whose_models_match_serves(start, upstream, new_upstream):
    local = new_upstream()
    gateway = start(
        upstreams={
            "local": {"base_url": local.url, "models": ["llama-*"]},
            "main": {"base_url": upstream.url, "models": ["m", "llama-3"]},
        }
    )
    for model in ("llama-3", "m"):
        gateway.post(chat(model=model))
    assert [u.requests[0].json["model"] for u in (local, upstream)] == ["llama-3", "m"]
    assert gateway.post(chat(model="other")).json()["error"]["code"] == "model_not_found"
    assert [model.id for model in gateway.sdk().models.list()] == ["llama-3", "m"]


def test_a_team_key_never_goes_upstream(start, upstream):
    start().post(chat(), headers={"x-api-key": KEY, "x-copy": KEY, "openai-project": "theirs"})
    headers = upstream.requests[0].headers
    assert headers["authorization"] == f"Bearer {UPSTREAM_KEY}"
    assert KEY not in str(headers) and "openai-project" not in headers


def test_with_no_teams_the_clients_key_goes_only_where_it_was_meant(start, upstream, new_upstream):
    other = new_upstream()
    upstreams = {
        "other": {"base_url": other.url, "models": "strong"},
        "main": {"base_url": upstream.url},
    }
    gateway = start(when_risky(REROUTE), teams=None, upstreams=upstreams)
    for question in (EASY, RISKY):
        gateway.post(chat(question), key="sk-the-clients-own")
    assert upstream.requests[0].headers["authorization"] == "Bearer sk-the-clients-own"
    assert "authorization" not in other.requests[0].headers


@pytest.mark.parametrize("path", ["/v1/embeddings", "/v1/moderations", "/v1/rerank"])
def test_stateless_routes_are_relayed_and_recorded(start, upstream, path):
    gateway = start()
    reply = gateway.post(b'{"model": "m",  "input": "x"}', path)
    assert (upstream.requests[0].path, reply.status_code) == (path, 200)
    assert upstream.requests[0].raw == b'{"model": "m",  "input": "x"}'
    assert gateway.record(reply)["action"] == "relay"


def test_a_models_name_cannot_lead_to_another_route(start, upstream):
    gateway = start()
    assert gateway.http.get("/v1/models/%2e%2e/files").status_code == 400
    gateway.http.get("/v1/models/org/name%3Fx")
    assert [seen.path for seen in upstream.requests] == ["/v1/models/org/name%3Fx"]


@pytest.mark.parametrize("mode", ["shadow", "off"])
def test_an_upstreams_error_is_relayed_when_no_policy_acts(start, upstream, mode):
    upstream.script(replying({"error": {"message": "Slow down."}}, 429))
    reply = start({"mode": mode, "rules": []}).post(chat())
    assert (reply.status_code, reply.json()["error"]["message"]) == (429, "Slow down.")
