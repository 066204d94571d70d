"""What all requests of one gateway share."""

from pathlib import Path

from hallucibot_gateway.sdk import import_litellm
from hallucibot_gateway.upstream import UpstreamClient
from hallucibot_guard.guard import Guard
from hallucibot_guard.serving.log import Log
from hallucibot_guard.serving.runtime import Runtime


class Services(Runtime):
    def __init__(
        self,
        guard: Guard,
        log: Log | None = None,
        shared: Path | None = None,
        *,
        is_exposed: bool = False,
    ) -> None:
        """`is_exposed` says that it listens on more than loopback."""
        self.upstreams, self.is_exposed = UpstreamClient(), is_exposed
        super().__init__(guard, log, shared)

    def adopt(self, guard: Guard) -> None:
        if any(each.protocol == "litellm" for each in guard.setup.config.upstreams.values()):
            import_litellm()
        super().adopt(guard)

    async def aclose(self) -> None:
        await super().aclose()
        await self.upstreams.aclose()
