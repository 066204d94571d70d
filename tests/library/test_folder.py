import asyncio
import os
import sqlite3
import time
from contextlib import closing

import pytest
from fpdf import FPDF

from hallucibot_guard.errors import StageError
from hallucibot_guard.retrieval import folder, local
from hallucibot_guard.retrieval.local import LocalRetriever
from hallucibot_guard.tools.documents.split import split_document
from support.documents import read_folder

PAGE = """<html><head><meta charset="windows-1252"><title>Shop</title><style>p {}</style></head>
<body><nav><a>Home</a></nav><h2>Caf\xe9 <b>hours</b></h2><p>Open from
 nine &amp; closed at six.<script>var x = "<p>no</p>";</script>
<table><tr><th>Day<th>Cost<tr><td>Monday<td><p>Free</p></table><footer>Legal</footer>"""


@pytest.fixture
def docs(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.md").write_text("Refunds are paid within nine days.")
    return tmp_path / "docs"


def build(docs, **settings):
    (retriever := LocalRetriever(path=docs, refresh=0.01, **settings)).open()
    return retriever


def ids(retriever, question):
    time.sleep(max(0, retriever._folder._next_look - time.monotonic()))
    return [passage.id for passage in asyncio.run(retriever.search(question))]


def test_a_page_is_read_without_its_furniture(docs):
    (docs / "b.HTML").write_bytes(PAGE.encode("cp1252"))
    passage = read_folder(docs)[1]
    assert passage.title == "Shop > Café hours"
    table = "| Day | Cost |\n| --- | --- |\n| Monday | Free |"
    assert passage.text == f"Open from nine & closed at six.\n\n{table}"


def test_a_pdf_is_read_by_page_and_a_broken_one_is_reported(docs, caplog):
    pdf = FPDF()
    for text in ("Hotels may cost 140 a night.", "Bicycles are leased for three years."):
        pdf.add_page()
        pdf.set_font("helvetica")
        pdf.cell(text=text)
    pdf.add_page()
    pdf.output(docs / "rules.pdf")
    (docs / "broken.pdf").write_bytes(b"%PDF-1.4 nothing")
    (found,) = asyncio.run(build(docs).search("How long are bicycles leased?"))
    assert (found.id, found.title) == ("rules.pdf#2", "rules, page 2")
    assert "broken.pdf: cannot be read as a PDF" in caplog.text
    assert "rules.pdf: no text on page 3" in caplog.text


def test_front_matter_underlines_and_long_tables():
    rows = "".join(f"| item {n} | {n} euros |\n" for n in range(100))
    text = f"---\ntitle: Shop\n---\nPrices\n======\n| Item | Price |\n|---|---|\n{rows}"
    titles, chunks = zip(*split_document(text.replace("\n", " \r")), strict=True)
    assert set(titles) == {"Shop > Prices"} and len(chunks) == 2
    assert all(chunk.startswith("| Item | Price |") for chunk in chunks)
    assert sum(chunk.count("euros") for chunk in chunks) == 100


def test_changes_are_noticed(docs, monkeypatch):
    monkeypatch.setattr(local, "WAIT_SECONDS", 30)
    retriever = build(docs)
    (docs / "b.txt").write_text("Bicycles are leased for three years.")
    assert ids(retriever, "Can I lease a bicycle?") == ["b.txt#1"]
    (docs / "b.txt").write_text("Scooters are rented for three years.")
    assert ids(retriever, "Can I lease a bicycle?") == []
    for path in docs.iterdir():
        path.unlink()
    assert ids(retriever, "When are refunds paid?") == []
    docs.rmdir()
    with pytest.raises(StageError, match="not a folder"):
        ids(retriever, "When are refunds paid?")


def test_a_restart_reads_only_what_changed(docs, monkeypatch):
    build(docs)
    (docs / "b.txt").write_text("Bicycles are leased.")
    read, original = [], folder.Reader.read
    monkeypatch.setattr(folder.Reader, "read", lambda f, n: read.append(n) or original(f, n))
    assert ids(build(docs), "When are refunds paid?") == ["a.md#1"]
    assert read == ["b.txt"]


def test_a_damaged_or_unwritable_index_is_no_obstacle(docs, tmp_path, caplog):
    build(docs)
    (index,) = (tmp_path / ".hallucibot").iterdir()
    index.write_bytes(b"x" * 5000)
    assert ids(build(docs), "When are refunds paid?") == ["a.md#1"]
    assert index.read_bytes().startswith(b"SQLite")
    assert ids(build(docs, index=docs / "a.md/index"), "When are refunds paid?") == ["a.md#1"]
    assert "kept in memory" in caplog.text


def test_whatever_is_left_out_is_named_once_with_its_cause(docs, tmp_path, caplog):
    for name in ("plan.xlsx", "LICENSE", ".draft.md", "empty.md", "new\nline.png"):
        (docs / name).touch()
    (docs / "photo.txt").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    (docs / "linked").symlink_to(tmp_path)
    (docs / "dead.md").symlink_to("gone.md")
    os.mkfifo(docs / "pipe.md")
    with (docs / "large.txt").open("wb") as file:
        file.truncate(21 << 20)
    assert ids(build(docs, index=docs / ".index"), "When are refunds paid?") == ["a.md#1"]
    kinds = "only .md, .markdown, .txt, .html, .htm, .pdf, .docx files are read"
    warned = [record.message for record in caplog.records if record.name == "hallucibot"]
    assert sorted(m.removeprefix(f"Left out of the index: {docs}/") for m in warned) == [
        ".draft.md: it is hidden",
        f"LICENSE: {kinds}",
        "dead.md: it is a link to no file",
        "empty.md: it shows no text",
        "large.txt: larger than the limit of 20 MiB",
        "linked: links to folders are not followed",
        f"new\\nline.png: {kinds}",
        "photo.txt: it is not text, or its encoding cannot be told; save it as UTF-8",
        "pipe.md: it is not an ordinary file",
        f"plan.xlsx: {kinds}",
    ]


def test_a_file_that_hangs_or_kills_the_reader_costs_only_itself(docs, monkeypatch):
    os.mkfifo(docs / "stuck.md")
    with closing(folder.Reader(docs)) as reader:
        with monkeypatch.context() as patch:
            patch.setattr(folder, "SECONDS_PER_MIB", 0.2)
            assert reader.read("stuck.md").problems == [
                f"{docs}/stuck.md: reading it took over 0.2 s"
            ]
        assert reader.read("a.md").passages
        reader._process.kill()
        assert reader.read("a.md").problems
        assert reader.read("a.md").passages[0].text == "Refunds are paid within nine days."


def test_an_index_from_an_earlier_reader_is_not_used(docs, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(local, "READER_VERSION", 1)
        build(docs)
    with closing(sqlite3.connect(*(tmp_path / ".hallucibot").iterdir())) as index, index:
        index.execute("UPDATE files SET passages = replace(passages, 'nine', 'ninety')")
    (found,) = asyncio.run(build(docs).search("When are refunds paid?"))
    assert found.text == "Refunds are paid within nine days."
