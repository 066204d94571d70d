"""How requests share a model: a bounded queue, threads beside the event loop, and batches."""

import asyncio
import math
import os
import sys
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar, copy_context
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from hallucibot_guard.errors import StageError, UncheckableError
from hallucibot_guard.tools.gathering import gather_more

NICENESS, MAX_LANES = 10, 32
TEAM = ContextVar("team", default="")
"""Whose request the current task serves."""
T = TypeVar("T")
R = TypeVar("R")


def usable_cpus(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """The cores that this process may run on, or its container's quota if that is less."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        try:
            quota, period = map(int, " ".join((cgroup / n).read_text() for n in names).split())
        except (OSError, ValueError):
            continue
        if quota > 0:
            return min(cores or 1, math.ceil(quota / period))
    return cores or 1


class Lanes(ThreadPoolExecutor):
    """Each team has `threads` of its own, so that none waits behind another. Past `MAX_LANES`
    teams, they share."""

    def __init__(self, threads: int, name: str, start: Callable[[], None] | None = None) -> None:
        super().__init__(threads, name, start)
        self._lanes = [ThreadPoolExecutor(threads, name, start) for _ in range(MAX_LANES)]
        self._lane_of: dict[str, int] = {}

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        lane = self._lane_of.setdefault(TEAM.get(), len(self._lane_of) % MAX_LANES)
        return self._lanes[lane].submit(fn, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        for lane in self._lanes:
            lane.shutdown(wait, cancel_futures=cancel_futures)


class WorkQueue:
    """Each team has `size` places in it. `worker` and `work` name it in errors, as "scorer" and
    "scoring" do."""

    def __init__(
        self,
        worker: str,
        work: str,
        threads: int,
        size: int,
        timeout: float | None = None,
        *,
        nice: bool = False,
    ) -> None:
        self._worker, self._work, self.timeout = worker, work, timeout
        self._size, self._taken = size, dict[str, int]()
        self.executor = Lanes(threads, worker, _yield_the_cpu if nice else None)

    async def run(self, work: Callable[[], T]) -> T:
        loop, as_its_team = asyncio.get_running_loop(), copy_context().run
        return await self.admit(lambda: loop.run_in_executor(self.executor, as_its_team, work))

    async def admit(self, start: Callable[[], Awaitable[T]], *, timed: bool = True) -> T:
        if (taken := self._taken.get(team := TEAM.get(), 0)) >= self._size:
            raise StageError(f"the {self._work} queue is full")
        self._taken[team] = taken + 1
        try:
            if not timed:
                return await start()
            async with asyncio.timeout(self.timeout):
                return await start()
        except UncheckableError:
            raise
        except Exception as error:
            if isinstance(error, TimeoutError) and self.timeout:
                raise StageError(f"{self._work} took more than {self.timeout:g} s") from None
            # Only the type is named: a library's message may quote a user's text.
            raise StageError(f"the {self._worker} raised {type(error).__name__}") from error
        finally:
            self._taken[team] -= 1

    def close(self) -> None:
        self.executor.shutdown(wait=False, cancel_futures=True)


class _Line(Generic[T]):
    """What waits for a batch. The teams take turns at its head."""

    def __init__(self) -> None:
        self._by_team, self._length = dict[str, deque[T]](), 0

    def __len__(self) -> int:
        return self._length

    def append(self, item: T) -> None:
        self._by_team.setdefault(TEAM.get(), deque()).append(item)
        self._length += 1

    def popleft(self) -> T:
        waiting = self._by_team.pop(team := next(iter(self._by_team)))
        if len(waiting) > 1:
            self._by_team[team] = waiting
        self._length -= 1
        return waiting.popleft()


class Batcher(Generic[T, R]):
    """Runs whatever is waiting as one batch. There is no timer, so a lone item waits for nothing.

    An `inline` one works on the event loop. That suits a batch of about a millisecond, where a
    hop to a thread would cost a lone item more than its own work does. Unless the last batch was
    shared, it runs the first item of each turn of the loop on the spot.
    """

    def __init__(
        self, queue: WorkQueue, run: Callable[[list[T]], list[R]], size: int, *, inline: bool
    ) -> None:
        self._queue, self._run, self._size, self._inline = queue, run, size, inline
        self._lines: dict[object, tuple[_Line[tuple[T, asyncio.Future[R], float]], object]] = {}
        self._is_crowded = self._has_run_this_turn = False

    async def submit(self, item: T) -> R:
        waits = not self._inline or self._is_crowded or self._has_run_this_turn or self._lines
        start = self._line_up if waits else self._run_alone
        return await self._queue.admit(partial(start, item), timed=not self._inline)

    async def _run_alone(self, item: T) -> R:
        self._has_run_this_turn = True
        asyncio.get_running_loop().call_soon(self._begin_turn)
        return self._run([item])[0]

    def _begin_turn(self) -> None:
        self._has_run_this_turn = False

    def _line_up(self, item: T) -> "asyncio.Future[R]":
        loop = asyncio.get_running_loop()
        if loop not in self._lines:
            self._lines[loop] = _Line(), loop.create_task(self._drain(loop))
        done: asyncio.Future[R] = loop.create_future()
        self._lines[loop][0].append((item, done, loop.time() + (self._queue.timeout or math.inf)))
        return done

    async def _drain(self, loop: asyncio.AbstractEventLoop) -> None:
        waiting = self._lines[loop][0]
        try:
            while waiting:
                await gather_more(waiting, self._size)
                taken = [waiting.popleft() for _ in range(min(len(waiting), self._size))]
                now, self._is_crowded = loop.time(), len(taken) > 1
                for _, done, deadline in taken:
                    if deadline < now and not done.done():
                        done.set_exception(TimeoutError())
                await self._settle([(item, done) for item, done, _ in taken if not done.done()])
                if waiting:
                    await asyncio.sleep(0)
        finally:
            del self._lines[loop]

    async def _settle(self, batch: list[tuple[T, "asyncio.Future[R]"]]) -> None:
        items, loop = [item for item, _ in batch], asyncio.get_running_loop()
        try:
            if self._inline:
                results = self._run(items)
            else:
                results = await loop.run_in_executor(self._queue.executor, self._run, items)
        except Exception as error:  # noqa: BLE001 - it is the callers'
            if len(batch) > 1:  # One bad item must not fail its neighbours.
                for each in batch:
                    await self._settle([each])
            elif batch and not batch[0][1].done():
                batch[0][1].set_exception(error)
            return
        for (_, done), result in zip(batch, results, strict=True):
            if not done.done():
                done.set_result(result)


def in_batches(
    items: Sequence[T],
    bucket: Callable[[T], object],
    size: int,
    run: Callable[[Sequence[T]], list[R]],
) -> list[R]:
    """Only items of one bucket share a batch. The results keep the items' order."""
    if len(items) == 1:
        return run(items)
    buckets, found = dict[object, list[int]](), dict[int, R]()
    for number, item in enumerate(items):
        buckets.setdefault(bucket(item), []).append(number)
    for numbers in buckets.values():
        for start in range(0, len(numbers), size):
            some = numbers[start : start + size]
            found.update(zip(some, run([items[number] for number in some]), strict=True))
    return [found[number] for number in range(len(items))]


def _yield_the_cpu() -> None:
    # Only Linux keeps a priority for each thread.
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(NICENESS)
