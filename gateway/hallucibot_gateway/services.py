"""What all requests of one gateway share."""

from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from hallucibot_gateway.log import Log
from hallucibot_gateway.metrics import Metrics
from hallucibot_gateway.upstream import UpstreamClient
from hallucibot_guard.audit.store import AuditStore
from hallucibot_guard.audit.writer import AuditWriter
from hallucibot_guard.guard import Guard


class Services:
    def __init__(self, guard: Guard, log: Log) -> None:
        self.log = log
        self.store = AuditStore(guard.setup.config.audit.url)
        self.writer = AuditWriter(self.store)
        self.upstreams = UpstreamClient()
        self.limiter = MovingWindowRateLimiter(MemoryStorage())
        self.lacking_n = MemoryStorage()
        self.metrics = Metrics()
        self.adopt(guard)

    def adopt(self, guard: Guard) -> None:
        """A policy's text is stored before any record can name its hash."""
        for team in guard.setup.teams.values():
            self.store.remember(team.policy)
        self.guard = guard

    async def aclose(self) -> None:
        await self.upstreams.aclose()
        await self.guard.aclose()
        await self.writer.close()
        self.store.close()
