import json
from datetime import datetime
from pathlib import Path

import pytest

from hallucibot_guard import load_policy
from hallucibot_guard.audit.entry import Retention, to_entry
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.audit.store import AuditStore
from hallucibot_guard.errors import StoreError
from hallucibot_guard.serving.runtime import policy_row


@pytest.fixture
def store():
    policy, store = load_policy("strict"), AuditStore("sqlite:///audit.db")
    store.write([policy_row(policy)])
    for name, day, team, user, action, risk in (
        ("a1", "03-01", "x", "ann", "pass", 0.1),
        ("a2", "03-31", "x", "bo' OR 1=1", "block", 0.9),
        ("b3", "04-01", "y", "ann", "rewrite", 0.7),
    ):
        time = datetime.fromisoformat(f"2026-{day}T12:00Z")
        record = AuditRecord(id=name, time=time, team=team, user=user, action=action, risk=risk)
        record = record._replace(policy_hash=policy.hash, question="[red]\x1b[2J\nWho?")
        store.write([to_entry(record, Retention(text="all"), ())])


@pytest.mark.parametrize(
    ("flags", "ids"),
    [
        ([], "a1 a2 b3"),
        (["--team", "x", "--user", "ann"], "a1"),
        (["--user", "bo' OR 1=1"], "a2"),
        (["--action", "block", "--action", "Rewrite"], "a2 b3"),
        (["--min-risk", "0.8"], "a2"),
        (["--since", "2026-03-02", "--until", "2026-03-31"], "a2"),
        (["--until", "2026-03-01T13:30+02:00"], ""),
        (["--since", "1s"], ""),
    ],
)
def test_filters_choose_the_same_records_for_export_and_list(cli, store, flags, ids):
    exported = cli("audit", "export", *flags).out.splitlines()
    assert [json.loads(line)["id"] for line in exported] == ids.split()
    assert cli("audit", "list", "--json", *flags).out.splitlines() == exported[::-1]


def test_list_shows_users_text_as_text(cli, store):
    result = cli("audit", "list", "--limit", "1")
    assert "[red]\\x1b[2J Who?" in result.out and "newest 1" in result.err


def test_show_takes_the_start_of_an_id(cli, store):
    assert json.loads(cli("audit", "show", "b").out)["action"] == "rewrite"
    assert "name: refuse" in cli("audit", "show", "b3", "--policy").out
    assert "several records" in cli("audit", "show", "a").err
    assert cli("audit", "show", "c").code == 2


def test_an_ambiguous_date_or_a_missing_store_is_an_error(cli):
    assert "is not a time" in cli("audit", "list", "--since", "01/02/2026").err
    assert "no audit store" in cli("audit", "export").err and not Path("audit.db").exists()


def test_an_export_is_private_and_replaces_nothing(cli, store):
    assert cli("audit", "export", "--out", "first.jsonl").code == 0
    assert Path("first.jsonl").stat().st_mode & 0o077 == 0
    Path("link.csv").symlink_to("audit.db")
    Path("dangling.csv").symlink_to("nowhere")
    Path("audit.db-waiting").mkdir()
    own = ("audit.db", "audit.db-wal", "audit.db-journal", "audit.db-waiting/open.jsonl")
    for name in (*own, "first.jsonl", "link.csv", "dangling.csv", "."):
        refused = cli("audit", "export", "--team", "y", "--out", name)
        assert refused.code == 2 and "choose another name" in refused.err
    assert Path("first.jsonl").read_text() == cli("audit", "export").out != ""


def test_an_export_that_fails_leaves_no_file(cli, store, monkeypatch):
    def away(*_):
        raise StoreError("it went away")

    monkeypatch.setattr(AuditStore, "fetch", away)
    assert cli("audit", "export", "--out", "cut.csv").code == 1 and not Path("cut.csv").exists()
