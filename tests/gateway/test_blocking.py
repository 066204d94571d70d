import openai
import pytest
from openai.types.chat import ChatCompletion
from openai.types.responses import Response

from support.gateway import (
    BLOCK,
    EASY,
    REROUTE,
    RETRIEVE,
    REWRITE,
    RISKY,
    chat,
    eventually,
    when_risky,
)
from support.scorers import Broken, Stuck
from support.upstream import hanging, replying

POLITELY = {"action": "block", "reply": "message", "message": "Ask the desk.\n\ndata: é"}


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", ["chat", "responses"])
def test_a_block_is_one_400_and_no_upstream_call(start, upstream, api, stream):
    gateway = start(when_risky({**BLOCK, "message": "No."}))
    with pytest.raises(openai.BadRequestError) as raised:
        if api == "chat":
            gateway.sdk().chat.completions.create(**chat(RISKY, stream=stream))
        else:
            gateway.sdk().responses.create(model="m", input=RISKY, stream=stream)
    risk = "hallucination_risk"
    assert raised.value.body == {"message": "No.", "type": risk, "param": None, "code": risk}
    assert raised.value.response.headers["x-should-retry"] == "false"
    assert [record["action"] for record in gateway.records()] == ["block"]
    assert not upstream.requests


def test_a_block_can_be_an_assistant_message(start, upstream):
    gateway = start(when_risky(POLITELY))
    plain = ChatCompletion.model_validate(gateway.post(chat(RISKY)).json())
    options = {"stream_options": {"include_usage": True}}
    with gateway.sdk().chat.completions.stream(**chat(RISKY, **options)) as stream:
        streamed = stream.get_final_completion()
    for reply in (plain, streamed):
        assert reply.choices[0].message.content == POLITELY["message"]
        assert (reply.choices[0].finish_reason, reply.usage.total_tokens) == ("stop", 0)
    assert not upstream.requests


def test_a_responses_block_can_be_an_assistant_message(start, upstream):
    gateway = start(when_risky(POLITELY))
    plain = Response.model_validate(gateway.post({"input": RISKY}, "/v1/responses").json())
    with gateway.sdk().responses.stream(model="m", input=RISKY) as stream:
        streamed = stream.get_final_response()
    assert plain.output_text == streamed.output_text == POLITELY["message"]
    assert not upstream.requests


def test_a_greeting_after_a_blocked_question_passes(start):
    body = chat(RISKY)
    body["messages"].append({"role": "user", "content": "Never mind. Hello!"})
    assert start(when_risky(BLOCK)).post(body).status_code == 200


def test_a_stored_conversation_goes_on_after_our_refusal(start, upstream):
    create = start(when_risky(POLITELY)).sdk().responses.create
    refusal = create(model="m", input=RISKY, previous_response_id="resp_earlier")
    create(model="m", input=EASY, previous_response_id=refusal.id)
    create(model="m", input=EASY, previous_response_id=create(model="m", input=RISKY).id)
    previous = [seen.json.get("previous_response_id") for seen in upstream.requests]
    assert previous == ["resp_earlier", None]


def test_no_field_or_header_relaxes_a_policy(start):
    body = chat(RISKY, metadata={"guardrails": [], "policy": "observe"}, score="none", mode="off")
    headers = {"x-hallucibot-policy": "observe", "x-hallucibot-action": "pass"}
    assert start(when_risky(BLOCK)).post(body, headers=headers).status_code == 400


def test_a_decision_shows_its_policy_rule_score_and_threshold(start):
    policy = when_risky({**BLOCK, "name": "geç\r\nx: y"})
    gateway = start(policy)
    blocked, passed = (gateway.post(chat(question)).headers for question in (RISKY, EASY))
    assert blocked["x-hallucibot-rule"] == "ge%C3%A7%0D%0Ax: y"
    assert blocked["x-hallucibot-threshold"] == "at_least=0.6"
    assert float(blocked["x-hallucibot-risk"]) >= 0.6
    assert (passed["x-hallucibot-policy"], passed["x-hallucibot-rule"]) == ("policy", "none")


@pytest.mark.parametrize("step", [BLOCK, REWRITE, RETRIEVE, REROUTE])
def test_shadow_mode_changes_nothing_and_records_what_it_would_do(start, upstream, step):
    gateway = start(when_risky(step, mode="shadow"))
    reply = gateway.post(chat(RISKY))
    assert reply.headers["x-hallucibot-action"] == "pass"
    assert reply.headers["x-hallucibot-would"] == gateway.record(reply)["decided"] == step["action"]
    assert upstream.requests[0].raw == reply.request.content
    assert not upstream.seen["search"] and not upstream.seen["rewriter"]


def test_mode_off_only_relays(start):
    reply = start({"mode": "off", "rules": [{"name": "all", **BLOCK}]}).post(chat(RISKY))
    assert reply.status_code == 200 and "x-hallucibot-risk" not in reply.headers


@pytest.mark.parametrize(
    ("settings", "status"),
    [({}, 200), ({"on_error": "block"}, 503), ({"on_error": "block", "mode": "shadow"}, 200)],
)
def test_a_failed_scorer_follows_on_error_and_is_counted(start, settings, status):
    gateway = start(when_risky(BLOCK, **settings), using=Broken())
    reply = gateway.post(chat(RISKY))
    assert (reply.status_code, reply.headers["x-hallucibot-skipped"]) == (status, "error")
    assert gateway.record(reply)["error"] == "the scorer raised RuntimeError"
    eventually(gateway.lines)
    assert 'failures_total{stage="score",team="a"} 1.0' in gateway.http.get("/metrics").text


def test_a_slow_scorer_times_out_and_a_full_queue_refuses(start):
    scorer = Stuck()
    gateway = start(using=scorer, scorer={"timeout": 1, "queue": 1})
    with gateway.start_request(chat()) as first:
        assert scorer.entered.wait(5)
        assert gateway.post(chat()).status_code == 200
        assert first.recv(100).startswith(b"HTTP/1.1 200")
    scorer.release.set()
    errors = [record["error"] for record in gateway.records()]
    assert errors == ["scoring took more than 1 s", "the scoring queue is full"]


@pytest.mark.parametrize(("on_error", "status"), [("pass", 200), ("block", 503)])
@pytest.mark.parametrize("fault", [hanging, replying(b"", 500)], ids=["timeout", "500"])
@pytest.mark.parametrize("step", [RETRIEVE, {**REWRITE, "timeout": 0.2}])
def test_a_failed_action_follows_the_rules_on_error(start, upstream, step, fault, on_error, status):
    upstream.script(search=fault, rewriter=fault)
    search = {"type": "http", "url": f"{upstream.origin}/search", "timeout": 0.2}
    gateway = start(when_risky({**step, "on_error": on_error}), retrievers={"search": search})
    reply = gateway.post(chat(RISKY))
    record = gateway.record(reply)
    assert (reply.status_code, record["action"], record["failed_stage"]) == (
        status,
        on_error,
        "act",
    )
    assert [seen.raw for seen in upstream.requests] == [reply.request.content] * (status == 200)
