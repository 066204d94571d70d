import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hallucibot_guard.patterns import compile_regex
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.question.types import Turn

Q = "Who designed the bridge?"
DOC = "The bridge over the river was opened in the spring of 1890. " * 4 + "Ada Moor designed it."
LONG = " ".join([DOC] * 6)
WEB_UI = (
    '### Task:\nAnswer from the context, and cite a <source id="1"> tag as [1].\n\n'
    f'<context>\n<source id="1">{DOC}</source>\n</context>\n\n'
)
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
    ],
    ids=range(11),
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


def test_long_text_with_no_question_to_find_is_not_scored():
    assert find("Follow the rules. " * 1400).skipped == "no_question"


def test_lettered_choices_are_set_apart_but_lettered_questions_are_not():
    found = find(f"{Q}\nA. Ada\nB) Bo\n(C) Cy\nAnswer with a letter.")
    assert (found.text, found.choices, found.scenario) == (
        Q,
        ("Ada", "Bo", "Cy"),
        "multiple_choice",
    )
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


@given(st.lists(st.sampled_from([*PIECES, Q, LONG]), max_size=14).map("".join))
def test_the_span_always_holds_the_question(text):
    found = find(text)
    assert found.span is None or text[found.span.start : found.span.end] == found.text


@pytest.mark.parametrize("piece", PIECES)
def test_a_megabyte_of_any_marker_is_quick(piece):
    began = time.process_time()
    find(piece * (1_000_000 // len(piece)) + "?", system=piece * 50_000)
    assert time.process_time() - began < 2
