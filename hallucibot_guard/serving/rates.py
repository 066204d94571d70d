"""Rate limits and `at_most` budgets: counted in one process, across one host, or in Redis."""

import asyncio
import math
import sqlite3
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TypeVar

from pydantic import SecretStr

from hallucibot_guard.errors import RequestError, StoreError, importing_for
from hallucibot_guard.serving.log import Log
from hallucibot_guard.serving.metrics import Metrics
from hallucibot_guard.tools.sqlite import use_wal

WINDOW_SECONDS = 60
REDIS_SECONDS, REST_SECONDS = 0.5, 1
BUDGET_ANSWERS, BUDGET_SECONDS = 1000, 30 * 86_400
T = TypeVar("T")
# As HostWindow.spend. An answer is its score, with "!" in front if it was asked again.
_SPEND = """
local score, share, granted = tonumber(ARGV[1]), tonumber(ARGV[2]), 0
redis.call('LTRIM', KEYS[1], 0, ARGV[3] - 2)
if share > 0 then
    local earlier, spent, worse = redis.call('LRANGE', KEYS[1], 0, -1), 0, 0
    for _, each in ipairs(earlier) do
        if each:sub(1, 1) == '!' then spent, each = spent + 1, each:sub(2) end
        if tonumber(each) > score then worse = worse + 1 end
    end
    if math.max(spent, worse) < share * (#earlier + 1) - 1e-9 then granted = 1 end
end
redis.call('LPUSH', KEYS[1], string.rep('!', granted) .. ARGV[1])
redis.call('EXPIRE', KEYS[1], ARGV[4])
return granted
"""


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
        wait = await self._in_redis(lambda redis: redis.wait(team, allowed))
        if wait := wait or self._here(lambda window: window.wait(team, allowed)):
            message = f"The team '{team}' is limited to {allowed} requests a minute."
            headers = {"retry-after": str(max(1, math.ceil(wait)))}
            raise RequestError(429, "rate_limit_exceeded", message, headers=headers)

    async def spend(self, budget: str, score: float, share: float) -> bool:
        """Counts an answer, and says whether it may be asked again. `share` is 0 if it need not."""
        granted = await self._in_redis(lambda redis: redis.spend(budget, score, share))
        share = share if granted is None else 2 * granted
        return bool(self._here(lambda window: window.spend(budget, score, share)))

    async def aclose(self) -> None:
        if self._redis:
            await self._redis.aclose()
        for window in self._windows:
            window.close()

    async def _in_redis(self, count: Callable[["RedisWindow"], Awaitable[T]]) -> T | None:
        try:
            found = await count(self._redis) if self._redis else None
        except StoreError as error:
            self._metrics.limiter_errors.inc()
            if self._redis_is_up:
                self._log.write("error", "limiter_failed", error=str(error))
            self._redis_is_up = False
            return None
        self._redis_is_up = True
        return found

    def _here(self, count: Callable[["HostWindow"], T]) -> T | None:
        for window in self._windows:
            with suppress(sqlite3.Error):  # As on a full disk: this worker then counts alone.
                return count(window)
        return None


class HostWindow:
    """A moving window in a scratch file, which all workers open, or in one process's memory."""

    def __init__(self, path: Path | str = ":memory:") -> None:
        self._database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        use_wal(self._database)
        self._database.executescript(
            "PRAGMA synchronous=OFF;"
            "CREATE TABLE IF NOT EXISTS hits (team, number, at, PRIMARY KEY (team, number));"
            "CREATE TABLE IF NOT EXISTS answers"
            " (budget, number, score, spent, PRIMARY KEY (budget, number)) WITHOUT ROWID"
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

    def spend(self, budget: str, score: float, share: float) -> bool:
        """An answer is asked again if it is among the most doubtful `share` of the latest ones,
        and fewer than that share of them were."""
        with self._database as database:
            database.execute("BEGIN IMMEDIATE")
            found = database.execute("SELECT max(number) FROM answers WHERE budget = ?", [budget])
            number, is_granted = (found.fetchone()[0] or 0) + 1, False
            oldest = budget, number - BUDGET_ANSWERS
            database.execute("DELETE FROM answers WHERE budget = ? AND number <= ?", oldest)
            if share:
                query = "SELECT count(*), total(spent), total(score > ?) FROM answers"
                found = database.execute(f"{query} WHERE budget = ?", [score, budget])
                earlier, spent, worse = found.fetchone()
                is_granted = max(spent, worse) < share * (earlier + 1) - 1e-9
            row = budget, number, score, is_granted
            database.execute("INSERT INTO answers VALUES (?, ?, ?, ?)", row)
            return is_granted

    def close(self) -> None:
        self._database.close()


class RedisWindow:
    def __init__(self, url: str) -> None:
        with importing_for("A rate limit in Redis", "redis"):
            from limits.aio.storage import RedisStorage
            from limits.aio.strategies import MovingWindowRateLimiter
            from redis.asyncio import BlockingConnectionPool, Redis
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
        self._spend = Redis(connection_pool=self._pool).register_script(_SPEND)
        self._rests_until = 0.0

    async def wait(self, team: str, allowed: int) -> float | None:
        from limits import RateLimitItemPerMinute

        limit = RateLimitItemPerMinute(allowed)
        async with self._briefly():
            if await self._limiter.hit(limit, team):
                return None
            return (await self._limiter.get_window_stats(limit, team)).reset_time - time.time()

    async def spend(self, budget: str, score: float, share: float) -> bool:
        arguments = score, share, BUDGET_ANSWERS, BUDGET_SECONDS
        async with self._briefly():
            return bool(await self._spend([f"hallucibot:budget:{budget}"], arguments))

    @asynccontextmanager
    async def _briefly(self) -> AsyncIterator[None]:
        """After a StoreError, Redis is not waited for again at once."""
        if time.monotonic() < self._rests_until:
            raise StoreError("Redis failed a moment ago")
        try:
            async with asyncio.timeout(REDIS_SECONDS):
                yield
        except Exception as error:  # noqa: BLE001 - no fault of Redis may fail a request
            self._rests_until = time.monotonic() + REST_SECONDS
            # Only the type is named: the message may hold the address's password.
            raise StoreError(f"Redis cannot be used: {type(error).__name__}") from None

    async def aclose(self) -> None:
        await self._pool.disconnect()
