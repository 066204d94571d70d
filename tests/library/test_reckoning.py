import math

import pytest

from hallucibot_guard.checks.claims import claims_of
from hallucibot_guard.checks.cues import Known
from hallucibot_guard.checks.evidence import Evidence
from hallucibot_guard.checks.premises import reading_of
from hallucibot_guard.checks.reckoning.ways import reckoned

TARIFF = """Kayak hire costs $14 an hour, and a dry bag is $3.
A season locker is $35 a month. We open at 08:30, and the tour takes 90 minutes.
Groups get 20% off the $150 lesson."""


def read(answer, asked="", source=TARIFF):
    evidence, (claim,) = Evidence([source]), claims_of(answer)
    known, reading = Known(evidence, asked), reading_of(claim, "", evidence, asked)
    cues = known.cues(reading, [])
    return cues, list(known.operands.slots(reading, cues.derived, []))


def unlikely(answer, asked="", source=TARIFF):
    return max(reckoned(slot).unlikeliness for slot in read(answer, asked, source)[1])


@pytest.mark.parametrize(
    ("asked", "answer", "right", "wrong"),
    [
        ("Kayak for 4 hours?", "That comes to ${}.", "56", "58"),
        ("Kayak for 4 hours, with a dry bag?", "That comes to ${} in all.", "59", "61"),
        ("What's a locker for a year?", "It works out at ${} a year.", "420", "430"),
        ("We're a group. How much is the lesson?", "You'd pay ${}.", "120", "125"),
        ("If the tour starts at 09:15, when is it over?", "It ends at {}.", "10:45", "10:35"),
    ],
)
def test_a_value_that_follows_is_likelier_than_one_beside_it(asked, answer, right, wrong):
    assert unlikely(answer.format(right), asked) + 0.2 < unlikely(answer.format(wrong), asked)


def test_a_value_that_no_way_gives_is_as_unlikely_as_can_be():
    assert unlikely("That comes to $8,317.43.", "Kayak for 4 hours?") == 1


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("Sales (£ thousands)\nNorth: 240", "North sold £240,000."),
        ("Sales (€ million)\nNorth: 2.5", "It is €2.5m."),
        ("Bake at 180 °C.", "Bake at 356 °F."),
        ("Keep it at 68°F.", "Keep it at 20 °C."),
        ('The order is {"shipping_cents": 650}.', "Shipping was $6.50."),
    ],
)
def test_a_value_in_other_terms_counts_as_given(source, answer):
    assert read(answer, source=source)[0].derived == ()


@pytest.mark.parametrize("figure", ["0", "0.000000001", "9" * 40, "0%", "0 days", "$0"])
@pytest.mark.filterwarnings("error")
def test_extreme_values_give_a_number(figure):
    source = f"It was {figure}, then {figure} again, and 100% of 0 hours at 00:00. " * 50
    answer = "So it is 0.5 hours, 17%, $77, 1 March, Friday or 123456789012345."
    assert 0 <= unlikely(answer, f"Is it {figure}?", source) <= 1
    assert math.isfinite(unlikely(f"It is {figure} or 71.", "", "Nothing here is counted."))
