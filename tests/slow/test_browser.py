"""The console in headless Chromium."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from hallucibot_guard.audit.labels import labels_of
from hallucibot_guard.audit.record import Candidate
from support.gateway import ADMIN_KEY, BLOCK, RISKY, chat, when_risky
from support.records import entry

pytestmark = pytest.mark.slow
MARKUP = "\"'><img src=x onerror=alert(1)><script>alert(2)</script><b>{{7*7}}</b>"


@pytest.fixture
def page():
    program = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not program:
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        page, troubles = playwright.chromium.launch(executable_path=program).new_page(), []
        page.on("dialog", troubles.append)
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("request", lambda r: "/console" in r.url or troubles.append(r.url))
        page.on("console", lambda m: "Content Security" in m.text and troubles.append(m.text))
        yield page
        assert troubles == []


def test_signing_in_reading_marking_exporting_and_trying(start, page):
    gateway = start(when_risky(BLOCK), admin_key=ADMIN_KEY)
    gateway.post(chat(f"{RISKY} {MARKUP}", user=MARKUP, model=MARKUP))
    doubts = [{"text": f"Doubted {MARKUP}", "score": 0.9, "at": [0, 9]}]
    full = entry(
        **dict.fromkeys(("team", "user", "rule", "note", "answer"), MARKUP),
        **{"action": "rewrite", "risk": 0.7, "question": f"Who won {MARKUP}"},
        rewritten_question=f"Who lost {MARKUP}",
        candidates=[Candidate(f"Candidate {MARKUP}", 0.4, MARKUP)],
        passages=[{"id": MARKUP, "title": MARKUP, "text": f"Passage {MARKUP}"}],
        verdicts=[
            {
                "by": "grounding",
                "attempt": 1,
                "status": "checked",
                "verdict": "fail",
                "doubted": doubts,
            }
        ],
    )
    gateway.services.store.write([full, *(entry(user="many") for _ in range(60))])

    page.goto(f"{gateway.origin}/console")
    for key in ("guess", ADMIN_KEY):
        page.get_by_label("Key").fill(key)
        page.get_by_role("button", name="Sign in").click()
        expect(
            page.get_by_text("does not open" if key == "guess" else "Distribution of risk")
        ).to_be_visible()
    expect(page.locator(".tile strong").first).to_have_text("62")
    expect(page.get_by_role("link", name=MARKUP)).to_have_count(2)

    page.get_by_role("link", name="Audit").click()
    page.get_by_role("link", name="Older").click()
    expect(page.locator(".records tbody tr")).to_have_count(12)
    page.get_by_label("Text").fill(f"won {MARKUP}")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".records tbody tr")).to_have_count(1)
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    assert Path(download.value.path()).read_text().count("\n") == 2

    page.locator(".records tbody tr").click()
    expect(page.locator("del")).to_have_text("won")
    expect(page.locator("ins")).to_have_text("lost")
    for kind in ("Candidate", "Passage", "Doubted"):
        expect(page.get_by_text(f"{kind} {MARKUP}", exact=True)).to_be_visible()
    expect(page.locator("main img, main script, dialog img, dialog b")).to_have_count(0)
    page.get_by_role("button", name="Wrong").click()
    expect(page.get_by_role("button", name="Wrong", pressed=True)).to_be_visible()
    assert labels_of(gateway.services.store, [full["id"]])[full["id"]]["wrong"]
    page.get_by_role("button", name="Close").click()

    page.get_by_role("link", name="Playground").click()
    page.get_by_label("Question").fill(RISKY)
    page.get_by_role("button", name="Score").click()
    expect(page.locator(".decision")).to_contain_text("blockRule risky")
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Key")).to_be_visible()


def test_the_printed_link_opens_an_empty_console(start, page):
    gateway = start()
    page.goto(f"{gateway.origin}/console?token={gateway.link.token}")
    expect(page.get_by_text("No requests in this time")).to_be_visible()
    assert "token" not in page.url
