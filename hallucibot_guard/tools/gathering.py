"""Batches without a timer."""

import asyncio
from collections.abc import Sized

MAX_TURNS = 4


async def gather_more(waiting: Sized, enough: int) -> None:
    """Let the event loop turn a few times. An idle one does so at once; a busy one brings more."""
    for _ in range(MAX_TURNS):
        if len(waiting) >= enough:
            return
        await asyncio.sleep(0)
        if len(waiting) == 1:
            return
