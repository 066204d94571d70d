"""`repair`, and the budget `at_most`."""

import asyncio
import json
import random

import pytest

from hallucibot_gateway.demo.processes import free_port
from hallucibot_guard.errors import ConfigError
from hallucibot_guard.serving.rates import HostWindow, RedisWindow
from support.apis import API_ERRORS, APIS, ask, every_api
from support.checked import ASKED, checking
from support.gateway import BLOCK, KEY, OTHER_KEY, REROUTE, chat
from support.programs import redis
from support.upstream import saying

WRONG, RIGHT = "Hello! It takes forty days [7].", "Hello! It takes nine days [1]."
REPAIR = {"action": "repair", "otherwise": BLOCK}


@pytest.fixture
def repairing(start, upstream):
    def serve(second):
        async def answer(request):
            is_second = b"fact check" in await request.read()
            return await saying(m=second if is_second else WRONG)(request)

        upstream.script(answer)
        main = {"base_url": upstream.url, "speaks_messages": True}
        settings = {"upstreams": {"main": main}, "audit": {"answers": True}}
        return start(checking("citations", on_fail=REPAIR), **settings)

    return serve


@every_api
@pytest.mark.parametrize("api", APIS)
def test_the_repaired_answer_is_delivered_and_both_are_kept(repairing, upstream, api, stream):
    got = ask((gateway := repairing(RIGHT)).origin, KEY, api, stream, ASKED)
    assert (got.text, got.headers["x-hallucibot-action"]) == (RIGHT, "repair")
    sent = upstream.requests[1].json
    asked, first, told = (turn["content"] for turn in sent.get("input") or sent["messages"])
    assert (asked, first) == (ASKED, WRONG) and "\n- [7]\n" in told
    assert [each["answer"] for each in gateway.record(got)["attempts"]] == [WRONG, RIGHT]


def test_a_repair_that_fails_too_gives_way_to_otherwise(repairing, upstream):
    with pytest.raises(API_ERRORS, match="withheld"):
        ask(repairing(WRONG).origin, KEY, "chat", False, ASKED, tools=[{"type": "function"}])
    assert [seen.json.get("tool_choice") for seen in upstream.requests] == [None, "none"]


def test_over_budget_an_answer_still_fails_and_otherwise_applies(start, upstream):
    upstream.script(saying(m=WRONG, strong=RIGHT))
    on_fail = {**REROUTE, "otherwise": {"action": "warn"}}
    teams = {"a": {"keys": [KEY]}, "b": {"keys": [OTHER_KEY]}}
    gateway = start(checking("citations", at_most=0.3, on_fail=on_fail), teams=teams)
    replies = [gateway.post(chat(ASKED)) for _ in range(20)]
    actions = [reply.headers["x-hallucibot-action"] for reply in replies]
    assert (actions.count("escalate"), actions.count("warn")) == (6, 14)
    warned = replies[actions.index("warn")]
    assert warned.headers["x-hallucibot-check"] == "fail"
    assert "at_most" in gateway.record(warned)["note"]
    assert json.loads(gateway.post(chat(ASKED), key=OTHER_KEY).text)["model"]
    assert upstream.requests[-1].json["model"] == "strong"


def test_a_budget_needs_something_to_spend_it_on(start):
    with pytest.raises(ConfigError, match="at_most"):
        start(checking("citations", at_most=0.3, on_fail=BLOCK))


def scores(count):
    draw = random.Random(7)
    return [round(draw.random(), 4) for _ in range(count)]


def test_workers_spend_one_budget_on_the_most_doubtful(tmp_path):
    workers, drawn = [HostWindow(tmp_path / "shared") for _ in range(2)], scores(2500)
    granted = [workers[n % 2].spend("b", score, 0.2) for n, score in enumerate(drawn)]
    assert all(170 <= sum(granted[n : n + 1000]) <= 200 for n in range(0, 1500, 50))
    assert min(s for s, is_in in list(zip(drawn, granted, strict=True))[200:] if is_in) > 0.75


def test_replicas_count_in_redis_as_workers_do():
    async def spend(port):
        replicas = [RedisWindow(f"redis://127.0.0.1:{port}") for _ in range(2)]
        got = [await replicas[n % 2].spend("b", s, 0.2 * (s > 0.5)) for n, s in enumerate(drawn)]
        await asyncio.gather(*(each.aclose() for each in replicas))
        return got

    drawn, alone = scores(1200), HostWindow()
    with redis(port := free_port()):
        assert asyncio.run(spend(port)) == [alone.spend("b", s, 0.2 * (s > 0.5)) for s in drawn]
