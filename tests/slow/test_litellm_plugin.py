import json
import secrets
import shutil
from contextlib import suppress
from types import SimpleNamespace

import httpx
import pytest

from hallucibot_guard.audit.labels import labels_of
from hallucibot_guard.audit.store import Filter
from support.apis import API_ERRORS, APIS, ask, every_api
from support.clients import LITELLMS, MASTER_KEY, ROOT, litellm_config, litellm_proxy
from support.contract import (
    CITING,
    FAKE,
    POLICIES,
    REAL,
    Contract,
    Host,
    OnceContract,
    shared_config,
)
from support.gateway import ADMIN_KEY, BLOCK, EASY, RISKY, chat, eventually, when_risky
from support.upstream import (
    DONE,
    Upstream,
    delta,
    message_events,
    replying,
    response_events,
    saying,
    streaming,
)

pytestmark = pytest.mark.slow
PLUGIN = "hallucibot_guard.litellm.HallucibotGuardrail"
GUARD = {"guardrail": PLUGIN, "hallucibot_config": "hallucibot.yaml"}


@pytest.fixture(scope="module", params=LITELLMS)
def running(request, tmp_path_factory):
    """Its entry has no `default_on`, and stands between two other guardrails."""
    folder, upstream = tmp_path_factory.mktemp("plugin"), Upstream()
    ours = shared_config(folder, upstream)
    more = {"late": {"rules": []}, "closed": POLICIES["retrieving"] | {"on_error": "block"}}
    check = {"by": "citations", "on_fail": BLOCK, "stream": "sentences"}
    more["gating"] = {"rules": [{"name": "all", "action": "pass", "check": check}]}
    lax = [{"name": "tagged", "when": {"tags": "of-trusted"}, "action": "pass"}]
    lax += [{"name": "named", "when": {"key": "another-key"}, "action": "pass"}]
    more["tagging"] = {"rules": lax + POLICIES["blocking"]["rules"]}
    more["noting"] = when_risky({"action": "warn", "message": "It may be stale."})
    for name, policy in more.items():
        ours["teams"][name] = {"policy": f"{name}.yaml"}
        (folder / f"{name}.yaml").write_text(json.dumps(policy))
    ours |= {"admin_key": ADMIN_KEY, "prices": {"claude-strong": {"input": 0, "output": 0}}}
    (folder / "hallucibot.yaml").write_text(json.dumps(ours))
    shutil.copy(ROOT / "tests/support/litellm_neighbours.py", folder / "neighbours.py")

    def neighbour(name, mode):
        entry = {"guardrail": f"neighbours.{name}", "mode": mode, "default_on": True}
        return [{"guardrail_name": name, "litellm_params": entry}]

    passed = [
        {"path": path, "target": f"{upstream.url}/chat/completions", "auth": True}
        for path in ("/own/llm", "/crm/contacts")
    ]
    config = litellm_config(
        folder,
        upstream,
        GUARD | {"hallucibot_unguarded_routes": ["/crm/*"]},
        before=neighbour("MaskAnswers", "post_call"),
        after=neighbour("MaskQuestions", "pre_call"),
        general={"pass_through_endpoints": passed},
        litellm_settings={"callbacks": ["neighbours.log", "prometheus"]},
        assistant_settings={
            "custom_llm_provider": "openai",
            "litellm_params": {"api_base": upstream.url, "api_key": "upstream-key"},
        },
    )
    providers = {"OPENAI_API_BASE": upstream.url}
    providers |= dict.fromkeys(("ANTHROPIC_API_BASE", "GEMINI_API_BASE"), upstream.origin)
    providers |= {f"{name}_API_KEY": "upstream-key" for name in ("OPENAI", "ANTHROPIC", "GEMINI")}
    with litellm_proxy(config, request.param, **providers) as origin:
        yield Host("plugin", origin, upstream, folder)
    upstream.close()


@pytest.fixture
def host(running):
    return running.reset()


def model_for(api):
    return "claude-m" if api == "messages" else "m"


def logged(host):
    return [json.loads(line) for line in (host.folder / "log.jsonl").read_text().split("\n")[:-1]]


def post(host, team, body, path="/v1/chat/completions"):
    return httpx.post(host.origin + path, json=body, headers={"authorization": f"Bearer sk-{team}"})


class TestPlugin(Contract):
    pass


class TestPluginOnce(OnceContract):
    pass


@pytest.mark.parametrize(("team", "question"), [("rerouting", RISKY), ("retrying", CITING)])
def test_a_key_never_reaches_a_model_that_litellm_denies_it(host, team, question):
    got = ask(host.origin, f"sk-{team}+m", "chat", False, question)
    assert [seen.json["model"] for seen in host.upstream.requests] == ["m"]
    assert got.text == FAKE and "does not allow" in host.record(got.headers)["error"]


def test_a_team_that_we_do_not_know_gets_the_default_policy(host):
    record = host.record(post(host, "newcomers", chat(RISKY, user="ann")).headers)
    assert (record["team"], record["policy"], record["user"]) == ("newcomers", "observe", "ann")


def test_an_alias_is_never_taken_for_an_id(host):
    reply = post(host, "newcomers~shadow", chat(RISKY))
    assert reply.status_code == 403 and "alias:shadow" in reply.text
    assert post(host, "blocking~shadow", chat(RISKY)).status_code == 400
    assert not host.upstream.requests


def test_only_the_admin_can_exempt_a_key(host):
    claims = {"user_api_key_team_id": "shadow", "hallucibot_id": "x"}
    claims["user_api_key_metadata"] = {"disable_global_guardrails": True}
    body = chat(RISKY, guardrails=[], metadata=claims, litellm_metadata=claims)
    for path in ("/v1/chat/completions", "/anthropic/v1/messages", "/queue/chat/completions"):
        assert post(host, "blocking", body | {"priority": 0}, path).status_code == 400
    assert not host.upstream.requests
    assert post(host, "blocking~exempt", chat(RISKY)).status_code == 200


@pytest.mark.parametrize("path", ["/v1/chat/completions", "/v1/responses", "/v1/messages"])
def test_only_the_keys_own_name_and_tags_relax_a_policy(host, path):
    claims = {"tags": ["of-trusted"], "user_api_key_alias": "another-key"}
    claims |= {f"user_api_key{n}_metadata": {"tags": ["of-trusted"]} for n in ("", "_team")}
    body = chat(RISKY, max_tokens=9, model="claude-m" if "messages" in path else "m")
    body = {"model": "m", "input": RISKY} if "responses" in path else body
    forged = body | claims | {"metadata": claims, "litellm_metadata": claims}
    headers = {"authorization": "Bearer sk-tagging", "x-litellm-tags": "of-trusted"}
    headers["x-litellm-session-id"] = "session-12345"
    reply = httpx.post(host.origin + path, json=forged, headers=headers)
    record = host.record(reply.headers)
    assert (reply.status_code, record["rule"]) == (400, "risky")
    named = record["key_name"], record["key_owner"], record["session_id"]
    assert named == ("tagging-key", "tagging-owner", "session-12345")
    assert post(host, "tagging~trusted", body, path).headers["x-hallucibot-rule"] == "tagged"


@pytest.mark.parametrize("stream", [False, True])
def test_a_rule_warns(host, stream):
    assert ask(host.origin, "sk-noting", "chat", stream, RISKY).text.endswith("It may be stale.")


def test_cost_goes_by_our_prices_and_else_by_litellms(host):
    def cost(team, api, question):
        return host.record(
            ask(host.origin, f"sk-{team}", api, False, question, model_for(api)).headers
        )["extra_cost"]

    assert cost("retrying", "chat", CITING) == pytest.approx(0.07)
    assert cost("rerouting", "messages", RISKY) == pytest.approx(-0.07)


def test_feedback_is_taken_for_the_teams_own_answers_and_shows_in_the_metrics(host):
    answer = post(host, "recording", chat(EASY))
    label, path = {"id": host.record(answer.headers)["id"], "label": "wrong"}, "/v1/guard/feedback"
    assert post(host, "blocking", label, path).status_code == 404
    assert post(host, "recording", label | {"label": "so-so"}, path).status_code == 400
    assert post(host, "recording", label, path).json() == label
    assert labels_of(host.store, [label["id"]])[label["id"]]["source"] == "feedback"

    def metrics(key, path="/hallucibot/metrics"):
        headers = {"authorization": f"Bearer {key}"}
        return httpx.get(host.origin + path, headers=headers, follow_redirects=True)

    assert metrics("sk-recording").status_code == metrics("x").status_code == 401
    for reply in (metrics(ADMIN_KEY), metrics(MASTER_KEY), metrics(MASTER_KEY, "/metrics")):
        assert 'hallucibot_feedback_total{label="wrong",team="recording"} 1.0' in reply.text


GEMINI = {"contents": [{"role": "user", "parts": [{"text": RISKY}]}]}
BYPASSES = {
    "/v1/completions": {"model": "m", "prompt": RISKY},
    "/v1/chat/completions": chat(RISKY, model="m,strong"),
    "/v1beta/interactions": {"model": "m", "input": RISKY},
    "/v1beta/models/m:generateContent": GEMINI,
    "/v1/batches": {"input_file_id": "f", "endpoint": "/v1/responses", "completion_window": "24h"},
    "/v1/threads/t1/runs": {"assistant_id": "a1"},
    "/queue/chat/completions": chat(RISKY, priority=0),
    "/v1/rag/query": chat(RISKY, retrieval_config={"vector_store_id": "v1"}),
    "/anthropic/v1/messages": chat(RISKY, max_tokens=9),
    "/anthropic/v1/messages%3F/count_tokens": chat(RISKY, max_tokens=9),
    "/openai_passthrough/v1/chat/completions": chat(RISKY),
    "/gemini/v1beta/models/m:generateContent?key=sk-blocking": GEMINI,
    "/own/llm": chat(RISKY),
}


@pytest.mark.parametrize("path", BYPASSES)
def test_a_route_that_we_cannot_guard_is_refused(host, path):
    reply = post(host, "blocking", BYPASSES[path], path)
    assert not host.upstream.requests
    if path == "/v1/batches":  # With no database client, LiteLLM makes a 500 of any error there.
        assert any("bypass" in log.read_text() for log in host.folder.glob("*.log"))
    else:
        assert reply.status_code == 400 and "bypass" in reply.text


@pytest.mark.parametrize(
    ("team", "path"),
    [
        ("blocking", "/v1/embeddings"),
        ("blocking", "/anthropic/v1/messages/count_tokens"),
        ("blocking", "/openai_passthrough/v1/embeddings"),
        ("blocking", "/crm/contacts"),
        ("recording", "/anthropic/v1/messages"),
        ("shadow", "/own/llm"),
    ],
)
def test_a_route_passes_if_no_policy_would_act_on_it(host, team, path):
    vector = {"object": "embedding", "index": 0, "embedding": [0.5]}
    usage = {"prompt_tokens": 1, "total_tokens": 1}
    host.upstream.script(replying({"object": "list", "data": [vector], "usage": usage}))
    assert post(host, team, {"model": "m", "input": RISKY}, path).status_code == 200
    (seen,) = host.upstream.requests
    assert b"hallucibot" not in seen.raw


@pytest.mark.parametrize("team", ["rewriting", "retrieving", "retrying", "sampling"])
def test_our_own_calls_carry_nothing_that_another_guardrail_masks(host, team):
    question = (CITING if team == "retrying" else RISKY).replace(" the ", " the ZEBRA ")
    assert post(host, team, chat(question)).status_code == 200
    sent = [
        seen.raw for kind in ("answer", "rewriter", "search") for seen in host.upstream.seen[kind]
    ]
    assert len(sent) > 1 and not any(b"ZEBRA" in raw for raw in sent)


def test_a_second_answer_passes_through_the_other_guardrails(host):
    host.upstream.script(saying(m=FAKE, strong=f"{REAL} ZEBRA"))
    assert ask(host.origin, "sk-retrying", "chat", False, CITING).text == f"{REAL} [masked]"


def refusing(is_refused, message="Too long.", param=None):
    async def handle(request):
        error = {"type": "invalid_request_error", "message": message, "param": param}
        refusal = replying({"type": "error", "error": error}, 400)
        is_bad = is_refused((await request.read()).decode())
        return await (refusal if is_bad else saying(m=FAKE, strong=REAL))(request)

    return handle


@every_api
@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize(("team", "ours"), [("retrieving", "20,000"), ("rerouting", "strong")])
def test_a_refused_request_of_ours_gives_way_to_the_clients(host, api, stream, team, ours):
    host.upstream.script(refusing(lambda raw: ours in raw, "Cannot take 'secret words'."))
    got = ask(host.origin, f"sk-{team}", api, stream, RISKY, model_for(api))
    record = host.record(got.headers)
    assert (got.text, record["action"], len(host.upstream.requests)) == (FAKE, "pass", 2)
    assert "HTTP 400" in record["error"] and "secret words" not in str(record)


@every_api
def test_a_field_that_the_stronger_model_refuses_is_mended(host, stream):
    message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
    host.upstream.script(refusing(lambda raw: '"max_tokens"' in raw, message, "max_tokens"))
    got = ask(host.origin, "sk-rerouting", "chat", stream, RISKY, max_tokens=50 + stream)
    assert (got.text, host.upstream.requests[-1].json["max_completion_tokens"]) == (
        REAL,
        50 + stream,
    )


@pytest.mark.parametrize(("model", "answers"), [("m", "strong"), ("elsewhere", "m")])
def test_a_stored_response_keeps_its_chat_on_one_account(host, model, answers):
    first = ask(host.origin, "sk-rerouting", "responses", False, EASY, model)
    ask(
        host.origin, "sk-rerouting", "responses", False, RISKY, model, previous_response_id=first.id
    )
    assert host.upstream.requests[-1].json["model"] == answers


def test_a_refused_request_of_ours_follows_on_error(host):
    host.upstream.script(refusing(lambda raw: "20,000" in raw))
    reply = post(host, "closed", chat(RISKY))
    assert (reply.status_code, len(host.upstream.requests)) == (503, 1)
    assert "Too long" not in reply.text and host.record(reply.headers)["action"] == "block"


def test_an_error_about_the_clients_own_request_reaches_it(host):
    host.upstream.script(refusing(lambda raw: True))
    reply = post(host, "retrieving", chat(RISKY))
    assert (reply.status_code, len(host.upstream.requests)) == (400, 2) and "Too long" in reply.text


@every_api
@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize(
    ("team", "question", "status", "ours", "shows_answer"),
    [
        ("blocking", EASY, "success", "success", True),
        ("blocking", RISKY, "failure", "guardrail_intervened", False),
        ("withholding", CITING, "failure", "guardrail_intervened", False),
        ("cutting", CITING, "failure", "guardrail_intervened", False),
        ("replacing", CITING, "success", "guardrail_intervened", False),
        ("retrying", CITING, "success", "guardrail_intervened", False),
    ],
    ids=["pass", "block", "withhold", "cut", "replace", "retry"],
)
def test_litellms_log_tells_what_happened(
    host, api, stream, team, question, status, ours, shows_answer
):
    name = secrets.token_hex(8)
    with suppress(*API_ERRORS):
        headers = {"x-litellm-call-id": name}
        ask(host.origin, f"sk-{team}", api, stream, question, model_for(api), extra_headers=headers)
    (row,) = eventually(lambda: [row for row in logged(host) if row["id"] == name])
    assert (row["status"], row["guardrail"], FAKE in row["answer"]) == (status, ours, shows_answer)
    assert (row["cost"] > 0) == (row["spend"] > 0) == bool(host.upstream.requests)


@pytest.mark.parametrize("hangs_up", [False, True])
@pytest.mark.parametrize("api", APIS)
def test_a_stream_that_we_stop_half_way_is_logged_and_billed(host, api, hangs_up):
    text = f"{FAKE} today. Then more follows. And more."
    chunks = [delta(role="assistant", content=text), delta(content=" End."), delta("stop"), DONE]
    events = {"chat": chunks, "responses": response_events(text), "messages": message_events(text)}
    at = {"chat": 1, "responses": 5, "messages": 4}[api]
    host.upstream.script(streaming(*events[api][:at], 0.5, *events[api][at:]))
    body = {"input": CITING} if api == "responses" else chat(CITING, max_tokens=50)
    body |= {"model": model_for(api), "stream": True}
    url, name = (
        f"{host.origin}/v1/{'chat/completions' if api == 'chat' else api}",
        secrets.token_hex(8),
    )
    headers = {"authorization": "Bearer sk-gating", "x-litellm-call-id": name}
    with httpx.stream("POST", url, json=body, headers=headers) as reply:
        lines = reply.iter_lines()
        assert any("withheld" in line for line in (lines if hangs_up else list(lines)))
    (row,) = eventually(lambda: [row for row in logged(host) if row["id"] == name])
    assert (row["status"], row["guardrail"]) == ("failure", "guardrail_intervened")
    assert row["spend"] > 0 and FAKE not in row["answer"]


@every_api
@pytest.mark.parametrize("api", APIS)
def test_an_upstreams_error_is_recorded(host, api, stream):
    host.upstream.script(replying({"error": {"message": "no"}}, 400))
    with pytest.raises(API_ERRORS):
        ask(host.origin, f"sk-failing-{api}-{stream}", api, stream, EASY, model_for(api))
    (record,) = host.store.search(Filter(f"failing-{api}-{stream}"))
    assert (record["status"], record["outcome"]) == (400, "failed")


def test_a_client_that_leaves_a_stream_is_recorded(host):
    host.upstream.script(streaming(delta(content="a"), delta(content="b"), 30.0))
    url, headers = f"{host.origin}/v1/chat/completions", {"authorization": "Bearer sk-a"}
    with httpx.stream("POST", url, json=chat(stream=True), headers=headers) as reply:
        next(reply.iter_raw())
    assert host.record(reply.headers)["outcome"] == "disconnected"


def test_a_rewrite_is_billed_to_the_key_and_a_block_is_free(host):
    for api in APIS:
        for stream in (False, True):
            ask(host.origin, "sk-polite~billed", api, stream, RISKY, model_for(api))
    post(host, "rewriting~billed", chat(RISKY))
    eventually(lambda: sum(row["alias"] == "billed" for row in logged(host)) == 8)
    paying = [row["team"] for row in logged(host) if row["alias"] == "billed" and row["cost"]]
    assert paying == ["rewriting"] * 2


@every_api
def test_a_chat_goes_on_after_a_polite_block(host, stream):
    previous = None
    for question in (RISKY, EASY, RISKY, RISKY, EASY):
        options = {"previous_response_id": previous} if previous else {}
        previous = ask(host.origin, "sk-polite", "responses", stream, question, **options).id
    first, second = (seen.json.get("previous_response_id") for seen in host.upstream.requests)
    assert first is None and second == "resp_up"
    with pytest.raises(API_ERRORS, match="403"):
        ask(host.origin, "sk-other", "responses", stream, EASY, previous_response_id=previous)


@every_api
def test_a_chat_goes_on_after_a_replaced_answer(host, stream):
    options = {}
    for said in (REAL, FAKE, REAL):
        host.upstream.script(saying(m=said))
        got = ask(host.origin, "sk-replacing", "responses", stream, CITING, **options)
        options["previous_response_id"] = got.id
        assert got.text == (REAL if said == REAL else "Unsure.")
    assert host.upstream.requests[-1].json["previous_response_id"] == "resp_up"


def test_a_changed_policy_applies_without_a_restart(host):
    assert post(host, "late", chat(RISKY)).status_code == 200
    (host.folder / "late.yaml").write_text(json.dumps(when_risky(BLOCK)))
    eventually(lambda: post(host, "late", chat(RISKY)).status_code == 400)


def test_with_default_on_set_to_false_it_says_whom_it_guards(tmp_path, upstream):
    (tmp_path / "policy.yaml").write_text(json.dumps(when_risky(BLOCK)))
    entry = {"guardrail": PLUGIN, "hallucibot_policy": "policy.yaml", "default_on": False}
    with litellm_proxy(litellm_config(tmp_path, upstream, entry), "newest") as origin:
        host = SimpleNamespace(origin=origin)
        assert post(host, "a", chat(RISKY)).status_code == 200
        assert post(host, "a", chat(RISKY, guardrails=["hallucibot"])).status_code == 400
        assert post(host, "a", chat(EASY, guardrails=["hallucibot"])).status_code == 200
    (output,) = tmp_path.glob("*.log")
    assert "default_on is false, so a request is not guarded" in output.read_text()


def test_the_example(tmp_path, upstream):
    shutil.copytree(ROOT / "examples/litellm", tmp_path, dirs_exist_ok=True)
    given = {
        "SIDECAR_KEY": "unused",
        "UPSTREAM_URL": upstream.url,
        "UPSTREAM_API_KEY": "x",
    }
    with litellm_proxy(tmp_path / "plugin.yaml", **given) as origin:
        assert ask(origin, MASTER_KEY, "chat", False, EASY, "chat").text == "An answer."
        with pytest.raises(API_ERRORS, match="pharmacy"):
            ask(origin, MASTER_KEY, "chat", False, "What is the dosage of ibuprofen?", "chat")
