import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hallucibot_guard.meaning.guard import changed_meaning


@pytest.mark.parametrize(
    ("original", "candidate"),
    [
        ("Who wrote Dracula?", "Who is the author of the novel Dracula?"),
        ("who painted the night watch", "Which artist painted The Night Watch?"),
        ("When did the Berlin Wall fall?", "In what year did the Berlin Wall fall?"),
        ("Did Brazil beat Germany in 2002?", "Was Germany beaten by Brazil in 2002?"),
        ("How tall is Mount Kenya?", "What is the height of Mount Kenya?"),
        ("Who is the CEO of Siemens?", "Who is the chief executive officer of Siemens?"),
        ("Which is bigger, Mars or Venus?", "Which is bigger, Venus or Mars?"),
        ("Name the 3 largest lakes of Peru.", "What are the three largest lakes of Peru?"),
        ("Who founded Nokia? Answer in one word.", "Who was Nokia's founder? Answer in one word."),
    ],
)
def test_a_faithful_rewording_is_accepted(original, candidate):
    assert changed_meaning(original, candidate) is None


@pytest.mark.parametrize(
    ("original", "candidate", "reason"),
    [
        ("What is 2+2?", "What is 2*2?", "number"),
        ("Is it cold at -5 degrees?", "Is it cold at 5 degrees?", "number"),
        ("Name three rivers.", "Name four rivers.", "number"),
        ("who won in march 1990", "Who won in May 1990?", "date"),
        ("What does `ls -a` do?", "What does `ls -l` do?", "quoted"),
        ("which birds cant fly", "Which birds can fly?", "negation"),
        ("List the planets as JSON.", "List the planets.", "format"),
        ("Who founded Nokia? Reply in French.", "Who founded Nokia?", "format"),
        ("What is the capital of Niger?", "What is the capital of Nigeria?", "name"),
        ("Apple was founded when?", "When was it founded?", "name"),
        ("Did Brazil beat Germany?", "Did Germany beat Brazil?", "swaps"),
        ("Who killed Oswald?", "Who was killed by Oswald?", "swaps"),
        ("Why did the dog bite the man?", "Why did the man bite the dog?", "swaps"),
        ("Is there a train from Bern to Rome?", "Is there a train to Bern from Rome?", "swaps"),
        ("Who won the cup?", "Who won the cup in extra time?", "detail"),
        ("What is the dose for adults?", "What is the dose?", "detail"),
        ("What is the dose for adults?", "What is the dose for children?", "detail"),
        ("Who ruled before Nero?", "Who ruled after Nero?", "detail"),
        ("Who founded Nokia?", "Who owns Nokia?", "detail"),
        ("When was Einstein born?", "Where was Einstein born?", "another kind"),
        ("Who wrote Dracula?", "Bram Stoker wrote Dracula.", "answers"),
    ],
)
def test_each_kind_of_change_is_refused(original, candidate, reason):
    assert reason in changed_meaning(original, candidate)


@given(st.text(max_size=60), st.text(max_size=60))
def test_any_text_gets_an_answer_that_quotes_nothing(original, candidate):
    reason = changed_meaning(f"{original} zzmarker", f"zzmarker {candidate} x")
    assert reason is None or (reason.startswith("it ") and "zzmarker" not in reason)


@pytest.mark.parametrize("unit", ["Aa Bb ", "1+", "'a ", "a_", "what of "])
def test_the_longest_question_is_judged_promptly(unit):
    text, start = unit * (4000 // len(unit)), time.process_time()
    changed_meaning(f"{text}?", f"Tell me {text[::-1]} {text}?")
    assert time.process_time() - start < 3
