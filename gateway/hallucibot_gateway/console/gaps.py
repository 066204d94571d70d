"""The questions that got no answer, by topic. `audit gaps` does the grouping."""

import hashlib
import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress

from cachetools import LRUCache

from hallucibot_gateway.console.overview import Row
from hallucibot_guard.audit import browsing
from hallucibot_guard.audit.kinds import UNANSWERED
from hallucibot_guard.audit.store import AuditStore, Filter, tagged
from hallucibot_guard.errors import InputError
from hallucibot_guard.offline.gaps import by_topic, unanswered
from hallucibot_guard.retrieval.embedder import Embedder, Vectors

RECORDS, TOPICS, WORDINGS, PATIENCE_SECONDS = 2000, 50, 20, 0.25


class Gaps:
    """New questions are embedded in the background, and the page asks again until all are."""

    def __init__(self, store: AuditStore) -> None:
        self._store, self._lock = store, threading.Lock()
        self._vectors = LRUCache[bytes, Vectors](5 * RECORDS)
        self._worker = ThreadPoolExecutor(1, "gaps")
        self._work: Future[None] | None = None
        self._embedder: Embedder | None = None

    def figures(self, where: Filter) -> Row:
        page = browsing.page(self._store, where, size=RECORDS, also=[tagged(UNANSWERED)])
        gaps, left_out = unanswered(page.entries)
        gaps.sort(key=lambda gap: -gap.count)
        cause = None
        try:
            vectors = self._embedded([gap.wording for gap in gaps] if len(gaps) > 1 else [])
        except InputError as error:
            vectors, cause = {}, str(error)
        ready = [gap for gap in gaps if gap.wording in vectors]
        waiting = [gap for gap in gaps if gap.wording not in vectors]
        topics = (by_topic(ready, vectors.__getitem__) if ready else []) + waiting
        topics.sort(key=lambda gap: -gap.count)
        return {
            "unanswered": sum(gap.count for gap in gaps),
            "topic_count": len(topics),
            "topics": [
                gap.as_row()
                | {"questions": gap.questions.most_common(WORDINGS), "wordings": len(gap.questions)}
                for gap in topics[:TOPICS]
            ],
            "left_out": left_out,
            "back_to": page.next and page.next[0],
            "is_grouping": len(gaps) > 1 and bool(waiting) and not cause,
            "ungrouped": cause,
        }

    def _embedded(self, texts: list[str]) -> dict[str, Vectors]:
        """Those that are ready. Raises InputError when there is no model."""
        with self._lock:
            missing = [text for text in texts if _key(text) not in self._vectors]
            work = self._work
            if missing and work is None:
                work = self._work = self._worker.submit(self._embed, missing[: RECORDS // 4])
        if work and wait([work], PATIENCE_SECONDS).done:
            self._work = None
            work.result()
        found = {}
        with self._lock:
            for text in texts:
                with suppress(KeyError):
                    found[text] = self._vectors[_key(text)]
        return found

    def _embed(self, texts: list[str]) -> None:
        self._embedder = self._embedder or Embedder()
        for text in texts:
            vector = self._embedder.embed(text)
            with self._lock:
                self._vectors[_key(text)] = vector


def _key(text: str) -> bytes:
    """No question stays in memory after its record is erased."""
    return hashlib.sha256(text.encode()).digest()
