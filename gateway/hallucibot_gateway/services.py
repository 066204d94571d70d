"""What all requests of one gateway share."""

from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from hallucibot_gateway.sdk import import_litellm
from hallucibot_gateway.upstream import UpstreamClient
from hallucibot_guard.guard import Guard
from hallucibot_guard.serving.log import Log
from hallucibot_guard.serving.runtime import Runtime
from hallucibot_guard.tracing import Tracing


class Services(Runtime):
    def __init__(self, guard: Guard, log: Log) -> None:
        self.upstreams = UpstreamClient()
        self.limiter = MovingWindowRateLimiter(MemoryStorage())
        self.tracing = Tracing(guard.setup.config.tracing.endpoint)
        super().__init__(guard, log)

    def adopt(self, guard: Guard) -> None:
        if any(each.protocol == "litellm" for each in guard.setup.config.upstreams.values()):
            import_litellm()
        super().adopt(guard)

    async def aclose(self) -> None:
        await self.upstreams.aclose()
        await super().aclose()
        self.tracing.close()
