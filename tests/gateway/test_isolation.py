"""With one key at the upstream, no team reaches another's things or a model that is not its own."""

from functools import reduce
from pathlib import Path

import pytest

from hallucibot_gateway import sdk
from hallucibot_guard.wire.references import DATA, LOCAL_IDS, references
from support import sdk_fields
from support.gateway import EASY, KEY, OTHER_KEY, UPSTREAM_KEY, chat, serving, write_config
from support.upstream import saying

MESSAGES, RESPONSES, CHAT = "/v1/messages", "/v1/responses", "/v1/chat/completions"
COUNT = f"{MESSAGES}/count_tokens"
TEAMS = {"a": {"keys": [KEY], "models": ["m", "small"]}, "b": {"keys": [OTHER_KEY]}}
FILE = {"type": "document", "source": {"type": "file", "file_id": "f"}}


@pytest.fixture
def shared(start, upstream):
    def serve(teams=TEAMS, **settings):
        upstream.script(saying())
        main = {"base_url": upstream.url, "api_key": UPSTREAM_KEY, "speaks_messages": True}
        return start(teams=teams, upstreams={"main": main | settings})

    return serve


def responses(*items, **fields):
    return RESPONSES, {"model": "m", "input": [*items, {"role": "user", "content": "Hi"}], **fields}


def test_every_field_of_the_sdks_has_been_classed():
    """A new one goes into wire/references.py, or into the list if it names nothing upstream."""
    plain = {*Path(__file__).with_name("plain_fields.txt").read_text().split(), *LOCAL_IDS, *DATA}
    paths = set(sdk_fields.paths())
    found = {p for p in paths if references(reduce(lambda v, key: {key: v}, reversed(p), "x"))}
    assert not {path for path in paths - found if path[-1] not in plain}
    ids = {path for path in paths if path[-1].endswith(("_id", "_ids"))}
    assert len(ids) > 30 and {path[-1] for path in ids - found} <= LOCAL_IDS


def test_litellms_sdk_is_given_every_field_that_is_not_its_own_or_the_accounts():
    withheld = {"fallbacks", "fallback_credit_token", "betas", "billing_policy"}
    assert sdk_fields.outermost() - sdk.FIELDS == withheld | {"workspace_id", "user_profile_id"}


def test_stored_things_are_refused_wherever_they_are_named(shared, upstream):
    screenshot = {"type": "computer_screenshot", "file_id": "f"}
    container = {"type": "container_reference", "container_id": "c"}
    gateway = shared()
    for path, body in [
        responses({"type": "computer_call_output", "call_id": "c", "output": screenshot}),
        responses(tools=[{"type": "image_generation", "input_image_mask": {"file_id": "f"}}]),
        responses(tools=[{"type": "shell", "environment": container}]),
        responses(tools=[{"type": "shell", "environment": {"file_ids": ["f"]}}]),
        responses(tools=[{"type": "code_interpreter", "container": "cntr_1"}]),
        responses({"type": "image_generation_call", "id": "ig_1"}),
        responses(prompt={"id": "pmpt_1", "version": "2"}),
        responses(prompt_cache_options={"comparison_response_id": "resp_x"}),
        (COUNT, chat([FILE])),
        (MESSAGES, chat(thread={"type": "continue", "previous_message_id": "msg_x"})),
        (MESSAGES, chat(container={"skills": [{"type": "custom", "skill_id": "s"}]})),
        (CHAT, chat(audio={"voice": {"id": "voice_1"}, "format": "mp3"})),
        (CHAT, chat(extra_body={"google": {"cached_content": "cachedContents/1"}})),
        (CHAT, chat(memory={"stores": [{"memoryStoreId": "not invented yet"}]})),
        (CHAT, chat([{"type": "file", "file": {"FILE_ID": "f"}}])),
    ]:
        assert gateway.post(body, path).json()["error"]["code"] == "stored_id_not_allowed", body
    assert not upstream.requests


def test_the_clients_own_data_may_hold_any_id(shared, upstream):
    schema = {"type": "object", "properties": {"file_id": {"default": "f"}, "model": {}}}
    use = {"type": "tool_use", "id": "t", "name": "f", "input": {"order_id": "1", "model": "T"}}
    result = {"type": "tool_result", "tool_use_id": "t", "content": '{"file_id": "f"}'}
    loop = [{"role": "assistant", "content": [use]}, {"role": "user", "content": [result]}]
    gateway = shared()
    for path, body in [
        (MESSAGES, chat(messages=loop, tools=[{"name": "f", "input_schema": schema}])),
        (MESSAGES, chat(container={"skills": [{"type": "anthropic", "skill_id": "xlsx"}]})),
        (CHAT, chat(metadata={"ticket_id": "7"}, stop_token_ids=[2], user="u")),
        responses(tools=[{"type": "code_interpreter", "container": {"type": "auto"}}]),
        responses({"type": "function_call", "id": "fc", "call_id": "c", "arguments": "{}"}),
    ]:
        reply = gateway.post(body, path)
        assert reply.status_code == 200 and upstream.requests[-1].raw == reply.request.content


def test_a_thread_goes_on_only_for_its_own_team(shared):
    gateway = shared()
    first = gateway.post(chat(thread={"type": "create"}), MESSAGES).json()
    onward = chat(thread={"type": "continue", "previous_message_id": first["id"]})
    assert gateway.post(onward, MESSAGES, key=OTHER_KEY).status_code == 403
    assert gateway.post(onward, MESSAGES).status_code == 200


def test_reasoning_that_the_upstream_would_look_up_is_left_out(shared, upstream):
    said = {"type": "message", "role": "assistant", "content": "Hello."}
    path, body = responses({"type": "reasoning", "id": "rs_1", "summary": []}, {**said, "id": "m"})
    assert shared().post(body, path).status_code == 200
    assert upstream.requests[0].json["input"] == [said, body["input"][-1]]


@pytest.mark.parametrize(("name", "status"), [("small", 200), ("large", 403)])
def test_a_second_model_must_be_one_of_the_teams(shared, name, status):
    gateway = shared()
    for path, body in [
        (MESSAGES, chat(fallbacks=[{"model": name}])),
        (COUNT, chat(tools=[{"type": "advisor_20260301", "name": "advisor", "model": name}])),
        (CHAT, chat(models=["m", name])),
        (CHAT, chat(context_window_fallbacks=[{"m": [name]}])),
        responses(tools=[{"type": "image_generation", "model": name}]),
    ]:
        assert gateway.post(body, path).status_code == status, body


SENT = {
    **{"x-forwarded-email": "a@b.c", "x-auth-request-access-token": "t", "x-who": "ann"},
    **{"cf-access-jwt-assertion": "j", "anthropic-workspace-id": "w", "x-tenant": "acme"},
    **{"anthropic-beta": "b", "x-stainless-lang": "js"},
}


@pytest.mark.parametrize("forward", [(), ("X-Ten*", "anthropic-workspace-id", "region", "*key")])
def test_only_listed_headers_and_parameters_go_upstream(shared, upstream, forward):
    gateway = shared({"a": {"keys": [KEY], "user_header": "x-who"}}, forward=forward or None)
    gateway.post(chat(), f"{CHAT}?api-key={KEY}&region=eu&beta=true&access_token=t", headers=SENT)
    (seen,) = upstream.requests
    more = {"x-tenant", "anthropic-workspace-id"} if forward else set()
    assert SENT.keys() & seen.headers.keys() == {"anthropic-beta", "x-stainless-lang"} | more
    assert seen.path == CHAT + ("?region=eu&beta=true" if forward else "?beta=true")


def test_an_account_header_goes_with_the_clients_own_key(start, upstream):
    gateway = start(teams=None, upstreams={"main": {"base_url": upstream.url}})
    gateway.post(chat(), headers=SENT)
    assert upstream.requests[0].headers["anthropic-workspace-id"] == "w"


def test_a_page_on_another_site_cannot_spend_the_key_of_an_open_gateway(start, upstream):
    gateway = start(teams=None)
    del gateway.http.headers["authorization"]
    for headers, status in [
        ({"origin": "https://elsewhere.example", "content-type": "text/plain"}, 403),
        ({"origin": "http://localhost.elsewhere.example:8080"}, 403),
        ({"origin": "null"}, 403),
        ({"content-type": "text/plain;charset=UTF-8"}, 415),
        ({"origin": "http://localhost:3000", "content-type": "application/json"}, 200),
        ({"origin": "app://obsidian.md"}, 200),
        ({"content-type": "application/x-www-form-urlencoded"}, 200),
    ]:
        assert gateway.post(chat(EASY), headers=headers).status_code == status, headers
    assert len(upstream.requests) == 3


def test_metrics_are_open_only_on_a_local_gateway_with_no_keys(start, upstream, tmp_path):
    assert start(teams=None).http.get("/metrics").status_code == 200
    assert start().http.get("/metrics").status_code == 401
    write_config(tmp_path, upstream, teams=None, upstreams={"main": {"base_url": upstream.url}})
    with serving(tmp_path, "--host", "0.0.0.0") as (client, _):
        assert client.http.get("/metrics").status_code == 401
