"""Make a pgvector table mirror a folder."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import sqlalchemy as sa

from hallucibot_guard.errors import InputError
from hallucibot_guard.question.types import Passage
from hallucibot_guard.retrieval.documents import documents_in, no_text, read_document
from hallucibot_guard.retrieval.pgvector import MARK, VectorTable, as_literal
from hallucibot_guard.tools.text import well_formed


@dataclass(slots=True)
class Synced:
    written: int = 0
    unchanged: int = 0
    removed: int = 0
    problems: list[str] = field(default_factory=list)


def sync(table: VectorTable, folder: Path, on_file: Callable[[], None] = lambda: None) -> Synced:
    """A file is one transaction, so searches go on, and a stopped run resumes. A file that
    cannot be read keeps the passages that it had."""
    names = [name for name, _ in documents_in(folder)]
    if not names:
        raise no_text(folder)
    result, known = Synced(), _prepare(table)
    for name in names:
        stored = known.pop(well_formed(name), None)
        try:
            passages = read_document(folder, name)
        except InputError as error:
            result.problems.append(str(error))
        else:
            digest = hashlib.sha256(repr(passages).encode()).hexdigest()
            if digest == stored:
                result.unchanged += 1
            else:
                _replace(table, well_formed(name), digest, passages)
                result.written += 1
        on_file()
    for name in known:
        _replace(table, name, "", [])
    result.removed = len(known)
    return result


def _prepare(table: VectorTable) -> dict[str, str]:
    """The digest of each file that the table holds."""
    with table.transaction() as connection:
        mark = table.found_mark(connection)
        if mark is None:
            comment = sa.literal(table.mark).compile(compile_kwargs={"literal_binds": True})
            for statement in (
                "CREATE EXTENSION IF NOT EXISTS vector",
                f"CREATE TABLE {table.name} (id text PRIMARY KEY, file text NOT NULL, "
                "digest text NOT NULL, title text, text text NOT NULL, "
                f"embedding vector({table.embedder.size}) NOT NULL)",
                f"CREATE INDEX ON {table.name} (file)",
                f"CREATE INDEX ON {table.name} USING hnsw (embedding vector_cosine_ops)",
                f"COMMENT ON TABLE {table.name} IS {comment}".replace("%", "%%"),
            ):
                connection.exec_driver_sql(statement)
        elif mark != table.mark:
            cause = "holds another embedder's vectors" if mark.startswith(MARK) else "is not ours"
            raise InputError(f"the table {table.name} {cause}; name another under 'table'")
        rows = connection.exec_driver_sql(f"SELECT DISTINCT file, digest FROM {table.name}")
        return {row.file: row.digest for row in rows}


def _replace(table: VectorTable, file: str, digest: str, passages: Sequence[Passage]) -> None:
    shared = {"file": file, "digest": digest}
    rows = [
        {"id": p.id, "title": p.title, "text": p.text, "v": as_literal(vector), **shared}
        for p, vector in zip(passages, table.embedder.embed_passages(passages), strict=True)
    ]
    values = "(:id, :file, :digest, :title, :text, CAST(:v AS vector))"
    with table.transaction() as connection:
        connection.execute(sa.text(f"DELETE FROM {table.name} WHERE file = :file"), {"file": file})
        if rows:
            connection.execute(sa.text(f"INSERT INTO {table.name} VALUES {values}"), rows)
