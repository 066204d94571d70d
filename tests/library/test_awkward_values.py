"""Right values that a chat or a document gives in an awkward way, each beside a wrong one."""

import json

import pytest

from hallucibot_guard.checks.fields import check_fields
from hallucibot_guard.checks.reports import Report
from hallucibot_guard.checks.tools import check_calls
from hallucibot_guard.wire.calls import ToolCall
from hallucibot_guard.wire.exchange import Exchange
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.prompt import Prompt

CALLS = [
    ("call +47 912 34 567: 45 seats at 39 a month for a year", "quote", "amount", 21060, 21530),
    ("dinner was $186.40 plus 18% tip, split 4 ways", "pay", "amount", 54.99, 60),
    ("Bitte ein Drittel der Rechnung über 187,20 € an sie senden", "pay", "amount", 62.4, 71.3),
    ("I used 10 of the 31 days of my $49.00 plan", "credit", "amount", 33.19, 36.07),
    ("send him twelve fifty for coffee", "pay", "amount", 12.5, 17.25),
    ("3-7 Feb, at 92.50 EUR/night plus 2.20/night tax", "book", "total", 378.8, 387.8),
    ("my card ends in 4417", "freeze", "card_last4", "4417", "4471"),
    ("it is pi_3PqL8x2eZvKY", "refund", "intent", "pi_3PqL8x2eZvKY", "pi_3PqL9y7aBcDE"),
    ("use STAY25", "apply", "promo_code", "STAY25", "SORRY50"),
    ("import db from '../db.js'", "read", "path", "src/db.ts", "src/db.py"),
    ("star it", "modify", "label_ids", "STARRED", "Label_4471"),
    ("flight BA 0487", "status", "flight_number", "BA487", "BA478"),
    ("they look like js@a.example; add Anna Berg", "add", "to", "aberg@a.example", "li@a.example"),
    ("SendResetJob hangs", "read", "path", "app/jobs/send_reset_job.rb", "app/jobs/purge_job.rb"),
    ("use crate::retry::Backoff;", "read", "path", "src/retry.rs", "src/scheduler.rs"),
    ("we are in /srv/shop", "grep", "path", "/srv/shop/styles", "/srv/shop/styles/top_bar.css"),
    ("ask Stripe", "fetch", "url", "https://docs.stripe.com/refunds", "https://zen.example/a"),
]
FIELDS = [
    ("Analyst, 2017\u201320", "end_year", 2020, 2021),
    ("(US$ m) Revenue 4,812.3", "revenue", 4812300000, 4821300000),
    ("The budget is forty-five k", "budget", 45000, 54000),
    ("Meter 18,204 to 18,517", "consumption", 313, 331),
    ("About 850 sf", "area_sqm", 79, 580),
    ("The pay is £41,600 a year", "monthly_salary", 3466.67, 3646.67),
    ("Rent is $1,850 per month", "monthly_rent", 1850, 1580),
    ("£41,600 a year, or £20 hourly", "hourly_pay", 20, 26),
    ("Wednesday 20 January 2027: come fri, before 7", "on", "2027-01-22", "2027-01-26"),
    ("Bake at 220°C", "oven_f", 428, 202),
    ("Sort 20-45-77", "sort_code", "204577", "204757"),
    ("昭和55年4月12日", "dob", "1980-04-12", "1955-04-21"),
    ("Seen 1/14/27, again in 2 wks", "follow_up", "2027-01-28", "2027-02-09"),
    ("8 Feb 2027: we meet in a couple of weeks", "meeting", "2027-02-22", "2027-08-02"),
    ("Pay date 28 Jan 2027", "period_end", "2027-01-31", "2027-02-28"),
    ("SQ *BLUE BOTTLE COF", "merchant", "Blue Bottle Coffee", "Black Kettle Coffee"),
    ("C0STC0 WH0LESALE", "store", "Costco Wholesale", "Walmart"),
    ("Skills: k8s, JS", "skills", ["Kubernetes", "JavaScript"], ["Terraform"]),
    ("PMH: AFib. Dr Okonjo", "conditions", ["Atrial Fibrillation"], {"doctor": "Dr Lindqvist"}),
]


def call_fails(said, tool, arguments):
    body = {"messages": [{"role": "user", "content": said}], "functions": [{"name": tool}]}
    call = ToolCall("c", tool, json.dumps(arguments))
    return bool(check_calls([call], Exchange(Prompt.of(CHAT, body))).doubted)


@pytest.mark.parametrize(("said", "tool", "key", "right", "wrong"), CALLS)
def test_only_the_wrong_call_fails(said, tool, key, right, wrong):
    assert [call_fails(said, tool, {key: each}) for each in (right, wrong)] == [False, True]


@pytest.mark.parametrize(("source", "key", "right", "wrong"), FIELDS)
def test_only_the_wrong_field_fails(source, key, right, wrong):
    prompt = Prompt.asking(source)
    read = [check_fields([json.dumps({key: v})], prompt, Exchange(prompt)) for v in (right, wrong)]
    assert [bool(each.missing) for each in read] == [False, True]


def test_records_may_be_made_up_when_the_user_asks_for_that():
    row = {"email": "ann@a.example"}
    assert not call_fails("seed it with a fake customer", "insert_row", row)
    assert call_fails("seed it with a fake customer", "send_email", row)
    assert call_fails("add the new customer", "insert_row", row)


@pytest.mark.parametrize(
    ("tool", "result", "said", "is_false"),
    [
        ("cancel_order", '{"code": 409, "message": "Shipped"}', "It has been cancelled.", True),
        ("book_table", '{"available": false}', "I've reserved your table.", True),
        ("deploy", "429 Too Many Requests", "I've deployed it.", True),
        ("send_email", "550 5.1.1 mailbox unavailable", "Email sent!", True),
        ("create_ticket", 'Ticket 12 "Login error" created', "I've created ticket 12.", False),
    ],
)
def test_a_result_may_tell_of_failure_in_its_own_way(tool, result, said, is_false):
    call = {"id": "c", "function": {"name": tool, "arguments": "{}"}}
    messages = [
        {"role": "user", "content": "Please see to it."},
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": result},
    ]
    assert bool(Report(Exchange(Prompt.of(CHAT, {"messages": messages}))).faults(said)) == is_false
