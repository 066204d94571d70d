"""Replies of our making, held against the official SDKs' types."""

import json

import anthropic.types
import openai.types.chat
import openai.types.responses
import pytest
from pydantic import TypeAdapter

from support.apis import APIS, every_api
from support.checked import checking
from support.gateway import RISKY, chat, when_risky
from support.upstream import saying

PATHS = {"chat": "/v1/chat/completions", "responses": "/v1/responses", "messages": "/v1/messages"}
TYPES = {
    "chat": (openai.types.chat.ChatCompletion, openai.types.chat.ChatCompletionChunk),
    "responses": (openai.types.responses.Response, openai.types.responses.ResponseStreamEvent),
    "messages": (anthropic.types.Message, anthropic.types.RawMessageStreamEvent),
}
ASKED = f"<context>Nobody counted.</context> {RISKY}"
SPEAKING = {"action": "block", "reply": "message", "message": "Ask a person."}


@pytest.fixture
def serve(start, upstream):
    upstream.script(saying(m="It was 20,000 [7]."))
    main = {"base_url": upstream.url, "speaks_messages": True}
    return lambda policy: start(policy, upstreams={"main": main})


def asked(gateway, api, stream=False, **fields):
    """The reply, or the events of its stream."""
    body = {"model": "m", "input": ASKED} if api == "responses" else chat(ASKED)
    reply = gateway.post({**body, "stream": stream, **fields}, PATHS[api])
    lines = [line[5:] for line in reply.text.splitlines() if line.startswith("data: {")]
    return list(map(json.loads, lines if stream else [reply.text]))


def valid(api, stream, objects):
    return [TypeAdapter(TYPES[api][stream]).validate_python(each) for each in objects]


@every_api
@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("is_bought", [False, True])
def test_a_refusal_is_valid_and_reports_what_was_bought(serve, api, stream, is_bought):
    rule = {"rules": [{"name": "all", **SPEAKING}]}
    gateway = serve(checking("citations", on_fail=SPEAKING) if is_bought else rule)
    objects = asked(gateway, api, stream)
    parsed = valid(api, stream, objects)
    assert "Ask a person." in str(objects) and "20,000" not in str(objects)
    if not (api == "chat" and stream):
        last = parsed[-2 if stream and api == "messages" else -1]
        usage = getattr(last, "response", last).usage
        written = usage.completion_tokens if api == "chat" else usage.output_tokens
        assert written == (3 if is_bought else 0)


@every_api
def test_each_warning_has_its_own_id_which_never_goes_upstream(serve, upstream, stream):
    gateway, items = serve(checking("citations", on_fail={"action": "warn"}, stream="hold")), []
    for _ in range(2):
        items.append({"role": "user", "content": ASKED})
        last = asked(gateway, "responses", stream, input=items)[-1]
        valid("responses", stream, [last])
        items += last.get("response", last)["output"]
    assert items[2]["id"] != items[5]["id"]
    items.append({"type": "item_reference", "id": items[2]["id"]})
    asked(gateway, "responses", input=items)
    assert len(upstream.requests[-1].json["input"]) == 6
    assert b"msg_hb" not in upstream.requests[-1].raw


@pytest.mark.parametrize(
    ("api", "fields", "speaks"),
    [
        ("chat", {"tool_choice": "required"}, False),
        ("chat", {"tool_choice": {"type": "function", "function": {"name": "f"}}}, False),
        ("chat", {"function_call": {"name": "f"}}, False),
        ("chat", {"response_format": {"type": "json_object"}}, False),
        ("chat", {"tool_choice": {"allowed_tools": {"mode": "auto"}}}, True),
        ("responses", {"tool_choice": {"type": "allowed_tools", "mode": "required"}}, False),
        ("responses", {"tool_choice": "auto"}, True),
        ("messages", {"tool_choice": {"type": "any"}}, False),
        ("messages", {"tool_choice": {"type": "auto"}}, True),
    ],
)
def test_prose_goes_only_to_a_client_that_can_take_it(serve, api, fields, speaks):
    (reply,) = asked(serve({"rules": [{"name": "all", **SPEAKING}]}), api, **fields)
    assert (reply.get("error") or {}).get("code") == (None if speaks else "hallucination_risk")


def test_an_answer_that_we_would_never_see_is_refused_under_a_check(serve, upstream):
    (reply,) = asked(serve(checking("citations")), "responses", background=True)
    assert reply["error"]["param"] == "background" and not upstream.requests
    assert asked(serve(when_risky({"action": "pass"})), "responses", background=True)[0]["output"]
