"""Log-probabilities that we ask for are hidden, and never cost the client its answer."""

import json

import pytest

from support.apis import ask, every_api
from support.checked import checking
from support.gateway import EASY, KEY, RISKY, chat, eventually, serving
from support.upstream import (
    DONE,
    completion,
    event,
    full_response,
    replying,
    response_events,
    saying,
    streaming,
)

PATHS = {"chat": "/v1/chat/completions", "responses": "/v1/responses"}
ASKING = {"chat": {"logprobs": True}, "responses": {"include": ["message.output_text.logprobs"]}}
TEXT = "It was 20000."


def weighed(sureness):
    pairs = [("It", -0.01), (" was", -0.02), (" 20000", sureness), (".", -0.03)]
    return [{"token": t, "logprob": p, "bytes": [], "top_logprobs": []} for t, p in pairs]


async def provider(request):
    """As OpenAI gives them. The model `strong` is sure, and the others are not."""
    body = json.loads(await request.read())
    if not (body.get("logprobs") or body.get("include")):
        return await saying(m=TEXT)(request)
    tokens = weighed(-0.001 if body["model"] == "strong" else -5.0)
    if request.path.endswith("/responses"):
        whole = full_response(TEXT)
        whole["output"][0]["content"][0]["logprobs"] = tokens
        delta = {"type": "response.output_text.delta"}
        events = [event({**delta, "delta": t["token"], "logprobs": [t]}) for t in tokens]
        done = event({"type": "response.output_text.done", "text": TEXT, "logprobs": tokens})
        last = event({"type": "response.completed", "response": whole})
        events = [*response_events(TEXT)[:3], *events, done, last]
    else:
        whole = completion(TEXT)
        whole["choices"][0]["logprobs"] = {"content": tokens}
        choices = [{"delta": {"content": t["token"]}, "logprobs": {"content": [t]}} for t in tokens]
        choices.append({"delta": {}, "finish_reason": "stop"})
        events = [*(event({"id": "c", "choices": [{"index": 0, **c}]}) for c in choices), DONE]
    return await (streaming(*events) if body.get("stream") else replying(whole))(request)


def post(gateway, api, **fields):
    body = {"model": "m", "input": RISKY} if api == "responses" else chat(RISKY)
    return gateway.post(body | fields, PATHS[api])


@pytest.mark.parametrize("api", PATHS)
@pytest.mark.parametrize("mode", [None, "record", "verdict", "hold"])
def test_only_a_client_that_asks_sees_them(start, upstream, api, mode):
    upstream.script(provider)
    gateway = start(checking("confidence", stream=mode))
    for fields in ({}, ASKING[api]):
        reply = post(gateway, api, stream=bool(mode), **fields)
        assert ('"logprob"' in reply.text) == bool(fields) and "20000" in reply.text
        risk = eventually(lambda reply=reply: gateway.record(reply)["answer_risk"])
        assert risk > 0.5
        if mode == "verdict":
            assert f'"answer_risk":{risk}' in reply.text
        elif mode != "record":
            assert float(reply.headers["x-hallucibot-answer-risk"]) == risk
    assert upstream.requests[1].raw == reply.request.content


@every_api
@pytest.mark.parametrize("api", PATHS)
@pytest.mark.parametrize(
    ("status", "message"),
    [
        (400, "logprobs are not supported with reasoning models."),
        (403, "You are not allowed to request logprobs from this model"),
        (500, "logprobs is not supported with tools + stream"),
        (422, "Extra inputs are not permitted"),
    ],
)
def test_a_model_that_refuses_them_is_asked_without(start, upstream, api, stream, status, message):
    async def refusing(request):
        refuses = b"logprobs" in await request.read()
        handle = replying({"error": {"message": message}}, status) if refuses else saying(m=TEXT)
        return await handle(request)

    upstream.script(refusing)
    settings = {"mode": "shadow", "shadow_sample": 1} if status == 403 else {"on_error": "block"}
    gateway = start(checking("confidence") | settings)
    for _ in range(2):
        assert ask(gateway.origin, KEY, api, stream, RISKY, temperature=0.5).text == TEXT
    assert [seen.json["temperature"] for seen in upstream.requests] == [0.5] * 3


@pytest.mark.parametrize("sample", [0, 1])
def test_shadow_mode_asks_only_within_its_sample(start, upstream, sample):
    upstream.script(provider)
    gateway = start(checking("confidence") | {"mode": "shadow", "shadow_sample": sample})
    reply = post(gateway, "chat")
    assert '"logprob"' not in reply.text
    assert (upstream.requests[0].raw == reply.request.content) == (not sample)
    assert bool(eventually(gateway.lines)[0]["answer_risk"]) == bool(sample)


def test_the_cascade_asks_the_stronger_model_and_never_withholds(upstream, tmp_path):
    upstream.script(provider)
    with serving(tmp_path, "--upstream", upstream.url, "--stronger", "strong") as (client, _):
        first, second = (client.post(chat(RISKY)) for _ in range(2))
        strong, poem = client.post(chat(EASY, model="strong")), client.post(chat("Write a haiku"))
    actions = [reply.headers["x-hallucibot-action"] for reply in (first, second, strong, poem)]
    assert actions == ["escalate", "warn", "pass", "pass"]
    assert float(first.headers["x-hallucibot-answer-risk"]) < 0.5
    assert f"{TEXT}\\n\\nCaution" in second.text and b"logprobs" not in upstream.requests[-1].raw


def test_init_writes_the_same_cascade(cli, tmp_path):
    assert cli("init", "--stronger", 'a "b": c').code == 0
    assert "policy: cascade.yaml" in (tmp_path / "hallucibot.yaml").read_text()
    assert cli("policy", "test", "cascade.yaml").code == 0
    assert "--upstream" in cli("serve", "--stronger", "b").err
