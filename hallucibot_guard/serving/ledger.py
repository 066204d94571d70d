"""One request's record on its way to the store, the log and the response's headers."""

from contextlib import suppress

import orjson

from hallucibot_guard.audit.entry import Entry, to_entry, values_of
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.audit.verdicts import doubted_texts
from hallucibot_guard.config.schema import Retention
from hallucibot_guard.config.setup import Team
from hallucibot_guard.errors import FinalError, RequestError, StoreError, UpstreamError
from hallucibot_guard.serving.headers import RawHeaders, decision_headers
from hallucibot_guard.serving.runtime import Runtime
from hallucibot_guard.tracing import span

CLIENT_LEFT = 499
_NO_TEXT = Retention(text="none")


class Ledger:
    """Without a retention, the record is only logged, and with no text."""

    def __init__(self, runtime: Runtime, route: str, key: str = "") -> None:
        self.record = AuditRecord(route=route)
        self.retention: Retention | None = None
        self._runtime = runtime
        self._secrets = (key, *runtime.guard.setup.secrets)
        self._saved: Entry | None = None
        self._made: tuple[object, Entry] | None = None

    def belongs_to(self, team: Team) -> None:
        record, policy = self.record, team.policy
        record.team, record.policy, record.policy_hash = team.name, policy.name, policy.hash
        record.mode = policy.settings.mode

    def note_error(self, error: RequestError) -> None:
        record = self.record
        if isinstance(error, UpstreamError):
            record.fail("upstream", str(error))
        elif record.action == "reject":
            record.note = str(error)
        if error.status >= 500:
            record.outcome = "failed"

    async def save(self) -> bool:
        """Whether the reply may leave."""
        runtime = self._runtime
        if (
            self.retention is None
            or (entry := self._entry()) is self._saved
            or entry == self._saved
        ):
            return True
        try:
            with span("audit"):
                await runtime.writer.save(entry)
        except StoreError as error:
            if self.record.failed_stage != "audit":
                self.record.fail("audit", str(error))
                runtime.metrics.lost.inc()
            if runtime.guard.setup.config.audit.when_full == "refuse":
                return False
        if runtime.writer.outage and entry["completion_id"]:
            runtime.unstored.add(f"{entry['team']} {entry['completion_id']}", True)
        self._saved = entry
        return True

    def headers(self) -> RawHeaders:
        """Of the record as it was last saved."""
        doubted = doubted_texts(self.record.verdicts) if self.record.status == 200 else []
        return decision_headers(self._saved, doubted) if self._saved else []

    async def finish(self) -> None:
        record = self.record
        if record.outcome == "streaming" or record.status is None:
            record.outcome, record.status = "disconnected", record.status or CLIENT_LEFT
        record.close_verdicts()
        entry = self._entry()
        try:
            if entry is not self._saved:
                await self.save()
                entry = self._entry()
        finally:
            self._runtime.metrics.count(record)
            with suppress(OSError):  # A closed log pipe is no reason to fail requests.
                self._runtime.log.info("request", **entry)

    def _entry(self) -> Entry:
        """Made anew only if the record has changed, which is far quicker to tell."""
        try:
            state = orjson.dumps(values_of(self.record)), self.retention
        except TypeError:
            state = None
        if not (state and self._made and self._made[0] == state):
            self._made = state, to_entry(self.record, self.retention or _NO_TEXT, self._secrets)
        return self._made[1]


def unaudited() -> FinalError:
    message = "The request could not be audited, so its answer is withheld."
    return FinalError(503, "audit_unavailable", message)
