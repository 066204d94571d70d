"""Flows whose answer a host brings back in a later call, or never."""

import asyncio
import math
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from cachetools import TTLCache

from hallucibot_guard.serving.runtime import MAX_WAITING

EXPIRY_SECONDS = 1
T = TypeVar("T")


class Waiting(TTLCache[str, T]):
    """What is too old or too many is closed, so that it still gets its last save."""

    def __init__(self, seconds: float, close: Callable[[T], Coroutine[Any, Any, None]]) -> None:
        super().__init__(MAX_WAITING, seconds)
        self._close, self._closing = close, set[asyncio.Task[None]]()

    def close(self, value: T | None) -> None:
        """In the background."""
        if value is not None:
            task = asyncio.create_task(self._close(value))
            self._closing.add(task)
            task.add_done_callback(self._closing.discard)

    def expire(self, time: float | None = None) -> list[tuple[str, T]]:
        for _, value in (expired := super().expire(time)):
            self.close(value)
        return expired

    def popitem(self) -> tuple[str, T]:
        key, value = super().popitem()
        self.close(value)
        return key, value

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(EXPIRY_SECONDS)
            self.expire()

    async def aclose(self) -> None:
        self.expire(math.inf)
        await asyncio.gather(*self._closing)
