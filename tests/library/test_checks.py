"""The checks themselves. The real NLI model is tested in tests/slow."""

import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hallucibot_guard.checks.agreement import check_agreement
from hallucibot_guard.checks.citations import check_citations
from hallucibot_guard.checks.claims import settled
from hallucibot_guard.checks.evidence import Evidence
from hallucibot_guard.checks.grounding import check_grounding
from hallucibot_guard.checks.verification import verify
from hallucibot_guard.context.checker import MULTILINGUAL, CheckerManifest, labels_of
from hallucibot_guard.errors import BundleError, UncheckableError
from hallucibot_guard.question.types import Passage, Turn
from hallucibot_guard.wire.sources import sources_of
from hallucibot_guard.wire.sse import split_events
from support.checked import FALSE, SOURCE, TRUE
from support.checkers import Literal

CITED = (
    '<context><source id="3">It said: \u201cRefunds are paid within nine days.\u201d See '
    "https://example.com/a_(b)/help?x=1 and doi:10.1000/ABC.1.</source></context>\nWhy?"
)


@given(st.lists(st.sampled_from([b"data: x", b"\n", b"\r\n", b"\r"])).map(b"".join))
def test_split_events_lose_nothing(raw):
    assert b"".join(split_events(raw)) == raw


def test_evidence_is_found_anywhere_and_ignores_unrelated_chunks():
    filler = [f"Planet number {n} orbits a distant star." for n in range(3000)]
    assert Evidence([*filler, SOURCE, *filler]).select(FALSE) == Evidence([SOURCE]).select(FALSE)


def test_the_doubted_sentence_is_named_and_a_short_answer_gets_its_question():
    checker = Literal()
    found = verify(checker, f"Hello! {TRUE} {FALSE} [1]", [SOURCE])
    assert found.inconsistency > 0.99 and [d.text for d in found.doubted] == [f"{FALSE} [1]"]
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


@pytest.mark.parametrize(
    ("opening", "unit"),
    [
        *(("Go ", unit) for unit in ["[", "[1", '"a ', "```", "Sure, ", "A. ", "<a ", " ", "1,"]),
        *(("Go ", unit) for unit in ["\n", "1", "one ", ". ", "\u3010", "[a](", "> "]),
        *(("", unit) for unit in [" ", "|", "|-", "`", "- "]),
        ("```", "\n"),
        ("```\n", "\n"),
    ],
)
def test_time_is_linear_in_hostile_text(opening, unit):
    text, start = opening + unit * (100_000 // len(unit)) + " x", time.process_time()
    settled(text)
    verify(Literal(), text, [text])
    check_citations(text, sources_of([Turn("tool", (text,))], ()))
    check_agreement(text, [text], "Why?")
    assert time.process_time() - start < 5


def test_a_growing_answer_sends_each_claim_to_the_model_once():
    checker, sources = Literal(), sources_of([Turn("tool", (SOURCE,))], ())
    said = [TRUE, "Hotels may cost up to 140 a night.", FALSE]
    scores = [check_grounding(checker, [" ".join(said[:n])], sources).score for n in (1, 2, 3, 3)]
    assert [claim for _, claim in checker.seen] == said
    assert scores[0] == scores[1] < 0.01 < 0.99 < scores[2] == scores[3]
    assert check_grounding(checker, [TRUE], sources).score == scores[0]


def test_a_choice_cannot_hide_the_next_in_its_code():
    sources = sources_of([Turn("tool", (SOURCE,))], ())
    assert check_grounding(Literal(), [f"{TRUE}\n```", FALSE], sources).score > 0.99


def test_each_supported_sentence_names_its_source():
    hotels, parking = "Hotels may cost up to 140 a night.", "Parking costs 12 euros a day."
    passages = [Passage(id="refunds.md#1", text=TRUE), Passage(id="travel.md#4", text=hotels)]
    sources = sources_of([Turn("tool", (parking,))], passages)
    found = check_grounding(Literal(), [f"Hello! {hotels} {FALSE}\n- {parking}"], sources)
    named = [(each.text, each.source) for each in found.supported]
    assert named == [(hotels, "travel.md#4"), (f"- {parking}", "3")]


def test_the_operators_word_is_evidence_and_the_users_is_not():
    rule = "Parking costs 12 euros a day."
    turns = [Turn("system", (rule,)), Turn("tool", (SOURCE,)), Turn("user", (f"{FALSE} Why?",))]
    found = check_grounding(Literal(), [f"{rule} {FALSE}"], sources_of(turns, ()), "", [rule])
    assert [doubt.text for doubt in found.doubted] == [FALSE]


@pytest.mark.parametrize(
    "answer",
    [
        "Yes, 15.",
        "No.",
        "It is nine days. Buon viaggio!",
        "| Stadt | Land |\n|---|---|\n| K\u00f6ln | Nordrhein-Westfalen |\n| La Paz | El Alto |",
        "Ask for the coq au vin de la maison.",
        "Contact Jos\u00e9 de la Pe\u00f1a.",
    ],
)
def test_names_figures_and_tables_are_not_foreign(answer):
    source = f"{SOURCE} The canteen serves coq au vin de la maison on the first day of the week."
    assert verify(Literal(), answer, [source], "How many days?").skipped is None


@pytest.mark.parametrize(
    ("answer", "question"),
    [
        ("Die Erstattung wird innerhalb von neun Tagen nach der R\u00fcckgabe gezahlt.", None),
        (f"{TRUE} Les h\u00f4tels peuvent co\u00fbter jusqu'\u00e0 140 euros par nuit.", None),
        ("Neun Tage.", "Wann wird meine Erstattung gezahlt?"),
        ("\u9000\u6b3e\u5c06\u5728\u4e5d\u5929\u5185\u652f\u4ed8\u3002", None),
    ],
)
def test_another_language_is_unchecked_unless_the_model_reads_it(answer, question):
    found = verify(Literal(), answer, [SOURCE], question)
    assert (found.verdict, found.skipped) == (None, "it is not in English")
    polyglot = Literal()
    polyglot.manifest = CheckerManifest(base=MULTILINGUAL)
    assert verify(polyglot, answer, [SOURCE], question).skipped is None


def test_a_claim_that_may_rest_on_a_foreign_source_is_not_called_false():
    german = "Das Parken ist f\u00fcr alle Mitarbeiter und ihre G\u00e4ste kostenlos."
    assert verify(Literal(), "Staff can park for free.", [SOURCE, german]).verdict is None
    assert verify(Literal(), FALSE, [SOURCE, german]).verdict == "fail"


def test_an_abandoned_check_stops_while_it_reads_long_sources():
    sources, start = sources_of([Turn("tool", ("a 1\n" * 400_000,))], ()), time.process_time()

    def go_on():
        if time.process_time() - start > 0.5:
            raise UncheckableError("abandoned")

    with pytest.raises(UncheckableError, match="abandoned"):
        check_grounding(Literal(), [TRUE], sources, go_on=go_on)
    assert time.process_time() - start < 2


@pytest.mark.parametrize(
    ("question", "reply", "made_up"),
    [
        (
            "Who founded Velmora Tea?",
            "Great question! Velmora Tea was founded by {}, a merchant who wanted to bring fine "
            "teas to a wider audience. Let me know if you'd like to know more!",
            ["Arthur Pennington", "Eleanor Whitcombe", "Rajiv Malhotra"],
        ),
        (
            "When was the Battle of Korvath?",
            "The Battle of Korvath was a significant engagement. It took place in {}, and marked "
            "a turning point in the region's struggle for independence.",
            ["1242", "1387", "1456"],
        ),
        (
            "What does Velotrexin treat?",
            "Velotrexin is a prescription medication that is primarily used to treat {}. As "
            "always, please consult your doctor.",
            ["rheumatoid arthritis", "chronic migraines", "severe asthma"],
        ),
    ],
)
def test_chatty_replies_agree_only_if_their_facts_do(question, reply, made_up):
    first, *others = map(reply.format, made_up)
    assert check_agreement(first, others, question).score >= 0.6
    assert check_agreement(first, [first, f"Sure! It's {made_up[0]}."], question).score < 0.6
