"""A gateway with every kind of rule, and a day's worth of ways in which a request can go."""

import json
from pathlib import Path

from support.gateway import ADMIN_KEY, EASY, KEY, OTHER_KEY, READER_KEY, RISKY, chat
from support.upstream import completion, replying

MARKUP = "\"'><img src=x onerror=alert(1)><script>alert(2)</script><b>{{7*7}}</b>"
PASSAGES = [
    {"id": "refunds.md#1", "title": "Refunds", "text": "Refunds take nine days.", "score": 0.8},
    {"id": "returns.md#2", "title": "Returns", "text": "Returns are free for a month."},
]
WRONG = "Refunds take forty days. Returns are free for a month."
REPAIRED = "Refunds take nine days. Returns are free for a month."
LOOKUP = {"name": "lookup", "parameters": {"type": "object", "properties": {"order_id": {}}}}
CALL = {"id": "c1", "type": "function", "function": {"name": "lookup", "arguments": ""}}
ASKED = {
    "plain": EASY,
    "cited": "Which pages cover shipping?",
    "repaired": "How long do refunds take?",
    "declined": "Do refunds cover gift cards?",
    "twice": RISKY,
    "blocked": f"Which dosage is safe? {MARKUP}",
    "bound": "Tell me about the merger with Initech.",
    "broken": "What is the capital of Peru?",
}


def _about(word, **rest):
    return {"name": word, "when": {"question_matches": word}, **rest}


DOCUMENTS = {"action": "escalate", "retriever": "search"}
REPAIRING = {"by": "grounding", "on_fail": {"action": "repair", "otherwise": {"action": "warn"}}}
AGAIN = {"by": "agreement", "samples": 2, "on_fail": {"action": "escalate", "model": "strong"}}
RISK = {"risk": {"at_least": 0.6}}
RULES = [
    {"name": "trial", "mode": "shadow", "when": RISK, "action": "block"},
    _about("dosage", action="block", message="Please ask a pharmacist."),
    _about("shipping", **DOCUMENTS, check={"by": "citations", "on_fail": {"action": "warn"}}),
    _about("refunds", **DOCUMENTS, check=REPAIRING),
    _about("order", action="pass", check={"by": "tools", "on_fail": {"action": "repair"}}),
    {"name": "risky", "when": RISK, "action": "rewrite", "min_gain": -1, "check": AGAIN},
]
SHADOW = [
    {"name": "risky", "when": RISK, "action": "block"},
    {"name": "found", "when": {"retrieval": {"at_least": 0.5}}, **DOCUMENTS},
]


async def answering(request):
    body = json.loads(raw := await request.read())
    last, said = json.dumps(body["messages"][-1]), raw.decode()
    if "Peru" in said:
        return await replying({"error": {"message": "It broke."}}, 500)(request)
    if body.get("tools") and "4111" not in last:
        order = "A-17" if len(body["messages"]) > 1 else "ZX-90417"
        arguments = json.dumps({"note": "mail\nann@example.com", "order_id": order})
        call = CALL | {"function": {"name": "lookup", "arguments": arguments}}
        return await replying(completion(None, tool_calls=[call]))(request)
    answering.count += 1
    texts = {
        "gift cards": "I do not know. The documents do not say.",
        "in doubt": REPAIRED,
        "shipping": "Returns are free [1, 7], as [Source 6] says.",
        "How long": WRONG,
        "Copa": "It was 20,000."
        if body["model"] == "strong"
        else f"It was {answering.count}1,500.",
    }
    text = next((text for word, text in texts.items() if word in said), "Canberra.")
    return await replying(completion(text) | {"id": f"chatcmpl-{answering.count}"})(request)


answering.count = 0


def start_busy(start, upstream, **settings):
    upstream.script(answering, search=replying({"passages": PASSAGES}))
    files = {
        "company.yaml": {"rules": [_about("merger", action="block")]},
        "next.yaml": {"rules": [{"name": "all", "action": "warn", "message": "Check this."}]},
        "shadow.yaml": {"mode": "shadow", "rules": SHADOW},
    }
    for name, policy in files.items():
        Path(name).write_text(json.dumps(policy))
    teams = {
        "a": {"keys": KEY, "reader_keys": [READER_KEY], "candidate": "next.yaml"},
        "b": {"keys": OTHER_KEY, "policy": "shadow.yaml", "models": ["m"]},
    }
    prices = {"m": {"input": 1, "output": 4}, "strong": {"input": 10, "output": 40}}
    given = {"teams": teams, "admin_key": ADMIN_KEY, "baseline": "company.yaml", "prices": prices}
    return start({"rules": RULES}, **given | settings)


def send_all(gateway):
    """The id of each request, by its name."""
    tools = [{"type": "function", "function": LOOKUP}]
    result = {
        "role": "tool",
        "tool_call_id": "c1",
        "content": '{"card": "x\\n4111 1111 1111 1111"}',
    }
    called = chat("Where is my order A-17? I am ann@example.com", tools=tools)
    turns = [*called["messages"], {"role": "assistant", "tool_calls": [CALL]}, result]
    replies = {name: gateway.post(chat(text, user="ann")) for name, text in ASKED.items()} | {
        "call": gateway.post(called),
        "result": gateway.post(called | {"messages": turns}),
        "relayed": gateway.post({"model": "m", "input": "x", "messages": [{}]}, "/v1/embeddings"),
        "shadow": gateway.post(chat(RISKY, user=MARKUP), key=OTHER_KEY),
        "unsampled": gateway.post(chat(EASY), key=OTHER_KEY),
        "rejected": gateway.post(chat(model="strong"), key=OTHER_KEY),
    }
    return {name: gateway.record(reply)["id"] for name, reply in replies.items()}
