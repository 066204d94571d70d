import json

import pytest

from support.gateway import BLOCK, REROUTE, REWRITE, RISKY, chat, when_risky
from support.upstream import REWRITTEN, completion, hanging, replying

OTHER = "How many people attended the 1931 Copa del Rey final?"
BEST_OF_THREE = when_risky({**REWRITE, "candidates": 3})


def ns(upstream):
    return [seen.json.get("n") for seen in upstream.seen["rewriter"]]


def test_one_call_is_enough_where_the_upstream_has_n(start, upstream):
    body = completion(REWRITTEN)
    body["choices"] = [completion(t)["choices"][0] for t in (REWRITTEN, OTHER, "It was 20,000.")]
    upstream.script(rewriter=replying(body))
    gateway = start(BEST_OF_THREE)
    record = gateway.record(gateway.post(chat(RISKY)))
    assert (ns(upstream), len(record["candidates"]), record["extra_tokens"]) == ([3], 3, 7)


@pytest.mark.parametrize(("status", "first"), [(200, [3, None, None]), (400, [3, *[None] * 3])])
def test_an_upstream_that_ignores_or_refuses_n_is_remembered(start, upstream, status, first):
    async def rewrite(request):
        has_n = "n" in json.loads(await request.read())
        return await replying(completion(REWRITTEN), status if has_n else 200)(request)

    upstream.script(rewriter=rewrite)
    gateway = start(BEST_OF_THREE)
    actions = [gateway.post(chat(RISKY)).headers["x-hallucibot-action"] for _ in range(2)]
    assert actions == ["rewrite"] * 2 and ns(upstream) == [*first, None, None, None]


@pytest.mark.parametrize(
    ("method", "told"),
    [("naive", []), ("informed", ["wrong"]), ("consensus", ["wrong", "repeated"])],
)
def test_each_method_tells_the_rewriter_more(start, upstream, method, told):
    start(when_risky({**REWRITE, "method": method})).post(chat(RISKY))
    instruction = upstream.seen["rewriter"][0].json["messages"][0]["content"]
    assert [word for word in ("wrong", "repeated") if word in instruction] == told


@pytest.mark.parametrize(
    ("proposal", "sent"),
    [
        ("When did Nikola Tesla die?", "When did Nikola Tesla die?"),
        ("When did Thomas Edison die?", "And when did he die?"),
    ],
)
def test_a_follow_up_takes_its_subject_from_the_conversation(start, upstream, proposal, sent):
    upstream.script(rewriter=replying(completion(proposal)))
    earlier = [
        *chat("Who was Nikola Tesla?")["messages"],
        {"role": "assistant", "content": "A man."},
    ]
    body = {"model": "m", "messages": [*earlier, *chat("And when did he die?")["messages"]]}
    start({"rules": [{"name": "all", **REWRITE}]}).post(body)
    assert b"Nikola Tesla" in upstream.seen["rewriter"][0].raw
    assert upstream.requests[0].json["messages"] == [*earlier, {"role": "user", "content": sent}]


@pytest.mark.parametrize("rewriter", [hanging, replying({}, 503)])
@pytest.mark.parametrize(
    ("otherwise", "action"), [(None, "pass"), (REROUTE, "escalate"), (BLOCK, "block")]
)
def test_when_the_rewriter_fails_otherwise_applies(start, upstream, rewriter, otherwise, action):
    upstream.script(rewriter=rewriter)
    gateway = start(when_risky({**REWRITE, "timeout": 0.2, "otherwise": otherwise}))
    record = gateway.record(gateway.post(chat(RISKY)))
    assert (record["action"], record["failed_stage"]) == (action, "act")
