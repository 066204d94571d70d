"""The console in headless Chromium. Any script error fails a test, and so does axe-core."""

import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from hallucibot_guard.audit.labels import labels_of
from support.gateway import ADMIN_KEY, EASY, READER_KEY, chat
from support.records import entry
from support.traffic import ASKED, MARKUP, REPAIRED, WRONG, send_all, start_busy

pytestmark = pytest.mark.slow
AXE_FOLDER = Path(__file__).parents[2] / ".venv-axe"
PAGES = ("overview", "audit", "review", "impact", "tune", "gaps", "playground")
EVERYTHING = {"text": "all", "answers": True}
ROWS = ".records tbody tr"
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def axe():
    script = AXE_FOLDER / "node_modules/axe-core/axe.min.js"
    if not script.exists():
        if not shutil.which("npm"):
            pytest.skip("needs npm, to install axe-core")
        quiet = ("--silent", "--no-audit", "--no-fund")
        subprocess.run(["npm", "install", *quiet, "--prefix", AXE_FOLDER, "axe-core@4"], check=True)
    return script.read_text()


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    page, troubles = browser.new_page(permissions=["clipboard-read", "clipboard-write"]), []
    page.on("dialog", troubles.append)
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("request", lambda r: "/console" in r.url or "blob:" in r.url or troubles.append(r.url))
    page.on("console", lambda m: "Content Security" in m.text and troubles.append(m.text))
    yield page
    page.close()
    assert troubles == []


def sign_in(page, key=ADMIN_KEY):
    page.get_by_label("Key", exact=True).fill(key)
    page.get_by_role("button", name="Sign in").click()


def enter(page, gateway, place="overview", key=ADMIN_KEY):
    page.goto(f"{gateway.origin}/console#{place}")
    sign_in(page, key)
    expect(page.locator("nav")).to_be_visible()


def visit(page, place):
    """A page that cannot be drawn says so in an alert, which therefore fails the test too."""
    page.evaluate(
        """(hash) => new Promise((done) => {
            addEventListener("hashchange", done, { once: true });
            if (location.hash === hash) dispatchEvent(new Event("hashchange"));
            else location.hash = hash;
        }).then(() => null)""",
        f"#{place}",
    )
    page.wait_for_selector("main[aria-busy=false]")
    assert page.get_by_role("alert").all_inner_texts() == [], place
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), place
    text = page.inner_text("main")
    assert [word for word in ("undefined", "NaN", "[object", "null") if word in text] == [], place
    expect(page.locator("main img, main script")).to_have_count(0)
    return text


def faults(page, axe):
    if not page.evaluate("'axe' in window"):
        page.evaluate(axe)
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then((all) => all.violations)")
    return [(each["id"], each["nodes"][0]["html"][:200]) for each in found]


def test_every_page_and_record_under_default_settings(start, upstream, page, axe):
    gateway = start_busy(start, upstream)
    ids = send_all(gateway)
    page.goto(f"{gateway.origin}/console")
    sign_in(page, "guess")
    expect(page.get_by_text("does not open")).to_be_visible()
    assert faults(page, axe) == []
    page.evaluate("document.querySelector('main').append(document.createElement('button'))")
    assert [name for name, _ in faults(page, axe)] == ["button-name"]
    sign_in(page)
    texts = {}
    for name in PAGES:
        texts[name] = visit(page, name)
        assert faults(page, axe) == [], name
    texts |= {name: visit(page, f"record?id={own}") for name, own in ids.items()}
    said = {
        "overview": ["Would block 1", "1 relayed call", "1 ended in an error", "not looked up"],
        "audit": ["Failed, HTTP 500", "Would block", "Text not kept"],
        "review": ["Answers are not kept"],
        "impact": ["Too few labels"],
        "cited": ["Check failed", "audit.answers: true", "Refunds take nine days."],
        "twice": ["Reworded", "The second answer", "shadow mode", "candidate"],
        "bound": ["baseline"],
        "blocked": [MARKUP],
        "broken": ["An error, HTTP 500"],
        "call": ["lookup"],
    }
    assert [(name, word) for name in said for word in said[name] if word not in texts[name]] == []


def test_kept_text_is_marked_in_place_on_a_dark_phone(start, upstream, page, axe):
    gateway = start_busy(start, upstream, audit=EVERYTHING)
    ids = send_all(gateway)
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    enter(page, gateway)
    tried = f"playground?question={ASKED['repaired']}"
    for place in (*PAGES[:-1], tried, "audit?range=dates", f"record?id={ids['repaired']}"):
        visit(page, place)
        assert faults(page, axe) == [], place
    finding = page.locator(".finding").first
    expect(finding.locator("mark")).to_contain_text("forty")
    expect(finding.locator(".source")).to_contain_text("Refunds take nine days.")
    for own in ids.values():
        visit(page, f"record?id={own}")
    visit(page, f"record?id={ids['cited']}")
    expect(page.locator(".quote mark").first).to_have_text("[1, 7]")


@pytest.mark.parametrize("version", [1, 2, 3])
def test_the_records_of_an_older_store_open(start, page, version):
    script = Path(__file__).parents[1] / f"library/audit_schema_{version}.sql"
    with closing(sqlite3.connect("audit.db")) as database:
        database.executescript(script.read_text())
    gateway = start(admin_key=ADMIN_KEY)
    enter(page, gateway)
    for name in ("overview", "impact", "audit"):
        assert not re.search("No record|No requests", visit(page, f"{name}?range=all"))
    for each in gateway.records():
        assert each["id"] in visit(page, f"record?id={each['id']}")


def test_filters_live_in_the_url_and_keep_the_focus(start, upstream, page):
    gateway = start_busy(start, upstream)
    gateway.services.store.write(
        [entry(action=name, user="many") for name in ["pass"] * 58 + ["x", "y"]]
    )
    ids = send_all(gateway)
    page.clock.install()
    enter(page, gateway, "audit?user=many")
    page.get_by_role("link", name="Older").click()
    expect(page.locator(ROWS)).to_have_count(10)
    page.go_back()
    colour = "(all) => all.map((each) => getComputedStyle(each).color)"
    expect(page.locator("[data-kind=plugin]")).to_have_count(2)
    assert len(set(page.locator("[data-kind=plugin]").evaluate_all(colour))) == 2

    page.get_by_label("User or session").fill("")
    page.get_by_label("Blocked").check()
    page.get_by_label("Reworded").check()
    expect(page.locator(ROWS)).to_have_count(3)
    expect(page.get_by_label("Reworded")).to_be_focused()
    page.go_back()
    expect(page.locator(ROWS)).to_have_count(2)
    expect(page.get_by_label("Reworded")).not_to_be_checked()
    page.reload()
    expect(page.locator(ROWS)).to_have_count(2)
    gateway.post(chat("Which dosage?"))
    page.clock.fast_forward(20_000)
    expect(page.locator(ROWS)).to_have_count(3)

    page.locator(ROWS).nth(1).locator("td").nth(3).click()
    expect(page.get_by_text(ids["bound"], exact=True)).to_be_visible()
    page.go_back()
    expect(page.locator(ROWS).nth(1).get_by_role("link")).to_be_focused()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export CSV").click()
    assert Path(download.value.path()).read_text().count("\n") == 4


def test_reviewing_by_keyboard_tuning_and_trying(start, upstream, page):
    gateway = start_busy(start, upstream, audit=EVERYTHING)
    own = gateway.record(gateway.post(chat(ASKED["repaired"])))["id"]
    enter(page, gateway, "review")
    for shown, key in ((WRONG, "w"), (REPAIRED, "w"), ("Nothing is left", "u"), (WRONG, "w")):
        expect(page.get_by_text(shown)).to_be_visible()
        page.keyboard.press(key)
    expect(page.get_by_text(REPAIRED)).to_be_visible()
    page.keyboard.press("r")
    expect(page.get_by_text("Nothing is left")).to_be_visible()
    label = labels_of(gateway.services.store, [own])[own]
    assert (label["first_wrong"], label["wrong"]) == (True, False)
    assert "1 then came out right" in visit(page, "impact")
    visit(page, f"record?id={own}")
    page.get_by_role("button", name="Remove the label").click()
    expect(page.get_by_role("button", pressed=True)).to_have_count(0)

    gateway.post(chat(EASY))
    visit(page, "tune?threshold=risk:risky")
    page.get_by_label("New threshold").fill("0.02")
    expect(page.get_by_text("1 request would newly be flagged")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Copy the YAML").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert "at_least: 0.02" in page.evaluate("navigator.clipboard.readText()")

    visit(page, "playground")
    page.get_by_label("Question, or").fill(ASKED["repaired"])
    page.get_by_role("button", name="Ask the LLM too").click()
    for side, text in (("Without the guard", WRONG), ("With the guard", REPAIRED)):
        expect(page.locator(".card", has_text=side)).to_contain_text(text)
    asked = len(upstream.requests)
    page.reload()
    expect(page.locator(".decision")).to_contain_text("Escalated")
    assert len(upstream.requests) == asked


def test_each_mishap_says_what_happened(start, upstream, page):
    gateway = start_busy(start, upstream)
    enter(page, gateway, "audit?action=block", READER_KEY)
    page.route("**/api/export*", lambda route: route.abort())
    page.get_by_role("button", name="Export CSV").click()
    expect(page.get_by_role("alert")).to_contain_text("The export failed, and no file was saved")

    page.context.clear_cookies()
    page.get_by_label("Warned").check()
    expect(page.get_by_text("Your sign-in has ended")).to_be_visible()
    Path("policy.yaml").write_text("rules: [{name: x, action: blok}]")
    while not gateway.services.refused_edit:
        page.wait_for_timeout(100)
    sign_in(page)
    expect(page.get_by_label("Warned")).to_be_checked()
    expect(page.get_by_role("alert")).to_contain_text("blok")
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Key", exact=True)).to_be_visible()
    expect(page.get_by_text("has ended")).to_have_count(0)


def test_the_printed_link_opens_an_empty_console_once(start, page):
    gateway = start()
    page.goto(link := f"{gateway.origin}/console?token={gateway.link.token}")
    expect(page.get_by_text("No requests in this time")).to_be_visible()
    assert "token" not in page.url
    for name in PAGES:
        visit(page, name)
    page.context.clear_cookies()
    page.goto(link)
    expect(page.get_by_text("link no longer works")).to_be_visible()
    expect(page.get_by_text("Restart the gateway for a new one")).to_be_visible()
