import asyncio
import threading
import time

import aiohttp
import openai
import pytest

from support.gateway import KEY, OTHER_KEY, RETRIEVE, REWRITE, RISKY, chat, eventually, when_risky
from support.scorers import Stuck
from support.upstream import CHAT_EVENTS, DONE, RESPONSE_EVENTS, delta, event, hanging, streaming


def only_record_after_leaving(gateway):
    eventually(gateway.lines)
    (record,) = gateway.records()
    assert record["outcome"] == "disconnected"
    return record


def test_leaving_mid_stream_closes_the_upstream_within_a_second(start, upstream):
    upstream.script(streaming(delta(content="a"), 60.0))
    gateway = start()
    with gateway.sdk().chat.completions.create(**chat(stream=True)) as stream:
        next(stream)
    assert upstream.cancelled.wait(1)
    assert only_record_after_leaving(gateway)["completion_id"] == "chatcmpl-up"


@pytest.mark.parametrize(
    ("stage", "step", "stream"),
    [
        ("answer", {"action": "pass"}, False),
        ("answer", {"action": "pass"}, True),
        ("search", RETRIEVE, True),
        ("rewriter", REWRITE, False),
    ],
)
def test_leaving_before_the_first_byte_stops_the_work(start, upstream, stage, step, stream):
    upstream.script(**{stage: hanging})
    gateway = start(when_risky(step))
    with gateway.start_request(chat(RISKY, stream=stream)):
        eventually(lambda: upstream.seen[stage])
    assert upstream.cancelled.wait(1)
    assert only_record_after_leaving(gateway)["status"] == 499
    assert len(upstream.requests) == (stage == "answer")


@pytest.mark.parametrize("is_our_server", [True, False])
def test_leaving_is_seen_after_a_large_body(start, upstream, monkeypatch, is_our_server):
    if not is_our_server:
        monkeypatch.setattr("hallucibot_gateway.server.GONE", "unknown to the proxy")
    upstream.script(answer=hanging)
    gateway = start()
    with gateway.start_request(chat(padding="x" * 100_000)):
        eventually(lambda: upstream.seen["answer"])
    assert upstream.cancelled.wait(1)
    assert only_record_after_leaving(gateway)["status"] == 499


def test_leaving_during_scoring_calls_no_upstream(start, upstream):
    scorer = Stuck()
    gateway = start(using=scorer)
    with gateway.start_request(chat()):
        assert scorer.entered.wait(5)
    only_record_after_leaving(gateway)
    scorer.release.set()
    time.sleep(0.1)
    assert not upstream.requests


def test_a_last_chunk_with_only_usage_arrives(start, upstream):
    usage = {"prompt_tokens": 1, "completion_tokens": 2, "total_tokens": 3}
    upstream.script(streaming(delta("stop"), event({"choices": [], "usage": usage}), DONE))
    gateway = start()
    *_, last = gateway.sdk().chat.completions.create(**chat(stream=True))
    assert (last.choices, last.usage.total_tokens) == ([], 3)
    assert (gateway.records()[0]["usage"], gateway.records()[0]["outcome"]) == (usage, "complete")


def test_each_delta_arrives_before_the_next_is_sent(start, upstream):
    gates = [threading.Event() for _ in range(3)]
    pieces = [delta(tool_calls=[{"index": 0, "function": {"arguments": c}}]) for c in "abc"]
    upstream.script(streaming(*(s for pair in zip(pieces, gates, strict=True) for s in pair), DONE))
    stream = start().sdk(timeout=3).chat.completions.create(**chat(stream=True))
    for gate, expected in zip(gates, "abc", strict=True):
        assert next(stream).choices[0].delta.tool_calls[0].function.arguments == expected
        gate.set()


def test_a_stream_is_byte_identical_whatever_any_team_has_set(start, upstream, tmp_path):
    raw = (
        ': ping\r\n\r\ndata:{"choices":[{"delta":{"content":"日本\u2028語"}}]}\r\n\r\n'
        "data: not json\n\ndata: [DONE]"
    ).encode()
    upstream.script(streaming(*(s for i in range(len(raw)) for s in (raw[i : i + 1], 0.001))))
    (tmp_path / "off.yaml").write_text("mode: off")
    teams = {
        "a": {"keys": [KEY], "audit": {"text": "all", "answers": True}},
        "b": {"keys": [OTHER_KEY], "policy": "off.yaml"},
    }
    gateway = start(teams=teams)
    assert [gateway.post(chat(stream=True), key=k).content for k in (KEY, OTHER_KEY)] == [raw] * 2
    assert [record["answer"] for record in gateway.records()] == ["日本\u2028語", None]


@pytest.mark.parametrize(
    "ending",
    [["drop"], [0.05, "drop"], [b'data: {"choi', "drop"], [b'data: {"choi'], []],
    ids=["at once", "later", "mid-event", "closed mid-event", "closed early"],
)
def test_a_broken_stream_gives_its_chunks_and_then_an_error(start, upstream, ending):
    upstream.script(streaming(delta(content="a"), delta(content="b"), *ending))
    gateway, received = start(), []
    with pytest.raises(openai.APIError, match="The upstream 'main'"):
        for chunk in gateway.sdk().chat.completions.create(**chat(stream=True)):
            received.append(chunk.choices[0].delta.content)
    assert received == ["a", "b"]
    assert gateway.records()[0]["outcome"] == "failed"


def test_a_broken_responses_stream_raises(start, upstream):
    upstream.script(streaming(*RESPONSE_EVENTS[:2], "drop"))
    with pytest.raises(openai.APIError, match="The upstream 'main'"):
        list(start().sdk().responses.create(model="m", input="Hi", stream=True))


@pytest.mark.parametrize(
    ("path", "events", "outcome"),
    [
        ("/v1/responses", RESPONSE_EVENTS, "complete"),
        ("/v1/chat/completions", CHAT_EVENTS[:-1], "complete"),
        ("/v1/chat/completions", [event({"error": {"message": "busy"}})], "failed"),
    ],
)
def test_a_stream_can_end_without_done(start, upstream, path, events, outcome):
    upstream.script(streaming(*events))
    gateway = start()
    reply = gateway.post(chat(stream=True, input="Hi"), path)
    assert (reply.content, gateway.record(reply)["outcome"]) == (b"".join(events), outcome)


def test_150_slow_streams_all_start(start, upstream):
    upstream.script(streaming(delta(content="a"), 60.0))
    url = f"{start().origin}/v1/chat/completions"

    async def open_all():
        connector, headers = aiohttp.TCPConnector(limit=0), {"authorization": f"Bearer {KEY}"}
        async with aiohttp.ClientSession(connector=connector, headers=headers) as session:
            posts = (session.post(url, json=chat(stream=True)) for _ in range(150))
            return [await reply.content.readline() for reply in await asyncio.gather(*posts)]

    firsts = asyncio.run(asyncio.wait_for(open_all(), 30))
    assert firsts == [delta(content="a")[:-1]] * 150
