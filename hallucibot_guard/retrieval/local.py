"""A folder of documents, with an index on disk so that only changed files are read again."""

import asyncio
import hashlib
import json
import logging
import sqlite3
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np
from pydantic import Field

from hallucibot_guard.errors import InputError, SettingError, StageError
from hallucibot_guard.inference.session import ModelName
from hallucibot_guard.question.types import Passage
from hallucibot_guard.retrieval.embedder import (
    DEFAULT_EMBEDDER,
    Embedder,
    EmbedderMissingError,
    Vectors,
)
from hallucibot_guard.retrieval.folder import Reader, documents_in, no_text
from hallucibot_guard.retrieval.query import Nearest, Query
from hallucibot_guard.retrieval.ranker import Ranker, passage_terms
from hallucibot_guard.retrieval.retriever import NEAREST, RELEVANT, Retriever, TopK
from hallucibot_guard.tools.documents import READER_VERSION
from hallucibot_guard.tools.schema import RelativePath, Seconds, Share
from hallucibot_guard.tools.text import printable

_TABLE = "CREATE TABLE IF NOT EXISTS files (name BLOB PRIMARY KEY, stamp, passages, vectors)"
INDEX_VERSION, WAIT_SECONDS = 2, 1.0
T = TypeVar("T")
log = logging.getLogger("hallucibot")


@dataclass(frozen=True, slots=True)
class Indexed:
    stamp: str
    passages: list[Passage]
    terms: list[list[str]]
    vectors: list[Vectors]
    """Each passage's rows, and none without an embedder."""


class IndexFile:
    """Only a cache: a damaged one is made anew, and without one the retriever still works."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._is_usable = True

    def read(self) -> dict[str, Indexed]:
        with self._open() as database:
            rows = database.execute("SELECT * FROM files") if database else ()
            return {json.loads(name): _parse(*row) for name, *row in rows}
        return {}

    def write(self, name: str, indexed: Indexed | None) -> None:
        with self._open() as database:
            if database and indexed:
                counts = [len(rows) for rows in indexed.vectors] or [0] * len(indexed.passages)
                found = zip(indexed.passages, indexed.terms, counts, strict=True)
                # A line each, since one call for a large file would hold up every request.
                passages = "\n".join(
                    json.dumps([p.id, p.text, p.title, p.url, " ".join(t), n]) for p, t, n in found
                )
                vectors = b"".join(rows.tobytes() for rows in indexed.vectors)
                row = (json.dumps(name), indexed.stamp, passages, vectors)
                database.execute("REPLACE INTO files VALUES (?, ?, ?, ?)", row)
            elif database:
                database.execute("DELETE FROM files WHERE name = ?", [json.dumps(name)])

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection | None]:
        database = self._connect() if self._is_usable else None
        if database is None:
            yield None
            return
        try:
            with closing(database), database:
                yield database
        except (sqlite3.Error, ValueError, TypeError) as error:
            log.warning("The index %s cannot be used: %s", self._path, error)

    def _connect(self, *, may_replace: bool = True) -> sqlite3.Connection | None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if not self._path.exists():
                self._path.touch(mode=0o600)
            database = sqlite3.connect(self._path)
            try:
                database.executescript(f"PRAGMA synchronous=OFF; PRAGMA secure_delete=ON; {_TABLE}")
            except sqlite3.DatabaseError as error:
                database.close()
                if not may_replace or isinstance(error, sqlite3.OperationalError):
                    raise
                self._path.unlink()
                return self._connect(may_replace=False)
        except (OSError, sqlite3.Error) as error:
            log.warning("The index is kept in memory, since %s fails: %s", self._path, error)
            self._is_usable = False
            return None
        return database


def _parse(stamp: str, passages: str, vectors: bytes) -> Indexed:
    rows = list(map(json.loads, passages.splitlines()))
    ends, flat = np.cumsum([row[5] for row in rows]), np.frombuffer(vectors, np.float32)
    return Indexed(
        stamp,
        [Passage(row[0], row[1], row[2], url=row[3]) for row in rows],
        [list(map(sys.intern, row[4].split())) for row in rows],
        np.split(flat.reshape(ends[-1], -1), ends[:-1]) if vectors else [],
    )


class LocalRetriever(Retriever, name="local"):
    deadline = None
    mend = "Check its path; for a dense one, run: hallucibot models fetch --all"

    path: RelativePath
    """The folder of documents."""
    top_k: TopK | None = None
    """The most passages to use. By default it is 3, or 20 in a rule with `subject`."""
    min_score: Share = 0.35
    """A passage that scores less is not used. Raise it if unrelated ones get in."""
    dense: bool = False
    """Whether to match by meaning as well as by words. A rule with `subject` turns it on."""
    embedder: ModelName = DEFAULT_EMBEDDER
    """The model that matches by meaning. It is a Hugging Face name or a folder, with
    `tokenizer.json` and an ONNX graph whose tokens' vectors are averaged."""
    index: RelativePath = Field(Path(".hallucibot"), validate_default=True)
    """The folder for the index, which holds the documents' text."""
    refresh: Seconds = 1
    """How many seconds pass between looks for changed files. A folder that is slow to list is
    looked at less often."""
    _folder: "_Folder"

    def open(self) -> None:
        try:
            self._folder = _Folder(self)
        except InputError as error:
            key = "embedder" if isinstance(error, EmbedderMissingError) else "path"
            raise SettingError(key, str(error)) from None

    async def search(self, question: str) -> list[Passage]:
        top_k, least = self.top_k or RELEVANT, self.min_score
        return await self._folder.search(lambda ranker: ranker.find(question, top_k, least))

    async def nearest(self, query: Query) -> Nearest:
        return await self._folder.search(lambda r: r.nearest(query, self.top_k or NEAREST))


class _Folder:
    """A search looks for changes first. While many files are read, the old index answers."""

    def __init__(self, settings: LocalRetriever) -> None:
        self._settings = settings
        self._embedder = Embedder(settings.embedder) if settings.dense else None
        model = self._embedder and (self._embedder.name, self._embedder.is_multilingual)
        identity = (READER_VERSION, INDEX_VERSION, settings.path.resolve(), model)
        name = hashlib.sha256(ascii(identity).encode()).hexdigest()[:16]
        stamps = self._stamps()
        self._disk = IndexFile(settings.index / f"index-{name}.db")
        self._files = self._disk.read()
        self._ranker = self._updated(stamps)
        if not any(indexed.passages for indexed in self._files.values()):
            raise no_text(settings.path)
        self._failure: str | None = None
        self._next_look = time.monotonic() + settings.refresh
        self._looking: threading.Thread | None = None

    async def search(self, find: Callable[[Ranker], T]) -> T:
        looking = None
        is_busy = self._looking is not None and self._looking.is_alive()
        if not is_busy and time.monotonic() >= self._next_look:
            looking = self._looking = threading.Thread(target=self._look, daemon=True)
            looking.start()
        return await asyncio.to_thread(self._find, find, looking)

    def _find(self, find: Callable[[Ranker], T], looking: threading.Thread | None) -> T:
        if looking:
            looking.join(WAIT_SECONDS)
        if self._failure:
            raise StageError(self._failure)
        return find(self._ranker)

    def _look(self) -> None:
        start, listing = time.monotonic(), 0.0
        try:
            stamps = self._stamps()
            listing = time.monotonic() - start
            if stamps != {name: indexed.stamp for name, indexed in self._files.items()}:
                self._ranker = self._updated(stamps)
            self._failure = None
        except (InputError, OSError) as error:
            self._failure = str(error)
        # A large folder is listed less often, so that listing takes a twentieth of the time.
        self._next_look = time.monotonic() + max(self._settings.refresh, 20 * listing)

    def _stamps(self) -> dict[str, str]:
        listing = documents_in(self._settings.path, self._settings.index)
        for cause in [*listing.skipped, *listing.problems.values()]:
            _warn_once(f"Left out of the index: {cause}")
        return {
            name: f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            for name, status in listing.files.items()
        }

    def _updated(self, stamps: dict[str, str]) -> Ranker:
        for name in self._files.keys() - stamps.keys():
            del self._files[name]
            self._disk.write(name, None)
        with closing(Reader(self._settings.path)) as reader:
            for name, stamp in stamps.items():
                if name not in self._files or self._files[name].stamp != stamp:
                    indexed = self._files[name] = self._read(reader, name, stamp)
                    # An unreadable file is tried, and reported, at every start.
                    self._disk.write(name, indexed if indexed.passages else None)
        files = [self._files[name] for name in stamps]
        vectors = [rows for indexed in files for rows in indexed.vectors]
        passages = [passage for indexed in files for passage in indexed.passages]
        terms = [terms for indexed in files for terms in indexed.terms]
        return Ranker(passages, terms, self._embedder, vectors)

    def _read(self, reader: Reader, name: str, stamp: str) -> Indexed:
        passages, notes, problems = reader.read(name)
        for cause in [*problems, *notes]:
            _warn_once(f"{'Indexed' if passages else 'Left out of the index:'} {cause}", stamp)
        vectors = self._embedded(passages, self._files.get(name))
        return Indexed(stamp, passages, list(map(passage_terms, passages)), vectors)

    def _embedded(self, passages: list[Passage], old: Indexed | None) -> list[Vectors]:
        """An edit of a long file costs only the passages that it changed."""
        if not (embedder := self._embedder):
            return []
        keys = [(each.title, each.text) for each in old.passages] if old else []
        known = dict(zip(keys, old.vectors if old else [], strict=True))
        return [
            known[key] if (key := (p.title, p.text)) in known else embedder.embed_passage(p)
            for p in passages
        ]


@cache
def _warn_once(message: str, stamp: str = "") -> None:
    """A folder is listed again and again, and a refused config opens it again and again."""
    log.warning("%s", printable(message))
