"""A request is extractive only when it really brings documents."""

import time

import pytest

from hallucibot_guard.errors import NotApplicableError
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.question.types import Turn
from hallucibot_guard.wire.sources import sources_of

Q = "How long do refunds take?"
FACT = "Refunds take nine days."
RULES = "Acme values honesty. Replies go in a narrow window. Never give legal advice.\n" * 12
STORY = (
    "I ordered a kettle for my mother in May, and it came with a cracked lid. I sent it back the "
    "same week, and the post office gave me a receipt. Since then nobody has written to me. "
) * 4


def turns(system, *texts):
    said = [Turn("assistant" if n % 2 else "user", (text,)) for n, text in enumerate(texts)]
    return [Turn("system", (system,)), *said]


@pytest.mark.parametrize(
    "given",
    [
        turns("Context: the user is an employee", Q),
        turns(f"You are Acme's assistant.\r\nContext: The user is an employee.\r\n\r\n{RULES}", Q),
        turns(f"You are Acme's assistant.\nContext: the user is an employee\n{RULES}", Q),
        turns("Use the context to adapt your tone.\nContext: the customer is on the Pro plan.", Q),
        turns("CONTEXT:\n- User: Ada Moor\n- Today is 3 May 2025\nBe brief.", Q),
        turns("Context: You are talking to a new hire. They work in sales.", Q),
        turns('Context: {"user_id": 7, "locale": "en-GB"}', Q),
        turns("Context: internal HR helpdesk", Q),
        turns("Be kind.\n<context>The user is logged in.</context>", Q),
        turns("Be kind.\nSources: always cite your sources.", Q),
        turns("Answer from the context.\nContext: No relevant documents were found.", Q),
        turns("Be kind.", f"Context: I'm a new customer.\nQuestion: {Q}"),
        turns("Be kind.", f"{STORY}\n\n{Q}"),
        turns("Be kind.", f"{STORY}{STORY}{Q}"),
        turns("Be kind.", f"{STORY}\nQuestion: {Q}"),
    ],
    ids=range(15),
)
def test_what_only_sets_the_scene_is_no_document_for_the_score_or_for_checks(given):
    found = find_question(given)
    assert (found.scenario, found.sources) == ("abstractive", ()) and found.text.endswith(Q)
    with pytest.raises(NotApplicableError):
        sources_of(given, [])


@pytest.mark.parametrize(
    "given",
    [
        turns("Context: Acme is a software company in Leeds.", Q),
        turns("Be kind.", STORY, "I am sorry to hear that.", "Can I get a new kettle?"),
    ],
    ids=range(2),
)
def test_an_aside_or_an_earlier_story_leaves_the_request_abstractive(given):
    assert find_question(given).scenario == "abstractive"


@pytest.mark.parametrize(
    ("given", "held"),
    [
        (turns(f"Context: {FACT}", Q), FACT),
        (turns("Answer from the context.\nContext: Nine days.", Q), "Nine days."),
        (turns("Context: Nine days.\nUse only the context above.", Q), "Nine days."),
        (turns("Documents: Nine days.", Q), "Nine days."),
        (turns("Context:\nNine days.", Q), "Nine days."),
        (turns("<context>Nine days.</context>", Q), "Nine days."),
        (turns("Context: The customer is entitled to a refund in a week.", Q), "in a week"),
        (turns("Use this context.\nContext: You are entitled to 25 days.", Q), "25 days"),
        (turns(f"Context: the user is an employee\n\nDocuments:\n{FACT}", Q), FACT),
        (turns(f"Use the context.\nContext: The user is an employee. {FACT}", Q), FACT),
        (turns("Be kind.", f"Context: Nine days.\nQuestion: {Q}"), "Nine days."),
        (turns("Be kind.", f"{STORY}\n\nWhat does the writer want?"), "cracked lid"),
        (turns("Be kind.", f"Dear Acme,\n{STORY}\n\nWhat was broken?"), "cracked lid"),
        (turns("Answer from the context.\nContext: We are based in Leeds.", Q), "Leeds"),
        (turns("Be kind.", "Passage: I am a vet in Leeds.\nQuestion: Which town?"), "Leeds"),
        (turns("<document>I am a vet in Leeds.</document>", Q), "Leeds"),
    ],
    ids=range(16),
)
def test_a_real_document_counts_however_short(given, held):
    found = find_question(given)
    assert found.scenario == "extractive" and held in found.sources[0]
    assert held in sources_of(given, []).documents[0]


@pytest.mark.parametrize("piece", ["Context: the user is a\n", "use the ", "I my ", "Context:  \n"])
def test_many_such_lines_are_read_quickly(piece):
    began = time.process_time()
    find_question(turns(f"Context: {piece * 50_000}", f"{piece * 50_000}\n\n{Q}"))
    assert time.process_time() - began < 1
