import asyncio
import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hallucibot_guard.retrieval.local import LocalRetriever
from hallucibot_guard.tools.documents.split import PASSAGE_CHARACTERS, split_document
from support.documents import read_folder
from support.gateway import RETRIEVE, chat
from support.upstream import streaming


def test_the_right_passage_is_found_and_unrelated_questions_get_none(tmp_path):
    (tmp_path / "a.md").write_text(
        "# Leave\nStaff get 27 vacation days.\n# Hotels\nUp to 140 a night."
    )
    (tmp_path / "b.txt").write_text("Refunds are paid within nine days.")
    (tmp_path / "the.txt").write_text("...")
    (retriever := LocalRetriever(path=tmp_path)).open()

    def search(question):
        return [passage.id for passage in asyncio.run(retriever.search(question))]

    assert search("How much can a hotel cost per night?") == ["a.md#2"]
    assert search("When is my refund paid?") == ["b.txt#1"]
    assert search("On which day was the battle of Lepanto fought?") == search("What is it?") == []


def test_files_are_read_as_people_save_them(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/A.MD").write_bytes(
        "# Top\r\n## Café\r\nOne\r\n```\r\n# x\r\n```".encode("utf-8-sig")
    )
    (tmp_path / "b.txt").write_bytes("Café".encode("utf-16"))
    for ignored in (".hidden.md", "image.png"):
        (tmp_path / ignored).write_text("x")
    assert [(p.id, p.title, p.text) for p in read_folder(tmp_path)] == [
        ("b.txt#1", "b", "Café"),
        ("sub/A.MD#1", "Top > Café", "One\n```\n# x\n```"),
    ]


@given(
    st.lists(st.sampled_from(["word ", "End. ", "\n", "\n\n", "x" * 700, "ab " * 200])).map("".join)
)
def test_passages_are_bounded_and_lose_nothing(text):
    chunks = [chunk for _, chunk in split_document(text)]
    assert all(len(chunk) <= PASSAGE_CHARACTERS for chunk in chunks)
    assert "".join("".join(chunks).split()) == "".join(text.split())


@pytest.mark.parametrize(("stored", "asked"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_documents_and_questions_match_in_either_normal_form(tmp_path, stored, asked):
    text = "# Dvořák\n휴가는 이십일입니다. ガイドブック"
    (tmp_path / "a.md").write_text(unicodedata.normalize(stored, text))
    (retriever := LocalRetriever(path=tmp_path)).open()
    for question in ("Dvořák?", "휴가는?", "ガイドブック"):
        (found,) = asyncio.run(retriever.search(unicodedata.normalize(asked, question)))
        assert (found.title, found.text) == ("Dvořák", "휴가는 이십일입니다. ガイドブック")


@pytest.mark.parametrize("more", [0, 200_000])
def test_a_search_service_is_asked_and_read_in_nfc(start, upstream, more):
    hits = [{"text": "Dvor\u030ca\u0301k \ud83d"}, *[{"text": "x"}] * more]
    upstream.script(search=streaming(json.dumps({"passages": hits}).encode()))
    gateway = start({"score": "all", "rules": [{"name": "r", **RETRIEVE}]})
    gateway.post(chat("Where was Dvor\u030ca\u0301k born?"))
    assert upstream.seen["search"][0].json["query"] == "Where was Dvořák born?"
    assert "Dvořák ?" in upstream.seen["answer"][0].json["messages"][-1]["content"]
