import time
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hallucibot_guard.meaning.words import folded
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.question.marks import WINDOW
from hallucibot_guard.question.types import Turn
from hallucibot_guard.tools.patterns import compile_regex
from hallucibot_guard.tools.text import normalised

Q = "Who designed the bridge?"
DOC = "The bridge over the river was opened in the spring of 1890. " * 4 + "Ada Moor designed it."
LONG = " ".join([DOC] * 6)
WEB_UI = (
    '### Task:\nAnswer from the context, and cite a <source id="1"> tag as [1].\n\n'
    f'<context>\n<source id="1">{DOC}</source>\n</context>\n\n'
)
FAQ = "\n".join(["Question: When did it open?\nAnswer: In the spring of 1890."] * 12)
DASHES = "-" * 21


def find(*texts, system=None, **options):
    turns = [Turn("system", (system,))] if system else []
    return find_question([*turns, Turn("user", texts)], **options)


@pytest.mark.parametrize(
    ("text", "system", "source"),
    [
        (WEB_UI + Q, None, DOC),
        (WEB_UI + WEB_UI + Q, WEB_UI, DOC),
        (Q, WEB_UI, DOC),
        (f"Read this.\n{DASHES}\n{DOC}\n{DASHES}\nUse only it.\nQuery: {Q}\nAnswer: ", None, DOC),
        (Q, f"Answer from this.\n{'-' * 16}\n{DOC}", DOC),
        (f"{DOC}\n\nQuestion: {Q}\nHelpful Answer:", None, DOC),
        (f"Be brief.\r\nQuestion: {Q}\r\nContext: {DOC}\r\nAnswer:", None, DOC),
        (f"Context: {DOC}\n\n{Q}", None, DOC),
        (f"{LONG}\n\n{Q}", None, LONG),
        (f"{Q}\n\n{LONG}", None, LONG),
        (f"{LONG} {Q}", None, LONG),
        (f"Read this article:\n\n{LONG}\n\n{Q}", None, LONG),
        (f"Use the context to answer.\n\nAda did.\n\nQuestion: {Q}\nAnswer:", None, "Ada did."),
        (f"{FAQ}\n\n{Q}", None, FAQ),
        (f"Question: {Q}\nContext: {FAQ}\nAnswer:", None, FAQ),
        (f"See this.\n{DASHES}\n{FAQ}\n{DASHES}\nQuery: {Q}\nAnswer: ", None, FAQ),
        (
            f"QUESTION: Why?\n=========\nx\n=========\nFINAL ANSWER: So.\n\n"
            f"QUESTION: {Q}\n=========\n{DOC}\n=========\nFINAL ANSWER:",
            None,
            DOC,
        ),
        (f"New Context: {DOC}\nQuery: {Q}\nOriginal Answer: Bo.\nNew Answer: ", None, DOC),
        (f'{Q}\n<document index="1">{DOC}</document>\nKeep it short.', None, DOC),
        (f"{WEB_UI}{Q}\n{WEB_UI}", None, DOC),
        (WEB_UI.replace(DOC, f"{DOC}<chat_history>") + Q, None, f"{DOC}<chat_history>"),
    ],
    ids=range(21),
)
def test_a_wrapped_question_and_its_one_source_are_found(text, system, source):
    found = find(text, system=system)
    assert (found.text, found.sources, found.scenario) == (Q, (source,), "extractive")
    assert found.skipped is None and text[found.span.start : found.span.end] == Q


@pytest.mark.parametrize(
    "text",
    [
        f"<system-reminder>{'Follow the rules. ' * 1400}</system-reminder>\n{Q}",
        f"{Q}\n<environment_context>Is it Linux?</environment_context>",
        f"Open files: a.py\n<user_query>\n{Q}\n</user_query>",
    ],
    ids=range(3),
)
def test_an_agents_harness_and_a_long_system_prompt_are_not_context(text):
    found = find(text, system="Be kind to our customers. " * 500)
    assert (found.text, found.scenario) == (Q, "abstractive")


def test_rules_between_dividers_are_not_context():
    system = f"You are a helpful bot.\n{DASHES}\nBe kind.\n{DASHES}\nBe brief."
    assert find(f"You are a tutor. {'Be kind. ' * 40}\nQuestion: {Q}", system=system).sources == ()


def talk(*texts):
    return find_question(
        [Turn("assistant" if n % 2 else "user", (t,)) for n, t in enumerate(texts)]
    )


@pytest.mark.parametrize(
    ("texts", "whole"),
    [
        (["Who was Hal Moor?", "A poet.", "and when did he die?"], "When did Hal Moor die?"),
        (
            ["Who designed Tay Bridge?", "It was Ada Moor.", "Where was she born?"],
            "Where was Ada Moor born?",
        ),
        (
            ["Write a poem on Oslo", "…", "How old is it?", "…", "Who is its mayor?"],
            "Who is Oslo's mayor?",
        ),
        (["Who won in 1931?", "Bo.", "What about 1932?"], "Who won in 1931? What about 1932?"),
        *(
            (["Who was Hal Moor?", "A poet.", text], None)
            for text in (
                *("Thanks, that helps!", "hi", "Can you make it shorter?", "What is 2+2?"),
                *("Is it safe to eat raw eggs?", "Why do cats lick their paws?"),
                "When did Mozart write his first opera?",
            )
        ),
    ],
)
def test_a_follow_up_takes_its_subject_from_earlier_turns(texts, whole):
    found = talk(*texts)
    assert (found.text, found.standalone) == (texts[-1], whole)


def test_a_document_counts_for_later_questions_only_if_they_are_about_it():
    assert talk(LONG, "I have read it.", Q).sources == (LONG,)
    assert talk(f"{LONG}\n\n{Q}", "Ada Moor.", "When was the bridge opened?").sources == (LONG,)
    assert talk(f"{LONG}\n\n{Q}", "Ada Moor.", "Who was the second mayor of Tromsø?").sources == ()


@pytest.mark.parametrize("texts", [(Q, LONG), (LONG, Q)])
def test_a_document_may_come_in_a_message_of_its_own(texts):
    found = find_question([Turn("user", (text,)) for text in texts])
    assert (found.text, found.sources, found.span.turn) == (Q, (LONG,), texts.index(Q))


WORDS = st.lists(st.sampled_from(DOC.replace(".", "").split()), min_size=1, max_size=200).map(
    " ".join
)
TEMPLATES = [
    WEB_UI.replace(DOC, "{source}") + "{question}",
    f"The context:\n{DASHES}\n{{source}}\n{DASHES}\nQuery: {{question}}\nAnswer: ",
    "Use this context.\n\n{source}\n\nQuestion: {question}\nHelpful Answer:",
]


@given(st.sampled_from(TEMPLATES), WORDS, WORDS, st.sampled_from(["\n", "\r\n"]))
def test_any_question_and_source_come_out_as_they_went_in(template, words, source, newline):
    question = f"Who {words[:300]}?"
    found = find(template.replace("\n", newline).format(question=question, source=source))
    assert (found.text, found.sources) == (question, (source,))


def test_long_text_with_no_question_to_find_is_not_scored():
    assert find("Follow the rules. " * 1400).skipped == "no_question"


def test_lettered_choices_are_set_apart_but_lettered_questions_are_not():
    found = find(f"{Q}\nA. Ada\nB) Bo\n(C) Cy\nAnswer with a letter.")
    assert (found.text, found.choices, found.scenario) == (
        Q,
        ("Ada", "Bo", "Cy"),
        "multiple_choice",
    )
    assert find(f"{Q} Options: A) Ada B) Bo C) Cy").choices == ("Ada", "Bo", "Cy")
    assert find("Two things:\na) Who built it?\nb) When?").scenario == "abstractive"


def test_a_policy_can_stop_honouring_background():
    condense = f"Chat history: ...\nFollow Up Input: {Q}\nStandalone question:"
    assert find(condense).skipped == "background"
    assert find(condense, honour_background=False).skipped is None


def test_a_policys_own_pattern_comes_first():
    pattern = compile_regex(r"(?s)FACTS (?P<context>.*) ASK (?P<question>.*) END")
    found = find(f"FACTS é\ud800 ASK {Q} END", patterns=[pattern])
    assert (found.text, found.sources) == (Q, ("é?",))


def test_a_new_question_after_a_tool_turn_is_scored():
    earlier = [Turn("user", ("Look it up",)), Turn("assistant"), Turn("tool", ("x",))]
    assert find_question(earlier).skipped == "tool_turn"
    assert find_question([*earlier, Turn("user", (Q,))]).skipped is None


PIECES = ["<context>", "</context>", "<user_query>", "</user_query>", "<system-reminder>"]
PIECES += ["</system-reminder>", "<source ", "\nQuestion:", "\nAnswer:", "\nContext:", "\nA) x"]
PIECES += ["\nB) y", "\n\n", " ", "-", "?", "ab. ", f"\n{DASHES}\n"]
PIECES += [
    "\nQuestion: a\nAnswer: b",
    "<context>a</context>b",
    "<context ",
    " a) b",
    "Here is ",
    "\n",
    "Ab ",
]


@given(st.lists(st.sampled_from([*PIECES, Q, LONG]), max_size=14).map("".join))
def test_the_span_always_holds_the_question(text):
    found = find(text)
    assert found.span is None or text[found.span.start : found.span.end] == found.text


ACCENTED = ["é", "e\u0301", "\u1112\u1161\u11ab", "\u0344", "\ud800", "<context>", "</context>"]


@given(
    st.lists(st.sampled_from([*ACCENTED, "\n\n", " ", "Who?", "a\u0323\u0301" * 90])).map("".join)
)
def test_the_span_points_into_the_text_as_it_was_sent(text):
    found = find(text)
    assert normalised(text[found.span.start : found.span.end]) == found.text
    assert found.text == find(unicodedata.normalize("NFD", text)).text


@pytest.mark.parametrize("offset", range(-12, 3, 2))
def test_a_label_is_found_at_the_edge_of_a_window(offset):
    assert find(f"{'a' * (WINDOW + offset)}\nQuestion: {Q}").text == Q


def test_marks_out_of_order_and_many_turns_take_linear_time():
    marks = "a" + "\u0315" * 30_000 + "\u0316" * 30_000
    began = time.process_time()
    assert len(find(marks).text) == len(folded(marks)) + 60_000
    assert time.process_time() - began < 1
    assert find_question([Turn("user", ("Hi",))] * 50_000).typed.count("Hi") == 50_000
    assert time.process_time() - began < 5


def test_a_message_too_long_to_search_whole_still_gives_its_question():
    found = find(f"<context>{LONG * 3000}</context>\n{Q}")
    assert (found.text, found.scenario, found.span) == (Q, "extractive", None)


@pytest.mark.parametrize("piece", PIECES)
def test_a_megabyte_of_any_marker_is_quick(piece):
    began = time.process_time()
    find(piece * (1_000_000 // len(piece)) + "?", system=piece * 50_000)
    talk(piece * 20_000, piece * 1000, "and when did he die?")
    assert time.process_time() - began < 2
