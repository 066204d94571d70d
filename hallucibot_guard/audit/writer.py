"""Commit entries off the event loop. Those that wait together share one commit."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.errors import StoreError

MAX_BATCH = 500


class AuditSink(Protocol):
    def write(self, entries: Sequence[Entry]) -> None:
        """Blocks until they are durable, or raises StoreError."""


class AuditWriter:
    def __init__(self, sink: AuditSink) -> None:
        self._sink = sink
        self._executor = ThreadPoolExecutor(1, thread_name_prefix="audit")
        self._waiting: list[tuple[Entry, asyncio.Future[str | None]]] = []
        self._flusher: asyncio.Task[None] | None = None

    async def save(self, entry: Entry) -> None:
        """Returns once it is committed. It is written even if the caller is cancelled."""
        done: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()
        self._waiting.append((entry, done))
        if self._flusher is None or self._flusher.done():
            self._flusher = asyncio.create_task(self._flush())
        if failure := await done:
            raise StoreError(failure)

    async def close(self) -> None:
        if self._flusher:
            await self._flusher
        self._executor.shutdown()

    async def _flush(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            batch, self._waiting = self._waiting[:MAX_BATCH], self._waiting[MAX_BATCH:]
            failure = None
            try:
                await loop.run_in_executor(self._executor, self._sink.write, [e for e, _ in batch])
            except Exception as error:  # noqa: BLE001 - no caller may be left waiting
                failure = str(error) if isinstance(error, StoreError) else type(error).__name__
            for _, done in batch:
                if not done.done():
                    done.set_result(failure)
