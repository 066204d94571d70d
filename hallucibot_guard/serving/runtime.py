"""What all requests of one process share, whichever host serves them."""

import asyncio

from limits.storage import MemoryStorage

from hallucibot_guard.audit.store import AuditStore
from hallucibot_guard.audit.writer import AuditWriter
from hallucibot_guard.errors import StoreError
from hallucibot_guard.guard import Guard
from hallucibot_guard.serving.log import Log
from hallucibot_guard.serving.metrics import Metrics

PRUNE_SECONDS = 3600


class Runtime:
    def __init__(self, guard: Guard, log: Log) -> None:
        self.log = log
        self.store = AuditStore(guard.setup.config.audit.url)
        self.writer = AuditWriter(self.store)
        self.lacking_n = MemoryStorage()
        self.metrics = Metrics()
        self.adopt(guard)

    def adopt(self, guard: Guard) -> None:
        """A policy's text is stored before any record can name its hash."""
        for team in guard.setup.every_team:
            self.store.remember(team.policy)
        self.guard = guard

    async def do_chores(self) -> None:
        """Until it is cancelled."""
        while True:
            batches, deleted = self.store.prune(self.guard.setup.config), 0
            try:
                while count := await asyncio.to_thread(next, batches, 0):
                    deleted += count
                    await asyncio.sleep(0.1)  # SQLite has one writer: let the requests' records in.
            except StoreError as error:
                self.log.error("prune_failed", error=str(error))
            if deleted:
                self.log.info("pruned", records=deleted)
            await asyncio.sleep(PRUNE_SECONDS)

    async def aclose(self) -> None:
        await self.guard.aclose()
        await self.writer.close()
        self.store.close()
