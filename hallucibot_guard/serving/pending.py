"""Requests whose answer a host brings back in a later call, or never."""

import time
from collections import OrderedDict
from typing import Generic, TypeVar

MAX_WAITING = 10_000
MAX_SECONDS = 900
T = TypeVar("T")


class Pending(Generic[T]):
    def __init__(self) -> None:
        self._waiting: OrderedDict[str, tuple[float, T]] = OrderedDict()

    def add(self, key: str, value: T) -> None:
        self._waiting.pop(key, None)
        self._waiting[key] = (time.monotonic(), value)

    def get(self, key: str) -> T | None:
        return self._waiting[key][1] if key in self._waiting else None

    def pop(self, key: str) -> T | None:
        return self._waiting.pop(key)[1] if key in self._waiting else None

    def overdue(self, seconds: float = MAX_SECONDS) -> list[T]:
        """Removes and returns those that are too old, or too many."""
        found, limit = [], time.monotonic() - seconds
        while self._waiting:
            since, value = next(iter(self._waiting.values()))
            if since > limit and len(self._waiting) <= MAX_WAITING:
                break
            self._waiting.popitem(last=False)
            found.append(value)
        return found
