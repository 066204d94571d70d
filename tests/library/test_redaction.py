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
    "[ssn]": ["078-05-1120", "219 09 9999", "912\u201170\u20111234", "AB 12 34 56 C", "JG103759A"],
    "[iban]": [
        "DE89 3704 0044 0532 0130 00",
        "DE89370400440532013001",
        "gb29 nwbk 6016 1331 9268 19",
        "GB29 NWBK 601613 31926819",
        "FR14-2004-1010-0505-0001-3M02-606",
        "BE68 5390 0754 7034",
        "NO9386011117947",
        "MT84 MALT 0110 0001 2345 MTLC AST0 01S",
        "LC55HEMM000100010012001200023015",
    ],
    "[key]": ["sk-proj-" + "Ab3" * 10, "AKIA" + "A1" * 8, "ghp_" + "x1Y" * 12],
}


@pytest.mark.parametrize(("mask", "secret"), [(m, s) for m, each in SECRETS.items() for s in each])
def test_each_kind_is_masked(mask, secret):
    assert redacted(f"Is {secret}, then, mine?") == f"Is {mask}, then, mine?"


@pytest.mark.parametrize(
    ("template", "secret", "mask"),
    [
        ("password: {}", "swordfish", "[key]"),
        ("Password:{}, and then?", "abc", "[key]"),
        ("user: ann\r\npassword: {}\r\nWhy?", "correct horse battery staple", "[key]"),
        ("password: {} is refused", "p@ss,w0rd!", "[key]"),
        ('{{"password": "{}", "n": 1}}', "open sesame", "[key]"),
        ("DB_PASSWORD={} ./run", "letmein", "[key]"),
        ("**Password:** {}", "letmein", "[key]"),
        ("<password>{}</password>", "letmein", "[key]"),
        ("Mein Passwort: {}.", "geheim", "[key]"),
        ("My password is {}.", "Tr0ub4dor&3", "[key]"),
        ("My password is '{}'.", "swordfish", "[key]"),
        ("The password for the admin account is {}", "hunter2", "[key]"),
        ("I changed my passcode to {} today", "481516", "[key]"),
        ("mysql --password {} db", "s3cret", "[key]"),
        ("redis://:{}@cache", "letmein", "[key]"),
        ("client_secret={}", "abcdefgh", "[key]"),
        ("api_key: {}", "a1b2c3d4", "[key]"),
        ("Authorization: Basic {}", "YW5uOnB3", "[key]"),
        ("Authorization: Bearer {}", "abc123def", "[key]"),
        ("My PIN is {}.", "4821", "[key]"),
        ("SSN: {}", "078051120", "[ssn]"),
        ("My social security number is {}.", "078051120", "[ssn]"),
        ("Pay {} from here", "BE68 5390 0754 7034", "[iban]"),
        ("Call me at {}", "555 0132", "[phone]"),
    ],
)
def test_a_secret_is_known_by_what_stands_around_it(template, secret, mask):
    assert redacted(template.format(secret)) == template.format(mask)


@pytest.mark.parametrize(
    "text",
    [
        "What happened on 2026-03-01 at 09:30, or in 1914-1918?",
        "Is 1,234,567.89 more than 3.14159265358979?",
        "Does scikit-learn 1.5.2 run on 192.168.10.100?",
        "Is 4111 1111 1111 1112 a prime?",
        "On 01/02/2024 10 of 100 200 3000 came, or 1 005 123 456 789.",
        "Compare 2019 2020 2021 2022, 2020 2021 2022 2023 and 2014 2015 2016 2018.",
        "Order 123456789 has ISBN 978-0-306-40615-7 and part 1-123-45-6789-0.",
        "Social Security paid 1400000000 dollars. The cell count is 5000000.",
        "Is DE12 the code that they use here, or FY24 1200 1300 1400 1500?",
        "My password is expired. How do I reset my password? Is the password policy strict?",
        "Forgot your password: click the link. The password is 12 characters, 8-digit or less.",
        "The secret: patience. The token is 100% valid. Set max_tokens=100000 on pin 13.",
        "The bearer of the news; def login(password: str)",
    ],
)
def test_ordinary_numbers_stay(text):
    assert redacted(text) == text


@pytest.mark.parametrize(
    "piece",
    [
        *("1 ", "a", "a@", "+1", "token=", "sk-", "call ", "://a:", "4111 ", "001 ", "DE12 "),
        *("pw ", "pw:", 'pw:"', "pw for ", "pin>", "ssn no ", "123-45-", "Bearer ", "pw:“"),
    ],
)
def test_no_text_is_slow(piece):
    began = time.perf_counter()
    redacted(piece * (64_000 // len(piece)))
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


def test_a_cut_leaves_no_half_of_a_secret():
    for length in range(17_970, 18_000):
        text = f"sk-{'Ab1' * 2000} ".ljust(length) + "078-05-1120"
        assert (
            "078" not in to_entry(AuditRecord(question=text), Retention(text="all"), ())["question"]
        )
