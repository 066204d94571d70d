"""`stream: sentences`. A check by citations makes plain which sentence fails."""

import json
import threading

import pytest

from support.apis import API_ERRORS, APIS, ask
from support.checked import ASKED, checking
from support.gateway import BLOCK, KEY, chat
from support.upstream import DONE, delta, message_events, named, response_events, saying, streaming

GOOD, BAD, LAST = "It takes nine days [1]. ", "Gifts take forty [7]. ", "That is all [1]."
PATHS = {"chat": "/v1/chat/completions", "responses": "/v1/responses", "messages": "/v1/messages"}
WARN = {"action": "warn"}


@pytest.fixture
def serve(start, upstream):
    def serve(on_fail=BLOCK):
        main = {"base_url": upstream.url, "speaks_messages": True}
        policy = checking("citations", stream="sentences", on_fail=on_fail)
        return start(policy, upstreams={"main": main})

    return serve


def events(api, *pieces):
    """A stream's steps. What is not text stays between the events."""
    text = "".join(piece for piece in pieces if isinstance(piece, str))
    if api == "chat":
        head, tail, make = [], [delta("stop"), DONE], lambda piece: delta(content=piece)
    elif api == "responses":
        whole, at = response_events(text), {"item_id": "msg_1", "output_index": 0}
        head, tail = whole[:3], whole[5:]

        def make(piece):
            return named("response.output_text.delta", **at, content_index=0, delta=piece)
    else:
        head, tail = message_events()[:2], message_events()[4:]

        def make(piece):
            return named(
                "content_block_delta", index=0, delta={"type": "text_delta", "text": piece}
            )

    return [*head, *(make(p) if isinstance(p, str) else p for p in pieces), *tail]


def streamed(gateway, api):
    body = {"model": "m", "input": ASKED} if api == "responses" else chat(ASKED)
    return gateway.http.stream("POST", PATHS[api], json={**body, "stream": True})


@pytest.mark.parametrize("api", APIS)
def test_a_sentence_leaves_before_the_next_is_written(serve, upstream, api):
    go_on, seen = threading.Event(), ""
    upstream.script(streaming(*events(api, GOOD[:9], f"{GOOD[9:]}That", go_on, LAST[4:])))
    with streamed(serve(), api) as reply:
        for chunk in reply.iter_text():
            if "nine days [1]." in (seen := seen + chunk) and not go_on.is_set():
                assert "That" not in seen
                go_on.set()
    assert "is all" in seen and '"verdict":"pass"' in seen


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("size", [1, 7, 1000])
def test_a_failed_sentence_stops_the_answer_and_never_leaves(serve, upstream, api, size):
    text, gateway = GOOD + BAD + LAST, serve()
    pieces = [text[n : n + size] for n in range(0, len(text), size)]
    upstream.script(streaming(*events(api, *pieces, 30.0)))
    with streamed(gateway, api) as reply:
        lines = [line[5:] for line in reply.iter_lines() if line.startswith("data:")]
    parts = [json.loads(line) for line in lines]
    deltas = [(part.get("choices") or [part])[0].get("delta", "") for part in parts]
    said = (d if isinstance(d, str) else d.get("content") or d.get("text", "") for d in deltas)
    assert "".join(said).strip() == GOOD.strip() and "[7]" not in "".join(lines)
    assert parts[-1]["error"]["code"] == "hallucination_risk" and upstream.cancelled.wait(5)
    assert gateway.record(reply)["action"] == "block"


@pytest.mark.parametrize("api", APIS)
def test_a_failed_last_sentence_is_withheld_too(serve, upstream, api):
    upstream.script(saying(m=GOOD + BAD))
    with streamed(gateway := serve(), api) as reply:
        assert "forty" not in reply.read().decode()
    with pytest.raises(API_ERRORS):
        ask(gateway.origin, KEY, api, True, ASKED)


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("text", [GOOD + BAD + LAST, GOOD + LAST + " " + BAD, BAD + GOOD + LAST])
def test_with_a_warning_the_answer_goes_on_without_it(serve, upstream, api, text):
    upstream.script(saying(m=text))
    answer, _, warning = ask(serve(WARN).origin, KEY, api, True, ASKED).text.partition("\n\n")
    assert answer.strip() == GOOD + LAST and "left out" in warning


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize(
    "text", [GOOD + LAST, f"<think>Or [7]. No.</think>{GOOD}", '{"a": "b. C"}']
)
def test_a_good_answer_arrives_whole(serve, upstream, api, text):
    upstream.script(streaming(*events(api, *text)))
    assert ask(serve().origin, KEY, api, True, ASKED).text == text


def test_half_a_sentence_does_not_leave_when_the_stream_breaks(serve, upstream):
    upstream.script(streaming(delta(content=GOOD + BAD[:-2]), 0.2, "drop"))
    with streamed(serve(), "chat") as reply:
        seen = reply.read().decode()
    assert "nine days" in seen and "forty" not in seen and "upstream_unavailable" in seen


def test_a_failed_sentence_in_the_last_chunk_is_left_out(serve, upstream):
    upstream.script(streaming(delta(content=GOOD) + delta("stop", content=BAD + LAST) + DONE))
    assert ask(serve(WARN).origin, KEY, "chat", True, ASKED).text.startswith(GOOD + LAST)
