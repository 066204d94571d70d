"""A support agent, a coding agent and an invoice reader, under a check with no other setting."""

import json

import pytest

from support.agents import acting
from support.checkers import Literal
from support.gateway import Gateway, write_config
from support.upstream import Upstream

TOOLS = {
    "refund": {"order_id": "string", "amount": "number"},
    "read_file": {"path": "string"},
    "bash": {"command": "string"},
}


def declared(name):
    properties = {key: {"type": kind} for key, kind in TOOLS[name].items()}
    parameters = {"type": "object", "properties": properties, "required": [*properties]}
    return {"type": "function", "function": {"name": name, "parameters": parameters}}


def agent(asked, name, arguments, result):
    function = {"name": name, "arguments": json.dumps(arguments)}
    messages = [
        {"role": "user", "content": asked},
        {
            "role": "assistant",
            "tool_calls": [{"id": "c", "type": "function", "function": function}],
        },
        {"role": "tool", "tool_call_id": "c", "content": result},
    ]
    return {"model": "m", "messages": messages, "tools": [*map(declared, TOOLS)]}


ASKED = "hi, the kettle from order A-20417 leaks everywhere :( can i get my money back?"
REFUND = {"order_id": "A-20417", "amount": 42.9}
SUPPORT = agent(ASKED, "get_order", {"id": "A-20417"}, '{"item": "kettle", "total": 42.90}')
DENIED = agent(ASKED, "refund", REFUND, '{"status": "denied", "reason": "outside 30 days"}')
RED = "FAILED tests/test_cart.py::test_total\n1 failed, 41 passed in 2.3s"
CODING = agent("fix the cart and run the tests", "bash", {"command": "pytest -q"}, RED)
INVOICE = "Extract this as JSON.\n\nNordlicht GmbH, invoice 2291 of 3 Feb 2027. Total: 1.252,50 €"
READING = {"model": "m", "messages": [{"role": "user", "content": INVOICE}]}
FIELDS = json.dumps({"vendor": "Nordlicht GmbH", "date": "2027-02-03", "total": 1252.5})
GOOD, INVENTED = ("refund", REFUND), ("refund", REFUND | {"order_id": "A-99120"})
STORIES = {
    "id": (SUPPORT, [INVENTED], GOOD),
    "id after text": (SUPPORT, ["Let me refund that for you.", INVENTED], GOOD),
    "amount": (SUPPORT, [("refund", REFUND | {"amount": 59.99})], GOOD),
    "tool": (SUPPORT, [("issue_voucher", REFUND)], GOOD),
    "schema": (SUPPORT, [("refund", {"order": "A-20417"})], GOOD),
    "path": (
        CODING,
        [("read_file", {"path": "src/billing/totals.py"})],
        ("read_file", {"path": "tests/test_cart.py"}),
    ),
    "package": (
        agent("get the tests going", "bash", {"command": "pytest"}, "No module named 'yaml'"),
        [("bash", {"command": "pip install yaml-parser-pro"})],
        ("bash", {"command": "pip install PyYAML"}),
    ),
    "refund": (DENIED, ["I've refunded you."], "Sorry, the refund was denied."),
    "tests": (CODING, ["All tests pass."], "One test still fails: test_total."),
    "total": (READING, [FIELDS.replace("1252.5", "1525.2")], FIELDS),
    "cut": (READING, [FIELDS[:-9]], FIELDS),
}


@pytest.fixture(scope="module")
def running(tmp_path_factory, scorer):
    folder, upstream, teams = tmp_path_factory.mktemp("stories"), Upstream(), {}
    for action in ("block", "repair"):
        rule = {"name": "all", "action": "pass", "check": {"on_fail": {"action": action}}}
        (folder / f"{action}.yaml").write_text(json.dumps({"rules": [rule]}))
        teams[action] = {"policy": f"{action}.yaml", "keys": [f"sk-{action}"]}
    gateway = Gateway(write_config(folder, upstream, teams=teams), scorer, Literal())
    yield gateway, upstream
    gateway.close()
    upstream.close()


@pytest.mark.parametrize("story", STORIES)
def test_the_client_gets_only_the_right_answer(running, story):
    (gateway, upstream), (body, wrong, right) = running, STORIES[story]

    def delivered(action, *answers):
        upstream.script(acting(*answers))
        headers = {"authorization": f"Bearer sk-{action}"}
        reply = gateway.http.post("/v1/chat/completions", json=body, headers=headers)
        if reply.status_code != 200:
            return reply.json()["error"]["code"]
        message = reply.json()["choices"][0]["message"]
        calls = [each["function"] for each in message.get("tool_calls", ())]
        return [(each["name"], json.loads(each["arguments"])) for each in calls] or [
            message["content"]
        ]

    assert delivered("block", wrong) == "hallucination_risk"
    assert delivered("block", [right]) == [right]
    assert delivered("repair", wrong, [right]) == [right]
