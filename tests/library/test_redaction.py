import time

import pytest

from hallucibot_guard.audit.entry import Retention, to_entry
from hallucibot_guard.audit.record import AuditRecord, Candidate
from hallucibot_guard.audit.redaction import redacted

SECRETS = {
    "[email]": ["zoë.o'neil+x@mail.example.co.uk"],
    "[phone]": [
        "+1 (415) 555-0132",
        "415.555.0132",
        "+44 20 7946 0958",
        "020 7946 0958",
        "06 12 34 56 78",
    ],
    "[card]": ["4111 1111 1111 1111", "5500-0000-0000-0004", "378282246310005"],
    "[key]": ["sk-proj-" + "Ab3" * 10, "AKIA" + "A1" * 8, "ghp_" + "x1Y" * 12],
}


@pytest.mark.parametrize(("mask", "secret"), [(m, s) for m, each in SECRETS.items() for s in each])
def test_each_kind_is_masked(mask, secret):
    assert redacted(f"Is {secret}, then, mine?") == f"Is {mask}, then, mine?"


@pytest.mark.parametrize(
    "text",
    [
        "What happened on 2026-03-01 at 09:30, or in 1914-1918?",
        "Is 1,234,567.89 more than 3.14159265358979?",
        "Does scikit-learn 1.5.2 run on 192.168.10.100?",
        "Is 4111 1111 1111 1112 a prime?",
    ],
)
def test_ordinary_numbers_stay(text):
    assert redacted(text) == text


@pytest.mark.parametrize("piece", ["1 ", "a", "a@", "+1", "token=", "sk-", "call ", "://a:"])
def test_no_text_is_slow(piece):
    began = time.perf_counter()
    redacted(piece * (32_000 // len(piece)))
    assert time.perf_counter() - began < 1


def test_every_text_of_a_record_is_redacted_unless_that_is_turned_off():
    text = "Write to ann@example.com"
    doubt = {"verdict": "fail", "doubted": [{"text": text}]}
    texts = dict.fromkeys(("question", "rewritten_question", "answer", "error"), text)
    record = AuditRecord(
        candidates=[Candidate(text)], passages=[{"text": text}], verdicts=[doubt], **texts
    )
    assert "ann@" not in str(to_entry(record, Retention(answers=True), ()))
    assert str(to_entry(record, Retention(answers=True, redact=False), ())).count("ann@") == 7
