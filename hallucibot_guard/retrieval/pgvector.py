"""A table in PostgreSQL with the pgvector extension, which `hallucibot index` fills."""

import asyncio
import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, TypeVar

import numpy as np
import sqlalchemy as sa
from pydantic import Field, SecretStr, field_validator
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from hallucibot_guard.errors import InputError, MissingExtraError, SettingError, StageError
from hallucibot_guard.inference.session import ModelName
from hallucibot_guard.question.types import Passage
from hallucibot_guard.retrieval.embedder import DEFAULT_EMBEDDER, Embedder, Vectors
from hallucibot_guard.retrieval.folder import Reader, documents_in, link_to, no_text
from hallucibot_guard.retrieval.query import Nearest, Query
from hallucibot_guard.retrieval.ranker import Ranker
from hallucibot_guard.retrieval.retriever import NEAREST, RELEVANT, Retriever, TopK
from hallucibot_guard.tools.documents import READER_VERSION
from hallucibot_guard.tools.schema import Seconds, Share
from hallucibot_guard.tools.text import well_formed

ROWS, CANDIDATES = 60, 200
CURRENT = f"{READER_VERSION}:"
"""The start of the digest of a file that this version has read."""
MARK = "hallucibot passages, embedded by "
T = TypeVar("T")


class PgvectorRetriever(Retriever, name="pgvector"):
    deadline = None
    mend = "Check its url, and fill it with: hallucibot index"

    url: SecretStr
    """The PostgreSQL database."""
    table: Annotated[str, Field(pattern=r"^[a-z_][a-z0-9_]{0,49}$")] = "hallucibot_passages"
    """The table that `hallucibot index` fills."""
    embedder: ModelName = DEFAULT_EMBEDDER
    """The model that matches by meaning, as for `local`."""
    top_k: TopK | None = None
    """The most passages to use. By default it is 3, or 20 in a rule with `subject`."""
    min_score: Share = 0.35
    """A passage that scores less is not used."""
    timeout: Seconds = 5
    """How many seconds to wait for a search."""
    _table: "VectorTable"

    @field_validator("url")
    @classmethod
    def _is_postgres(cls, url: SecretStr) -> SecretStr:
        try:
            name = sa.make_url(url.get_secret_value()).get_backend_name()
        except (ArgumentError, ValueError):
            name = ""
        if name not in ("postgresql", "postgres"):
            raise ValueError("expected a URL such as postgresql://user:password@host/database")
        return url

    def open(self) -> None:
        try:
            self._table = VectorTable(self)
        except InputError as error:
            raise SettingError("embedder", str(error)) from None

    async def search(self, question: str) -> list[Passage]:
        top_k, least = self.top_k or RELEVANT, self.min_score
        return await self._ask(Query(question), lambda ranker: ranker.find(question, top_k, least))

    async def nearest(self, query: Query) -> Nearest:
        return await self._ask(query, lambda ranker: ranker.nearest(query, self.top_k or NEAREST))

    async def _ask(self, query: Query, find: Callable[[Ranker], T]) -> T:
        try:
            async with asyncio.timeout(self.timeout):
                return await asyncio.to_thread(lambda: find(self._ranker(query)))
        except TimeoutError:
            raise StageError(f"no answer within {self.timeout:g} s") from None

    def _ranker(self, query: Query) -> Ranker:
        """Over the rows that are nearest to the question and its conversation."""
        table = self._table
        vector = as_literal(np.sum([table.embedder.embed(text) for text in query.wordings], 0))
        distance = "(embedding <=> CAST(:v AS vector))"
        query_by = f"SELECT * FROM {table.name} ORDER BY"
        with table.transaction() as connection:
            milliseconds = math.ceil(1000 * self.timeout)
            connection.exec_driver_sql(f"SET LOCAL statement_timeout = {milliseconds}")
            connection.exec_driver_sql(f"SET LOCAL hnsw.ef_search = {CANDIDATES}")
            if (mark := table.found_mark(connection)) != table.mark:
                cause = "does not exist" if mark is None else "was not filled with this embedder"
                raise StageError(f"the table {table.name} {cause}; run: hallucibot index")
            # Until a vacuum, deleted rows are among the index's candidates. If they crowd out the
            # others, "+ 0" makes PostgreSQL read the table instead.
            for order in (distance, f"{distance} + 0"):
                nearest = sa.text(f"{query_by} {order} LIMIT {ROWS}")
                if len(rows := connection.execute(nearest, {"v": vector}).all()) == ROWS:
                    break
        if not all(row.digest.startswith(CURRENT) for row in rows):
            cause = "was filled by another version, which read documents differently"
            raise StageError(f"the table {table.name} {cause}; run: hallucibot index")
        passages = [Passage(row.id, row.text, row.title, url=link_to(row.file)) for row in rows]
        vectors = [
            np.frombuffer(row.windows, "<f2").reshape(-1, table.embedder.size).astype(np.float32)
            for row in rows
        ]
        return Ranker(passages, None, table.embedder, vectors)


class VectorTable:
    """It connects on first use, so a database that is down does not stop a gateway's start."""

    def __init__(self, settings: PgvectorRetriever, *, download: bool = False) -> None:
        if not find_spec("psycopg"):
            raise MissingExtraError("A pgvector retriever", "postgres")
        self.name = f'"{settings.table}"'
        self.embedder = Embedder(settings.embedder, download=download)
        self.mark = MARK + self.embedder.name.replace("\\", "/").rpartition("/")[2]
        url = sa.make_url(settings.url.get_secret_value()).set(drivername="postgresql+psycopg")
        self._engine = sa.create_engine(
            url,
            hide_parameters=True,
            pool_pre_ping=True,
            pool_timeout=settings.timeout,
            connect_args={"connect_timeout": math.ceil(settings.timeout)},
        )

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                yield connection
        except SQLAlchemyError as error:
            cause = str(error.orig if isinstance(error, DBAPIError) else error)
            raise StageError(f"PostgreSQL: {cause.splitlines()[0]}") from None

    def found_mark(self, connection: sa.Connection) -> str | None:
        """The table's comment, or None when there is no such table."""
        query = "SELECT to_regclass(:t) IS NOT NULL, obj_description(to_regclass(:t), 'pg_class')"
        exists, comment = connection.execute(sa.text(query), {"t": self.name}).one()
        return (comment or "") if exists else None


def as_literal(vector: Vectors) -> str:
    return f"[{','.join(f'{value:.6f}' for value in vector)}]"


@dataclass(slots=True)
class Synced:
    written: int = 0
    unchanged: int = 0
    removed: int = 0
    problems: list[str] = field(default_factory=list)
    """Documents and folders that cannot be read."""
    skipped: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def sync(table: VectorTable, folder: Path, on_file: Callable[[], None] = lambda: None) -> Synced:
    """A file is one transaction, so searches go on, and a stopped run resumes. A file that
    cannot be read keeps the passages that it had, unless another version read them."""
    listing = documents_in(folder)
    if not listing.files:
        raise no_text(folder, [*listing.skipped, *listing.problems.values()])
    result = Synced(problems=[*listing.problems.values()], skipped=listing.skipped)
    known, unread = _prepare(table), set(listing.problems)
    with closing(Reader(folder)) as reader:
        for name in listing.files:
            passages, notes, problems = reader.read(name)
            if problems:
                result.problems += problems
                unread.add(folder / name)
            (result.notes if passages else result.skipped).extend(notes)
            if passages:
                content = repr((passages, table.embedder.is_multilingual))
                digest = CURRENT + hashlib.sha256(content.encode()).hexdigest()
                if digest == known.pop(well_formed(name), None):
                    result.unchanged += 1
                else:
                    _replace(table, well_formed(name), digest, passages)
                    result.written += 1
            on_file()
    for name, digest in known.items():
        path = folder / name
        if unread.isdisjoint([path, *path.parents]) or not digest.startswith(CURRENT):
            _replace(table, name, "", [])
            result.removed += 1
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
        if "windows" not in connection.exec_driver_sql(f"TABLE {table.name} LIMIT 0").keys():  # noqa: SIM118
            connection.exec_driver_sql(f"ALTER TABLE {table.name} ADD COLUMN windows bytea")
        rows = connection.exec_driver_sql(f"SELECT DISTINCT file, digest FROM {table.name}")
        return {row.file: row.digest for row in rows}


def _replace(table: VectorTable, file: str, digest: str, passages: Sequence[Passage]) -> None:
    shared = {"file": file, "digest": digest}
    rows = [
        {"id": p.id, "title": p.title, "text": p.text, "v": as_literal(vectors[0]), **shared}
        | {"windows": vectors.astype("<f2").tobytes()}
        for p, vectors in zip(passages, map(table.embedder.embed_passage, passages), strict=True)
    ]
    values = "(:id, :file, :digest, :title, :text, CAST(:v AS vector), :windows)"
    with table.transaction() as connection:
        connection.execute(sa.text(f"DELETE FROM {table.name} WHERE file = :file"), {"file": file})
        if rows:
            connection.execute(sa.text(f"INSERT INTO {table.name} VALUES {values}"), rows)
