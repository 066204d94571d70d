import json
import threading
from functools import partial

import pytest

from support.agents import (
    BAD,
    GOOD,
    LEAD,
    POLICIES,
    AgentContract,
    Got,
    acting,
    body_of,
    checking,
    take_turn,
)
from support.apis import APIS
from support.checkers import Literal
from support.gateway import BLOCK, KEY, Gateway, chat, write_config
from support.upstream import Upstream, saying

PATHS = {"chat": "/v1/chat/completions", "responses": "/v1/responses", "messages": "/v1/messages"}
each_api = pytest.mark.parametrize("api", APIS)


def both_protocols(upstream):
    anthropic = {"base_url": upstream.origin, "protocol": "anthropic"}
    return {"openai": {"base_url": upstream.url}, "anthropic": anthropic}


@pytest.fixture
def start(start, upstream):
    return partial(start, upstreams=both_protocols(upstream))


@pytest.fixture(scope="module")
def running(tmp_path_factory, scorer):
    folder, upstream = tmp_path_factory.mktemp("agents"), Upstream()
    for name, policy in POLICIES.items():
        (folder / f"{name}.yaml").write_text(json.dumps(policy))
    teams = {name: {"policy": f"{name}.yaml", "keys": [f"sk-{name}"]} for name in POLICIES}
    config = write_config(folder, upstream, upstreams=both_protocols(upstream), teams=teams)
    gateway = Gateway(config, scorer, Literal())
    yield gateway.origin, upstream
    gateway.close()
    upstream.close()


class TestGateway(AgentContract):
    pass


def read_until(lines, word):
    read = ""
    while word not in read:
        read += next(lines)
    return read


@each_api
@pytest.mark.parametrize(
    "policy",
    [checking("tools", BLOCK), checking("auto", BLOCK, stream="verdict")],
    ids=["tools", "auto"],
)
def test_text_streams_and_no_byte_of_a_bad_call_leaves(start, upstream, api, policy):
    go_on = threading.Event()
    upstream.script(acting([LEAD, BAD], then=lambda events: [*events[:-2], go_on, *events[-2:]]))
    gateway = start(policy, checker=Literal())
    with gateway.http.stream("POST", PATHS[api], json=body_of(api, True)) as reply:
        read = read_until(lines := reply.iter_lines(), "that.")
        go_on.set()
        read += "".join(lines)
    assert "call_1_1" not in read and "hallucination_risk" in read
    (verdict,) = gateway.record(reply)["verdicts"]
    assert (verdict["verdict"], verdict["doubted"][0]["pointer"]) == ("fail", "/order_id")


@each_api
def test_text_after_a_good_call_streams_too(start, upstream, api):
    go_on = threading.Event()
    pausing = acting([GOOD, "It is under way."], then=lambda e: [*e[:-2], go_on, *e[-2:]])
    upstream.script(pausing)
    gateway = start(POLICIES["tools-block"])
    with gateway.http.stream("POST", PATHS[api], json=body_of(api, True)) as reply:
        read = read_until(lines := reply.iter_lines(), "er way.")
        go_on.set()
        assert "call_1_0" in read and "hallucination_risk" not in "".join(lines)


@each_api
@pytest.mark.parametrize("by", ["tools", "auto"])
def test_a_call_of_a_stream_that_broke_never_leaves(start, upstream, api, by):
    upstream.script(acting([BAD], then=lambda events: [*events[:-2], 0.05, "drop"]))
    reply = start(POLICIES[f"{by}-block"], checker=Literal()).post(body_of(api, True), PATHS[api])
    assert "call_1_0" not in reply.text and "error" in reply.text


@each_api
def test_a_message_of_ours_takes_the_place_of_a_streamed_call(start, upstream, api):
    upstream.script(acting([LEAD, BAD]))
    gateway = start(checking("tools", {**BLOCK, "reply": "message", "message": " I cannot."}))
    fields = {"store": False} if api == "responses" else {}
    assert take_turn(gateway.origin, KEY, api, True, **fields) == Got(f"{LEAD} I cannot.", [], [])


def test_a_stored_response_that_was_repaired_has_the_second_answers_id(start, upstream):
    upstream.script(acting([LEAD, BAD], [LEAD, GOOD]))
    reply = start(POLICIES["tools-repair"]).post(body_of("responses", True), PATHS["responses"])
    assert "resp_2_" in reply.text and "resp_1_" not in reply.text


def test_a_policy_says_what_may_be_made_up(start, upstream):
    upstream.script(acting([BAD], [("refund", {**GOOD[1], "reason": "arrived late"})]))
    gateway = start(checking("tools", BLOCK, composed="*.order_id", traced="refund.reason"))
    assert [gateway.post(body_of("chat")).status_code for _ in range(2)] == [200, 400]


def test_tools_leaves_an_answer_with_no_call_alone(start):
    gateway = start(checking("tools", BLOCK, on_unchecked=BLOCK))
    assert gateway.post(chat()).status_code == 200


INVOICE = "Extract this as JSON.\n\nInvoice 2291 of 3 Feb 2027. Paid by card. Total: 1.252,50 €"


@pytest.mark.parametrize("by", ["fields", "auto"])
@pytest.mark.parametrize(
    ("answer", "doubted"),
    [
        ({"date": "2027-02-03", "total": 1252.5, "po": None, "category": "Furniture"}, []),
        ({"date": "2027-02-03", "total": 1225.5}, ["/total"]),
        ({"total": 1252.5, "note": "The goods were lost at sea in a storm"}, ["/note"]),
    ],
)
def test_an_extraction_is_checked_field_by_field(start, upstream, by, answer, doubted):
    upstream.script(saying(m=json.dumps(answer)))
    gateway = start(
        checking(by, BLOCK, **({"doubt": [0, 0]} if by == "auto" else {})), checker=Literal()
    )
    reply = gateway.post(chat(INVOICE, response_format={"type": "json_object"}))
    (verdict,) = gateway.record(reply)["verdicts"]
    assert [doubt["pointer"] for doubt in verdict.get("doubted") or ()] == doubted
    assert reply.status_code == (400 if doubted else 200)


def test_auto_does_not_take_made_up_examples_for_an_extraction(start, upstream):
    upstream.script(saying(m='[{"name": "Ann Lowe", "email": "ann@a.example", "age": 31}]'))
    gateway = start(POLICIES["auto-block"], checker=Literal())
    assert gateway.post(chat("Write a made-up user for my tests, as JSON.")).status_code == 200
