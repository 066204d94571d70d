"""Makes a call unless its reply is stored, within the budget and the limit on concurrency."""

import asyncio
import time
from collections import Counter
from collections.abc import Mapping
from typing import Any

from hallucibot_guard.errors import HallucibotError
from hallucibot_training.simulate.budget import Budget, BudgetSpentError, most_tokens
from hallucibot_training.simulate.endpoint import CallError, Endpoint, EndpointError
from hallucibot_training.simulate.journal import Journal, Reply, request_key


class Caller:
    def __init__(
        self, endpoint: Endpoint, journal: Journal, budget: int | None, concurrency: int
    ) -> None:
        self._endpoint, self._journal = endpoint, journal
        self._budget = Budget(budget, lambda: journal.tokens)
        self._slots = asyncio.Semaphore(concurrency)
        self._in_flight: dict[str, asyncio.Task[Reply | None]] = {}
        self.failures: Counter[str] = Counter()
        self.stopped: HallucibotError | None = None
        """Why no more calls are made. Those in flight finish, since they are paid for."""

    async def ask(self, body: Mapping[str, Any], sample: int = 0) -> Reply | None:
        """None when the call failed or was not made. `sample` tells equal requests apart."""
        filed = {**body, "sample": sample} if sample else body
        if stored := self._journal.get(filed):
            return stored
        key = request_key(filed)
        if key not in self._in_flight:
            self._in_flight[key] = asyncio.create_task(self._call(body, filed))
        try:
            return await self._in_flight[key]
        finally:
            self._in_flight.pop(key, None)

    async def _call(self, body: Mapping[str, Any], filed: Mapping[str, Any]) -> Reply | None:
        try:
            async with self._slots, self._budget.reserve(most_tokens(body)):
                if self.stopped:
                    return None
                start = time.perf_counter()
                reply = await self._endpoint.complete(body)
                reply = reply.model_copy(update={"seconds": round(time.perf_counter() - start, 3)})
                self._journal.add(filed, reply)
                return reply
        except CallError as error:
            self.failures[str(error)] += 1
        except (BudgetSpentError, EndpointError) as error:
            self.stopped = self.stopped or error
        return None
