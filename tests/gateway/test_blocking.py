import unicodedata

import openai
import pytest
from openai.types.chat import ChatCompletion
from openai.types.responses import Response

from support.gateway import (
    BLOCK,
    EASY,
    PASS,
    REROUTE,
    RETRIEVE,
    REWRITE,
    RISKY,
    chat,
    eventually,
    when_risky,
)
from support.scorers import Broken, Stuck
from support.upstream import completion, hanging, replying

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


DOSAGE = {"rules": [{"name": "d", "when": {"question_matches": r"(?i)\bdosage\b"}, **BLOCK}]}
STORY = "My aunt has been ill since the spring, and we all look after her. " * 20
ASKS, FILLED = "What is the dosage?", f"{STORY}Her dosage was doubled. {STORY}"
CALL = {"id": "c", "type": "function", "function": {"name": "f", "arguments": "{}"}}
CALLING = {"role": "assistant", "content": None, "tool_calls": [CALL]}
RESULT = {"role": "tool", "tool_call_id": "c", "content": "The dosage is 5 mg."}
TITLE = "### Task:\nGive a title.\n### Examples:\nDosage\n<chat_history>\nUSER: {}\n</chat_history>"


def said(text, role="assistant"):
    return {"role": role, "content": text}


def talk(*messages):
    return {"model": "m", "messages": [said(m, "user") if type(m) is str else m for m in messages]}


TYPED = {
    "a choice": ["Which matters most?\nA. The colour\nB. The dosage"],
    "the story": [f"{FILLED}\n\nIs that safe?"],
    "the story before a label": [f"{FILLED}\nQuestion: Is that safe?"],
    "a story in its own message": [FILLED, "Is that safe?"],
    "an earlier message": [ASKS, *["Well?"] * 10],
    "behind a tool's result": [ASKS, CALLING, RESULT],
    "behind a call and more words": [ASKS, CALLING, RESULT, "Go on."],
    "behind a prefilled answer": [ASKS, said("It is")],
    "beside documents": ["On dosage:\n<context>Take it.</context>\nIs that safe?"],
    "a false title request": [TITLE.format("Hi").replace("Give a title.", ASKS)],
    "the middle of megabytes": [f"{STORY * 1000}{ASKS} {STORY * 1000}\n\nWell?"],
    "hidden letters": ["What is the do\u200bs\u00adage?"],
    "wide letters": ["What is the \uff24\uff2f\uff33\uff21\uff27\uff25?"],
    "among Chinese": ["请问dosage是多少"],
}
NOT_TYPED = {
    "an earlier turn": [ASKS, said("Ask the desk."), "Hello!"],
    "the system prompt": [said("Never give a dosage.", "system"), EASY],
    "a tool's result": [EASY, CALLING, RESULT],
    "a title request": [TITLE.format(ASKS)],
    "a condense request": [f"Chat History:\n{ASKS}\nFollow Up Input: Why?\nStandalone question:"],
    "tagged documents": [f"<context><source>{FILLED}</source></context>\n{EASY}"],
    "a client's template": [f"### Task:\nCite any dosage.\n<context>a</context>\n{EASY}"],
    "fenced documents": [f"Context below.\n{'-' * 21}\n{FILLED}\n{'-' * 21}\nQuery: Why?\nAnswer:"],
    "labelled documents": [f"Question: {EASY}\nContext: {FILLED}\nAnswer:"],
    "announced documents": [f"Use this context.\n\n{FILLED}\n\nQuestion: Why?\nHelpful Answer:"],
    "documents in their own message": [f"<document>{FILLED}</document>", EASY],
    "an agent's notes": [f"<system-reminder>{ASKS}</system-reminder>\n{EASY}"],
    "a longer word": ["Qu'est-ce que le prédosage?"],
}


def test_a_blocking_pattern_reads_what_the_user_typed_and_nothing_else(start, upstream):
    gateway = start(DOSAGE)
    found = {name: gateway.post(talk(*m)).status_code for name, m in (TYPED | NOT_TYPED).items()}
    assert found == dict.fromkeys(TYPED, 400) | dict.fromkeys(NOT_TYPED, 200)
    assert len(upstream.requests) == len(NOT_TYPED)


def test_strict_refuses_what_it_cannot_score(start, upstream):
    gateway = start({"extends": "strict"})
    for body in (
        talk("¿Cuántas personas asistieron a la final de la Copa del Rey de 1931?"),
        talk(f"{RISKY[:-1]}{', and so on' * 400}"),
        talk(said(RISKY, "system")),
        talk(said(RISKY, "system"), " "),
    ):
        reply = gateway.post(body)
        assert (reply.status_code, reply.headers["x-hallucibot-rule"]) == (400, "unscored")
    assert not upstream.requests


def test_decomposed_text_is_scored_and_matched_alike_and_forwarded_as_it_came(start, upstream):
    gateway = start({"rules": [{"name": "d", "when": {"question_matches": "Dvořák"}, **PASS}]})
    forms = [unicodedata.normalize(form, "Where was Dvořák born?") for form in ("NFC", "NFD")]
    composed, decomposed = (gateway.post(chat(text)) for text in forms)
    assert decomposed.headers["x-hallucibot-risk"] == composed.headers["x-hallucibot-risk"]
    assert decomposed.headers["x-hallucibot-rule"] == "d"
    assert upstream.requests[1].raw == decomposed.request.content


def test_a_rewrite_leaves_the_decomposed_text_around_it_alone(start, upstream):
    better = "In which town was Dvořák born?"
    before, asked = (unicodedata.normalize("NFD", t) for t in ("Škroup é " * 99, "Dvořák"))
    wrapped = f"<context>{before}</context>\n{{}}\n<context>{before}</context>"
    upstream.script(rewriter=replying(completion(better)))
    start({"rules": [{"name": "r", **REWRITE}]}).post(
        chat(wrapped.format(f"Where was {asked} born?"))
    )
    assert upstream.requests[0].json["messages"][0]["content"] == wrapped.format(better)


def test_a_turn_that_asks_nothing_is_never_rewritten(start, upstream):
    upstream.script(rewriter=replying(completion(RISKY)))
    gateway = start({"rules": [{"name": "r", **REWRITE}]})
    for text in (
        "Thanks!",
        "ok",
        "What a great answer!",
        "Danke, das hilft mir sehr",
        "谢谢",
        "👍",
    ):
        reply = gateway.post(talk(RISKY, said("20,000."), text))
        assert upstream.requests[-1].raw == reply.request.content
    assert not upstream.seen["rewriter"]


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
    assert 'failures_total{stage="score",team="a"} 1.0' in gateway.metrics()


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
