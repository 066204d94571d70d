import runpy
from pathlib import Path

import anthropic
import pytest
from openai import AzureOpenAI

from support.apis import ask
from support.gateway import (
    BLOCK,
    KEY,
    OTHER_KEY,
    REROUTE,
    RETRIEVE,
    RISKY,
    UPSTREAM_KEY,
    chat,
    when_risky,
)
from support.upstream import message_events, saying, streaming

MESSAGES = "/v1/messages"
TWO_TEAMS = {"a": {"keys": [KEY]}, "b": {"keys": [OTHER_KEY]}}


@pytest.fixture
def claude(start, upstream):
    upstream.script(saying())
    settings = {"base_url": upstream.origin, "protocol": "anthropic", "api_key": UPSTREAM_KEY}
    return lambda *policy, **more: start(*policy, upstreams={"claude": settings}, **more)


def test_a_pass_keeps_its_bytes_and_swaps_the_key(claude, upstream):
    raw = b'{"model": "m",  "messages":[{"role":"user","content":"hi"}], "stream": true, "x": 1}'
    gateway = claude(
        {"rules": [{"name": "a", "action": "pass", "check": {"by": "citations", "stream": "hold"}}]}
    )
    headers = {"authorization": "", "x-api-key": KEY, "anthropic-beta": "b"}
    reply = gateway.post(raw, f"{MESSAGES}?beta=true", headers=headers)
    (seen,) = upstream.requests
    assert (seen.raw, seen.path, reply.content) == (
        raw,
        f"{MESSAGES}?beta=true",
        b"".join(message_events()),
    )
    assert (seen.headers["x-api-key"], seen.headers["anthropic-beta"]) == (UPSTREAM_KEY, "b")
    assert gateway.record(reply)["usage"] == {"input_tokens": 4, "output_tokens": 3}


@pytest.mark.parametrize(
    ("body", "key", "kind"),
    [
        (b"{", KEY, "invalid_request_error"),
        ({"messages": "hi"}, KEY, "invalid_request_error"),
        (chat(system=3), KEY, "invalid_request_error"),
        (chat(), "wrong", "authentication_error"),
    ],
)
def test_errors_have_anthropics_shape(claude, body, key, kind):
    error = claude().post(body, MESSAGES, key).json()
    assert (error["type"], error["error"]["type"]) == ("error", kind)


def test_a_stream_that_breaks_after_a_block_raises(claude, upstream):
    gateway = claude()
    upstream.script(streaming(*message_events()[:5]))
    with pytest.raises(anthropic.APIStatusError, match="ended its stream"):
        ask(gateway.origin, KEY, "messages", True, "hi")


def test_a_tool_turn_is_left_alone_unless_the_user_typed_more(claude):
    gateway = claude(when_risky(BLOCK) | {"rules": [{"name": "all", **BLOCK}]})
    result = {"type": "tool_result", "tool_use_id": "t", "content": "x"}
    for text, status in (("<system-reminder>Be brief.</system-reminder>", 200), (RISKY, 400)):
        body = chat(RISKY)
        body["messages"] += [
            {"role": "assistant", "content": [{"type": "tool_use", "id": "t"}]},
            {"role": "user", "content": [result, {"type": "text", "text": text}]},
        ]
        assert gateway.post(body, MESSAGES).status_code == status


def test_passages_keep_images_and_cache_marks(claude, upstream):
    image, marked = {"type": "image", "source": {}}, {"type": "text", "cache_control": {}}
    claude(when_risky(RETRIEVE)).post(chat([image, {**marked, "text": RISKY}]), MESSAGES)
    first, second = upstream.requests[0].json["messages"][0]["content"]
    assert first == image and "20,000" in second.pop("text") and second == marked


def test_teams_cannot_name_stored_files(claude):
    file = {"type": "document", "source": {"type": "file", "file_id": "f"}}
    body = chat([{"type": "tool_result", "content": [file]}])
    assert (
        claude(teams=TWO_TEAMS).post(body, MESSAGES).json()["error"]["type"] == "permission_error"
    )


def test_a_route_goes_only_to_an_upstream_that_speaks_it(start, upstream):
    upstream.script(saying())
    upstreams = {
        "claude": {"base_url": upstream.origin, "protocol": "anthropic", "models": ["m"]},
        "openai": {"base_url": upstream.url, "models": ["strong"]},
    }
    gateway = start(when_risky(REROUTE), upstreams=upstreams)
    assert "does not speak" in gateway.post(chat()).text
    record = gateway.record(gateway.post(chat(RISKY), MESSAGES))
    assert (record["action"], record["status"], record["failed_stage"]) == ("pass", 200, "act")
    assert [seen.json["model"] for seen in upstream.requests] == ["m"]


def test_text_completions_are_refused_with_the_way_out(start):
    assert "/v1/chat/completions" in start().post({"prompt": "x"}, "/v1/completions").text


@pytest.mark.parametrize(
    ("suffix", "version", "chat_path", "responses_path"),
    [
        ("", None, "/openai/v1/chat/completions", "/openai/v1/responses"),
        ("/openai/v1/", None, "/openai/v1/chat/completions", "/openai/v1/responses"),
        (
            "/",
            "v",
            "/openai/deployments/m/chat/completions?api-version=v",
            "/openai/responses?api-version=v",
        ),
        (
            "/openai/deployments/d",
            "v",
            "/openai/deployments/d/chat/completions?api-version=v",
            "/openai/responses?api-version=v",
        ),
    ],
)
def test_an_azure_upstream(start, upstream, suffix, version, chat_path, responses_path):
    azure = {"protocol": "azure", "api_key": UPSTREAM_KEY, "api_version": version}
    gateway = start(upstreams={"azure": {**azure, "base_url": upstream.origin + suffix}})
    gateway.post(chat())
    gateway.post({"model": "m", "input": "hi"}, "/v1/responses")
    gateway.post(chat(model="../files") if version and "deploy" not in suffix else b"")
    assert [seen.path for seen in upstream.requests] == [chat_path, responses_path]
    sent = upstream.requests[0].headers
    assert sent["api-key"] == UPSTREAM_KEY and "authorization" not in sent


@pytest.mark.parametrize("teams", [TWO_TEAMS, None])
def test_the_azure_client_points_at_us(start, upstream, teams):
    settings = {"base_url": upstream.url, "api_key": UPSTREAM_KEY if teams else None}
    gateway = start(when_risky(BLOCK), teams=teams, upstreams={"main": settings})
    given = {"azure_endpoint": gateway.origin, "api_key": KEY, "api_version": "2024-10-21"}
    client = AzureOpenAI(**given, azure_deployment="prod")
    assert client.chat.completions.create(**chat()).choices[0].message.content == "An answer."
    assert client.responses.create(model="m", input="hi").id and client.models.list().data
    seen = upstream.requests[0]
    assert (seen.path, seen.json["model"]) == ("/v1/chat/completions", "prod")
    assert seen.headers["authorization"] == f"Bearer {UPSTREAM_KEY if teams else KEY}"
    assert gateway.post(chat(RISKY), "/openai/deployments/x/chat/completions").status_code == 400


def test_the_anthropic_example(claude, monkeypatch, capsys):
    gateway = claude({"rules": [{"name": "d", "when": {"question_matches": "dosage"}, **BLOCK}]})
    monkeypatch.setenv("GATEWAY_URL", f"{gateway.origin}/v1")
    monkeypatch.setenv("GATEWAY_KEY", KEY)
    runpy.run_path(Path(__file__).parents[2] / "examples/clients/anthropic_client.py")
    assert capsys.readouterr().out.startswith("pass: An answer.\nhallucination_risk: ")
