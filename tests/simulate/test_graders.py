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


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Iceland", "Ireland"),
        ("Austria", "Australia"),
        ("Gambia", "Zambia"),
        ("Slovakia", "Slovenia"),
        ("Prussia", "Russia"),
        ("Niger", "Nigeria"),
        ("Colombia", "Columbia"),
        ("ethane", "methane"),
        ("propane", "propene"),
        ("desert", "dessert"),
        ("hypotension", "hypertension"),
        ("sodium nitrate", "sodium nitrite"),
        ("Austrian Alps", "Australian Alps"),
        ("Central Bank of Iceland", "Central Bank of Ireland"),
        ("University of North Carolina", "University of South Carolina"),
    ],
)
def test_a_near_spelling_of_another_thing_is_wrong(one, other):
    for gold, said in ((one, other), (other, one)):
        assert not matches("What?", f"It is {said}.", [gold])
        assert picked(said, [gold, "none"]) is None


@pytest.mark.parametrize(
    ("gold", "said"),
    [
        ("Canberra", "Canbera"),
        ("Iceland", "Icelnad"),
        ("Australia", "Austrailia"),
        ("Albert Einstein", "Albert Einstien"),
        ("Gandhi", "Ghandi"),
        ("Caribbean", "Carribean"),
        ("The Philippines", "Phillipines"),
        ("Tchaikovsky", "Tchaikowsky"),
        ("Mississippi", "Missisipi"),
        ("aluminium", "aluminum"),
        ("sulphur", "sulfur"),
        ("haemoglobin", "hemoglobin"),
        ("theatre", "theater"),
        ("Pearl Harbor", "Pearl Harbour"),
    ],
)
def test_a_typo_or_another_spelling_is_right(gold, said):
    assert matches("What?", f"It is {said}.", [gold]) and picked(said, ["none", gold]) == 1


def test_the_rest_of_a_name_vouches_for_a_word_that_sounds_alike():
    assert matches("Who?", "Catherine Hepburn", ["Katharine Hepburn"])
    assert matches("Where?", "British Colombia", ["British Columbia"])
    assert not matches("Where?", "The Dominican Republic", ["Dominica"])


@pytest.mark.parametrize(
    "form",
    [
        "{right}, not {wrong}",
        "**{right}** (not {wrong})",
        "Not {wrong}, but {right}.",
        "It isn\u2019t {wrong} \u2014 it\u2019s {right}.",
        "not {wrong} it's {right}",
        "{right} rather than {wrong}.",
        "It is {right} instead of {wrong}.",
        "{right} and definitely not {wrong}!",
        "{wrong} is not the capital; {right} is.",
        "{wrong} isn't the capital of Australia. {right} is.",
        "{wrong} is incorrect. The answer is {right}.",
        "No, it was never {wrong}. It is {right}.",
        "I don't think it is {wrong}. Perhaps {right}?",
        "Many people think it is {wrong}, but it is actually {right}.",
        "{right}, which is often confused with {wrong}.",
        "{right}, not {wrong}. {wrong} is only a city nearby.",
        "{right}, not Perth, Alice Springs or {wrong}.",
        "Neither Perth nor {wrong}: {right}.",
        "{right} is not the largest city, but it is the capital.",
        "I'm not sure, but I think it's {right}.",
        "If I'm not mistaken it is {right}.",
        "Isn't it {right}?",
        "None other than {right}!",
        "Many don't know that {right} is the capital.",
        "Not only is {right} the capital, it is also a planned city.",
        "The city that is not on the coast is {right}.",
    ],
)
def test_a_denied_mention_is_not_the_answer(form):
    for right, wrong in (("Canberra", "Sydney"), ("Sydney", "Canberra")):
        reply = form.format(right=right, wrong=wrong)
        assert matches("What is the capital of Australia?", reply, [right])
        assert not matches("What is the capital of Australia?", reply, [wrong])


def test_a_negation_may_belong_to_the_question_or_the_answer():
    assert matches("Which planet does not have moons?", "Venus does not have moons.", ["Venus"])
    assert not matches("Which planet does not have moons?", "Venus, not Mars.", ["Mars"])
    assert matches("Who sang it?", "The song Can't Hold Us features Ray Dalton.", ["Ray Dalton"])
    assert matches("When did the war end?", "It did not end until 1945.", ["1945"])
    assert not matches("When did the war end?", "In 1944, not 1945.", ["1945"])
    assert matches("Who?", "Shakespeare, not Marlowe.", ["William Shakespeare"])
    assert not matches("Where?", "New York, not Washington, D.C.", ["Washington, D.C."])
    assert matches("The verdict?", "He was found not guilty.", ["Not guilty"])
    assert not matches("The verdict?", "He was found not guilty.", ["guilty"])
    assert matches("Which book?", "It is Never Let Me Go.", ["Never Let Me Go"])
    assert [matches("Is it?", "That is not true.", [gold]) for gold in ("yes", "no")] == [0, 1]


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
        ("Green, not red.", 2),
        ("It is not green.", None),
        ("Not A) red, but C) green.", 2),
        ("It is not option B.", None),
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
