"""What counts as the answer, as a source, and as a citation."""

import asyncio
import json

import pytest

from hallucibot_guard.checks.citations import check_citations
from hallucibot_guard.errors import NotApplicableError
from hallucibot_guard.question.types import Turn
from hallucibot_guard.wire.completion import Reader, completion_of
from hallucibot_guard.wire.formats import CHAT, FORMATS, MESSAGES
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.sources import as_prose, is_json, sources_of
from hallucibot_guard.wire.sse import split_events
from support.upstream import completion, named

RESPONSES = FORMATS["/responses"]
SOURCE = (
    '<source id="1">Threadbare recitals of the elements do not suffice. Leave requires notice. '
    "详见https://example.com/a获取更多信息。</source> Why?"
)
PAGE = "https://news.example/story"
INVOICE = "Invoice 1042\nDate: 3 Feb 2027\nTotal: $1,252.50"


def read(wire, reply):
    return Reader(wire).read(json.dumps(reply).encode())


def streamed(wire, *events):
    async def chunks():
        yield b"".join(events)

    async def follow():
        return [each async for each in reader.relay(chunks(), "It", keep_ending=False)]

    reader = Reader(wire)
    asyncio.run(follow())
    return reader.completion


def missing(answer, turns=None, found=()):
    sources = sources_of(turns or [Turn("user", (SOURCE,))], (), found=found)
    return [doubt.text for doubt in check_citations(answer, sources).doubted]


def said(text, **fields):
    return {"type": "message", "content": [{"type": "output_text", "text": text}], **fields}


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("See https://a.example, so it is 4.</think>Four.", "Four."),
        ("<think>Perhaps", ""),
        ("\n<thinking>Hm.</thinking>\n\nFour.", "Four."),
        ("[THINK]Hm.[/THINK]Four.", "Four."),
        ("<|channel|>analysis<|message|>Hm.<|channel|>final<|message|>Four.", "Four."),
        ("It ends with `</think>` there.", None),
        ("Write <think>, then </think>.", None),
        ("Close it:\n```\n</think>\n```", None),
    ],
)
def test_reasoning_is_not_the_answer(text, answer):
    assert completion_of(text).text == (text if answer is None else answer)


def test_json_after_reasoning_is_json_and_spoken_words_are_read():
    assert is_json(completion_of('Hm.</think>```json\n{"a": 1}\n```').text)
    parts = [{"type": "reasoning", "text": "Hm."}, {"type": "text", "text": "Four."}]
    assert read(CHAT, completion(parts)).text == "Four."
    assert read(CHAT, completion(None, audio={"transcript": "Four."})).text == "Four."
    with pytest.raises(NotApplicableError):
        read(CHAT, completion(None, refusal="No.")).require_whole()


def test_commentary_is_not_the_answer():
    items = [said("I will look.", phase="commentary"), said("Four.", phase="final_answer")]
    events = []
    for item in items:
        events.append(named("response.output_item.added", item={**item, "content": []}))
        events.append(named("response.output_text.delta", delta=item["content"][0]["text"]))
    events.append(named("response.completed", response={"output": items}))
    assert read(RESPONSES, {"output": items}).text == streamed(RESPONSES, *events).text == "Four."


@pytest.mark.parametrize(
    ("items", "waits"),
    [
        ([{"type": "mcp_approval_request"}], True),
        ([{"type": "tool_search_call", "execution": "client"}], True),
        ([{"type": "video_read_call", "execution": "client", "call_id": "c"}], True),
        ([{"type": "tool_search_call", "execution": "server"}], False),
        ([{"type": f"shell_call{end}", "call_id": "c"} for end in ("", "_output")], False),
        ([{"type": "web_search_call"}], False),
    ],
)
def test_only_a_call_that_waits_for_the_client_is_a_tool_call(items, waits):
    assert read(RESPONSES, {"output": items}).calls_tool == waits


@pytest.mark.parametrize(
    ("answer", "doubted"),
    [
        ("见 https://example.com/a。", []),
        ("请看（https://example.com/a），或https://example.com/a了解。", []),  # noqa: RUF001
        ("见https://example.com/b。", ["https://example.com/b"]),
        ("如此【1】【7】，又【8†source】", ["[7]", "[8]"]),  # noqa: RUF001
        ("> **Note:** ask your manager before you book anything.", []),
        ("> [!WARNING]\n> Ask your manager before you book anything.", []),
        ("> ⚠️ Ask your manager first.", []),
        ("> Leave requires notice.\n> — The handbook", []),
        ("> Leave needs no notice.", ["Leave needs no notice."]),
        ('It is a "so-called thing", a kind of "grey area".', []),
        ('You could write to them, "I would like next Friday off, please".', []),
        ('The court said that "[t]hreadbare recitals" "do[] not suffic[e]".', []),
        ('It says that leave "require[s] notice".', []),
        ('The court said that "[t]hreadbare promises" fail.', ["[t]hreadbare promises"]),
        ('Remember, "leave is yours for the asking".', ["leave is yours for the asking"]),
    ],
)
def test_citations_are_read_as_a_person_reads_them(answer, doubted):
    assert missing(answer) == doubted


def test_a_search_result_block_gives_its_address():
    text = [{"type": "text", "text": "It opened in 1931."}]
    block = {"type": "search_result", "source": PAGE, "title": "News", "content": text}
    for content in ([block], [{"type": "tool_result", "content": [block]}]):
        turns = Prompt.of(MESSAGES, {"messages": [{"role": "user", "content": content}]}).turns
        assert missing(f"See {PAGE} and {PAGE}2.", turns) == [f"{PAGE}2"]


def test_the_upstreams_own_search_is_a_source():
    result = {"type": "web_search_tool_result", "content": [{"url": PAGE, "title": "News"}]}
    cited = {"type": "url_citation", "url": PAGE}
    search = {"type": "web_search_call", "action": {"sources": [{"url": PAGE}]}}
    for each in (
        read(MESSAGES, {"content": [result]}),
        streamed(MESSAGES, named("content_block_start", content_block=result)),
        read(RESPONSES, {"output": [search]}),
        read(RESPONSES, {"output": [{"type": "message", "content": [{"annotations": [cited]}]}]}),
        streamed(RESPONSES, named("response.output_item.done", item=search)),
        read(CHAT, completion(annotations=[{"url_citation": cited}])),
        read(CHAT, {**completion(), "citations": [PAGE]}),
    ):
        answer = f'It says "words on a page that we never saw" [1]. See {PAGE} and {PAGE}2.'
        assert missing(answer, [Turn("user", ("Why?",))], each.found) == [f"{PAGE}2"]


def test_the_upstreams_own_tools_give_documents():
    search = {"type": "file_search_call", "results": [{"text": "Nine days.", "filename": "a.md"}]}
    found = read(RESPONSES, {"output": [search, {"type": "mcp_call", "output": "Paid."}]}).found
    assert sources_of([], (), found=found).documents == ("Nine days.", "Paid.")


@pytest.mark.parametrize(
    ("system", "message", "document"),
    [
        ("", f"What is the total?\n\n{INVOICE}", INVOICE),
        ("", f"{INVOICE}\nhow much do we owe", INVOICE),
        ("", INVOICE, INVOICE),
        ("", "Summarise this email: The offsite moves to May, in Porto.", "in Porto."),
        ("Extract the fields as JSON.", "Acme, 1042, due on 3 February, 1,252.50", "Acme"),
        ("", "I joined in 2019.\nI have taken 4 days.\nHow many are left?", None),
        ("", "Quick question: who won the 1931 final, and by how many goals?", None),
        ("", "Fix this text.\n```python\nx: int = 1\ny: int = 2\nprint(x, y)\n```", None),
        ("You are a helpful assistant.", "Good morning, it is a lovely day in Porto today.", None),
    ],
)
def test_a_short_pasted_document_is_a_source(system, message, document):
    turns = [Turn("system", (system,)), Turn("user", (message,))]
    if document:
        (found,) = sources_of(turns, ()).documents
        assert document in found and "?" not in found
    else:
        with pytest.raises(NotApplicableError):
            sources_of(turns, ())


def test_counts_that_no_model_could_have_made_are_left_out():
    usage = {
        "total_tokens": 1e30,
        "input_tokens": 10**18,
        "a\ud800": 1,
        "b": -1,
        "output_tokens": 3,
    }
    assert read(CHAT, {**completion(), "usage": usage}).usage == {"output_tokens": 3}


def test_a_run_of_blank_lines_is_not_a_run_of_events():
    assert list(split_events(b"data: a\r\n" + b"\n" * 40_000 + b"data: b\r\nid: 1\r\r")) == [
        b"data: a\r\n" + b"\n" * 40_000,
        b"data: b\r\nid: 1\r\r",
    ]


def test_log_probabilities_are_those_of_the_words_that_the_user_reads():
    spelled = ["<think>", "Hm", "</think>", " Dvo", "\\xc5", "\\x99", "ak", ""]
    entries = [{"token": token, "logprob": -n} for n, token in enumerate(spelled)]
    entries[4]["bytes"], entries[5]["bytes"] = [0xC5], [0x99]
    reply = completion("<think>Hm</think> Dvořak")
    reply["choices"][0]["logprobs"] = {"content": entries}
    assert read(CHAT, reply).logprobs == (((" Dvo", -3), ("", -4), ("ř", -5), ("ak", -6)),)


def test_a_long_key_is_not_repeated_for_each_item_of_a_long_list():
    assert as_prose(text := json.dumps({"k" * 90_000: [1] * 30_000})) == text
