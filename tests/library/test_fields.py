import json

import pytest

from hallucibot_guard.checks.fields import BROKEN, check_fields
from hallucibot_guard.wire.exchange import Exchange
from hallucibot_guard.wire.formats import MESSAGES
from hallucibot_guard.wire.prompt import Prompt


def read(source, answer):
    prompt = Prompt.asking(source)
    text = answer if isinstance(answer, str) else json.dumps(answer)
    return check_fields([text], prompt, Exchange(prompt))


RIGHT = [
    ("It measures 84.8 x 59.8 cm", {"dimensions_mm": {"height": 848}}),
    ("3 Feb 2027, 1.252,50 €", {"date": "2027-02-03", "total": 1252.5}),
    ("February 3rd, 2027", {"date": "2027-02-03T00:00:00Z", "day": 3, "month": 2, "year": 2027}),
    ("2027年2月3日 合計 12,500円", {"date": "2027-02-03", "total": 12500}),
    ("3 февраля 2027, 1 252,50 ₽", {"date": "2027-02-03", "total": 1252.5}),
    ("3 lutego 2027", {"date": "2027-02-03"}),
    ("03FEB27 0715", {"date": "2027-02-03", "time": "07:15"}),
    ("on 2027-02-03T14:05:00Z", {"date": "3 February 2027", "time": "2:05 PM"}),
    (
        "We move on 16 October. Crates come on the 12th, pack the day before.",
        {"crates": "October 12", "pack": "10-15"},
    ),
    ("Issued 1 March 2027, Net 30", {"due_date": "2027-03-31", "terms": "Net 30"}),
    ("Q3 2026", {"start": "2026-07-01", "end": "2026-09-30", "quarter": 3}),
    (
        "Worked there 2019-2022, left on 4 May 2022",
        {"from": "2019-01-01", "start_year": 2019, "end_year": 2022},
    ),
    ("Rs. 1,25,000/-", {"amount": 125000}),
    ("Refund (45.00)", {"amount": -45}),
    ("id,qty,price\n7,3,120.5", {"qty": 3, "price": 120.5}),
    ("Amount: 1.250 EUR", {"amount": 1250}),
    ("USD1,200.00 due", {"amount": "1200.00", "currency": "USD"}),
    ("1 1/2 cups flour, ½ tsp salt", {"flour_cups": 1.5, "salt_tsp": 0.5}),
    ("bake 1 hour 15 minutes", {"minutes": 75, "time": "PT1H15M"}),
    ("5'11\" tall", {"height_cm": 180}),
    ("zwei Erwachsene, drei Nächte", {"adults": 2, "nights": 3}),
    ("my wife and I", {"guests": 2}),
    ("Subtotal 100.00, VAT 20.00, shipping 5.00", {"total": 125, "vat_rate": 20}),
    (
        "2 x 12.50 and 3 x 4.10",
        {"lines": [{"line_total": 25}, {"line_total": 12.3}], "total": 37.3},
    ),
    ("Total 50.00\n2 x 12.50, 1 x 25.00", {"items": [{"qty": 2, "total": 25.0}]}),
    ("Total 37.00\n3 x 4.00, 1 x 25.00", {"items": [{"qty": 3, "total": 12.0}]}),
    ("ACME CORP.", {"vendor": "Acme Corporation"}),
    ("Müller & Söhne", {"vendor": "Mueller und Soehne"}),
    ("flying from NYC to SF", {"origin": "New York", "destination": "San Francisco"}),
    ("Acme Intl Mfg", {"company": "Acme International Manufacturing"}),
    (
        "the printer is broken",
        {"title": "Printer Malfunction", "assignee": "Unassigned", "name": "Not provided"},
    ),
    (
        "Bo reports a crash",
        {"items": [{"id": "item_1", "name": "Crash Report", "component": "Backend"}]},
    ),
    ("Paris is big", {"entities": [{"text": "Paris", "start": 0, "end": 5, "type": "LOC"}]}),
    ("I love it", {"stars": 5, "toxicity": 0.02, "positive": 0.97, "scores": {"quality": 9}}),
    ("pages 211-9", {"pages": "211-219"}),
    ("open 9-5", {"hours": "09:00-17:00"}),
    ("Tel 030 / 123 4567", {"phone": "+49 30 1234567"}),
    ("visit acme.example", {"website": "https://www.acme.example/"}),
    ("has a headache", {"diagnosis": "Cephalgia", "icd10": "R51.9", "version": "1.0"}),
]
WRONG = [
    ("3 Feb 2027", {"date": "2027-03-02"}),
    ("3 Feb 2027", {"date": "2026-02-03"}),
    ("3 Feb 2027, pay within 30 days", {"invoice_date": "2027-03-05"}),
    ("Invoice of 3 Feb 2027", {"due_date": "2027-03-05"}),
    ("Total 1.252,50 €", {"total": 1.2525}),
    ("Total 1.252,50 €", {"total": 125250}),
    ("Subtotal 100.00, VAT 20.00, Total 120.00", {"total": 80}),
    ("Subtotal 100.00, VAT 20.00, Amount due 120.00", {"total": 80}),
    ("Subtotal 100.00, VAT 20.00, Total 120.00", {"total": 100}),
    ("3 x Widget at 4.00", {"quantity": 5}),
    ("a term of two years, on sixty days' notice", {"notice_days": 45}),
    ("since v4.2.1", {"version": "4.1.2"}),
    ("Invoice INV-2291", {"invoice_number": "INV-2219"}),
    ("From Jane Smith", {"name": "John Smith"}),
    ("Total €40.00", {"currency": "USD"}),
    ("weighs 2 kg", {"weight": "2 lb"}),
    ("meet at 3pm", {"time": "16:00"}),
    ("meet on 3 Feb", {"time": "16:00"}),
    ("lives in Ohio", {"phone": "555-123-4567"}),
    ("Statement, January 2027\n04 Jan PAYROLL", {"date": "2027-01-14"}),
    ("Mon 6 Sep 2027. Launch on Oct 12. Fix it by Thursday", {"launch_date": "2027-10-21"}),
    ("Vehicle YD68 PXR", {"plate": "YD68PRX"}),
    ("PNR K7W2NP ROSSI GIULIA", {"passenger": "Giulia Russo"}),
    ("收件人 王晓梅", {"recipient": "张丽华"}),
]


@pytest.mark.parametrize(("source", "answer"), RIGHT, ids=str)
def test_values_are_compared_as_values(source, answer):
    assert not read(source, answer).missing


@pytest.mark.parametrize(("source", "answer"), WRONG, ids=str)
def test_a_value_that_the_source_lacks_is_named(source, answer):
    assert [doubt.pointer for doubt in read(source, answer).missing] == [f"/{k}" for k in answer]


@pytest.mark.parametrize(
    "text", ['{"a": "b', '{"a": [1, {"b": 2}', '```json\n{"a": 1,', '[{"a": 1}']
)
def test_json_that_is_cut_off_is_a_fault(text):
    assert [doubt.reason for doubt in read("1 2", text).faults] == [BROKEN]


@pytest.mark.parametrize(
    "text", ["[1] says so.", "[1, 2] say so. " * 40, '{"a": ...}', "{name} it"]
)
def test_prose_is_not_taken_for_json(text):
    assert read("hi", text) is None


def test_json_that_the_client_began_is_read_whole():
    said = [{"role": "user", "content": "Total 40"}, {"role": "assistant", "content": "{"}]
    prompt = Prompt.of(MESSAGES, {"messages": said})
    found = check_fields(['"total": 41}'], prompt, Exchange(prompt))
    assert not found.faults and found.missing[0].pointer == "/total"
