"""Dense retrieval with the real embedder, in a folder and on a real PostgreSQL server."""

import asyncio

import pytest
import sqlalchemy as sa

from hallucibot_gateway.demo.processes import free_port
from hallucibot_guard.errors import ConfigError
from hallucibot_guard.retrieval.embedder import Embedder
from hallucibot_guard.retrieval.local import LocalRetriever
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
    engine = sa.create_engine(url.replace("postgresql", "postgresql+psycopg"))
    with engine.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE orders (file text)")
    engine.dispose()
    write_config(tmp_path, upstream, **table(url, "orders"))
    result = cli("index", docs)
    assert result.code == 2 and "is not ours" in result.err


def test_a_database_that_is_down_follows_on_error(start):
    down = f"postgresql://guard:db-password@127.0.0.1:{free_port()}/postgres"
    gateway = start(**table(down, "handbook"), default_policy="rag-first")
    record = gateway.record(gateway.post(chat()))
    assert record["status"] == 200 and "PostgreSQL" in record["error"]
    assert "db-password" not in record["error"]
