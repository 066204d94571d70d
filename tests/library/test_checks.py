"""The checks themselves. The real NLI model is tested in tests/slow."""

import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hallucibot_guard.checks.agreement import check_agreement
from hallucibot_guard.checks.citations import check_citations
from hallucibot_guard.checks.claims import claims_of, sentences, settled
from hallucibot_guard.checks.evidence import Evidence
from hallucibot_guard.checks.grounding import verify
from hallucibot_guard.context.checker import labels_of
from hallucibot_guard.errors import BundleError
from hallucibot_guard.question.types import Turn
from hallucibot_guard.wire.sources import sources_of
from hallucibot_guard.wire.sse import split_events
from support.checked import FALSE, SOURCE, TRUE
from support.checkers import Literal

CITED = (
    '<context><source id="3">It said: \u201cRefunds are paid within nine days.\u201d See '
    "https://example.com/a_(b)/help?x=1 and doi:10.1000/ABC.1.</source></context>\nWhy?"
)


@pytest.mark.parametrize(
    ("answer", "claims"),
    [
        ("Sure! I don't know. The context does not mention it. Hope this helps!", []),
        ("I'm sorry, but I couldn't find that in the documents. Anything else?", []),
        ("I'm not sure, but it opens at 9 [1][2]. [3]", ["It opens at 9."]),
        (
            "According to passage 2, Dr. Li left (Passage 2). She is 30.",
            ["Dr. Li left.", "She is 30."],
        ),
        ("# Steps\nDo this:\n1. **Boil** it.\n```\nx = 1\n```\nSources: [1]", ["Boil it."]),
        (
            "Thanks to rain, the U.S. team lost 2.5 points.",
            ["Thanks to rain, the U.S. team lost 2.5 points."],
        ),
        ("Here is a summary in 50 words. Feel free to call 5550.", ["Feel free to call 5550."]),
        ("As of my last update, I can't tell. Please provide more context.", []),
        ("The price is not mentioned in the text. You can check their website.", []),
        ("Please provide your receipt.", ["Please provide your receipt."]),
        ("No, we do not have a shop in Bern.", ["No, we do not have a shop in Bern."]),
    ],
)
def test_only_assertions_are_claims(answer, claims):
    assert [claim.text for claim in claims_of(answer)] == claims


@given(
    st.lists(st.sampled_from(["A b. ", "Dr. X ", "[1] ", "x" * 500, "a " * 60, "?"])).map("".join)
)
def test_sentences_lose_nothing(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


@given(st.lists(st.sampled_from([b"data: x", b"\n", b"\r\n", b"\r"])).map(b"".join))
def test_split_events_lose_nothing(raw):
    assert b"".join(split_events(raw)) == raw


def test_evidence_is_found_anywhere_and_ignores_unrelated_chunks():
    filler = [f"Planet number {n} orbits a distant star." for n in range(3000)]
    assert Evidence([*filler, SOURCE, *filler]).select(FALSE) == Evidence([SOURCE]).select(FALSE)


def test_the_doubted_sentence_is_named_and_a_short_answer_gets_its_question():
    checker = Literal()
    found = verify(checker, f"Hello! {TRUE} {FALSE} [1]", [SOURCE])
    assert found.inconsistency > 0.99 and [d.text for d in found.doubted] == [FALSE]
    verify(checker, "Nine days.", [json.dumps({"refundDays": 9})], "When is it paid?")
    assert checker.seen[-1] == ("The refund days is 9.", "When is it paid? Nine days.")
    assert verify(checker, "I do not know.", [SOURCE]).inconsistency == 0
    assert verify(checker, TRUE, [" "]).skipped == "there are no sources"


@pytest.mark.parametrize(
    ("answer", "missing"),
    [
        ('It says "refunds are paid ... nine days" [3], in [2019]. `x[7]`', []),
        ("See [help](http://www.EXAMPLE.com/a_(b)/help?x=1#top), or www.example.com.", []),
        ("It is at https://doi.org/10.1000/abc.1.", []),
        ("So [1], and [3, 4].", ["[1]", "[4]"]),
        ("See https://example.com/a and 10.1000/ABC.", ["10.1000/ABC", "https://example.com/a"]),
        ('It says "paid within ninety days", a "lie".', ["paid within ninety days"]),
    ],
)
def test_each_missing_citation_is_reported(answer, missing):
    found = check_citations(answer, sources_of([Turn("user", (CITED,))], ()))
    assert [doubt.text for doubt in found.doubted] == missing


@pytest.mark.parametrize(
    ("sample", "agrees"),
    [
        ("The novel was written by Bram Stoker, in 1897.", True),
        ("stoker, bram", True),
        ("Dracula was written by Mary Shelley.", False),
    ],
)
def test_agreement_goes_by_what_is_added_to_the_question(sample, agrees):
    found = check_agreement("Dracula was written by Bram Stoker.", [sample], "Who wrote Dracula?")
    assert (found.score < 0.6) == agrees


@pytest.mark.parametrize(
    ("names", "reading", "supported", "against"),
    [
        (["contradiction", "entailment", "neutral"], "unsupported", 1, (0, 2)),
        (["ENTAILMENT", "NEUTRAL", "CONTRADICTION"], "contradiction", 0, (2,)),
        (["not_entailment", "entailment"], "contradiction", 1, (0,)),
        (["Supported", "Unsupported"], "unsupported", 0, (1,)),
        (["hallucinated", "consistent"], "unsupported", 1, (0,)),
    ],
)
def test_the_order_of_labels_is_read_from_the_config(names, reading, supported, against):
    labels = labels_of(dict(enumerate(names)), reading)
    assert (labels.supported, labels.against) == (supported, against)


def test_unnamed_labels_are_never_guessed():
    names = {0: "LABEL_0", 1: "LABEL_1"}
    with pytest.raises(BundleError, match="supported_label"):
        labels_of(names)
    assert labels_of(names, supported="label_1").supported == 1


@pytest.mark.parametrize("unit", ["[", "[1", '"a ', "```", "Sure, ", "A. ", "<a ", " ", "1,", "\n"])
def test_time_is_linear_in_hostile_text(unit):
    text, start = "Go " + unit * (100_000 // len(unit)) + " x", time.process_time()
    verify(Literal(), text, [text])
    check_citations(text, sources_of([Turn("tool", (text,))], ()))
    check_agreement(text, [text], "Why?")
    assert time.process_time() - start < 5


@pytest.mark.parametrize(
    ("done", "rest"),
    [
        ("", "It costs 4."),
        ("", "Ask Dr. Ng"),
        ("", "It is free. [1"),
        ("It is free. [1] ", "And"),
        ("One.\n", "| a. B | c"),
        ("Run:\n```\n", "a. B"),
        ("", '{"a": "One. Two",\n'),
    ],
)
def test_only_whole_claims_are_settled(done, rest):
    assert settled(done + rest) == len(done)
