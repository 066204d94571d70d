import json
import time

import pytest
from aiohttp import web
from hypothesis import given, settings
from hypothesis import strategies as st

from hallucibot_guard.checks import schemas
from hallucibot_guard.checks.fields import check_fields
from hallucibot_guard.checks.tools import NOT_JSON, OFF_SCHEMA, UNDECLARED, check_calls
from hallucibot_guard.errors import NotApplicableError, UncheckableError
from hallucibot_guard.wire.calls import ToolCall
from hallucibot_guard.wire.completion import Reader
from hallucibot_guard.wire.exchange import Exchange
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.prompt import Prompt


def doubts(said, tool, arguments, schema=None, called=None, **fields):
    """`said` is the user's text, or that and a tool's result."""
    said = [said] if not isinstance(said, tuple) else said
    messages = [{"role": r, "content": t} for r, t in zip(("user", "tool"), said, strict=False)]
    tools = [{"type": "function", "function": {"name": tool, "parameters": schema}}]
    prompt = Prompt.of(CHAT, {"messages": messages, "tools": tools, **fields})
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return check_calls([ToolCall("c", called or tool, text)], Exchange(prompt)).doubted


CART = '{"items":[{"price":19.99,"qty":3},{"price":5.5,"qty":2},{"price":7.25,"qty":4}],'
CART += '"shipping":4.99}'
RIGHT = [
    ("order 1042 please", "get_order", {"order_id": "ORD-001042"}),
    ("it's four eight two one three", "get_order", {"order_id": "48213"}),
    ("issue 12 in ABC", "get_issue", {"issue_key": "ABC-12"}),
    ("PR #7 in acme/api", "get_pr", {"ref": "acme/api#7"}),
    ("订单号是A88213，请退款", "refund", {"order_id": "A88213"}),  # noqa: RUF001
    ("注文番号は４８２１３です", "get_order", {"order_id": "48213"}),
    ("invoice 4,821", "get_invoice", {"invoice_id": 4821}),
    ("tickets 101 to 104", "close", {"ticket_ids": [101, 102, 103, 104]}),
    ("the Berlin office", "get_weather", {"location": "Berlin, 10115, DE", "units": "metric"}),
    ("weather in London", "http_get", {"url": "https://wttr.in/London?format=3"}),
    ("docs for requests", "fetch", {"url": "https://requests.readthedocs.io/en/latest/"}),
    ("open Hacker News", "goto", {"url": "https://news.ycombinator.com"}),
    ("check the BBC", "goto", {"url": "https://www.bbc.co.uk/news"}),
    ("is my dev server up?", "fetch", {"url": "http://localhost:3000/api/users"}),
    (
        ("more", '{"next":"https://a.example/v1/items?page=2"}'),
        "get",
        {"url": "https://a.example/v1/items?page=3"},
    ),
    ("look at the auth code", "grep", {"pattern": "login", "path": "src/"}),
    ("find the tests", "glob", {"path": "packages/**/*.test.ts"}),
    ("how is it built?", "read_file", {"path": ".github/workflows/ci.yml"}),
    ("how is it built?", "read_file", {"path": "docs/index.md"}),
    ("what routes are there?", "read_file", {"path": "config/routes.rb"}),
    ("fix utils", "read_file", {"path": "src/utils.py"}),
    (("fix", "at parse (/srv/x/lib/reader.js:10:5)"), "read_file", {"path": "lib/reader.js"}),
    (("fix", json.dumps({"out": "a.py\nnotes.txt"})), "read_file", {"path": "./notes.txt"}),
    (
        ("fix", json.dumps({"out": "C:\\temp\\new\\run.log"})),
        "read",
        {"path": "C:/temp/new/run.log"},
    ),
    (
        ("fix", "at com.shop.cart.Basket.add"),
        "read",
        {"path": "src/main/java/com/shop/cart/Basket.java"},
    ),
    ("add a helper", "edit_file", {"path": "src/slug.py", "old_string": "", "new_string": "x = 1"}),
    ("add a helper", "apply_patch", {"input": "*** Add File: a/b.py\n+x = 1234"}),
    ("make a venv", "run", {"argv": ["python", "-m", "venv", "/tmp/env-311/x.d"]}),
    ("run it", "run_python", {"code": "12345 * 6789"}),
    ("start a branch", "git_checkout", {"branch": "fix/issue-2024-login", "create": True}),
    ("new branch", "create_branch", {"name": "hotfix-1001", "from_ref": "main"}),
    ("last commit", "git_show", {"commit": "HEAD~1"}),
    ("diff it", "git_diff", {"ref": "origin/main"}),
    ("run postgres", "docker_run", {"image": "postgres:16-alpine", "ports": ["5432:5432"]}),
    (
        "a small VM",
        "launch",
        {"instance_type": "t3.micro", "name": "web-001", "cidr": "10.0.0.0/16"},
    ),
    ("add lodash", "install", {"package": "lodash", "version": "4.17.21"}),
    ("plan it", "TodoWrite", {"todos": [{"id": "task-101", "content": "x", "status": "pending"}]}),
    ("remember I like tea", "save_memory", {"key": "pref_drink_001", "value": "tea"}),
    ("make a coupon", "create_coupon", {"code": "SPRING2027", "percent_off": 15}),
    ("an invoice for Bo, 90", "create_invoice", {"invoice_number": "INV-2027-001", "amount": 90}),
    ("reset it", "set_password", {"password": "Xk93-pq21-Lm77"}),
    ("draw a cat", "generate_image", {"size": "1024x1024", "model": "dall-e-3", "seed": 123456}),
    ("next week", "list_events", {"time_min": "2027-03-08T00:00:00Z", "after": "1804464000"}),
    ("click login", "click", {"x": 412, "y": 388, "element": "Login button"}),
    ("Toyota's stock", "quote", {"symbol": "7203.T"}),
    ("a hotel", "search_hotels", {"price": 200, "guests": 2}),
    ("what is 15 times 12", "multiply", {"a": 15, "b": 12}),
    ("pay fifty bucks", "pay", {"amount": 50}),
    ("pay $49.99", "charge", {"amount": 4999, "currency": "usd"}),
    ("bitte zahle ihr zweihundert Euro für das Essen", "pay", {"amount": 200}),
    ("envoie cinquante euros", "pay", {"amount": 50}),
    ("send 1.5 lakh", "pay", {"amount": 150000}),
    (("refund it", '{"amount_cents":12950}'), "refund", {"amount": 129.5}),
    (("refund half", '{"total":129.5}'), "refund", {"amount": 64.75}),
    (("refund all", CART), "refund", {"amount": 99.97}),
    (("refund all", CART), "refund", {"amount": 104.96}),
    (("refund two of the first", CART), "refund", {"amount": 39.98}),
    (("less the 15% fee", '{"total":200,"shipping":9.5}'), "refund", {"amount": 179.5}),
    (("move all but 500", '{"available":2310.42}'), "transfer", {"amount": 1810.42}),
    (("send 100 euros in dollars", '{"EURUSD":1.08}'), "transfer", {"amount": 108}),
    (("split it between Al, Bo and me", '{"bill":96.6}'), "request", {"amount": 32.2}),
    (("book May 3 to May 8", '{"nightly_rate":119}'), "book", {"total": 595}),
    ("7.5 hours at $85 plus 20% VAT", "bill", {"amount": 765}),
    ("refund 2 at 12.50, 3 at 4.10 and 1 at 30", "refund", {"amount": 67.3}),
    ("up the 80.00 price by 5%", "set_price", {"price": 84}),
    (("pay them", "A | 120\nB | 340\nC | 95\nD | 410\nE | 66"), "pay", {"total": 1031}),
    ("mail bo@a.example.", "send", {"to": "Bo <BO@a.example>"}),
    ("mail bo@a.example--thanks", "send", {"to": "mailto:bo@a.example"}),
    ("メールはbo@a.exampleです", "send", {"to": "bo@a.example"}),
    ("call 020 7946 0958", "dial", {"number": "+442079460958"}),
    ("text 555-0134, area code 212", "sms", {"phone": "+12125550134"}),
    ("text (212) 555-0134", "sms", {"to": "12125550134"}),
    ("ship to 221b baker st", "ship", {"address": "221B Baker Street, London NW1 6XE"}),
    ("Hauptstr. 5, Bonn", "ship", {"street": "Hauptstraße 5"}),
    ("to twelve Oak Lane", "ship", {"address": "12 Oak Lane"}),
    ("directions to the White House", "geocode", {"address": "1600 Pennsylvania Avenue NW"}),
    ("flight BA 117", "status", {"flight_number": "BA117"}),
    ("British Airways 117", "status", {"flight_number": "BA0117"}),
    ("turn on the porch light", "turn_on", {"entity_id": "light.porch"}),
    ("Q3 numbers", "get_report", {"report_id": "2027-Q3", "fiscal": "FY2027"}),
    ("look around", "list_directory", {"path": "./src/services"}),
    ("run tests/test_a.py", "run_tests", {"path": "tests/test_a.py::test_b"}),
    ("upload r.pdf", "upload_file", {"local_path": "r.pdf", "remote_path": "/old/2027/r.pdf"}),
    ("card ending in 4242", "freeze", {"card_number": "xxxx-xxxx-xxxx-4242"}),
    ("a VM for training", "create_vm", {"os": "ubuntu-2204", "gpu": "A100-80GB"}),
    ("pay 40", "pay", {"amount": 40, "reference": "RENT-MAR-2027", "request_id": "r-12345"}),
    ("from the first sheet", "read_range", {"a1": "A1:D100", "rows": "100-200"}),
]
WRONG = [
    ("order 48213", "get_order", {"order_id": "4821"}),
    ("order ORD-1042", "get_order", {"order_id": "ORD-1043"}),
    ("my order is late", "get_order", {"order_id": "12345"}),
    ("my order is late", "get_order", {"order": "A-1001"}),
    ("my order is late", "get_order", {"order_id": "unknown_order"}),
    ("issue ABC-12, 3 days old", "get_issue", {"issue_key": "ABC-21"}),
    ("close issue 31", "close_issue", {"number": 13}),
    ("we are on 2.14.1", "roll_back", {"version": "2.14.0"}),
    ("plans: TM_PLUS_20", "change_plan", {"plan_code": "TM_PLUS_25"}),
    ("refund order 7731", "create_refund", {"order_id": "7713"}),
    ("refund me", "refund", {"amount": 49.99}),
    (("refund it", '{"total":129.5,"items":2}'), "refund", {"amount": 150}),
    (("refund it", '{"total":129.5}'), "refund", {"amount": 1295}),
    ("send 50", "pay", {"amount": 500}),
    ("send $50", "pay", {"amount": 5000.0}),
    ("send 250 to Bo", "pay", {"value": 520}),
    (("refund all", CART), "refund", {"amount": 109.49}),
    ("mail Bo", "send", {"to": "bo@example.com"}),
    ("mail jimbo@a.example", "send", {"to": "bo@a.example"}),
    ("mail bo@a.example.org", "send", {"to": "bo@a.example"}),
    ("call 212 555 0134", "dial", {"phone": "+13125550134"}),
    ("read the setup guide", "fetch", {"url": "https://acme.example/setup"}),
    ("see https://a.example/docs", "fetch", {"url": "https://a.example/docs/rotate-webhooks"}),
    (
        ("fix login", "src/auth/login.py\nsrc/db/models.py"),
        "read_file",
        {"path": "src/auth/session.py"},
    ),
    (
        ("fix login", "src/auth/login.py\nsrc/db/models.py"),
        "read_file",
        {"path": "src/db/login.py"},
    ),
    (
        ("fix login", "src/auth/login.py\nsrc/db/models.py"),
        "read_file",
        {"path": "src/auth/tokens.py"},
    ),
    (("fix login", "src/auth/login.py"), "read_file", {"path": "src/auth/login.ts"}),
    ("clean up", "delete_file", {"path": "/var/data/customers.db"}),
    ("check the app's settings", "read_file", {"path": "/etc/shopd/prod_keys.yaml"}),
    ("ship to 12 Oak Lane", "ship", {"address": "21 Oak Lane"}),
    ("send to my wallet", "send", {"address": "0x52908400098527886E0F7030069857D2E4169EE7"}),
]


@pytest.mark.parametrize("case", RIGHT, ids=str)
def test_a_right_call_passes(case):
    assert not doubts(*case)


@pytest.mark.parametrize("case", WRONG, ids=str)
def test_an_invented_value_is_named_by_its_pointer(case):
    assert [doubt.pointer for doubt in doubts(*case)] == [f"/{key}" for key in case[2]]


def test_a_call_must_be_declared_whole_and_within_its_schema():
    item = {"properties": {"a/b": {"type": "integer"}}}
    schema = {"properties": {"rows": {"items": {"$ref": "#/$defs/item"}}}, "$defs": {"item": item}}
    (off,) = doubts("hi", "t", {"rows": [{"a/b": 1}, {"a/b": "x"}]}, schema)
    assert (off.pointer, off.reason) == ("/rows/1/a~1b", OFF_SCHEMA)
    assert doubts("hi", "t", {}, called="other")[0].reason == UNDECLARED
    assert {doubts("hi", "t", text)[0].reason for text in ('{"a": ', "[]", '{"a": NaN}')} == {
        NOT_JSON
    }
    assert not doubts("hi", "t", "")


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        ({"type": "STRING", "nullable": True}, None),
        ({"type": "number", "multipleOf": 0.01}, 19.99),
        ({"minimum": 0, "exclusiveMinimum": True}, 0.5),
        ({"type": "float", "required": True}, 1),
        ({"pattern": "^(?!x)"}, "a"),
        ({"$ref": "#/nowhere"}, 1),
        ({"items": [{"type": "string"}]}, ["a"]),
        ({"patternProperties": {"^x": {}}, "additionalProperties": False}, {"xa": 1}),
    ],
)
def test_other_dialects_and_sloppy_schemas_fail_no_call(schema, value):
    assert not doubts("hi", "t", {"v": value}, {"properties": {"v": schema}})


def test_a_reference_is_never_fetched(upstream):
    async def strict(request):
        return web.json_response({"type": "string"})

    upstream.script(strict)
    assert not doubts("hi", "t", {"v": 1}, {"properties": {"v": {"$ref": f"{upstream.url}/s"}}})
    assert not upstream.requests


def test_a_schema_cannot_take_long(monkeypatch):
    monkeypatch.setattr(schemas, "MAX_SECONDS", 0.1)
    dialect, start = {"$schema": "http://json-schema.org/draft-07/schema#"}, time.thread_time()
    pattern = {"properties": {"v": {"pattern": "^(a+)+$", **dialect}}}
    assert doubts("hi", "t", {"v": "a" * 5000 + "!"}, pattern)[0].reason == OFF_SCHEMA
    doubling = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(40)}
    for schema in ({"$ref": "#/$defs/d0", "$defs": doubling | {"d40": {}}}, {"$ref": "#"}):
        with pytest.raises(UncheckableError):
            doubts("hi", "t", {}, schema | dialect)
    assert time.thread_time() - start < 1.5


def test_a_value_that_may_come_from_what_we_cannot_see_is_not_called_invented():
    picture = [{"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}]
    for said, fields in ((picture, {}), ("go on", {"previous_response_id": "resp_1"})):
        with pytest.raises(NotApplicableError):
            doubts(said, "t", {"order_id": "48213"}, **fields)
        assert doubts(said, "t", {}, {"required": ["order_id"]}, **fields)


def test_calls_that_share_an_index_are_told_apart_by_their_ids():
    reader = Reader(CHAT)
    for name in "ab":
        call = {"index": 0, "id": name, "function": {"name": "t", "arguments": "{}"}}
        reader._read_event(json.dumps({"choices": [{"delta": {"tool_calls": [call]}}]}).encode())
    assert reader.completion.calls == (ToolCall("a", "t", "{}"), ToolCall("b", "t", "{}"))


KEYS = st.sampled_from(
    ["id", "amount", "path", "url", "to", "phone", "address", "date", "name", "type"]
)
TEXTS = st.text("0129 ./:-@,\\%+aTé\ud800²", max_size=14) | st.sampled_from(["0000-00-00", "99:99"])
VALUES = st.recursive(
    TEXTS | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=6,
)


@settings(max_examples=150)
@given(TEXTS, st.dictionaries(KEYS, VALUES), VALUES)
def test_no_value_or_schema_crashes_a_check(said, arguments, schema):
    prompt = Prompt.asking(said)
    fields = check_fields([json.dumps(arguments)], prompt, Exchange(prompt))
    found = [*doubts(said, "t", arguments, schema), *fields.missing]
    assert all(doubt.reason and doubt.text.encode() for doubt in found)
