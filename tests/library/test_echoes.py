"""What the checker is told of a premise's words and values."""

from hallucibot_guard.checks.claims import claims_of
from hallucibot_guard.checks.cues import MARKS, Known
from hallucibot_guard.checks.evidence import Evidence
from hallucibot_guard.checks.premises import reading_of
from hallucibot_guard.context.checker import BUNDLED
from hallucibot_guard.inference.claim_model import pack
from hallucibot_guard.inference.text_model import read_tokenizer


def paired(source, asked, claim):
    evidence = Evidence([source])
    known, reading = Known(evidence, asked), reading_of(next(claims_of(claim)), "", evidence, asked)
    return known.pair(reading, known.cues(reading, []), [])[0]


def echoes(*texts):
    pair = paired(*texts)
    return {pair.premise[start:end]: MARKS[kind] for start, end, kind in pair.premise_marks}


def test_a_value_is_found_however_the_claim_puts_it():
    source = "Returns close after 2 weeks. Repairs take 30 days, and cost $9."
    found = echoes(source, "", "You have fourteen days, and it's nine dollars.")
    assert [found[each] for each in ("2 weeks", "30 days", "$9")] == [
        "cited",
        "rival",
        "cited later",
    ]


def test_the_words_of_the_claim_and_of_the_question_are_told_apart():
    source = "| City | Lunch |\n|---|---|\n| Boston | $25 |\n| Denver | $20 |"
    found = echoes(source, "What do I get in Denver?", "Lunch is $25.")
    assert found == {"Lunch": "said", "$25": "cited", "Denver": "wanted", "$20": "rival"}


def test_a_word_may_be_the_opposite_of_the_claims():
    assert echoes("The lamp is cheap.", "", "It is expensive.") == {"cheap": "opposed"}


def test_each_token_of_an_echo_carries_its_mark():
    tokenizer = read_tokenizer(BUNDLED)
    inputs = pack(tokenizer, [paired("Tea is $2.75 here. Buns are $3.", "", "It's $2.75.")]).inputs
    cited = inputs["ids"][inputs["marks"] == MARKS.index("cited")]
    assert tokenizer.decode(cited.tolist()) == "$2.75"


def test_the_values_that_a_figure_was_worked_out_from_are_shown():
    source = "A seat costs $12. Parking costs $5."
    found = echoes(source, "What do 7 seats cost?", "That comes to $84.")
    assert [found[each] for each in ("7", "$12", "$5")] == ["operand", "operand", "rival"]
