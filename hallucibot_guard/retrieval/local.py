"""A folder of documents, indexed on disk and kept up to date."""

import asyncio
import hashlib
import logging
import threading
import time
from pathlib import Path

import numpy as np
from pydantic import Field

from hallucibot_guard.errors import InputError, SettingError, StageError
from hallucibot_guard.inference.session import ModelName, NotFetchedError
from hallucibot_guard.question.types import Passage
from hallucibot_guard.retrieval.documents import documents_in, no_text, read_document
from hallucibot_guard.retrieval.embedder import DEFAULT_EMBEDDER, Embedder
from hallucibot_guard.retrieval.index import Indexed, IndexFile
from hallucibot_guard.retrieval.ranker import Ranker, passage_terms
from hallucibot_guard.retrieval.retriever import Retriever, TopK
from hallucibot_guard.tools.schema import RelativePath, Seconds, Share

# Part of the index file's name. Raise it when passages or terms come out differently.
INDEX_VERSION = 2
WAIT_SECONDS = 1.0
log = logging.getLogger("hallucibot")


class LocalRetriever(Retriever, name="local"):
    deadline = None
    mend = "Check its path; for a dense one, run: hallucibot models fetch"

    path: RelativePath
    top_k: TopK = 3
    min_score: Share = 0.35
    dense: bool = False
    embedder: ModelName = DEFAULT_EMBEDDER
    index: RelativePath = Field(Path(".hallucibot"), validate_default=True)
    refresh: Seconds = 1
    _folder: "_Folder"

    def open(self) -> None:
        try:
            self._folder = _Folder(self)
        except InputError as error:
            key = "embedder" if isinstance(error, NotFetchedError) else "path"
            raise SettingError(key, str(error)) from None

    async def search(self, question: str) -> list[Passage]:
        return await self._folder.search(question)


class _Folder:
    """A search looks for changes first. While many files are read, the old index answers."""

    def __init__(self, settings: LocalRetriever) -> None:
        self._settings = settings
        self._embedder = Embedder(settings.embedder) if settings.dense else None
        identity = (INDEX_VERSION, settings.path.resolve(), settings.dense and settings.embedder)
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

    async def search(self, query: str) -> list[Passage]:
        looking = None
        is_busy = self._looking is not None and self._looking.is_alive()
        if not is_busy and time.monotonic() >= self._next_look:
            looking = self._looking = threading.Thread(target=self._look, daemon=True)
            looking.start()
        return await asyncio.to_thread(self._find, query, looking)

    def _find(self, query: str, looking: threading.Thread | None) -> list[Passage]:
        if looking:
            looking.join(WAIT_SECONDS)
        if self._failure:
            raise StageError(self._failure)
        return self._ranker.find(query)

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
        return {
            name: f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            for name, status in documents_in(self._settings.path)
        }

    def _updated(self, stamps: dict[str, str]) -> Ranker:
        for name in self._files.keys() - stamps.keys():
            del self._files[name]
            self._disk.write(name, None)
        for name, stamp in stamps.items():
            if name not in self._files or self._files[name].stamp != stamp:
                indexed = self._files[name] = self._read(name, stamp)
                # An unreadable file is tried, and reported, at every start.
                self._disk.write(name, indexed if indexed.passages else None)
        files = [self._files[name] for name in stamps]
        dense = None
        if self._embedder and files:
            vectors = np.concatenate([indexed.vectors for indexed in files])
            dense = self._embedder, vectors.reshape(-1, self._embedder.size)
        passages = [passage for indexed in files for passage in indexed.passages]
        terms = [terms for indexed in files for terms in indexed.terms]
        return Ranker(passages, self._settings.top_k, self._settings.min_score, terms, dense)

    def _read(self, name: str, stamp: str) -> Indexed:
        try:
            passages = read_document(self._settings.path, name)
        except InputError as error:
            log.warning("Left out of the index: %s", error)
            passages = []
        vectors = self._embedder.embed_passages(passages) if self._embedder else np.zeros(0)
        terms = list(map(passage_terms, passages))
        return Indexed(stamp, passages, terms, vectors.astype(np.float32).ravel())
