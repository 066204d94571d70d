"""Dense retrieval with the real embedder, in a folder and on a real PostgreSQL server."""

import asyncio

import pytest
import sqlalchemy as sa

from hallucibot_gateway.demo.processes import free_port
from hallucibot_guard.errors import ConfigError, StageError
from hallucibot_guard.retrieval import fetch_models
from hallucibot_guard.retrieval.embedder import Embedder
from hallucibot_guard.retrieval.local import LocalRetriever
from hallucibot_guard.retrieval.pgvector import PgvectorRetriever
from support.gateway import EASY, chat, write_config
from support.postgres import postgres

pytestmark = pytest.mark.slow
IN_OTHER_WORDS = "How much vacation does an employee receive?"


@pytest.fixture(scope="module")
def url():
    with postgres() as address:
        yield address


@pytest.fixture(autouse=True)
def docs(tmp_path):
    Embedder(download=True)
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/leave.md").write_text("# Leave\nStaff get 27 days of paid holiday a year.")
    (tmp_path / "docs/it's.txt").write_text("Refunds: 100% is paid within nine days.\0")
    return tmp_path / "docs"


def execute(url, *statements):
    engine = sa.create_engine(url.replace("postgresql", "postgresql+psycopg"))
    with engine.begin() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)
    engine.dispose()


def table(url, name):
    return {"retrievers": {"db": {"type": "pgvector", "url": url, "table": name}}}


def test_vectors_find_what_shares_no_word(docs):
    for dense, expected in ((False, []), (True, ["leave.md#1"]), (True, ["leave.md#1"])):
        (retriever := LocalRetriever(path=docs, dense=dense)).open()
        assert [p.id for p in asyncio.run(retriever.search(IN_OTHER_WORDS))] == expected
        assert asyncio.run(retriever.search(EASY)) == []


def test_serving_never_downloads_an_embedder(start):
    retriever = {"type": "local", "path": "docs", "dense": True, "embedder": "nobody/nothing"}
    with pytest.raises(ConfigError, match=r"embedder: .*hallucibot models fetch"):
        start(retrievers={"docs": retriever})


def test_a_folder_is_indexed_searched_and_mirrored(start, cli, url, docs):
    gateway = start(**table(url, "handbook"), default_policy="rag-first")
    assert "hallucibot index" in gateway.record(gateway.post(chat()))["error"]

    def passages(question):
        return gateway.post(chat(question)).headers.get("x-hallucibot-passages")

    assert "2 written, 0 unchanged, 0 removed" in cli("index", docs).out
    assert passages(IN_OTHER_WORDS) == "leave.md#1"
    assert passages("When is my refund paid?'; --") == "it's.txt#1"
    assert passages(EASY) is None
    (docs / "leave.md").unlink()
    (docs / "scan.pdf").write_text("x")
    result = cli("index", docs)
    assert "0 written, 1 unchanged, 1 removed" in result.out and passages(IN_OTHER_WORDS) is None
    assert result.code == 1 and "scan.pdf" in result.err


def test_a_table_that_is_not_ours_is_left_alone(cli, url, docs, upstream, tmp_path):
    execute(url, "CREATE TABLE orders (file text)")
    write_config(tmp_path, upstream, **table(url, "orders"))
    result = cli("index", docs)
    assert result.code == 2 and "is not ours" in result.err


def test_a_database_that_is_down_follows_on_error(start):
    down = f"postgresql://guard:db-password@127.0.0.1:{free_port()}/postgres"
    gateway = start(**table(down, "handbook"), default_policy="rag-first")
    record = gateway.record(gateway.post(chat()))
    assert record["status"] == 200 and "PostgreSQL" in record["error"]
    assert "db-password" not in record["error"]


def found(url, name, question):
    (retriever := PgvectorRetriever(url=url, table=name)).open()
    return [passage.text for passage in asyncio.run(retriever.search(question))]


def test_deleted_rows_do_not_crowd_out_the_others(cli, url, docs, upstream, tmp_path):
    write_config(tmp_path, upstream, **table(url, "crowded"))
    cli("index", docs)
    near = Embedder().embed(IN_OTHER_WORDS).tolist()
    execute(
        url,
        "ALTER TABLE crowded SET (autovacuum_enabled = off)",
        "INSERT INTO crowded SELECT n, 'old.md', '', '', 'Old', ARRAY(SELECT x + random() / 100 "
        f"FROM unnest(ARRAY{near}) x WHERE n > 0)::vector FROM generate_series(1, 600) n",
    )
    assert "1 removed" in cli("index", docs).out
    by_index = f"{url}?options=-c%20enable_seqscan%3Doff"
    assert found(by_index, "crowded", IN_OTHER_WORDS) == [
        "Staff get 27 days of paid holiday a year."
    ]


def test_only_this_versions_passages_are_served_or_kept(cli, url, docs, upstream, tmp_path):
    write_config(tmp_path, upstream, **table(url, "released"))
    (docs / "plan.xlsx").touch()
    result = cli("index", docs)
    assert result.code == 0 and "plan.xlsx: only .md" in result.err
    (docs / "leave.md").write_bytes(bytes(range(256)))
    result = cli("index", docs)
    assert result.code == 1 and "leave.md: it is not text" in result.err
    assert found(url, "released", IN_OTHER_WORDS)
    execute(url, "UPDATE released SET digest = right(digest, 64)")
    with pytest.raises(StageError, match=r"another version, .*; run: hallucibot index"):
        found(url, "released", IN_OTHER_WORDS)
    assert "1 written, 0 unchanged, 1 removed" in cli("index", docs).out
    assert found(url, "released", IN_OTHER_WORDS) == []


def test_the_assistant_works_on_a_table(start, cli, url, docs):
    fetch_models()
    gateway = start(**table(url, "assistant"), default_policy="assistant")

    def first_passage(question):
        return gateway.post(chat(question)).headers.get("x-hallucibot-passages", "").split(",")[0]

    cli("index", docs)
    assert first_passage("Wie viele Urlaubstage habe ich?") == "leave.md#1"
    assert first_passage("when do i get my refnuds") == "it's.txt#1"
    assert first_passage("Tell me a joke") == ""
    assert first_passage("How many days off do I get?") == "leave.md#1"
