import json
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from hallucibot_guard.audit import browsing
from support.gateway import ADMIN_KEY, BLOCK, KEY, OTHER_KEY, READER_KEY, RISKY, when_risky
from support.records import entry

TEAMS = {"a": {"keys": KEY, "reader_keys": [READER_KEY]}, "b": {"keys": OTHER_KEY}}


@pytest.fixture
def gateway(start, store_url):
    return start(when_risky(BLOCK), teams=TEAMS, admin_key=ADMIN_KEY, audit={"url": store_url})


def ask(gateway, path, key=ADMIN_KEY, body=None, **params):
    headers = {"authorization": f"Bearer {key}".strip()}
    method = "POST" if body else "GET"
    return gateway.http.request(
        method, f"/console{path}", params=params, headers=headers, json=body
    )


def test_a_team_key_opens_nothing_and_a_reader_only_its_team(gateway):
    gateway.services.store.write([own := entry(), other := entry(team="b", question="Theirs?")])
    pages = ["", "/api/overview", "/api/records", f"/api/records/{own['id']}", "/api/export"]
    for path in [*pages, "/api/impact", "/api/tune", "/api/gaps", "/api/session"]:
        assert [ask(gateway, path, key).status_code for key in ("", KEY, READER_KEY)] == [
            401,
            401,
            200,
        ]
        assert '"b"' not in ask(gateway, path, READER_KEY).text
    assert ask(gateway, "/api/records", READER_KEY, team="b").status_code == 403
    assert ask(gateway, f"/api/records/{other['id']}", READER_KEY).status_code == 404
    assert ask(gateway, "/api/labels", READER_KEY, {"id": own["id"], "wrong": 1}).status_code == 403
    trying = [
        ask(gateway, "/api/playground", READER_KEY, {"team": t, "question": RISKY}) for t in "ab"
    ]
    assert (trying[0].json()["record"]["rule"], trying[1].status_code) == ("risky", 404)


def test_the_link_works_once_and_its_cookie_is_no_use_to_another_site(start):
    gateway = start()
    link = f"{gateway.origin}/console?token={gateway.link.token}"
    with httpx.Client(base_url=gateway.origin, follow_redirects=True) as browser:
        assert browser.get("/console?token=guess").status_code == 401
        assert browser.get(link).status_code == 200
        assert browser.get("/console/api/records").status_code == 200
        assert browser.post("/console/api/labels", json={"id": "x", "wrong": 1}).status_code == 401
    assert httpx.get(link, follow_redirects=True).status_code == 401


def test_pages_and_filters_lose_and_repeat_nothing(gateway, monkeypatch):
    monkeypatch.setattr(browsing, "STRIDE", 40)
    monkeypatch.setattr(browsing, "SEARCH_SECONDS", 0)
    now = datetime.now(UTC)
    written = [
        entry(
            time=now - timedelta(hours=n // 7),
            risk=n / 200,
            user=f"u{n % 2}",
            question=f"100% of {n}",
        )
        for n in range(200)
    ]
    gateway.services.store.write(written)

    def found(**filters):
        page, ids = {"next": ""}, []
        while page["next"] is not None:
            page = ask(gateway, "/api/records", after=page["next"], **filters).json()
            ids += [each["id"] for each in page["records"]]
        return sorted(ids)

    def ids(chosen):
        return sorted(each["id"] for each in chosen)

    assert found() == ids(written)
    assert found(user="u1", min_risk=0.5) == ids(written[101::2])
    assert found(text="% OF 199") == ids(written[199:]) and found(text="1_0") == []
    assert found(since="30m") == ids(written[:7]) and found(action="block") == []
    lines = ask(gateway, "/api/export", format="jsonl", max_risk=0.1).text.splitlines()
    assert ids(map(json.loads, lines)) == ids(written[:21])
    for bad in ({"min_risk": "high"}, {"since": "March"}, {"after": "x"}, {"colour": "red"}):
        assert ask(gateway, "/api/records", **bad).status_code == 400


def test_an_answer_s_risk_is_listed_filtered_and_shown(gateway):
    verdict = {"by": "auto", "attempt": 1, "status": "checked", "verdict": "fail"}
    verdict |= {"score": 0.8, "raw_score": 0.8, "doubted": [{"text": "1931", "at": None}]}
    gateway.services.store.write([own := entry(answer_risk=0.8, verdicts=[verdict]), entry()])
    (listed,) = ask(gateway, "/api/records", min_answer_risk=0.5).json()["records"]
    (attempt,) = ask(gateway, f"/api/records/{own['id']}").json()["attempts"]
    assert listed["answer_risk"] == attempt["answer_risk"] == attempt["checks"][0]["score"] == 0.8


def test_the_overview_adds_up_and_keeps_done_apart_from_would(gateway):
    failed = [{"by": "citations", "attempt": 1, "status": "checked", "verdict": "fail"}]
    blocks = {"decided": "block", "rule": "r"}
    gateway.services.store.write(
        [
            entry(risk=0.0999, timings_ms={"score": 2, "upstream": 900}, verdicts=failed),
            entry(risk=1.0, mode="shadow", time=datetime.now(UTC) - timedelta(days=3), **blocks),
            entry(risk=0.9, action="block", status=400, **blocks),
            entry(risk=0.1, team="b", action="rewrite", decided="rewrite", extra_tokens=40),
            entry(decided="rewrite", timings_ms={"act": 3, "check": 70, "deferred": 70}),
            entry(status=500, extra_cost=0.5),
            entry(action="relay", status=502),
        ]
    )
    found = ask(gateway, "/api/overview").json()
    assert found["total"] == {
        "requests": 6,
        "outcomes": {"pass": 3, "block": 1, "rewrite": 1, "failed": 1},
        **{"done": {"block": 1, "rewrite": 1}, "acted": 2, "would": {"block": 1}, "would_act": 1},
        **{"verdicts": {"fail": 1}, "mended": 0, "guard_failed": 0},
        **{"risk": [1, 1, 0, 0, 0, 0, 0, 0, 0, 2], "ms": 0.83},
        **{"tokens": 40, "cost": 0.5, "unpriced": 1},
    }
    (rule,) = found["rules"]
    assert (rule["done"], rule["would"]) == ({"block": 1}, {"block": 1})
    assert found["relayed"] == {"requests": 1, "failed": 1}
    assert sum(each["requests"] for each in found["series"]) == 6
    assert ask(gateway, "/api/overview", team="a", since="1d").json()["total"]["requests"] == 4


SPELLINGS = [
    ("Где находится Москва?", "  где   НАХОДИТСЯ "),
    ("Η ΟΔΟΣ είναι κλειστή", "οδος ΕΊΝΑΙ"),  # noqa: RUF001
    ("Wie heißt die Straße?", "STRASSE"),
    ("Un cafe\u0301 à\nÉvry", "CAFÉ À évry"),
    ("İstanbul nerede?", "istanbul"),
    ("東京 [a*b?] 50%_\\", "東京 [A*B?] 50%_\\"),
    ("It\u2019s a/b (c)", "it's A/B (c)"),
]


def test_search_ignores_case_in_every_script_and_stray_spaces(gateway):
    gateway.services.store.write([entry(question=text) for text, _ in SPELLINGS])

    def found(text):
        return [
            each["question"] for each in ask(gateway, "/api/records", text=text).json()["records"]
        ]

    assert [found(typed) for _, typed in SPELLINGS] == [[text] for text, _ in SPELLINGS]
    assert found("где Москва") == found("東*") == found("W_e") == []
