"""How long each page of the console waits for a real gateway, on a store of made-up records.

Usage: python benchmarks/console.py DATABASE_URL [RECORDS]

An empty store is filled first, with a million records of 30 days. It exits with 1 if any reply
takes a second or more.
"""

import json
import random
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import sqlalchemy as sa

from hallucibot_gateway.demo.processes import free_port, running
from hallucibot_guard.audit.entry import Retention, timestamp, to_entry
from hallucibot_guard.audit.labels import put_labels
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.audit.store import AuditStore, Filter
from hallucibot_guard.audit.tables import Timestamp, records
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.onnx import OnnxScorer

DAYS, TEAMS, PATTERNS, LABELS, KEY = 30, 5, 4000, 3000, "benchmark-admin-key"
RULES = [
    {"name": "trial", "mode": "shadow", "when": {"risk": {"at_least": 0.8}}, "action": "block"},
    {"name": "risky", "when": {"risk": {"at_least": 0.6}}, "action": "escalate", "model": "big"},
    {"name": "checked", "action": "pass", "check": {"by": "judge", "on_fail": {"action": "warn"}}},
]
ASKED = ("Who founded", "When did we stop selling", "What does it cost to repair", "Where is")
THINGS = ("Acme", "the Nile", "model X", "Wiperti abbey", "the blue kettle", "our Lyon branch")


def pattern(dice: random.Random, scorer: OnnxScorer, number: int) -> dict:
    question = f"{dice.choice(ASKED)} {dice.choice(THINGS)} {dice.choice(['', number])}?"
    found, team = scorer.predict(Question(question), "m"), dice.randrange(TEAMS)
    risk, score, is_shadow = round(dice.random(), 4), round(dice.random() ** 3, 4), team == 0
    decided, status = "escalate" if risk >= 0.6 else "pass", dice.choices([200, 500], [99, 1])[0]
    is_checked, fails = decided == "pass" and status == 200, score >= 0.5
    verdict = {"by": "judge", "attempt": 1, "status": "checked", "score": score, "threshold": 0.5}
    verdict |= {"raw_score": score, "verdict": "fail" if fails else "pass", "doubted": []}
    verdict |= {"acted": "warn"} if fails and not is_shadow else {}
    action = "pass" if is_shadow else verdict.get("acted", "pass") if is_checked else decided
    record = AuditRecord(
        id=f"{number:032x}",
        team=f"team-{team}",
        user=f"user-{number}",
        mode="shadow" if is_shadow else "enforce",
        rule="risky" if decided == "escalate" else "checked",
        rule_from="team",
        decided=decided,
        action=action,
        trials=[{"rule": "trial", "action": "block", "from": "team"}] * (risk >= 0.8),
        candidate_decision={"decided": "escalate" if risk >= 0.5 else "pass"},
        status=status,
        risk=risk,
        scenario="abstractive",
        raw_outputs=found.raw,
        bundle_id=scorer.bundle_id,
        calibration_id=scorer.calibration_id,
        model="m",
        model_used="big" if action == "escalate" else "m",
        verdicts=[verdict] * is_checked,
        answer_risk=score if is_checked else None,
        answered=not fails if is_checked else None,
        extra_tokens=40 * is_checked,
        extra_cost=1e-4 * is_checked,
        timings_ms={"score": 1 + dice.random(), "check": 200 * is_checked, "upstream": 900},
        question=question,
        answer="This is a made-up sentence of an answer, of an ordinary length. " * 5,
    )
    return to_entry(record, Retention(text="all", answers=True), ())


def fill(store: AuditStore, count: int) -> None:
    """The store writes some thousand records, and SQL copies them under other ids and times."""
    dice, scorer, start = random.Random(0), OnnxScorer(), datetime.now(UTC) - timedelta(days=DAYS)
    store.write([pattern(dice, scorer, number) for number in range(PATTERNS)])
    columns = sa.Column("id", sa.Text), sa.Column("time", Timestamp), sa.Column("of", sa.Text)
    copies = sa.Table("copies", sa.MetaData(), *columns, prefixes=["TEMPORARY"])
    rows = [
        {
            "id": dice.randbytes(16).hex(),
            "time": timestamp(start + timedelta(days=DAYS * number / count)),
            "of": f"{dice.randrange(PATTERNS):032x}",
        }
        for number in range(count)
    ]
    copied = sa.select(*(copies.c.get(column.name, column) for column in records.c))
    copied = copied.select_from(copies.outerjoin(records, records.c.id == copies.c.of))
    with store.transaction() as connection:
        if store.is_sqlite:
            connection.exec_driver_sql("PRAGMA cache_size = -1000000")
        for index in records.indexes:
            index.drop(connection)
        copies.create(connection)
        connection.execute(copies.insert(), rows)
        connection.execute(records.insert().from_select(records.c.keys(), copied))
        connection.execute(records.delete().where(records.c.id <= f"{PATTERNS:032x}"))
        for index in records.indexes:
            index.create(connection)
    ids = sorted(row["id"] for row in rows)
    for source, own in (("random", ids[:LABELS]), ("feedback", dice.sample(ids, LABELS))):
        put_labels(store, {each: dice.random() < 0.3 for each in own}, source)
    if store.is_sqlite:
        store.empty_journal()
    else:
        store.scrub()  # This and ANALYZE are what autovacuum would have done over time.
        with store.transaction() as connection:
            connection.exec_driver_sql("ANALYZE")


def pages(store: AuditStore) -> list[dict[str, str]]:
    """Each group gets a gateway of its own, so that no page profits from another's sums."""
    oldest = next(store.search(Filter()))
    deep = timestamp(datetime.fromisoformat(oldest["time"]) + timedelta(days=1))
    return [
        {
            "Overview, all time": "overview",
            "Overview, all time, again": "overview",
            "Overview, a week": "overview?since=7d",
            "Overview, one team": "overview?team=team-1",
            "Audit": "records",
            "Audit, near the oldest": f"records?after={deep}_",
            "Audit, one user": "records?user=user-7",
            "Audit, team, actions and risk": "records?team=team-1&action=warn,failed&min_risk=0.5",
            "Audit, labelled wrong": "records?label=wrong",
            "Audit, an action that none has": "records?action=repair",
            "Audit, by id": f"records?id={oldest['id'][:8]}",
            "Audit, text that none has": "records?text=zebra",
            "Audit, the same in Cyrillic": "records?text=зебра",
            "A record": f"records/{oldest['id']}",
            "Review, at random": "review?since=30d",
            "Review, flagged": "review?since=30d&team=team-2",
            "Tune, a rule on risk": "tune?team=team-1&threshold=risk:risky",
            "Tune, a check": "tune?team=team-1&threshold=judge:checked",
            "Gaps": "gaps",
            "Playground": "playground",
        },
        {"Impact, all time": "impact"},
    ]


def main() -> None:
    store, slowest = AuditStore(sys.argv[1]), 0.0
    if not next(store.search(Filter()), None):
        fill(store, int(sys.argv[2]) if sys.argv[2:] else 1_000_000)
    config = {
        "upstreams": {"main": {"base_url": "http://127.0.0.1:9/v1", "api_key": "never-used"}},
        "teams": {f"team-{n}": {"keys": [f"benchmark-key-of-team-{n}"]} for n in range(TEAMS)},
        "default_policy": "policy.yaml",
        "admin_key": KEY,
        "audit": {"url": sys.argv[1], "text": "all", "answers": True},
    }
    bodies = {
        "Review, at random": {"turn": 0},
        "Review, flagged": {"turn": 1},
        "Playground": {"team": "team-1", "question": "Who founded Acme?"},
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "hallucibot.yaml").write_text(json.dumps(config))
        (folder / "policy.yaml").write_text(json.dumps({"rules": RULES}))
        for group in pages(store):
            port = free_port()
            serve = ["serve", "--port", str(port), "--config", str(folder / "hallucibot.yaml")]
            origin, headers = f"http://127.0.0.1:{port}", {"authorization": f"Bearer {KEY}"}
            with (
                running(["hallucibot_gateway", *serve], f"{origin}/readyz", folder / "log"),
                httpx.Client(base_url=f"{origin}/console/api/", headers=headers, timeout=60) as web,
            ):
                for name, path in group.items():
                    began = time.perf_counter()
                    reply = web.request(
                        "POST" if name in bodies else "GET", path, json=bodies.get(name)
                    )
                    slowest = max(slowest, spent := time.perf_counter() - began)
                    found = reply.raise_for_status().json()
                    is_part = found.get("is_grouping") or (
                        found.get("next") and not found["records"]
                    )
                    print(f"{name:<34}{1000 * spent:>6.0f} ms{'  (first part)' * bool(is_part)}")
    sys.exit(slowest >= 1)


if __name__ == "__main__":
    main()
