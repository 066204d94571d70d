"""What all requests of one process share, whichever host serves them."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TypeVar

from cachetools import TTLCache

from hallucibot_guard.audit.entry import Entry, timestamp
from hallucibot_guard.audit.record import SIDECAR_ROUTE
from hallucibot_guard.audit.spool import Spool
from hallucibot_guard.audit.store import AuditStore
from hallucibot_guard.audit.tables import POLICY_FILES
from hallucibot_guard.audit.writer import AuditWriter
from hallucibot_guard.errors import StoreAwayError, StoreError, cause_of
from hallucibot_guard.guard import Guard
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.serving.drift import Drift, drifts
from hallucibot_guard.serving.log import Log, request_line
from hallucibot_guard.serving.metrics import Metrics
from hallucibot_guard.serving.rates import Rates
from hallucibot_guard.serving.webhook import LOOK_SECONDS, Webhook
from hallucibot_guard.tools.tracing import Tracing

PRUNE_SECONDS, DELIVER_SECONDS, DRIFT_SECONDS = 3600, 0.5, 60
READ_SECONDS, LAST_RECORDS_SECONDS = 2, 3
MAX_WAITING = 10_000
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Version:
    """Of the config and its policies."""

    time: str
    """When it was loaded."""
    policies: dict[str, str]
    """The hash of each team's policy."""


@dataclass(frozen=True, slots=True)
class RefusedEdit:
    error: str
    time: str
    in_force: Version


class Runtime:
    def __init__(self, guard: Guard, log: Log | None = None, shared: Path | None = None) -> None:
        """`shared` is the scratch folder of several workers."""
        config, audit = guard.setup.config, guard.setup.config.audit
        self.log, self.shared = log or Log(), shared
        self.tracing = Tracing(config.tracing.endpoint)
        self.store = AuditStore(audit.url, lazy=True)
        self.spool = Spool(audit.waiting_folder, audit.max_waiting_mb)
        self.writer = AuditWriter(self.store, self.spool)
        self.unstored = TTLCache[tuple[str, str], bool](MAX_WAITING, PRUNE_SECONDS)
        """Each team's completions whose records wait on disk."""
        self.metrics = Metrics()
        self.rates = Rates(config.limits.redis, shared, self.metrics, self.log)
        self._webhook = Webhook(self.metrics, self.log, shared)
        self.drifts: list[Drift] = []
        self._told: str | None = None
        self.refused_edit: RefusedEdit | None = None
        """Until a reload succeeds. Each worker reads the same files, and so knows the same."""
        self.adopt(guard)
        if (placement := getattr(guard.scorer, "placement", None)) and placement.passed_over:
            self.log.write("warning", "gpu_unused", error=placement.passed_over)

    def adopt(self, guard: Guard) -> None:
        """A policy's text is stored before any record can name its hash."""
        for policy in _policies(guard):
            try:
                if self.writer.outage:
                    raise StoreAwayError(self.writer.outage)
                if self.store.policy_files(policy.hash) is None:
                    self.store.write([policy_row(policy)])
            except StoreAwayError as error:
                self.writer.outage = str(error)
                self.spool.append([policy_row(policy)])
        for fit in guard.setup.fits:
            if fit.bundle_id != guard.scorer.bundle_id:
                self.log.write(
                    "warning",
                    "calibration_ignored",
                    team=fit.team,
                    error="it is for another bundle",
                )
        hashes = {name: team.policy.hash for name, team in guard.setup.teams.items()}
        self.guard, self.version = guard, Version(timestamp(datetime.now(UTC)), hashes)
        self.refused_edit = None
        self.metrics.expect(team.name for team in guard.setup.every_team)

    def refuse_edit(self, error: str) -> None:
        self.refused_edit = RefusedEdit(error, timestamp(datetime.now(UTC)), self.version)
        self.metrics.count_reload(accepted=False)
        self.log.write("error", "reload_refused", error=error)

    @property
    def unready(self) -> str | None:
        """Why a load balancer should send requests elsewhere. Records that wait are no reason."""
        if self.guard.setup.config.audit.when_full == "serve":
            return None
        # Anyone may ask /readyz, so the paths and addresses are left to the log.
        if self.writer.failure:
            return "records can be kept neither in the audit store nor on disk"
        return "the audit store is gone, and records wait on disk" if self.store.gone else None

    def open(self) -> None:
        self.metrics.in_flight += 1

    async def save(self, entry: Entry) -> None:
        """Raises StoreError when it can be kept neither in the store nor on disk."""
        try:
            await self.writer.save(entry, is_alone=self.metrics.in_flight == 1)
        finally:
            if self.writer.outage and entry["completion_id"] and entry["route"] != SIDECAR_ROUTE:
                self.unstored[entry["team"], entry["completion_id"]] = True

    def finish(self, entry: Entry) -> None:
        self.metrics.in_flight -= 1
        self.metrics.count(entry)
        self.log.write("info", "request", **request_line(entry))

    async def last_answered(self, team: str, field: str, value: str) -> Entry | None:
        return await self.read(partial(self.store.last_answered, team, **{field: value}))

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
            self._every(DELIVER_SECONDS, "sync", self._sync),
            self._every(PRUNE_SECONDS, "prune", self._prune),
            self._every(DRIFT_SECONDS, "drift", self.watch_drift),
            self._every(LOOK_SECONDS, "alerts", self._alert),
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
                self.log.write(
                    "warning", "drift", team=drift.team, model=drift.model, error=drift.warning
                )

    async def aclose(self) -> None:
        # Requests that outlasted the drain have been cancelled, and are writing their records.
        for _ in range(100 * LAST_RECORDS_SECONDS):
            if not self.metrics.in_flight:
                break
            await asyncio.sleep(0.01)
        self.metrics.catch_up()
        await self.guard.aclose()
        await self.writer.close()
        if not self.writer.outage:
            self.store.close()
        self.tracing.close()
        await self.rates.aclose()

    async def _alert(self) -> None:
        await self._webhook.look(self.guard.setup.config.alerts)

    async def _deliver(self) -> None:
        if (self.writer.outage or self.spool.folder.exists()) and (
            count := await self.writer.deliver()
        ):
            self.log.write("info", "audit_delivered", entries=count)

    async def _report(self) -> None:
        """Apart from delivering, which waits for as long as a database hangs."""
        self.metrics.catch_up()
        if (outage := self.writer.outage) and not self._told:
            self.log.write("error", "audit_waiting", error=outage, folder=str(self.spool.folder))
        self._told = outage
        await self.writer.look_for_room()
        self.metrics.waiting.set(await asyncio.to_thread(self.spool.size))
        self.metrics.tasks.set(len(asyncio.all_tasks()))

    async def _sync(self) -> None:
        try:
            await asyncio.to_thread(self.store.sync)
        except StoreError as error:
            self.writer.outage = str(error)
        if self.store.losses:
            cause = self.store.losses.pop()
            self.writer.outage = self.writer.outage or cause
            self.log.write("error", "audit_store_gone", error=cause)
            # The store that takes its place may not have them.
            rows = [policy_row(policy) for policy in _policies(self.guard)]
            await asyncio.to_thread(self.spool.append, rows)

    async def _prune(self) -> None:
        days = self.guard.setup.config.keep_days
        waiting = await asyncio.to_thread(self.spool.prune, *days)
        await asyncio.to_thread(self.spool.retry_rejected)
        batches, deleted = self.store.prune(*days), 0
        while count := await asyncio.to_thread(next, batches, 0):
            deleted += count
            await asyncio.sleep(0.1)  # SQLite has one writer: let the requests' records in.
        if deleted or waiting:
            self.log.write("info", "pruned", records=deleted + waiting)
            await asyncio.to_thread(self.store.empty_journal)

    async def _every(self, seconds: float, name: str, chore: Callable[[], Awaitable[None]]) -> None:
        while True:
            try:
                await chore()
            except Exception as error:  # noqa: BLE001 - a chore must outlive its failures
                self.log.write("error", f"{name}_failed", error=cause_of(error))
            await asyncio.sleep(seconds)


def _policies(guard: Guard) -> list[Policy]:
    return [
        *{each.hash: each for team in guard.setup.every_team for each in team.policies}.values()
    ]


def policy_row(policy: Policy) -> Entry:
    files = [{"name": layer.name, "text": layer.file.text} for layer in policy.layers]
    return Entry({"hash": policy.hash, "name": policy.name, POLICY_FILES: files})
