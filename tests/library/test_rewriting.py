import pytest

from hallucibot_guard.llm.rewording import EXAMPLES, parse_rewrite
from hallucibot_guard.meaning.guard import changed_meaning

ASKED = 'Who did not sing "Blue Moon" in Paris in 1961?'


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ('{"rewritten_query": "Who \\"won\\"?"}', 'Who "won"?'),
        ('Sure:\n```json\n{"rewritten_query": "Who won?"}\n```', "Who won?"),
        ('<think>{"rewritten_query": "x"}</think>\n"Who won?"', "Who won?"),
        ("Who won?\n", "Who won?"),
        ('{"rewritten_query": "Who w', ""),
        ('{"rewritten_query": 5}', ""),
    ],
)
def test_a_reply_is_understood_as_json_fenced_or_plain(reply, expected):
    assert parse_rewrite(reply) == expected


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("1961", "1962", "it changes a number"),
        ("Blue", "Red", "it changes quoted text"),
        ("did not", "did", "it changes a negation"),
        (" in Paris", "", "it drops a name"),
        (" in Paris", " with Elvis in Paris", "it adds a name"),
        ("Who", "who", "it is unchanged"),
        ("Who did not", "Which performer didn't", None),
    ],
)
def test_a_gross_change_of_meaning_is_refused(old, new, reason):
    assert changed_meaning(ASKED, ASKED.replace(old, new)) == reason


def test_the_examples_that_the_rewriter_sees_would_be_accepted():
    assert [changed_meaning(*example) for example in EXAMPLES] == [None] * len(EXAMPLES)
