import json
import threading

import openai
import pytest

from support.checked import ASKED, FALSE, TRUE, answering, checking, events_of
from support.checkers import Literal
from support.gateway import chat, eventually
from support.upstream import DONE, response_events, streaming

WARN, BLOCK = {"action": "warn", "message": "Careful."}, {"action": "block"}


def streamed(gateway):
    chunks = list(gateway.sdk().chat.completions.create(**chat(ASKED), stream=True))
    return "".join(chunk.choices[0].delta.content or "" for chunk in chunks), chunks


@pytest.mark.parametrize("mode", ["record", "hold"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_stream_that_is_not_acted_on_keeps_its_bytes(start, upstream, mode, line_end):
    raw = b"".join([b": ping\n\n", *events_of(FALSE)]).replace(b"\n", line_end)
    upstream.script(streaming(*(raw[at : at + 37] for at in range(0, len(raw), 37))))
    gateway = start(checking(stream=mode), checker=Literal())
    reply = gateway.post(chat(ASKED, stream=True))
    assert reply.content == raw
    assert reply.headers["x-hallucibot-check"] == {"record": "pending", "hold": "fail"}[mode]
    assert eventually(gateway.lines)[0]["verdicts"][0]["verdict"] == "fail"


def test_a_client_that_hangs_up_at_the_last_event_does_not_cancel_the_check(start, upstream):
    upstream.script(streaming(*events_of(FALSE), 30.0))
    gateway = start(checking(stream="record"), checker=Literal())
    with gateway.start_request(chat(ASKED, stream=True)) as connection:
        received = b""
        while DONE not in received:
            received += connection.recv(4096)
    assert eventually(gateway.lines)[0]["verdicts"][0]["verdict"] == "fail"


def test_the_verdict_comes_after_the_text_and_before_the_end(start, upstream):
    upstream.script(streaming(*events_of(FALSE)))
    checker = Literal()
    checker.gate.clear()
    gateway = start(checking(stream="verdict"), checker=checker)
    with gateway.http.stream(
        "POST", "/v1/chat/completions", json=chat(ASKED, stream=True)
    ) as reply:
        chunks = reply.iter_raw()
        raw = next(chunks)
        assert b"Refunds" in raw
        checker.gate.set()
        raw += b"".join(chunks)
    *before, verdict, done = (event + b"\n\n" for event in raw.split(b"\n\n")[:-1])
    assert [*before, done] == events_of(FALSE)
    (found,) = json.loads(verdict[6:])["hallucibot"]["checks"]
    assert (found["verdict"], found["doubted"][0]["text"]) == ("fail", FALSE)


@pytest.mark.parametrize("mode", ["verdict", "hold"])
def test_a_warning_follows_the_last_word(start, upstream, mode):
    upstream.script(streaming(*events_of(FALSE)))
    gateway = start(checking(stream=mode, on_fail=WARN), checker=Literal())
    assert streamed(gateway)[0] == f"{FALSE}\n\nCareful."


@pytest.mark.parametrize("mode", ["verdict", "hold"])
def test_a_warning_parses_in_the_sdks_responses_helper(start, upstream, mode):
    upstream.script(streaming(*response_events(FALSE)))
    gateway = start(checking(stream=mode, on_fail=WARN), checker=Literal())
    with gateway.sdk().responses.stream(model="m", input=ASKED) as stream:
        text = "".join(e.delta for e in stream if e.type == "response.output_text.delta")
        assert text == stream.get_final_response().output_text == f"{FALSE}\n\nCareful."


@pytest.mark.parametrize("mode", ["verdict", None])
def test_a_block_raises_in_the_sdk(start, upstream, mode):
    upstream.script(streaming(*events_of(FALSE)))
    gateway = start(checking(stream=mode, on_fail=BLOCK), checker=Literal())
    with pytest.raises(openai.APIError, match="not fully supported"):
        streamed(gateway)
    assert eventually(gateway.lines)[0]["action"] == "block"


def test_no_byte_of_a_held_stream_leaves_before_its_verdict(start, upstream):
    gate = threading.Event()
    upstream.script(streaming(*events_of(TRUE)[:2], gate, *events_of(TRUE)[2:]))
    gateway = start(checking(on_fail=BLOCK), checker=Literal())
    with gateway.start_request(chat(ASKED, stream=True)) as connection:
        connection.settimeout(0.4)
        with pytest.raises(TimeoutError):
            connection.recv(1)
        gate.set()
        connection.settimeout(10)
        assert b"x-hallucibot-check: pass" in connection.recv(4096)


def test_a_held_stream_can_be_answered_again(start, upstream):
    upstream.script(answering({"m": FALSE, "strong": TRUE}))
    gateway = start(checking(on_fail={"action": "escalate", "model": "strong"}), checker=Literal())
    assert streamed(gateway)[0] == TRUE
    assert eventually(gateway.lines)[0]["outcome"] == "complete"


@pytest.mark.parametrize("mode", ["record", "verdict", "hold"])
def test_a_broken_stream_gets_no_verdict(start, upstream, mode):
    upstream.script(streaming(events_of(TRUE)[0], 0.05, "drop"))
    on_fail = None if mode == "record" else WARN
    gateway = start(checking(stream=mode, on_fail=on_fail), checker=Literal())
    with pytest.raises(openai.APIError, match="broke off"):
        streamed(gateway)
    (line,) = eventually(gateway.lines)
    assert (line["outcome"], line["verdicts"][0]["status"]) == ("failed", "skipped")


def test_a_held_stream_that_broke_off_is_withheld(start, upstream):
    upstream.script(streaming(*events_of(FALSE)[:2], 0.05, "drop"))
    reply = start(checking(on_fail=BLOCK), checker=Literal()).post(chat(ASKED, stream=True))
    assert reply.status_code == 400 and "forty" not in reply.text


def test_a_held_stream_with_only_an_error_keeps_it(start, upstream):
    upstream.script(streaming(b'data: {"error": {"message": "Overloaded."}}\n\n'))
    with pytest.raises(openai.APIError, match="Overloaded"):
        streamed(start(checking(on_fail=BLOCK), checker=Literal()))
