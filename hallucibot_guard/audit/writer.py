"""Commit entries off the event loop. Those that wait together share one commit."""

import asyncio
import queue
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from operator import itemgetter
from typing import Any, Protocol

from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.spool import REJECTED, Spool
from hallucibot_guard.errors import EntryRejectedError, StoreError
from hallucibot_guard.tools.gathering import gather_more

WORTH_A_COMMIT, MAX_BATCH = 16, 500
PATIENCE_SECONDS, QUICK_SECONDS = 0.5, 0.002
_Batch = list[tuple[Entry, asyncio.Future[str | None]]]
_entry = itemgetter(0)


class AuditSink(Protocol):
    def write(self, entries: Sequence[Entry]) -> None:
        """Blocks until they are committed, or raises StoreError."""

    def sync(self) -> None:
        """Blocks until what was written would outlast a power failure too."""


class AuditWriter:
    """With a spool, entries go there while the sink fails or is slow."""

    def __init__(self, sink: AuditSink, spool: Spool | None = None) -> None:
        self._sink, self._spool = sink, spool
        self._waiting: _Batch = []
        self._step: asyncio.Future[None] | None = None
        """What the entries wait for: more of them, the sink or the spool."""
        self._is_crowded = self._is_quick = False
        self._work = queue.SimpleQueue[Callable[[], None] | None]()
        self.outage: str | None = None
        """Why the sink is not being written to."""
        self.failure: str | None = None
        """Why the last entries could be kept nowhere."""
        self._unkept: list[Entry] = []
        # Not an executor, whose threads would keep a process with a hung database from ending.
        threading.Thread(target=self._serve, name="audit", daemon=True).start()

    async def save(self, entry: Entry, *, is_alone: bool = False) -> None:
        """Returns once it is in the sink or spool, where it goes even if the caller leaves.
        `is_alone` says that the event loop has no other request to serve."""
        entry = Entry(entry | {"revision": time.time_ns()})
        is_clear = self._is_quick and not (self._step or self.outage or self.failure)
        if is_alone and is_clear and self._commit_on_the_spot(entry):
            return
        done: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()
        self._waiting.append((entry, done))
        if self._step is None or self._step.get_loop().is_closed():
            self._go_on()
        if failure := await done:
            raise StoreError(failure)

    async def deliver(self) -> int:
        """Move what waits in the spool to the sink, and say how many entries that was."""
        delivered = 0
        try:
            while count := await self._in_thread(self._deliver_one_file):
                delivered, self.outage = delivered + count, None
            if self.outage:
                await self._in_thread(partial(self._sink.write, []))
            self.outage = self.failure = None
        except (StoreError, OSError) as error:
            self.outage = str(error)
        return delivered

    async def look_for_room(self) -> None:
        """After a failure, a load balancer sends no request that could show it to be over."""
        if self.failure and self._spool:
            with suppress(StoreError):
                await asyncio.to_thread(self._spool.try_room, self._unkept)
                self.failure = None

    async def close(self) -> None:
        while self._step:
            await asyncio.wait([self._step])
        await asyncio.wait([last := asyncio.create_task(self.deliver())], timeout=3)
        last.cancel()
        self._work.put(None)

    def _commit_on_the_spot(self, entry: Entry) -> bool:
        """Waiting for the thread is cheaper than being called back, so the loop stands still for
        `QUICK_SECONDS` at most. After a failure or a delay, the entry takes the usual way."""
        told: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._is_quick = False
        self._work.put(partial(self._write_and_tell, entry, told))
        try:
            return told.get(timeout=QUICK_SECONDS)
        except queue.Empty:
            return False

    def _write_and_tell(self, entry: Entry, told: "queue.SimpleQueue[bool]") -> None:
        try:
            self._write([entry])
        except Exception:  # noqa: BLE001 - the second try reports it
            told.put(False)
        else:
            told.put(True)

    def _write(self, entries: Sequence[Entry]) -> None:
        began = time.monotonic()
        self._sink.write(entries)
        self._is_quick = time.monotonic() - began < QUICK_SECONDS / 2

    def _go_on(self) -> None:
        """Only after a shared commit is it worth waiting for company."""
        if self._is_crowded:
            self._step = asyncio.create_task(gather_more(self._waiting, WORTH_A_COMMIT))
            self._step.add_done_callback(self._commit)
        else:
            self._commit()

    def _commit(self, _: object = None) -> None:
        """A write that we gave up on may still land. The sink keeps one record for each id."""
        batch, self._waiting = self._waiting[:MAX_BATCH], self._waiting[MAX_BATCH:]
        if self._spool and self.outage:
            self._put_aside(batch, self._spool)
            return
        self._step = step = self._in_thread(partial(self._write, [*map(_entry, batch)]))
        timer = step.get_loop().call_later(PATIENCE_SECONDS, step.cancel) if self._spool else None
        step.add_done_callback(partial(self._after_the_sink, batch, timer))

    def _after_the_sink(
        self, batch: _Batch, timer: asyncio.TimerHandle | None, step: "asyncio.Future[None]"
    ) -> None:
        if timer:
            timer.cancel()
        if self._spool and (step.cancelled() or isinstance(step.exception(), StoreError)):
            too_slow = f"the audit store took more than {PATIENCE_SECONDS} s"
            self.outage = too_slow if step.cancelled() else str(step.exception())
            self._put_aside(batch, self._spool)
        else:
            self._settle(batch, step)

    def _put_aside(self, batch: _Batch, spool: Spool) -> None:
        self._step = asyncio.create_task(asyncio.to_thread(spool.append, [*map(_entry, batch)]))
        self._step.add_done_callback(partial(self._settle, batch))

    def _settle(self, batch: _Batch, step: "asyncio.Future[None]") -> None:
        failure = None
        if error := asyncio.CancelledError() if step.cancelled() else step.exception():
            failure = str(error) if isinstance(error, StoreError) else type(error).__name__
        self.failure, self._unkept = failure, [*map(_entry, batch)] if failure else []
        for _, done in batch:
            if not done.done():
                done.set_result(failure)
        self._step, self._is_crowded = None, len(batch) > 1 or bool(self._waiting)
        if self._waiting:
            self._go_on()

    def _deliver_one_file(self) -> int:
        if not (self._spool and (path := self._spool.oldest())):
            return 0
        entries = list(map(Entry, self._spool.read(path)))
        try:
            self._sink.write(entries)
        except EntryRejectedError:
            for entry in entries:
                try:
                    self._sink.write([entry])
                except EntryRejectedError:
                    self._spool.append([entry], REJECTED)
        self._sink.sync()
        self._spool.done(path)
        return len(entries) or 1

    def _in_thread(self, work: Callable[[], Any]) -> "asyncio.Future[Any]":
        future = asyncio.get_running_loop().create_future()
        self._work.put(partial(_work_for, future, work))
        return future

    def _serve(self) -> None:
        for work in iter(self._work.get, None):
            work()


def _work_for(future: "asyncio.Future[Any]", work: Callable[[], Any]) -> None:
    try:
        settle = partial(future.set_result, None if future.done() else work())
    except Exception as error:  # noqa: BLE001 - it is the caller's
        settle = partial(future.set_exception, error)
    with suppress(RuntimeError):  # Its loop has closed.
        future.get_loop().call_soon_threadsafe(_unless_cancelled, future, settle)


def _unless_cancelled(future: "asyncio.Future[Any]", settle: Callable[[], None]) -> None:
    if not future.done():
        settle()
