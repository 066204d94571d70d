"""How often a retriever finds the right passage, and how often it finds one that it should not.

Usage: python benchmarks/retrieval.py DATA [POSTGRESQL_URL]
"""

import asyncio
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from hallucibot_guard.retrieval.local import LocalRetriever
from hallucibot_guard.retrieval.pgvector import PgvectorRetriever, VectorTable, sync
from hallucibot_guard.retrieval.retriever import Retriever
from hallucibot_guard.tools.rows import numbered_rows


def retrievers(folder: Path, url: str | None) -> Iterator[tuple[str, Retriever]]:
    for name, dense in (("local", False), ("local, dense", True)):
        settings = LocalRetriever(path=folder, dense=dense, index=folder / ".index")
        settings.open()
        yield name, settings
    if url:
        table = PgvectorRetriever.model_validate({"url": url, "table": "xquad"})
        sync(VectorTable(table), folder)
        table.open()
        yield "pgvector", table


async def files_found(retriever: Retriever, questions: Sequence[Any]) -> list[list[str]]:
    found = [await retriever.search(row["question"]) for row in questions]
    return [[passage.id.partition(".md#")[0] for passage in each] for each in found]


def main(data: Path, folder: Path, url: str | None) -> None:
    """On the questions of every other article. The settings were chosen on the rest."""
    passages = [row for _, row in numbered_rows(data / "rag/passages.jsonl.gz")]
    held = sorted({row["id"].rpartition("-")[0] for row in passages})[1::2]
    asked = [row for _, row in numbered_rows(data / "rag/questions.jsonl.gz")]
    asked = [row for row in asked if row["passage_id"].rpartition("-")[0] in held]
    for row in passages:
        path = folder / ("held" if row["id"].rpartition("-")[0] in held else "") / f"{row['id']}.md"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"# {row['title']}\n{row['text']}", "utf-8")
    for name, retriever in retrievers(folder, url):
        start = time.perf_counter()
        found = asyncio.run(files_found(retriever, asked))
        each = 1000 * (time.perf_counter() - start) / len(asked)
        hits = sum(f"held/{row['passage_id']}" in f for row, f in zip(asked, found, strict=True))
        print(f"{name}: in the top 3 for {hits / len(asked):.1%} of {len(asked)}; {each:.1f} ms")
    shutil.rmtree(folder / "held")
    for name, retriever in retrievers(folder, url):
        misled = sum(map(bool, asyncio.run(files_found(retriever, asked))))
        print(f"{name}: without their articles, {misled / len(asked):.1%} still get passages")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch), next(iter(sys.argv[2:]), None))
