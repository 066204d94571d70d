"""How an answer is cut into claims, and how their values are compared with the sources'."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hallucibot_guard.checks.assertion import asserting
from hallucibot_guard.checks.claims import claims_of, sentences, settled
from hallucibot_guard.checks.cues import MARKS, Known
from hallucibot_guard.checks.evidence import Evidence
from hallucibot_guard.checks.premises import as_asked, reading_of
from hallucibot_guard.wire.sources import as_prose

PIECES = [
    *("A b. ", "a", "Dr. ", "X", "4", ".", "!", " ", "\n", "\r\n", "[1]", "[", "]", "**", ":"),
    *("- ", "1. ", "|", "|---|", "`", "```", "# ", "Sources", "\u3002", "word " * 130),
]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@pytest.mark.parametrize(
    ("answer", "claims"),
    [
        ("Dr. Li left (Passage 2). She is 30 [1][2]. [3]", ["Dr. Li left.", "She is 30."]),
        ("The U.S. team lost 2.5 points.", ["The U.S. team lost 2.5 points."]),
        (
            "You may not:\r\n\r\n1. **Smoke**\r\n2. Cook\r\n   - fish\r\n\r\nThat is all.",
            [
                "You may not:",
                *("You may not: Smoke", "You may not: Cook", "You may not: Cook: fish"),
                "That is all.",
            ],
        ),
        ("| Plan | Days |\n|:--|--:|\n| Solo | **30** |", ["Plan: Solo; Days: 30."]),
        ("Run it.\n```sh\nx = 1\n```\nSources:\n- a.pdf", ["Run it."]),
        ("```markdown\nIt is free.\n```", ["It is free."]),
    ],
)
def test_items_and_rows_are_read_with_what_introduces_them(answer, claims):
    assert [claim.text for claim in claims_of(answer)] == claims


@given(texts)
def test_sentences_lose_nothing_and_stand_in_the_answer_as_they_are(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())
    assert all(text[claim.start : claim.end] == claim.sentence for claim in claims_of(text))


@pytest.mark.parametrize(
    ("done", "rest"),
    [
        ("", "It costs 4."),
        ("", "Ask Dr. Ng"),
        ("", "It is free. [1"),
        ("It is free. [1] ", "And"),
        ("One.\n", "| a. B | c"),
        ("Run:\n```\n", "a. B"),
        ("", '{"a": "One. Two",\n'),
    ],
)
def test_only_whole_claims_are_settled(done, rest):
    assert settled(done + rest) == len(done)


@given(texts, texts)
def test_what_is_settled_is_never_cut_differently(text, more):
    end = settled(text)
    final = [claim for claim in claims_of(as_prose(text + more)) if claim.start < end]
    assert list(claims_of(text[:end])) == final


@pytest.mark.parametrize(
    ("text", "asserts"),
    [
        ("I'm very sorry to hear about your father.", False),
        ("I couldn't find that in the handbook, sorry.", False),
        ("I'd suggest asking your HR contact.", False),
        ("Shall I look up anything else?", False),
        ("Thanks to rain, the team lost.", True),
        ("I've cancelled your order.", True),
        ("No, we do not have a shop in Bern.", True),
        ("Feel free to call 5550 before 9.", True),
        ("Paris.", True),
    ],
)
def test_small_talk_asserts_nothing(text, asserts):
    assert (asserting(text) >= 0.5) == asserts


@pytest.mark.parametrize(
    ("source", "asked", "claim", "standing"),
    [
        ("Notice is 14 days.", "", "Notice is two weeks.", "converted"),
        ("Notice is 14 days.", "", "Notice is 14 weeks.", "number"),
        ("It takes 90 minutes.", "", "It takes 1 hour 30 minutes.", "converted"),
        ("Revenue was 67 million.", "", "Revenue was 67,000,000.", "placed"),
        ("Revenue was 67 million.", "", "Revenue was 67 billion.", "number"),
        ("The fee is \u20ac1.250,50.", "", "The fee is 1,250.50 euros.", "placed"),
        ("All sums are in thousands. Sales were 615.", "", "Sales were $615,000.", "placed"),
        ("Sales (\u20acm): 615.", "", "Sales were \u20ac615 million.", "placed"),
        ("Sales were 615.", "", "Sales were $615,000.", "number"),
        ("The fee is $40.", "", "The fee is \u20ac40.", "number"),
        ("The fee is 2.5%.", "", "The fee is 25%.", "number"),
        ("It has 184,220 rows.", "", "It has about 184,000 rows.", "converted"),
        ("It is due 2026-03-05.", "", "It is due on the 5th of March.", "placed"),
        ("It is due 2026-03-05.", "", "It is due on May 3.", "number"),
        ("It opens at 18:30.", "", "It opens at half past six.", "placed"),
        ("It opens at 18:30.", "", "It opens at 6:30 am.", "number"),
        ("It opens at 18:00.", "", "It opens at 6 in the evening.", "placed"),
        ("It opens at 18:00.", "", "It opens at 6 in the morning.", "number"),
        ("It opens at 11:20.", "", "It opens at twenty past eleven.", "placed"),
        ("It opens at 11:20.", "", "It opens at twenty to eleven.", "number"),
        ("The toll is $6.50.", "", "The toll is six dollars fifty.", "placed"),
        ("The toll is $6.50.", "", "The toll is six dollars twenty.", "number"),
        ("It rests for 15 minutes.", "", "It rests for a quarter of an hour.", "placed"),
        ("The wait is 6 months.", "", "There is a half-year wait.", "converted"),
        ("We take 20% off.", "", "We take a fifth off.", "placed"),
        ("We take 20% off.", "", "We take a third off.", "number"),
        ("Your code is QX7RLM.", "", "Your code is QX7LRM.", "name"),
        ("Upload the file.", "", "Step 7: upload the file.", "close"),
        ("Leave is 15 days.", "I took 4 days.", "You have 11 days of leave left.", "summed"),
        ("Leave is 15 days.", "I took 4 days.", "You have 12 days of leave left.", "number"),
        ("Pay within 10 days.", "I got it on 25 June.", "Pay by 5 July.", "summed"),
        ("A seat costs $12.", "We need 7 seats.", "The seats cost $84.", "worked"),
        ("Leave is 15 days.", "We get 30 days, right?", "Leave is 30 days.", "echoed"),
        ("Hotels may cost $140. Meals may cost $60.", "", "Meals may cost $140.", "misplaced"),
    ],
)
def test_values_are_compared_as_values(source, asked, claim, standing):
    evidence = Evidence([source])
    reading = reading_of(next(claims_of(claim)), "", evidence, asked)
    assert MARKS[Known(evidence, asked).cues(reading, []).marks[-1][2]] == standing


def test_what_users_said_of_themselves_is_kept_from_earlier_turns():
    said = ["I have taken 4 days. Is the canteen open?", "How many are left?"]
    assert as_asked(said[-1], said) == "I have taken 4 days. How many are left?"


def test_a_field_in_an_agents_log_is_found_by_the_words_of_its_name():
    log = 'tool: look\nresult: {"ok": true}\ntool: refund\nresult: {"receipt_emailedTo": "Ana"}'
    evidence = Evidence([log])
    (place,) = evidence.best("A receipt was emailed.", "", words=10)
    assert evidence.text([place]) == "result: {receipt emailed To: Ana}."
    assert "receipt_emailedto" in evidence


def test_an_html_table_is_read_by_its_rows():
    rows = (
        "<tr>\n<td>Founders' Day</td>\n<td>March 3</td>\n</tr>\n<tr><td>Yule</td><td>None</td></tr>"
    )
    named = f"<table>\n<thead><tr>\n<th>Holiday</th>\n<th>Date</th></tr></thead>\n{rows}</table>"
    assert Evidence([named]).text([1]) == "Holiday: Founders' Day; Date: March 3."
    bare = "<table><tr><td>Yule</td><td>Closed</td></tr></table>\nAsk us."
    assert [unit.text for unit in Evidence([bare]).units] == ["Yule; Closed.", "Ask us."]
