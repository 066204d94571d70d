"""A limit on tokens that concurrent calls cannot overshoot together."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any

from hallucibot_guard.errors import HallucibotError

BYTES_A_TOKEN = 4
MESSAGE_TOKENS = 16
UNLIMITED_REPLY = 800


class BudgetSpentError(HallucibotError):
    """The next call could take the run past its budget."""


def prompt_tokens(body: Mapping[str, Any]) -> int:
    """A guess, since the endpoint's tokenizer is unknown."""
    return sum(MESSAGE_TOKENS + text_tokens(message["content"]) for message in body["messages"])


def text_tokens(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // BYTES_A_TOKEN)


def most_tokens(body: Mapping[str, Any]) -> int:
    return prompt_tokens(body) + int(body.get("max_tokens", UNLIMITED_REPLY))


class Budget:
    def __init__(self, limit: int | None, spent: Callable[[], int]) -> None:
        self._limit = limit
        self._spent = spent
        self._reserved = 0
        self._changed = asyncio.Condition()

    @asynccontextmanager
    async def reserve(self, tokens: int) -> AsyncIterator[None]:
        async with self._changed:
            while self._limit is not None and self._spent() + self._reserved + tokens > self._limit:
                if not self._reserved:
                    raise BudgetSpentError(
                        f"{self._spent():,} of the budget's {self._limit:,} tokens are spent, and "
                        f"the next call may take {tokens:,}. Raise --budget to go on."
                    )
                await self._changed.wait()
            self._reserved += tokens
        try:
            yield
        finally:
            self._reserved -= tokens
            async with self._changed:
                self._changed.notify_all()
