"""What follows a verdict, on replies that are not streamed."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.checked import ASKED, FALSE, SOURCE, TRUE, answering, checking
from support.checkers import Crashing, Literal
from support.gateway import RISKY, chat, eventually
from support.upstream import completion, hanging, replying, response

WARN, BLOCK = {"action": "warn"}, {"action": "block"}


def content(reply):
    return reply.json()["choices"][0]["message"]["content"]


def test_a_verdict_is_reported_and_changes_no_byte(start, upstream):
    gateway = start(checking(), checker=Literal())
    for text, verdict in ((TRUE, "pass"), (f"{TRUE} {FALSE}", "fail")):
        upstream.script(replying(completion(text)))
        reply = gateway.post(chat(ASKED))
        assert reply.content == json.dumps(completion(text)).encode()
        assert reply.headers["x-hallucibot-check"] == verdict
        (found,) = gateway.record(reply)["verdicts"]
        assert (found["status"], found["verdict"], found["threshold"]) == ("checked", verdict, 0.8)
    assert reply.headers["x-hallucibot-doubted"] == FALSE
    counter = 'checks_total{by="grounding",result="fail"'
    assert eventually(lambda: counter in gateway.metrics())


@pytest.mark.parametrize("answers", [False, True])
def test_doubted_sentences_are_kept_only_with_the_answers(start, upstream, answers):
    upstream.script(replying(completion(f"{TRUE} {FALSE}")))
    gateway = start(checking(), checker=Literal(), audit={"answers": answers})
    (doubt,) = gateway.record(gateway.post(chat(ASKED)))["verdicts"][0]["doubted"]
    assert f"{TRUE} {FALSE}"[slice(*doubt["at"])] == FALSE
    assert doubt["text"] == (FALSE if answers else None)
    assert FALSE not in eventually(gateway.log.getvalue)


def test_a_warning_is_appended_on_both_routes(start, upstream):
    gateway = start(checking(on_fail={**WARN, "message": "Careful."}), checker=Literal())
    upstream.script(replying(completion(FALSE)))
    reply = gateway.post(chat(ASKED))
    assert content(reply) == f"{FALSE}\n\nCareful."
    assert reply.headers["x-hallucibot-action"] == "warn"
    upstream.script(replying(response(FALSE)))
    assert gateway.sdk().responses.create(model="m", input=ASKED).output_text == content(reply)


def test_a_blocked_answer_leaks_nowhere(start, upstream):
    upstream.script(replying(completion(FALSE)))
    gateway = start(checking(on_fail=BLOCK), checker=Literal())
    reply = gateway.post(chat(ASKED))
    assert (reply.status_code, reply.json()["error"]["code"]) == (400, "hallucination_risk")
    assert "forty" not in reply.text + str(reply.headers)
    assert (gateway.record(reply)["decided"], gateway.record(reply)["action"]) == ("pass", "block")


def test_every_choice_is_checked(start, upstream):
    body = completion(TRUE)
    body["choices"].append({**completion(FALSE)["choices"][0], "index": 1})
    upstream.script(replying(body))
    gateway = start(checking(on_fail=BLOCK), checker=Literal())
    assert gateway.post(chat(ASKED, n=2)).status_code == 400


@pytest.mark.parametrize(
    ("second", "status", "verdict"), [(TRUE, 200, "pass"), (FALSE, 400, "fail")]
)
def test_an_escalation_answers_again_once(start, upstream, second, status, verdict):
    upstream.script(answering({"m": FALSE, "strong": second}))
    again = {"action": "escalate", "model": "strong", "otherwise": BLOCK}
    gateway = start(checking(on_fail=again), checker=Literal())
    reply = gateway.post(chat(ASKED))
    record = gateway.record(reply)
    assert [seen.json["model"] for seen in upstream.requests] == ["m", "strong"]
    assert (reply.status_code, reply.headers["x-hallucibot-check"]) == (status, verdict)
    assert [each["attempt"] for each in record["verdicts"]] == [1, 2]
    assert (record["model_used"], record["extra_tokens"]) == ("strong", 7)


def test_without_a_second_answer_the_first_one_stands(start, upstream):
    upstream.script(answering({"m": FALSE}))
    again = {"action": "escalate", "model": "strong", "otherwise": WARN}
    gateway = start(checking(on_fail=again), checker=Literal())
    reply = gateway.post(chat(ASKED))
    record = gateway.record(reply)
    assert content(reply).startswith(f"{FALSE}\n\nCaution")
    assert record["model_used"] == "m" and "no second answer" in record["error"]


def test_an_answer_without_sources_can_be_answered_again_with_them(start, upstream):
    upstream.script(replying(completion(TRUE)), search=replying({"passages": [{"text": SOURCE}]}))
    again = {"action": "escalate", "retriever": "search"}
    reply = start(checking(on_unchecked=again), checker=Literal()).post(chat(RISKY))
    assert SOURCE in upstream.requests[1].json["messages"][0]["content"]
    assert reply.headers["x-hallucibot-check"] == "pass"


def test_tool_results_and_earlier_documents_are_sources(start, upstream):
    upstream.script(replying(completion(TRUE)))
    policy = checking()
    policy["rules"].append(
        {**policy["rules"][0], "name": "agent", "when": {"skipped": "tool_turn"}}
    )
    gateway = start(policy, checker=Literal())
    said = {"role": "assistant", "content": FALSE}
    result = {"role": "tool", "tool_call_id": "c", "content": json.dumps({"result": SOURCE})}
    for messages in (
        [*chat(RISKY)["messages"], said, result],
        [*chat(ASKED)["messages"], said, *chat("Are you sure?")["messages"]],
    ):
        reply = gateway.post({"model": "m", "messages": messages})
        assert reply.headers["x-hallucibot-check"] == "pass"
    output = {"type": "function_call_output", "call_id": "c", "output": SOURCE}
    upstream.script(replying(response(FALSE)))
    reply = gateway.post({"model": "m", "input": [output]}, "/v1/responses")
    assert reply.headers["x-hallucibot-check"] == "fail"


def test_tool_calls_and_json_are_never_touched(start, upstream):
    gateway = start(checking(on_fail=WARN, on_unchecked=BLOCK), checker=Literal())
    call = {"id": "c", "type": "function", "function": {"name": "f", "arguments": "{}"}}
    for body, verdict in (
        (completion(None, tool_calls=[call]), "skipped"),
        (completion(TRUE, tool_calls=[call]), "skipped"),
        (completion(FALSE, tool_calls=[call]), "fail"),
        (completion(json.dumps({"answer": FALSE})), "fail"),
    ):
        upstream.script(replying(body))
        reply = gateway.post(chat(ASKED))
        assert (reply.json(), reply.headers["x-hallucibot-check"]) == (body, verdict)


@pytest.mark.parametrize(
    ("asked", "text", "reason"),
    [
        (RISKY, TRUE, "no sources"),
        (ASKED, "Die Erstattung wird innerhalb von neun Tagen auf das Konto gezahlt.", "English"),
    ],
)
def test_what_cannot_be_checked_gets_no_verdict(start, upstream, asked, text, reason):
    upstream.script(replying(completion(text)))
    gateway = start(checking(on_fail=BLOCK, on_unchecked=WARN), checker=Literal())
    reply = gateway.post(chat(asked))
    (found,) = gateway.record(reply)["verdicts"]
    assert (found["status"], found["verdict"]) == ("skipped", None) and reason in found["reason"]
    assert content(reply).endswith("could not be checked.")


GERMAN = "Die Erstattung wird innerhalb von neun Tagen auf das Konto gezahlt."
PDF = {"type": "file", "file": {"file_data": "data:application/pdf;base64,JVBERi0="}}
AT_LAST = {"action": "escalate", "model": "strong", "otherwise": BLOCK}


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        ({"on_fail": BLOCK}, 400),
        ({"on_fail": AT_LAST}, 400),
        ({"on_fail": BLOCK, "on_unchecked": {"action": "pass"}}, 200),
        ({"on_fail": WARN}, 200),
    ],
)
def test_what_could_not_be_checked_is_withheld_if_a_failure_would_be(
    start, upstream, settings, status
):
    gateway = start({**checking(**settings), "on_error": "pass"}, checker=Literal())
    for asked, text in ((ASKED, GERMAN), ([PDF, {"type": "text", "text": RISKY}], TRUE)):
        upstream.script(replying(completion(text)))
        reply = gateway.post(chat(asked))
        assert (reply.status_code, reply.headers["x-hallucibot-check"]) == (status, "skipped")
        assert (text in reply.text) == (status == 200)


def test_a_second_answer_that_could_not_be_checked_is_withheld(start, upstream):
    upstream.script(answering({"m": FALSE, "strong": GERMAN}))
    reply = start(checking(on_fail=AT_LAST), checker=Literal()).post(chat(ASKED))
    assert reply.json()["error"]["message"].endswith("could not be checked.")


def test_an_answer_to_which_no_check_applies_is_delivered_and_never_a_pass(start, upstream):
    upstream.script(replying(completion(TRUE)))
    reply = start(checking(on_fail=BLOCK), checker=Literal()).post(chat(RISKY))
    assert (content(reply), reply.headers["x-hallucibot-check"]) == (TRUE, "skipped")


@pytest.mark.parametrize(("on_error", "status"), [(None, 400), ("pass", 200), ("block", 503)])
def test_samples_that_were_refused_withhold_unless_on_error_is_set(
    start, upstream, on_error, status
):
    handlers = iter([replying(completion(TRUE))])

    async def answer(request):
        return await next(handlers, replying({}, 429))(request)

    upstream.script(answer)
    reply = start({"on_error": on_error, **checking("agreement", on_fail=BLOCK)}).post(chat(RISKY))
    assert (reply.status_code, reply.headers["x-hallucibot-check"]) == (status, "error")


@pytest.mark.parametrize(("on_error", "status"), [("pass", 200), ("block", 503)])
def test_a_crash_follows_on_error_and_quotes_nothing(start, upstream, on_error, status):
    upstream.script(replying(completion(TRUE)))
    gateway = start({**checking(), "on_error": on_error}, checker=Crashing())
    reply = gateway.post(chat(ASKED))
    assert (reply.status_code, reply.headers["x-hallucibot-check"]) == (status, "error")
    assert gateway.record(reply)["failed_stage"] == "check"
    assert "nine" not in eventually(gateway.log.getvalue)


def test_the_queue_and_the_deadline_bound_the_wait(start, upstream, tmp_path):
    upstream.script(replying(completion(TRUE)))
    stuck = Literal()
    stuck.gate.clear()
    gateway = start(checking(timeout=1), checker=stuck, settings={"checker": {"queue": 1}})
    with ThreadPoolExecutor() as threads:
        first = threads.submit(gateway.post, chat(ASKED))
        eventually(lambda: stuck.seen)
        assert "queue" in gateway.post(chat(ASKED)).headers["x-hallucibot-check-detail"]
        assert "within 1 s" in first.result().headers["x-hallucibot-check-detail"]
    stuck.gate.set()


def test_a_request_outside_the_share_is_recorded_as_skipped(start, upstream):
    gateway = start(checking(share=0.0, on_unchecked=BLOCK), checker=Crashing())
    reply = gateway.post(chat(ASKED))
    assert (reply.status_code, reply.headers["x-hallucibot-check"]) == (200, "skipped")


@pytest.mark.parametrize("sample", [0.0, 1.0])
def test_shadow_mode_checks_its_sample_after_the_reply(start, upstream, sample):
    upstream.script(replying(completion(FALSE)))
    policy = {**checking(on_fail=BLOCK), "mode": "shadow", "shadow_sample": sample}
    gateway = start(policy, checker=Literal())
    assert gateway.post(chat(ASKED)).json() == completion(FALSE)
    (line,) = eventually(gateway.lines)
    assert [each["verdict"] for each in line["verdicts"]] == ["fail"] * int(sample)


@pytest.mark.parametrize(
    ("samples", "verdict"),
    [(["Nine.", "It is 9 days.", "I do not know."], "pass"), (["Ten days.", "30", "Nine"], "fail")],
)
def test_agreement_draws_samples_that_can_differ_and_do_nothing(start, upstream, samples, verdict):
    texts = iter(["It takes nine days.", *samples])

    async def answer(request):
        return await replying(completion(next(texts)))(request)

    upstream.script(answer)
    gateway = start(checking("agreement"))
    body = chat("How many days does a refund take?", temperature=0, seed=1, tools=[{}])
    record = gateway.record(gateway.post(body))
    assert (record["verdicts"][0]["verdict"], record["extra_tokens"]) == (verdict, 21)
    del body["temperature"], body["seed"]
    assert [seen.json for seen in upstream.requests[1:]] == [{**body, "tool_choice": "none"}] * 3


def test_agreement_can_ask_paraphrases(start, upstream):
    start(checking("agreement", samples=2, paraphrases=True)).post(chat(RISKY))
    asked = [seen.json["messages"][0]["content"] for seen in upstream.requests]
    assert len(asked) == 3 and len(set(asked)) == 2


def test_agreement_without_samples_is_a_failure_not_a_verdict(start, upstream):
    handlers = iter([replying(completion(TRUE)), hanging])

    async def answer(request):
        return await next(handlers)(request)

    upstream.script(answer)
    reply = start(checking("agreement", samples=1, timeout=0.3)).post(chat(RISKY))
    assert (reply.status_code, reply.headers["x-hallucibot-check"]) == (200, "error")


def test_citations_are_checked_against_retrieved_passages(start, upstream):
    upstream.script(replying(completion('It drew "20,000 people" [1], see [2] and AB-12.')))
    policy = checking("citations", patterns=r"AB-\d+")
    policy["rules"][0] |= {"action": "escalate", "retriever": "search"}
    assert start(policy).post(chat(RISKY)).headers["x-hallucibot-doubted"] == "[2] | AB-12"


@pytest.mark.parametrize("answers", [False, True])
def test_each_attempt_is_in_the_record_and_its_text_only_with_the_answers(start, upstream, answers):
    upstream.script(answering({"m": f"{FALSE} Ask ann@example.com.", "strong": TRUE}))
    policy = checking(on_fail={"action": "escalate", "model": "strong"})
    gateway = start(policy, checker=Literal(), audit={"answers": answers})
    kept = [each["answer"] for each in gateway.record(gateway.post(chat(ASKED)))["attempts"]]
    assert kept == ([f"{FALSE} Ask [email].", TRUE] if answers else [None, None])


def test_a_warning_is_not_lost_to_an_escalation_that_fails(start, upstream):
    upstream.script(answering({"m": f"{FALSE} [7]"}))
    again = {"by": "grounding", "on_fail": {"action": "escalate", "model": "strong"}}
    policy = checking("citations", on_fail=WARN)
    policy["rules"][0]["check"] = [again, policy["rules"][0]["check"]]
    reply = start(policy, checker=Literal()).post(chat(ASKED))
    assert content(reply).endswith("cites something that is not in its sources.")
