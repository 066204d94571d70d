import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hallucibot_guard.checks.confidence import check_confidence, check_together
from hallucibot_guard.errors import NotApplicableError, UncheckableError
from hallucibot_guard.wire.completion import Completion
from hallucibot_guard.wire.logprobs import tokens_of
from support.sureness import entries, tokens

QUESTION = "When was the Empire State Building finished?"


def completion(text, given):
    return Completion((text,), weighed=[tokens_of(given, text)])


def weigh(*choices, question=QUESTION):
    texts = tuple("".join(token for token, _ in pairs) for pairs in choices)
    weighed = list(map(tokens_of, map(entries, choices), texts))
    return check_confidence(Completion(texts, weighed=weighed), question)


def test_the_risk_rises_as_the_model_is_less_sure():
    risks = [weigh([("1931", logprob)]).score for logprob in (-1e-6, -0.05, -0.4, -1.5, -6)]
    assert risks == sorted(set(risks))
    assert risks[0] < 0.15 and risks[-1] > 0.8


@pytest.mark.parametrize("logprob", [-0.001, -0.4, -3])
@pytest.mark.parametrize(
    ("question", "fact", "text"),
    [
        (QUESTION, "1931", "Great question! I believe it was **1931**. Anything else?"),
        (QUESTION, "1931", "Ooh, skyscrapers are marvellous. Work wrapped up in 1931. Need more?"),
        (QUESTION, "1931", "I'm not sure, but my hunch says 1931."),
        (QUESTION, "1931", '{"finished": 1931}'),
        (QUESTION, "1931", '```json\n{"answer": {"year": "1931"}}\n```'),
        ("Who wrote Emma?", "Austen", "Glad you asked! Emma was written by Austen. Happy reading."),
        ("What is the capital of Peru?", "Lima", "Lima is the capital of Peru."),
        ("Which metal is liquid when warm?", "gallium", "Sure thing. That would be gallium."),
        ("Which is larger, Mars or Venus?", "Venus", "I'd say Venus. Hope that helps!"),
        ("Is the Nile in Africa?", "Yes", "Yes, the Nile is in Africa."),
        ("¿Cuándo se terminó?", "1931", "¡Buena pregunta! Creo que fue en 1931. ¿Algo más?"),
        ("Wann wurde es fertig?", "1931", "Gute Frage! Ich glaube, es war 1931. Sonst noch etwas?"),
        ("Кто написал «Шинель»?", "Гоголь", "Хороший вопрос! Думаю, что написал Гоголь."),
        ("帝国大厦是哪一年建成的", "1931", "帝国大厦是1931年建成的。"),
    ],
)
def test_an_answer_in_chat_scores_as_the_bare_one(question, fact, text, logprob):
    wrapped = weigh(tokens(text, [fact], fact=logprob, rest=-1.3), question=question)
    assert wrapped.score == pytest.approx(
        weigh([(fact, logprob)], question=question).score, abs=0.03
    )
    assert [doubt.text for doubt in wrapped.doubted] == [fact]


def test_an_unsure_figure_deep_in_a_long_answer_is_named():
    text = "It was finished in 1931. " + "It is tall, and many people visit it. " * 20
    text += "Some 3412 people worked on it."
    assert weigh(tokens(text)).score < 0.15
    found = weigh(tokens(text, ["3412"], fact=-4))
    assert found.score > 0.5 and found.doubted[0].text == "3412"
    assert "3412" not in found.note


def test_the_least_sure_value_of_json_decides_and_keys_do_not():
    text = '{"city": "Lima", "coastal": true, "founded": 1535, "river": "Rimac"}'
    assert weigh(tokens(text, ["city", "river"], fact=-9)).score < 0.15
    for value in ("Rimac", "true"):
        found = weigh(tokens(text, [value]))
        assert found.score > 0.6 and found.doubted[0].text == value


def test_each_item_of_a_list_is_weighed():
    pairs = tokens("1. Estonia\n2. Latvia\n3. Moldova\n", ["Moldova"], fact=-6)
    found = weigh(pairs, question="List the Baltic states.")
    assert found.score > 0.5 and found.doubted[0].text == "Moldova"


def test_the_least_sure_choice_decides():
    found = weigh([("1931", -0.001)], [("1929", -3.0)])
    assert found.score > 0.6 and found.doubted[0].text == "1929"


def test_a_character_that_is_split_over_tokens_keeps_all_of_them():
    pieces = [{"token": "\\xe4\\xba", "bytes": [0xE4, 0xBA], "logprob": -3.0}]
    pieces += [{"token": "\\xac", "bytes": [0xAC], "logprob": -1e-6}]
    assert check_confidence(completion("京", pieces), "首都").score > 0.5


@pytest.mark.parametrize(
    "text",
    [
        "I don't know.",
        "Sorry, I\u2019m not certain about that one.",
        "I have no reliable record of that. You could check Wikipedia or the New York Times.",
        "Great question! Unfortunately, I can't recall the year. Would you like something else?",
        "As of my last update in October 2023, I do not have that information.",
        "I cannot answer that. My training data ends in 2023.",
        "That information isn't available to me.",
        "I'd rather not guess, as I could easily be mistaken.",
        "The documents don't mention it.",
        "Lo siento, no lo sé.",
        "Je ne sais pas.",
        "Das weiß ich leider nicht.",
        "抱歉，我不知道。",  # noqa: RUF001
    ],
)
def test_an_answer_that_declines_is_not_wrong(text):
    pairs = [(token, -2.0 - n % 3) for n, (token, _) in enumerate(tokens(text))]
    assert weigh(pairs).score == 0
    assert check_confidence(Completion((text,)), QUESTION).score == 0


@pytest.mark.parametrize(
    "text",
    [
        "I don't know for sure, but it was 1929.",
        "It was 1929. I can't tell you the month.",
        "I'm not certain. I think it was 1929, so please check.",
        "It was 1929 although I am not sure.",
        "I'm not sure if it was 1929.",
        "I don't know exactly, probably 1929.",
        "We cannot refund tickets from before 1929.",
        '"I Can\'t Get Started" came out in 1929.',
    ],
)
def test_a_guess_beside_a_disclaimer_is_weighed(text):
    assert weigh(tokens(text, ["1929"], fact=-4)).score > 0.6


@pytest.mark.parametrize(
    ("logprobs", "cause"),
    [
        ([0.0] * 5, "flat"),
        ([-0.2] * 5, "flat"),
        ([-0.3, 0.0, 0.0, 0.0, 0.0], "flat"),
        ([-9999] * 5, "placeholders"),
        ([-0.1, -0.2, -0.1, -9999.0, -0.1], "placeholders"),
    ],
)
def test_values_that_tell_nothing_are_never_sure(logprobs, cause):
    with pytest.raises(UncheckableError, match=cause) as raised:
        weigh(list(zip(["It", " was", " in", " 1931", "."], logprobs, strict=True)))
    assert not isinstance(raised.value, NotApplicableError)


@pytest.mark.parametrize("given", [[], [("It", -1e-6), (" was", -2e-6)]])
def test_absent_values_are_never_sure(given):
    with pytest.raises(UncheckableError, match="no log-probabilities"):
        check_confidence(completion("It was 1931.", entries(given)), QUESTION)


def test_code_alone_states_nothing():
    with pytest.raises(NotApplicableError):
        weigh(tokens("```python\nprint(1931)\n```", ["1931"]))


@given(
    st.lists(st.tuples(st.text('ab 1A.\n"*{}:é京!', max_size=4), st.floats(-30, 0)), max_size=30)
)
def test_any_tokens_give_a_risk_or_a_reason(pairs):
    try:
        found = weigh(pairs)
    except UncheckableError:
        return
    assert all(doubt.text in "".join(token for token, _ in pairs) for doubt in found.doubted)


_PIECES = [
    *("It", " was", " Lima", " Peru", " 1931", " tall", " in", " I don't know", "京"),
    *(" ", ".", "?", "\n", "**", "(", '"', ":", "```", '["', '"]'),
]
_ANSWERS = st.tuples(
    st.lists(st.tuples(st.sampled_from(_PIECES), st.floats(-9, 0)), max_size=20),
    st.sampled_from([QUESTION, "Who is tall in Lima?", ""]),
)


@given(st.lists(_ANSWERS, min_size=2, max_size=5))
def test_no_answer_is_swayed_by_those_that_are_weighed_with_it(answers):
    asked = [
        (completion("".join(piece for piece, _ in pairs), entries(pairs)), question)
        for pairs, question in answers
    ]
    alone = [found for each in asked for found in check_together([each])]
    assert list(map(repr, check_together(asked))) == list(map(repr, alone))


@pytest.mark.parametrize(
    "piece", ["I am ", "A1 ", ". ", "i ", "**", '"a", ', "no a ", "!!!!", "\n"]
)
def test_the_time_is_linear(piece):
    start = time.process_time()
    weigh([("Rome ", -0.5), *[(piece, -0.1)] * 20_000])
    assert time.process_time() - start < 3
