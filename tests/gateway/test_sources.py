import json
from urllib.parse import unquote

import pytest

from hallucibot_guard.question.types import Passage
from hallucibot_guard.serving.declining import is_declined
from hallucibot_guard.serving.sources import MAX_HEADER, sources_header
from hallucibot_guard.wire.completion import Completion
from support.apis import APIS, ask
from support.gateway import KEY, RETRIEVE, chat, eventually
from support.upstream import completion, delta, replying, saying, streaming

ANSWER, DECLINED = "Refunds take nine days.", "The passages do not mention that. Hotels cost 140."
FOUND = [
    {"id": "a#1", "text": ANSWER, "title": "Refunds, 100% zoë", "url": "https://a.example/a b(1)"},
    {"id": "a#2", "text": "More.", "title": "Refunds, 100% zoë", "url": "https://a.example/a b(1)"},
    {"id": "b", "text": "Hotels.", "title": "<b>[x](y)\r\n*z*", "url": "javascript:alert(1)"},
]
LINK = "https://a.example/a%20b%281%29"
USED = f"\n\nSources:\n- [Refunds, 100% zoë]({LINK})"
LISTED = f"{USED}\n- \\<b\\>\\[x\\](y) \\*z\\*"
WARN = {"by": "citations", "on_fail": {"action": "warn", "message": "Careful."}}


@pytest.fixture
def serve(start, upstream):
    def serve(answer=ANSWER, mode="enforce", **keys):
        upstream.script(search=replying({"passages": FOUND}))
        upstream.script(saying(m=answer))
        rule = {"name": "documents", **RETRIEVE, "show_sources": True, **keys}
        main = {"base_url": upstream.url, "speaks_messages": True}
        policy = {"rules": [rule], "mode": mode, "shadow_sample": 1.0}
        return start(policy, upstreams={"main": main})

    return serve


def first_link(reply):
    return json.loads(reply.headers["x-hallucibot-sources"])[0]["url"]


def each_way(gateway):
    ways = ((api, stream) for api in APIS for stream in (False, True))
    return [ask(gateway.origin, KEY, *way, "When is my refund paid?") for way in ways]


@pytest.mark.parametrize("stream", [None, "record", "verdict", "hold"])
def test_sources_follow_the_answer_in_every_api(serve, stream):
    gateway = serve(**{"check": {"by": "citations", "stream": stream}} if stream else {})
    for got in each_way(gateway):
        assert got.text == ANSWER + USED
        header = got.headers["x-hallucibot-sources"]
        assert json.loads(header) == json.loads(unquote(header))
        assert json.loads(header) == [
            {"title": "Refunds, 100% zoë", "url": LINK},
            {"title": "<b>[x](y) *z*", "url": None},
        ]
        record = gateway.record(got)
        assert (record["answered"], record["outcome"]) == (True, "complete")


def test_unless_a_rule_asks_they_are_only_in_the_header(serve):
    for got in each_way(serve(show_sources=False)):
        assert got.text == ANSWER and first_link(got) == LINK


def test_an_answer_that_fails_its_check_is_warned_of_first_and_is_unanswered(serve):
    gateway = serve(said := "See https://a.example/fake", check=WARN | {"stream": "verdict"})
    for got in each_way(gateway):
        assert got.text == f"{said}\n\nCareful.{LISTED}"
        assert gateway.record(got)["answered"] is False


def test_an_answer_that_declines_gets_no_sources_and_is_unanswered(serve):
    gateway = serve(DECLINED)
    for got in each_way(gateway):
        assert got.text == DECLINED and gateway.record(got)["answered"] is False


def test_nothing_is_appended_to_json_or_a_tool_call(serve, upstream):
    gateway = serve()
    call = {"id": "1", "type": "function", "function": {"name": "f", "arguments": "{}"}}
    for reply, fields in [
        (completion('{"days": 9}'), {}),
        (completion('{"days": 9, "cut": "of'), {}),
        (completion("9"), {"response_format": {"type": "json_object"}}),
        (completion("One moment.", tool_calls=[call]), {}),
    ]:
        upstream.script(replying(reply))
        got = gateway.post(chat(**fields))
        assert got.json() == reply and first_link(got) == LINK
    assert gateway.record(got)["answered"] is None


def test_a_stream_that_breaks_gets_no_sources_and_is_no_gap(serve, upstream):
    gateway = serve()
    upstream.script(streaming(delta(content=ANSWER), 0.05, "drop"))
    got = gateway.post(chat(stream=True))
    assert ANSWER in got.text and '"error"' in got.text and "Sources" not in got.text
    assert gateway.record(got)["answered"] is None


def test_shadow_mode_shows_none(serve):
    gateway = serve(mode="shadow")
    for got in each_way(gateway):
        assert got.text == ANSWER and "x-hallucibot-sources" not in got.headers
    assert eventually(lambda: all(record["passage_ids"] for record in gateway.records()))


@pytest.mark.parametrize(
    ("answer", "is_a_gap"),
    [
        ("The handbook doesn\u2019t say whether pets are allowed. Please contact HR.", True),
        ("Unfortunately, that isn't covered in the documentation.", True),
        ("Good question! I don't see anything about parking.", True),
        ("None of the passages mention parking.", True),
        ("I don't know.", True),
        ("No, you cannot bring a dog.", False),
        ("The plan does not cover dental work.", False),
        ("We do not provide laptops.", False),
        ("The documents do not need to be signed.", False),
        ("You get 25 days. The handbook does not say more.", False),
        ("The handbook doesn't say it outright, but you get 25 days.", False),
    ],
)
def test_a_plain_no_is_an_answer_and_silent_documents_are_not(answer, is_a_gap):
    assert is_declined(Completion((answer,))) is is_a_gap


def test_a_long_header_loses_whole_sources_from_its_end():
    header = sources_header(Passage(str(n), "", f"{n}" + "t" * 200) for n in range(20))
    assert len(header) <= MAX_HEADER and json.loads(header)[0]["title"].startswith("0t")
