"""What all requests of one gateway share."""

import asyncio
import sqlite3
from contextlib import suppress
from pathlib import Path

from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from hallucibot_gateway import admission
from hallucibot_gateway.rates import HostWindow, RedisWindow
from hallucibot_gateway.sdk import import_litellm
from hallucibot_gateway.upstream import UpstreamClient
from hallucibot_guard.config.setup import Team
from hallucibot_guard.errors import StoreError
from hallucibot_guard.guard import Guard
from hallucibot_guard.serving.log import Log
from hallucibot_guard.serving.runtime import Runtime
from hallucibot_guard.tracing import Tracing

LAST_RECORDS_SECONDS = 3


class Services(Runtime):
    def __init__(self, guard: Guard, log: Log, shared: Path | None = None) -> None:
        """`shared` is the scratch folder of several workers."""
        self.shared = shared
        self.upstreams = UpstreamClient()
        self.limiter = MovingWindowRateLimiter(MemoryStorage())
        self._host_window = HostWindow(shared / "rates.sqlite") if shared else None
        url = guard.setup.config.limits.redis
        self._redis, self._redis_is_up = url and RedisWindow(url.get_secret_value()), True
        self.tracing = Tracing(guard.setup.config.tracing.endpoint)
        self.in_flight = 0
        super().__init__(guard, log)

    def adopt(self, guard: Guard) -> None:
        if any(each.protocol == "litellm" for each in guard.setup.config.upstreams.values()):
            import_litellm()
        super().adopt(guard)

    async def check_rate(self, team: Team) -> None:
        """While Redis is away, each replica holds the limit by itself."""
        if not (allowed := team.settings.requests_per_minute):
            return
        if self._redis:
            try:
                wait = await self._redis.wait(team.name, allowed)
            except StoreError as error:
                self.metrics.limiter_errors.inc()
                if self._redis_is_up:
                    self.log.error("limiter_failed", error=str(error))
                self._redis_is_up = False
            else:
                self._redis_is_up = True
                if wait is not None:
                    raise admission.over_rate(team, wait)
        # Also while Redis is up, so that its failure does not open a fresh minute.
        if self._host_window:
            with suppress(sqlite3.Error):  # As on a full disk: this worker then counts alone.
                if (wait := self._host_window.wait(team.name, allowed)) is not None:
                    raise admission.over_rate(team, wait)
                return
        admission.check_rate(self.limiter, team)

    async def aclose(self) -> None:
        # Requests that outlasted the drain have been cancelled, and are writing their records.
        for _ in range(100 * LAST_RECORDS_SECONDS):
            if not self.in_flight:
                break
            await asyncio.sleep(0.01)
        await self.upstreams.aclose()
        await super().aclose()
        self.tracing.close()
        if self._redis:
            await self._redis.aclose()
        if self._host_window:
            self._host_window.close()
