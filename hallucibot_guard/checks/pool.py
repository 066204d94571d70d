"""Checks run beside the event loop, behind a bounded queue, and yield the CPU to scoring."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from hallucibot_guard.checks.finding import Finding, UncheckableError
from hallucibot_guard.errors import StageError

NICENESS = 10


class CheckPool:
    def __init__(self, threads: int, queue: int) -> None:
        self._executor = ThreadPoolExecutor(threads, "checker", _be_nice)
        self._room = queue

    async def run(self, work: Callable[[Callable[[], bool]], Finding]) -> Finding:
        """`work` is given a way to ask whether anyone still waits for it."""
        if not self._room:
            raise StageError("the queue of checks is full")
        self._room -= 1
        abandoned = threading.Event()
        try:
            return await asyncio.wrap_future(self._executor.submit(work, abandoned.is_set))
        except UncheckableError:
            raise
        except Exception as error:
            # Only the type is named: a library's message may quote the answer.
            raise StageError(f"the checker raised {type(error).__name__}") from error
        finally:
            abandoned.set()
            self._room += 1

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)


def _be_nice() -> None:
    # Only Linux keeps a priority for each thread.
    if sys.platform == "linux":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), NICENESS)
