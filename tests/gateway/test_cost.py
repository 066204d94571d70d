"""What the guard adds to a bill, against an upstream that counts a token for each four bytes."""

import json

import pytest

from hallucibot_guard.llm.bill import listed_rate
from support.gateway import (
    EASY,
    REROUTE,
    RETRIEVE,
    REWRITE,
    RISKY,
    chat,
    eventually,
    when_risky,
)
from support.upstream import DONE, completion, delta, hanging, message, replying, streaming

PRICES = {"m": {"input": 1, "output": 2}, "str*": {"input": 4, "output": 8}}
CITING = chat(f"<document>[1] It drew a crowd.</document>\n\n{RISKY}")
FAKE = "It drew forty thousand people, they say [7]."
AGAIN = {"by": "citations", "on_fail": REROUTE}


def tokens(body):
    return sum(len(each["content"]) for each in body["messages"]) // 4


async def metering(request):
    body = await request.json()
    if body.get("stream"):
        return await streaming(delta(content=FAKE), delta("stop"), DONE)(request)
    usage = {"prompt_tokens": tokens(body), "completion_tokens": 100}
    return await replying(completion(FAKE) | {"usage": usage})(request)


@pytest.fixture
def cost(start, upstream):
    upstream.script(metering)

    def cost(policy, body, prices=PRICES, path="/v1/chat/completions"):
        cost.gateway = gateway = start(policy, prices=prices)
        reply = gateway.post(body, path)
        eventually(gateway.lines)
        record = gateway.record(reply)
        money = record["extra_cost"]
        return record["extra_tokens"], None if money is None else round(money * 1e6, 3)

    return cost


def test_a_request_that_is_left_alone_costs_nothing_even_with_no_prices(cost):
    assert cost(when_risky(REROUTE), chat(EASY), {}) == (0, 0)


def test_a_stronger_model_costs_the_difference(cost):
    more = 3 * tokens(chat(RISKY)) + 6 * 100
    assert cost(when_risky(REROUTE), chat(RISKY)) == (0, more)
    assert f'hallucibot_extra_cost_total{{team="a"}} {more / 1e6}' in cost.gateway.metrics()


def test_a_cheaper_model_saves(cost):
    prices = PRICES | {"strong": {"input": 0, "output": 0}}
    assert cost(when_risky(REROUTE), chat(RISKY), prices) == (0, -tokens(chat(RISKY)) - 200)
    assert "hallucibot_saved_cost_total{" in cost.gateway.metrics()


@pytest.mark.parametrize("known", PRICES)
def test_an_unknown_price_is_null(cost, known):
    assert cost(when_risky(REROUTE), chat(RISKY), {known: PRICES[known]}) == (0, None)
    assert 'hallucibot_unpriced_total{team="a"} 1.0' in cost.gateway.metrics()


@pytest.mark.parametrize("stream", [False, True])
def test_passages_cost_the_tokens_that_they_add(cost, upstream, stream):
    added, money = cost(when_risky(RETRIEVE), chat(RISKY, stream=stream))
    real = tokens(upstream.requests[0].json) - tokens(chat(RISKY))
    assert real > 20 and abs(added - real) <= 1 and money == added


def test_tools_in_the_prompt_do_not_swell_what_passages_add(cost, upstream):
    upstream.script(replying(completion() | {"usage": {"prompt_tokens": 9000}}))
    added, _ = cost(when_risky(RETRIEVE), chat(RISKY))
    assert added < 1.4 * tokens(upstream.requests[0].json)


@pytest.mark.parametrize(("stream", "written"), [(False, 100), (True, len(FAKE) // 4)])
def test_a_second_attempt_costs_all_of_its_tokens_at_its_own_price(cost, upstream, stream, written):
    policy = {"rules": [{"name": "all", "action": "pass", "check": AGAIN}]}
    found = cost(policy, CITING | {"stream": stream})
    read = tokens(upstream.requests[1].json)
    assert found == (read + written, 4 * read + 8 * written)


def test_a_rewriter_is_billed_at_its_own_price(cost):
    assert cost(when_risky(REWRITE | {"rewriter": "strong"}), chat(RISKY)) == (7, 4 * 4 + 3 * 8)


def test_a_rewriter_that_we_gave_up_on_has_read_its_prompt(cost, upstream):
    upstream.script(rewriter=hanging)
    read, money = cost(when_risky(REWRITE | {"timeout": 0.3}), chat(RISKY))
    assert money == read == sum(tokens(seen.json) for seen in upstream.seen["rewriter"]) > 0


def test_an_error_costs_nothing(cost, upstream):
    upstream.script(replying({"error": {"message": "busy"}}, 503))
    assert cost(when_risky(RETRIEVE), chat(RISKY)) == (0, 0)


def test_messages_count_their_cached_tokens(start, upstream):
    usage = {"input_tokens": 10, "cache_read_input_tokens": 90, "output_tokens": 5}
    upstream.script(replying(message() | {"usage": usage}))
    upstreams = {"main": {"base_url": upstream.url, "speaks_messages": True}}
    gateway = start(when_risky(REROUTE), prices=PRICES, upstreams=upstreams)
    record = gateway.record(gateway.post(chat(RISKY, max_tokens=9), "/v1/messages"))
    assert record["extra_cost"] == pytest.approx((3 * 100 + 6 * 5) / 1e6)


@pytest.mark.parametrize("count", [10**30, -5])
def test_absurd_usage_loses_no_record(cost, upstream, count):
    usage = dict.fromkeys(("prompt_tokens", "completion_tokens", "total_tokens"), count)
    upstream.script(replying(json.dumps(completion() | {"usage": usage}).encode()))
    assert cost(when_risky(REROUTE), chat(RISKY))[1] >= 0


def test_litellms_list_is_read_with_or_without_a_provider_and_its_zero_is_unknown():
    cost = {"input_cost_per_token": 1e-6, "output_cost_per_token": 2e-6}
    listed = {"gpt": {**cost, "litellm_provider": "openai"}, "new": {"input_cost_per_token": 0}}
    found = [listed_rate(listed, name) for name in ("gpt", "openai/gpt", "ollama/gpt", "new", "")]
    assert found == [(1e-6, 2e-6), (1e-6, 2e-6), None, None, None]
