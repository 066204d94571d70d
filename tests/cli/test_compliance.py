import csv
import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import sqlalchemy as sa

from hallucibot_guard.audit.browsing import kinds_in, page, tallies
from hallucibot_guard.audit.labels import labels_of, put_labels
from hallucibot_guard.audit.record import FIELDS
from hallucibot_guard.audit.spool import REJECTED, Spool
from hallucibot_guard.audit.store import AuditStore, Filter
from hallucibot_guard.audit.tables import records
from support.gateway import KEY, OTHER_KEY, write_config
from support.records import entry


@pytest.fixture
def store(tmp_path, upstream, store_url):
    teams = {"a": {"keys": KEY, "audit": {"keep_days": 5}}, "b": {"keys": OTHER_KEY}}
    write_config(tmp_path, upstream, audit={"url": store_url}, teams=teams)
    yield (opened := AuditStore(store_url))
    opened.close()


def test_one_users_blocks_and_rewrites_of_march_and_why(store, cli):
    def on(month, day, action, user="ann"):
        when = datetime(2026, month, day, 23, 59, tzinfo=UTC)
        return entry(time=when, action=action, user=user, rule="dosage", risk=0.7, question="Q?")

    wanted = [on(3, 1, "block"), on(3, 31, "rewrite")]
    store.write(
        [*wanted, on(2, 28, "block"), on(4, 1, "block"), on(3, 2, "pass"), on(3, 2, "block", "bob")]
    )
    filters = ["--user", "ann", "--action", "block", "--action", "rewrite", "--month", "2026-03"]
    assert list(map(json.loads, cli("audit", "export", *filters).out.splitlines())) == wanted
    assert cli("audit", "list", *filters).out.count("rule dosage, risk 0.7") == 2


def test_erasure_takes_all_of_one_user_and_leaves_a_receipt(store, cli):
    own = [entry(user="ann@example.com", team=team, question="Zebra crossing?") for team in "ab"]
    late, other = entry(user="ann@example.com"), entry(user="bob")
    store.write([*own, other])
    put_labels(store, {own[0]["id"]: True, other["id"]: True}, "feedback")
    receipt = json.loads(cli("audit", "erase", "--user", "ann@example.com").out)
    assert receipt["removed"] == {"records": 2, "labels": 1, "waiting": 0}
    store.write([late])
    assert list(store.search(Filter())) == [other]
    assert list(labels_of(store, [own[0]["id"], other["id"]])) == [other["id"]]
    for file in Path().glob("audit.db*"):
        assert file.is_dir() or not any(word in file.read_bytes() for word in (b"Zebra", b"ann@"))
    assert json.loads(cli("audit", "receipts", "--user", "ann@example.com").out) == receipt
    store.write([entry(user="ann@example.com")])
    assert len(list(store.search(Filter()))) == 2


@pytest.mark.parametrize("name", ["ann", "zoë", 'a"b', ","])
def test_any_of_a_users_names_finds_and_erases_their_records(store, cli, name):
    names = [(name, []), ("s-1", ["x", name]), (None, [name]), (name, [name])]
    own = [entry(user=user, other_users=others) for user, others in names]
    other = entry(user="bob", other_users=[f"{name}2", f'x"{name}'])
    late, waiting = (entry(user="s-2", other_users=[name]) for _ in range(2))
    store.write([*own, other])
    put_labels(store, {own[1]["id"]: True}, "feedback")
    (spool := Spool(Path("audit.db-waiting"))).append([waiting])
    found = list(map(json.loads, cli("audit", "export", "--user", name).out.splitlines()))
    assert [{field: each[field] for field in FIELDS} for each in found] == own
    assert [each.get("label") for each in found] == [None, "wrong", None, None]
    assert page(store, Filter(user=name)).entries == own[::-1]
    receipt = json.loads(cli("audit", "erase", "--user", name).out)
    assert receipt["removed"] == {"records": 4, "labels": 1, "waiting": 1}
    store.write([late])
    assert list(store.search(Filter())) == [other] and not spool.size()


def test_pruning_goes_by_team(store, cli):
    old = datetime.now(UTC) - timedelta(days=6)
    store.write([entry(time=old), entry(time=old, team="b"), entry()])
    assert cli("audit", "prune").out == "Deleted 1 records.\n"
    assert [each["team"] for each in store.search(Filter())] == ["b", "a"]


def test_a_spreadsheet_finds_no_formula_in_the_csv(store, cli):
    texts = ["=1+1", "+1", "-1+2", "@SUM(A1)", "\t=1", " =1", "a;=1", "a\n=1", "\uff1d1"]
    store.write([entry(question=text, user=text) for text in [*texts, 'Zoë said "5 - 3"']])
    assert cli("audit", "export", "--out", "audit.csv").code == 0
    with Path("audit.csv").open(encoding="utf-8-sig", newline="") as file:
        *risky, plain = csv.DictReader(file)
    assert plain["question"] == 'Zoë said "5 - 3"'
    for row, text in zip(risky, texts, strict=True):
        assert row["user"] == row["question"] != text == row["question"].replace("'", "")


def test_pruning_leaves_no_text_in_any_file(store, cli):
    old = entry(time=datetime.now(UTC) - timedelta(days=6), question="Zebra crossing?")
    store.write([old, entry()])
    spool, kept = Spool(Path("audit.db-waiting")), {**old, "team": "b", "question": "Who?"}
    spool.append([{**old, "id": "rejected"}, kept], REJECTED)
    spool.append([{**old, "id": "waiting"}])
    assert cli("audit", "prune").out == "Deleted 3 records.\n"
    assert spool.read(spool.folder / REJECTED) == [kept]
    assert not any(b"Zebra" in path.read_bytes() for path in Path().rglob("*") if path.is_file())


ODD = [10**30, -(10**400), 1e308, float("nan"), float("inf"), "\ud83d", "a\0b", {"\udc00\0": [1]}]


def exported(cli):
    def refuse(constant):
        raise ValueError(constant)

    lines = cli("audit", "export").out.splitlines()
    assert cli("audit", "export", "--out", "all.csv").code == cli("audit", "list").code == 0
    with Path("all.csv").open(encoding="utf-8-sig", newline="") as file:
        assert len(list(csv.DictReader(file))) == len(lines)
    found = [json.loads(line, parse_constant=refuse) for line in lines]
    json.dumps(found, ensure_ascii=False).encode()
    return found


def test_any_value_in_any_field_is_stored_and_exported(store, cli):
    plain = [name for name in FIELDS if isinstance(records.c[name].type, sa.Text)]
    written = [{**entry(), name: value} for name in plain if name != "id" for value in ODD]
    for value in ODD:
        nested = {"usage": {"total_tokens": value}, "signals": {"own": value}}
        written += [
            entry(**nested, extra_tokens=value, status=value, risk=value, attempts=[nested])
        ]
    for each in written:
        store.write([each])
    assert {each["id"] for each in exported(cli)} == {each["id"] for each in written}


def test_odd_values_that_a_release_stored_are_read(store, cli):
    store.write([entry(), entry()])
    usage = '{"\\ud83d": 1, "total_tokens": 7' + (', "x": NaN}' if store.is_sqlite else "}")
    with store.transaction() as connection:
        connection.exec_driver_sql(f"UPDATE records SET usage = '{usage}', extra_tokens = {2**62}")
    for record in exported(cli):
        assert (record["usage"]["?"], record["usage"]["total_tokens"]) == (1, 7)
    now = datetime.now(UTC)
    assert (
        tallies(store, kinds_in(store, Filter()), now - timedelta(days=1), now)[0].tokens == 2**63
    )


def test_an_erasure_that_finds_nothing_says_so(store, cli):
    result = cli("audit", "erase", "--user", "nobody")
    assert result.code == 0 and "Nothing was found" in result.err
