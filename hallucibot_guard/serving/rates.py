"""Teams' rate limits: counted in one process, across the workers of one host, or in Redis."""

import asyncio
import math
import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from pydantic import SecretStr

from hallucibot_guard.errors import RequestError, StoreError, importing_for
from hallucibot_guard.serving.log import Log
from hallucibot_guard.serving.metrics import Metrics

WINDOW_SECONDS = 60
REDIS_SECONDS, REST_SECONDS = 0.5, 1


class Rates:
    def __init__(
        self, redis: SecretStr | None, shared: Path | None, metrics: Metrics, log: Log
    ) -> None:
        """`shared` is the scratch folder of several workers."""
        self._redis, self._redis_is_up = redis and RedisWindow(redis.get_secret_value()), True
        self._windows = [*([HostWindow(shared / "rates.sqlite")] if shared else []), HostWindow()]
        self._metrics, self._log = metrics, log

    async def admit(self, team: str, allowed: int) -> None:
        """Raises a 429. While Redis is away, each replica holds the limit by itself."""
        # Counted here too while Redis is up, so that its failure does not open a fresh minute.
        if wait := await self._wait_in_redis(team, allowed) or self._wait_here(team, allowed):
            message = f"The team '{team}' is limited to {allowed} requests a minute."
            headers = {"retry-after": str(max(1, math.ceil(wait)))}
            raise RequestError(429, "rate_limit_exceeded", message, headers=headers)

    async def aclose(self) -> None:
        if self._redis:
            await self._redis.aclose()
        for window in self._windows:
            window.close()

    async def _wait_in_redis(self, team: str, allowed: int) -> float | None:
        try:
            wait = await self._redis.wait(team, allowed) if self._redis else None
        except StoreError as error:
            self._metrics.limiter_errors.inc()
            if self._redis_is_up:
                self._log.write("error", "limiter_failed", error=str(error))
            self._redis_is_up = False
            return None
        self._redis_is_up = True
        return wait

    def _wait_here(self, team: str, allowed: int) -> float | None:
        for window in self._windows:
            with suppress(sqlite3.Error):  # As on a full disk: this worker then counts alone.
                return window.wait(team, allowed)
        return None


class HostWindow:
    """A moving window in a scratch file, which all workers open, or in one process's memory."""

    def __init__(self, path: Path | str = ":memory:") -> None:
        self._database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        self._database.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF;"
            "CREATE TABLE IF NOT EXISTS hits (team, number, at, PRIMARY KEY (team, number))"
        )

    def wait(self, team: str, allowed: int) -> float | None:
        """Counts the request, or says in how many seconds there will be room for it."""
        with self._database as database:
            database.execute("BEGIN IMMEDIATE")
            now = time.monotonic()
            found = database.execute("SELECT max(number) FROM hits WHERE team = ?", [team])
            number = (found.fetchone()[0] or 0) + 1
            oldest = team, number - allowed
            found = database.execute("SELECT at FROM hits WHERE team = ? AND number = ?", oldest)
            if (row := found.fetchone()) and (left := row[0] + WINDOW_SECONDS - now) > 0:
                return float(left)
            database.execute("DELETE FROM hits WHERE team = ? AND number <= ?", oldest)
            database.execute("INSERT INTO hits VALUES (?, ?, ?)", (team, number, now))
            return None

    def close(self) -> None:
        self._database.close()


class RedisWindow:
    def __init__(self, url: str) -> None:
        with importing_for("A rate limit in Redis", "redis"):
            from limits.aio.storage import RedisStorage
            from limits.aio.strategies import MovingWindowRateLimiter
            from redis.asyncio import BlockingConnectionPool
        try:
            self._pool = BlockingConnectionPool.from_url(url, max_connections=32)
        except (TypeError, ValueError):
            raise StoreError("limits.redis has an option that Redis's client refuses") from None
        storage = RedisStorage(
            "async+redis://",
            implementation="redispy",
            connection_pool=self._pool,  # type: ignore[arg-type]
            key_prefix="hallucibot",
        )
        self._limiter = MovingWindowRateLimiter(storage)
        self._rests_until = 0.0

    async def wait(self, team: str, allowed: int) -> float | None:
        """As HostWindow's. After a StoreError, Redis is not waited for again at once."""
        from limits import RateLimitItemPerMinute

        if time.monotonic() < self._rests_until:
            raise StoreError("Redis failed a moment ago")
        limit = RateLimitItemPerMinute(allowed)
        try:
            async with asyncio.timeout(REDIS_SECONDS):
                if await self._limiter.hit(limit, team):
                    return None
                return (await self._limiter.get_window_stats(limit, team)).reset_time - time.time()
        except Exception as error:  # noqa: BLE001 - no fault of Redis may fail a request
            self._rests_until = time.monotonic() + REST_SECONDS
            # Only the type is named: the message may hold the address's password.
            raise StoreError(f"Redis cannot be used: {type(error).__name__}") from None

    async def aclose(self) -> None:
        await self._pool.disconnect()
