import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hallucibot_guard.llm import derive
from hallucibot_guard.question.types import Span
from hallucibot_guard.wire import jsonbody
from hallucibot_guard.wire.anthropic import Anthropic
from hallucibot_guard.wire.chat import Chat
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.responses import Responses
from hallucibot_guard.wire.sse import EventBuffer, event_data, split_events

EVENTS = [
    'data: {"a":"日本\u2028語"}\r\n\r\n'.encode(),
    b": ping\n\n",
    b"event: x\r\ndata:one\r\ndata: two\r\n\r\n",
    b"data: cr\r\r",
    b"data: [DONE]\n\n",
]
STREAM = b"".join(EVENTS)
DATA = ['{"a":"日本\u2028語"}'.encode(), b"one\ntwo", b"cr", b"[DONE]"]


def relay(cuts):
    buffer = EventBuffer()
    edges = zip([0, *cuts], [*cuts, len(STREAM)], strict=True)
    released = [buffer.feed(STREAM[start:end]) for start, end in edges]
    return b"".join(released), [data for events in released for data in event_data(events)]


def test_a_stream_cut_at_every_offset_reads_the_same():
    for offset in range(len(STREAM)):
        assert relay([offset]) == (STREAM, DATA)


@given(st.lists(st.integers(0, len(STREAM))).map(sorted))
def test_a_stream_cut_anyhow_reads_the_same(cuts):
    assert relay(cuts) == (STREAM, DATA)


@given(
    st.lists(st.lists(st.sampled_from([b"\n", b"\r", b"data:", b" ", b"x", b"\xe6"])).map(b"".join))
)
def test_no_byte_of_any_stream_is_lost_or_moved(chunks):
    buffer = EventBuffer()
    released = [event for chunk in chunks for event in split_events(buffer.feed(chunk))]
    assert b"".join(released) + buffer.rest() == b"".join(chunks)


KEYS = ["type", "choices", "delta", "content", "text", "message", "response", "usage", "output"]
KINDS = ["message_start", "message_delta", "content_block_delta", "response.completed", "text"]
JSON = st.recursive(
    st.sampled_from([None, 1, "x", *KINDS]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=12,
)


@given(JSON)
def test_no_event_of_any_shape_breaks_a_reader(data):
    for wire in (Chat(), Responses(), Anthropic()):
        assert isinstance(wire.read_event(json.dumps(data).encode()).text, str)


def test_an_event_is_released_with_its_last_byte():
    buffer = EventBuffer()
    for event in EVENTS:
        assert b"".join(buffer.feed(bytes([byte])) for byte in event) == event


def test_a_span_across_parts_is_replaced_once_and_images_stay():
    def text(value):
        return {"type": "text", "text": value}

    image = {"type": "image_url"}
    body = {"messages": [{"role": "user", "content": [text("ab"), image, text("cd"), text("ef")]}]}
    edited = derive.with_text(Prompt.of(Chat(), body), Span(0, 1, 7), "X")
    assert edited.body["messages"][0]["content"] == [text("aX"), image, text("f")]
    assert body["messages"][0]["content"][0] == text("ab")


@pytest.mark.parametrize("text", ['é"\\\ud800', "他\n" * 200_000], ids=len)
def test_a_large_body_is_written_in_pieces_that_read_the_same(text):
    body = {"a": [text, 1.5, None, True, [], {}, {text: 2**70}], "": ""}
    assert json.loads(jsonbody.dump_body(body, gently=True)) == body


@pytest.mark.parametrize("shift", range(4))
def test_commas_in_a_text_are_no_values_wherever_a_slice_ends(shift):
    text = "x" * shift + '\\",,,,,' * 300_000
    assert jsonbody.parse_body(json.dumps({"a": text}).encode()) == {"a": text}
