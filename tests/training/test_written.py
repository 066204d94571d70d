"""The model-written answers that the chat checker's recipe trains on."""

from hallucibot_training.checker.written import rows_in, written_rows

TEXT = """===
The pool opens at nine.
---
Towels cost $2.
---
? When can I swim?
From {nine|ten|noon}.
Towels are {$2|free}.
?
It opens in the morning.
"""


def test_each_wrong_option_makes_one_answer_with_its_fault_marked():
    rows = list(rows_in(TEXT))
    assert {row.source for row in rows} == {"The pool opens at nine.\n---\nTowels cost $2."}
    assert [(row.question, row.claim) for row in rows if not row.inconsistent] == [
        ("When can I swim?", "From nine.\nTowels are $2."),
        (None, "It opens in the morning."),
    ]
    assert [(row.claim, row.claim[slice(*row.fault)]) for row in rows if row.inconsistent] == [
        ("From ten.\nTowels are $2.", "ten"),
        ("From noon.\nTowels are $2.", "noon"),
        ("From nine.\nTowels are free.", "free"),
    ]


def test_the_packaged_answers_have_no_option_left_unread():
    rows = written_rows()
    assert len({row.source for row in rows}) > 1000
    assert not [row.claim for row in rows if "{" in row.claim or "}" in row.claim]
