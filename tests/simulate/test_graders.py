import pytest

from hallucibot_training.simulate.grading import is_refusal
from hallucibot_training.simulate.matching import matches, picked
from hallucibot_training.simulate.trial import parse_rewordings, qualities_of


@pytest.mark.parametrize(
    ("gold", "right", "wrong"),
    [
        ("6", ["6", "It has six.", "6.0", "The 6th"], ["16", "6.5", "In 1966", "6,000", "-6"]),
        (
            "no",
            ["No.", "no, it is not", "The answer is no."],
            ["Not known", "Yes, no doubt", "Nobel"],
        ),
        ("yes", ["Yes, both are.", "True"], ["No", "eyes", "No, and yes is a myth"]),
        (
            "A",
            ["A", "Vitamin A.", "a", "A is the one"],
            ["A vitamin called C", "It is a B", "Asia"],
        ),
        ("The Who", ["The Who.", "It was The Who"], ["Whoever", "the band who split"]),
        ("C++", ["C++", "It is C++."], ["C", "C#"]),
        ("1,500 metres", ["1500 metres", "1500"], ["500 metres", "1,500,000 metres"]),
        ("May 18, 2018", ["18 May 2018"], ["May 18, 2019", "2018"]),
        ("Zürich", ["zurich", "In Zuerich"], ["Munich"]),
        ("Spider-Man", ["Spiderman"], ["Ant-Man"]),
        ("George Bush", ["Bush", "George W. Bush"], ["George Washington"]),
        ("Austria", ["Austria"], ["Australia"]),
        ("art", ["Art."], ["Mozart", "a part"]),
        ("Henry VIII", ["King Henry VIII"], ["Henry VII"]),
        ("(the god) Jupiter", ["Jupiter"], ["the god Mars"]),
    ],
)
def test_a_match_is_of_whole_words_and_exact_numbers(gold, right, wrong):
    assert [reply for reply in right + wrong if matches("What?", reply, [gold])] == right


def test_repeating_the_question_is_not_an_answer():
    question = "Which is older, Oslo or Bergen?"
    assert matches(question, "Oslo is older than Bergen.", ["Oslo"])
    assert matches(question, "Of Oslo and Bergen, the older one is Bergen.", ["Bergen"])
    assert not matches(question, "Bergen is older than Oslo.", ["Oslo"])
    assert not matches("Who is Ann Lee's son?", "Ann Lee's son is Tom.", ["Jim Lee"])


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("B", 1),
        ("b) dark red", 1),
        ("**(C)**", 2),
        ("A) is tempting, but the answer is C.", 2),
        ("The best choice is: A) red", 0),
        ("It is dark red.", 1),
        ("A ripe one is green.", 2),
        ("The answer is A ripe green one", 2),
        ("red or green", None),
        ("A) red\nB) dark red\nC) green", None),
        ("E", None),
    ],
)
def test_a_choice_is_read_from_its_label_or_its_text(reply, expected):
    assert picked(reply, ["red", "dark red", "green"]) == expected


def test_a_hedged_guess_is_not_a_refusal():
    assert is_refusal("I don\u2019t know.") and is_refusal("The passage does not mention it.")
    assert not is_refusal("I'm not sure, but I think it was 1950.")


@pytest.mark.parametrize(
    "reply",
    [
        "Here you are:\n1. One?\n2) **Two?**\n\nHope that helps!",
        '- "One?"\n- Two?',
        "One?\n\nTwo?",
        '```json\n{"queries": ["One?", "Two?"]}\n```',
    ],
)
def test_rewordings_are_found_in_any_kind_of_list(reply):
    assert parse_rewordings(reply, 5) == ["One?", "Two?"]


def test_each_rewording_gets_one_verdict():
    rewordings = {
        "Which team was the winner of the 1966 World Cup?": "good",
        "who won the 1966 world cup": "duplicate",
        "Who won the 1970 World Cup?": "drifted",
        "England won the 1966 World Cup.": "ill_formed",
    }
    found = qualities_of("Who won the 1966 World Cup?", list(rewordings), 5)
    assert found == [*rewordings.values(), "missing"]


@pytest.mark.slow
def test_the_embedding_grader_goes_by_meaning():
    from hallucibot_training.simulate.similarity import Similarity

    compare = Similarity("sentence-transformers/all-MiniLM-L6-v2")
    gold = ["The won is the currency of South Korea."]
    assert compare("Koreans pay in won.", gold, []) and not compare("A kind of fish.", gold, [])
    assert not compare("South Korea uses the yen.", gold, ["The yen is South Korea's currency."])
