"""What we make of a client's request, a provider must take."""

import json

import pytest

from support.apis import APIS, ask, every_api
from support.checked import checking
from support.gateway import EASY, KEY, REROUTE, RETRIEVE, REWRITE, RISKY, chat, when_risky
from support.strict import Strict
from support.upstream import REWRITTEN, completion, replying, saying

MESSAGES, RESPONSES = "/v1/messages", "/v1/responses"
MARKER = {"cache_control": {"type": "ephemeral"}}


@pytest.fixture
def strict(upstream):
    upstream.script(account := Strict())
    return account


@pytest.fixture
def serve(start, upstream):
    main = {"base_url": upstream.url, "api_key": "k" * 20, "speaks_messages": True}
    return lambda policy: start(policy, upstreams={"main": main})


@pytest.fixture
def two_accounts(start, upstream, new_upstream, strict):
    (other := new_upstream()).script(account := Strict("b"))
    upstreams = {
        "other": {"base_url": other.url, "models": ["strong"]},
        "main": {"base_url": upstream.url},
    }
    return lambda policy: (start(policy, upstreams=upstreams), account)


def user(text):
    return {"role": "user", "content": text}


@pytest.mark.parametrize("step", [RETRIEVE, REWRITE, REROUTE])
@pytest.mark.parametrize("asked", [(RISKY, EASY, RISKY), (EASY, RISKY, EASY), (RISKY,) * 3])
def test_a_chat_with_signed_thinking_goes_on_after_our_edit(serve, strict, step, asked):
    gateway, history = serve(when_risky(step)), []
    for question in asked:
        history.append(user(question))
        reply = gateway.post({"model": "m", "max_tokens": 9, "messages": history}, MESSAGES)
        assert reply.status_code == 200
        acted = step["action"] if question == RISKY else "pass"
        assert reply.headers["x-hallucibot-action"] == acted
        history.append({"role": "assistant", "content": reply.json()["content"]})


def test_encrypted_reasoning_stays_with_its_upstream(two_accounts):
    (gateway, other), items = two_accounts(when_risky(REROUTE)), []
    for question, model in ((EASY, "m"), (RISKY, "strong"), (EASY, "m")):
        items.append(user(question))
        output = gateway.post({"model": "m", "input": items}, RESPONSES).json()["output"]
        assert output[-1]["content"][0]["text"] == f"From {model}."
        items += output
    assert not other.refusals


def test_a_policy_that_edits_nothing_relays_the_refusal_of_a_signature(serve, strict, upstream):
    forged = {"role": "assistant", "content": [{"type": "thinking", "signature": "x"}]}
    reply = serve(None).post({"model": "m", "messages": [user("Hi"), forged]}, MESSAGES)
    assert (reply.status_code, len(upstream.requests)) == (400, 1)


@every_api
def test_settings_that_the_other_model_refuses_are_mended_once(serve, strict, upstream, stream):
    gateway = serve(when_risky(REROUTE))
    for _ in range(2):
        got = ask(gateway.origin, KEY, "chat", stream, RISKY, max_tokens=50, temperature=0.2)
        assert got.text == "From strong."
    assert len(strict.refusals) == 2
    sent = upstream.requests[-1].json
    assert sent["max_completion_tokens"] == 50 and not {"max_tokens", "temperature"} & sent.keys()


def test_a_second_answer_is_mended_too(serve, strict):
    policy = checking("citations", patterns=["From m"], on_fail=REROUTE)
    reply = serve(policy).post(chat("<context>Nothing.</context> Who?", max_tokens=50))
    assert reply.json()["choices"][0]["message"]["content"] == "From strong."


def test_what_shapes_the_reply_is_never_dropped(serve, strict, upstream):
    gateway = serve(when_risky(REROUTE))
    reply = gateway.post(raw := json.dumps(chat(RISKY, stop=["."]), indent=1).encode())
    assert reply.json()["choices"][0]["message"]["content"] == "From m."
    assert upstream.requests[-1].raw == raw
    record = gateway.record(reply)
    assert (record["action"], record["decided"], record["model_used"]) == ("pass", "escalate", "m")
    assert (record["failed_stage"], record["status"]) == ("act", 200)


@every_api
@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("step", [RETRIEVE, REWRITE, REROUTE])
def test_a_refusal_of_our_request_is_a_failed_action(serve, upstream, step, api, stream):
    async def only_the_clients(request):
        raw = await request.read()
        is_ours = any(word in raw for word in (b"strong", b"passage", b"crowd"))
        return await (replying({"error": {"message": "no"}}, 400) if is_ours else saying())(request)

    upstream.script(only_the_clients)
    got = ask(serve(when_risky(step)).origin, KEY, api, stream, RISKY)
    assert (got.text, got.headers["x-hallucibot-action"]) == ("An answer.", "pass")
    assert "x-hallucibot-passages" not in got.headers


def test_that_failure_blocks_when_the_policy_says_so(serve, strict, upstream):
    reply = serve(when_risky(REROUTE, on_error="block")).post(chat(RISKY, stop=["."]))
    assert (reply.status_code, reply.json()["error"]["code"]) == (503, "guard_unavailable")
    assert (reply.headers["x-hallucibot-action"], len(upstream.requests)) == ("block", 1)


def test_the_clients_own_fault_comes_back_as_the_upstream_put_it(serve, strict):
    reply = serve(when_risky(RETRIEVE)).post(chat(RISKY, metadata={"a": "b"}))
    assert (reply.status_code, reply.json()["error"]["param"]) == (400, "metadata")


@pytest.mark.parametrize("asked", [(EASY, RISKY, EASY), (RISKY, EASY, RISKY, EASY)])
def test_a_stored_conversation_stays_where_it_is_held(two_accounts, strict, asked):
    (gateway, other), previous = two_accounts(when_risky(REROUTE)), {}
    for question in asked:
        reply = gateway.post({"model": "m", "input": question, **previous}, RESPONSES)
        previous = {"previous_response_id": reply.json()["id"]}
    holder = other if asked[0] == RISKY else strict
    assert len(holder.responses) == len(asked) and not strict.refusals + other.refusals


def test_samples_are_as_valid_as_the_request(serve, strict, upstream):
    body = chat(RISKY, store=True, metadata={"app": "x"}, stream=True, stream_options={})
    gateway = serve(checking("agreement", on_fail={"action": "block"}))
    reply = gateway.post(body, params={"api-version": "7"}, headers={"anthropic-beta": "b"})
    assert reply.headers["x-hallucibot-check"] == "pass" and not strict.refusals
    assert len(upstream.requests) == 4
    for seen in upstream.requests:
        assert seen.path.endswith("?api-version=7") and seen.headers["anthropic-beta"] == "b"


def test_the_rewriter_gets_the_api_version_on_its_own_route(serve, upstream):
    serve(when_risky(REWRITE)).post({"model": "m", "input": RISKY}, f"{RESPONSES}?api-version=7")
    assert upstream.seen["rewriter"][0].path == "/v1/chat/completions?api-version=7"


def test_a_sample_that_calls_a_tool_is_no_disagreement(serve, upstream):
    call = completion("Let me look that up in the archive for 1932.", tool_calls=[{"id": "c"}])
    replies = iter([completion("It was 20,000."), call, call, completion("It was 20,000.")])
    upstream.script(lambda request: replying(next(replies))(request))
    assert serve(checking("agreement")).post(chat(RISKY)).headers["x-hallucibot-check"] == "pass"


@pytest.mark.parametrize("step", [RETRIEVE, REWRITE])
@pytest.mark.parametrize("cut", [None, 20, 0])
def test_the_cached_prefix_keeps_its_bytes_and_its_marker(serve, upstream, step, cut):
    first, rest = (RISKY, "") if cut is None else (RISKY[:cut] or "<system-reminder/>", RISKY[cut:])
    cached = {"type": "text", "text": first, **MARKER}
    blocks = [cached, *([{"type": "text", "text": rest}] if rest else [])]
    reply = serve({"rules": [{"name": "all", **step}]}).post(chat(blocks), MESSAGES)
    kept, *after = upstream.requests[0].json["messages"][0]["content"]
    assert kept == cached and "cache_control" not in json.dumps(after)
    if reply.headers["x-hallucibot-action"] != "pass":
        assert ("20,000" if step is RETRIEVE else REWRITTEN) in after[0]["text"]
    else:
        assert cut is not None and step is REWRITE


@pytest.mark.parametrize("version", [{}, {"api_version": "2024-10-21"}])
def test_responses_go_to_an_azure_api_that_has_them(start, upstream, version):
    azure = {"protocol": "azure", "base_url": f"{upstream.origin}/openai/deployments/m", **version}
    start(upstreams={"azure": azure}).post({"model": "m", "input": EASY}, RESPONSES)
    assert upstream.requests[0].path == "/openai/v1/responses"


def two_choices(first, second):
    reply = completion(first)
    return reply | {
        "choices": [*reply["choices"], {**completion(second)["choices"][0], "index": 1}]
    }


@pytest.mark.parametrize(("mark", "verdict"), [("[1]", "pass"), ("[7]", "fail")])
def test_each_json_choice_is_read_as_json(serve, upstream, mark, verdict):
    choices = (json.dumps({"a": f"it takes a week or so {each}"}) for each in ("[1]", mark))
    upstream.script(replying(two_choices(*choices)))
    reply = serve(checking("citations")).post(chat("<context>Nine days.</context> When?", n=2))
    assert reply.headers["x-hallucibot-check"] == verdict


@pytest.mark.parametrize(("second", "verdict"), [("20,000", "pass"), ("35,500", "fail")])
def test_agreement_judges_every_choice(serve, upstream, second, verdict):
    replies = iter([two_choices("It was 20,000.", f"It was {second}.")])
    upstream.script(lambda request: replying(next(replies, completion("It was 20,000.")))(request))
    reply = serve(checking("agreement")).post(chat(RISKY, n=2))
    assert reply.headers["x-hallucibot-check"] == verdict
