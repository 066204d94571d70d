"""What was read from each file, kept on disk so that only changed files are read again."""

import json
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hallucibot_guard.question.types import Passage
from hallucibot_guard.retrieval.embedder import Vectors

_TABLE = "CREATE TABLE IF NOT EXISTS files (name BLOB PRIMARY KEY, stamp, passages, vectors)"
log = logging.getLogger("hallucibot")


@dataclass(frozen=True, slots=True)
class Indexed:
    stamp: str
    passages: list[Passage]
    terms: list[list[str]]
    vectors: Vectors
    """Flat, and empty without an embedder."""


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
                found = zip(indexed.passages, indexed.terms, strict=True)
                passages = json.dumps([[p.id, p.text, p.title, " ".join(t)] for p, t in found])
                row = (json.dumps(name), indexed.stamp, passages, indexed.vectors.tobytes())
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
    rows = json.loads(passages)
    return Indexed(
        stamp,
        [Passage(*row[:3]) for row in rows],
        [row[3].split() for row in rows],
        np.frombuffer(vectors, np.float32),
    )
