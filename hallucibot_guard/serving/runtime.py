"""What all requests of one process share, whichever host serves them."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from limits.storage import MemoryStorage

from hallucibot_guard.audit.drift import Drift, drifts
from hallucibot_guard.audit.spool import Spool
from hallucibot_guard.audit.store import AuditStore, policy_row
from hallucibot_guard.audit.writer import AuditWriter
from hallucibot_guard.errors import HallucibotError, StoreAwayError, StoreError
from hallucibot_guard.guard import Guard
from hallucibot_guard.serving.log import Log, describe_crash
from hallucibot_guard.serving.metrics import Metrics
from hallucibot_guard.serving.pending import Pending

PRUNE_SECONDS, DELIVER_SECONDS, DRIFT_SECONDS = 3600, 0.5, 60
READ_SECONDS = 2
T = TypeVar("T")


class Runtime:
    def __init__(self, guard: Guard, log: Log) -> None:
        audit = guard.setup.config.audit
        self.log = log
        self.store = AuditStore(audit.url, lazy=True)
        self.spool = Spool(audit.waiting_folder, audit.max_waiting_mb)
        self.writer = AuditWriter(self.store, self.spool)
        self.unstored = Pending[bool]()
        """Completions, as `team id`, whose records wait on disk."""
        self.lacking_n = MemoryStorage()
        self.metrics = Metrics()
        self.drifts: list[Drift] = []
        self._told: str | None = None
        self.adopt(guard)
        if (placement := getattr(guard.scorer, "placement", None)) and placement.passed_over:
            log.warning("gpu_unused", error=placement.passed_over)

    def adopt(self, guard: Guard) -> None:
        """A policy's text is stored before any record can name its hash."""
        for team in guard.setup.every_team:
            try:
                if self.writer.outage:
                    raise StoreAwayError(self.writer.outage)
                self.store.remember(team.policy)
            except StoreAwayError as error:
                self.writer.outage = str(error)
                self.spool.append([policy_row(team.policy)])
        for fit in guard.setup.fits:
            if fit.bundle_id != guard.scorer.bundle_id:
                self.log.warning(
                    "calibration_ignored", team=fit.team, error="it is for another bundle"
                )
        self.guard = guard

    async def read(self, query: Callable[[], T]) -> T:
        """For a request that needs the store. Raises StoreError rather than wait for it."""
        if self.writer.outage and not self.store.is_sqlite:
            raise StoreError(self.writer.outage)
        try:
            async with asyncio.timeout(READ_SECONDS):
                return await asyncio.to_thread(query)
        except TimeoutError:
            raise StoreError(f"the audit store gave no answer in {READ_SECONDS} s") from None

    async def do_chores(self) -> None:
        """Until it is cancelled."""
        await asyncio.gather(
            self._every(DELIVER_SECONDS, "deliver", self._deliver),
            self._every(DELIVER_SECONDS, "report", self._report),
            self._every(PRUNE_SECONDS, "prune", self._prune),
            self._every(DRIFT_SECONDS, "drift", self.watch_drift),
        )

    async def watch_drift(self) -> None:
        warned = {(drift.team, drift.model) for drift in self.drifts if drift.warning}
        for drift in self.drifts:
            self.metrics.drift.labels(drift.team, drift.model).set(0)
        setup = self.guard.setup
        self.drifts = await asyncio.to_thread(drifts, self.store, setup) if setup.fits else []
        for drift in self.drifts:
            self.metrics.drift.labels(drift.team, drift.model).set(drift.index)
            if drift.warning and (drift.team, drift.model) not in warned:
                self.log.warning("drift", team=drift.team, model=drift.model, error=drift.warning)

    async def aclose(self) -> None:
        await self.guard.aclose()
        await self.writer.close()
        if not self.writer.outage:
            self.store.close()

    async def _deliver(self) -> None:
        if (self.writer.outage or self.spool.folder.exists()) and (
            count := await self.writer.deliver()
        ):
            self.log.info("audit_delivered", entries=count)

    async def _report(self) -> None:
        """Apart from delivering, which waits for as long as a database hangs."""
        if (outage := self.writer.outage) and not self._told:
            self.log.error("audit_waiting", error=outage, folder=str(self.spool.folder))
        self._told = outage
        self.unstored.overdue(PRUNE_SECONDS)
        self.metrics.waiting.set(await asyncio.to_thread(self.spool.size))
        self.metrics.tasks.set(len(asyncio.all_tasks()))

    async def _prune(self) -> None:
        batches, deleted = self.store.prune(self.guard.setup.config), 0
        while count := await asyncio.to_thread(next, batches, 0):
            deleted += count
            await asyncio.sleep(0.1)  # SQLite has one writer: let the requests' records in.
        if deleted:
            self.log.info("pruned", records=deleted)

    async def _every(self, seconds: float, name: str, chore: Callable[[], Awaitable[None]]) -> None:
        while True:
            try:
                await chore()
            except Exception as error:  # noqa: BLE001 - a chore must outlive its failures
                cause = str(error) if isinstance(error, HallucibotError) else describe_crash(error)
                self.log.error(f"{name}_failed", error=cause)
            await asyncio.sleep(seconds)
