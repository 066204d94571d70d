"""What is known of one request so far, and its saving before each reply."""

import asyncio
import os
from collections.abc import Mapping
from copy import copy
from datetime import UTC, datetime
from typing import Any

from hallucibot_guard.audit.entry import Entry, Retention, to_entry
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.config.teams import Team
from hallucibot_guard.context.answer import Append, Attempt, Keep
from hallucibot_guard.context.request import Remark
from hallucibot_guard.errors import (
    Failure,
    FinalError,
    RequestError,
    StoreError,
    describe_crash,
)
from hallucibot_guard.guard import Guard
from hallucibot_guard.serving.headers import decision_headers
from hallucibot_guard.serving.history import History
from hallucibot_guard.serving.record import record_of
from hallucibot_guard.serving.runtime import Runtime
from hallucibot_guard.tools.read_only import read_only
from hallucibot_guard.tools.tracing import Trace
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.reply import (
    RawHeaders,
    Reply,
    error_reply,
)

_NO_TEXT = Retention(text="none")


@read_only
class _Written:
    changes: int
    record: AuditRecord
    entry: Entry


class Ledger:
    """Each reply that it returns has been committed to the record. With no runtime, nothing is
    kept."""

    def __init__(
        self,
        guard: Guard,
        runtime: Runtime | None,
        route: str,
        headers: Mapping[str, str] | None,
        key: str,
    ) -> None:
        self.guard, self._runtime = guard, runtime
        self.client_headers, self._secrets = headers or {}, (key, *guard.setup.secrets)
        self.trace = Trace(runtime.tracing.tracer if runtime else None, headers)
        self.history = History(os.urandom(16).hex(), datetime.now(UTC), route)
        self.wire: WireFormat = CHAT
        """Whose shape our errors take."""
        self.hides_logprobs = False
        self._retention: Retention | None = None
        self._saved: _Written | None = None
        if runtime:
            runtime.open()

    def headers(self) -> RawHeaders:
        """Of the record as it was last saved."""
        if self._saved is None:
            return []
        # LiteLLM asks before a stream has a status.
        shown = self.history.delivered if self.history.status in (200, None) else None
        has_more = shown and (shown.verdicts or shown.sent.passages)
        if not (shown and has_more and isinstance(shown.response, Keep | Append)):
            return decision_headers(self._saved.entry)
        failed = [v.finding for v in shown.verdicts if v.fails]
        doubted = [d.text for f in failed if f for d in f.doubted]
        sent = self.history.acted and self.history.acted.result
        is_rehearsed = shown.number == 1 and not getattr(sent, "passages", ())
        passages = () if is_rehearsed else shown.sent.passages
        return decision_headers(self._saved.entry, doubted, passages)

    async def refuse(self, error: Exception) -> Reply:
        """The reply for an error, whether we raised it or crashed."""
        return await self.commit(self._error_reply(error))

    async def commit(self, reply: Reply) -> Reply:
        """The record is saved before the first byte of its reply, or the reply is withheld."""
        delivered = self.history.delivered
        is_broken = self.history.outcome == "failed" or (delivered and delivered.completion.error)
        outcome = "streaming" if reply.events else "failed" if is_broken else "complete"
        self.note(status=reply.status, outcome=outcome, awaits_verdicts=bool(reply.events))
        if await self.save():
            return reply
        reply = self._error_reply(unaudited())
        self.note(status=reply.status)
        return reply

    def note(self, **values: Any) -> None:
        history = self.history
        for name in values:
            setattr(history, name, values[name])
        history.changes += 1

    def remark(self, *remarks: Remark) -> None:
        self.note(remarks=(*self.history.remarks, *remarks))

    def keep(self, attempt: Attempt) -> Attempt:
        attempts, number = self.history.attempts, attempt.number
        self.note(attempts=(*attempts[: number - 1], attempt, *attempts[number:]))
        return attempt

    def failed_closed(self) -> FinalError:
        message = f"The guard failed, and the policy blocks on errors. Cause: {self.history.error}."
        return FinalError(503, "guard_unavailable", message)

    def _error_reply(self, error: Exception) -> Reply:
        if not isinstance(error, RequestError):
            crash = Failure("gateway", describe_crash(error))
            error = RequestError(500, "internal_error", "The gateway failed.", failure=crash)
        if error.failure or self.history.handled == "reject":
            self.remark(error.failure or str(error))
        if error.status >= 500:
            self.note(outcome="failed")
        return error_reply(error, self.wire)

    def _written(self, history: History) -> _Written:
        if (saved := self._saved) and saved.changes == history.changes:
            return saved
        record = record_of(history, self.trace.timings_ms)
        if saved and record == saved.record:
            return saved
        entry = to_entry(record, self._retention or _NO_TEXT, self._secrets)
        return _Written(history.changes, record, entry)

    async def save(self) -> bool:
        """Whether the reply may leave."""
        if not (self._runtime and self._retention):
            return True
        if self._retention.answers:  # Redacting an answer and its sources would hold up the loop.
            written = await asyncio.to_thread(self._written, copy(self.history))
        else:
            written = self._written(self.history)
        if written is self._saved:
            return True
        try:
            with self.trace.stage("audit", timed=False):
                await self._runtime.save(written.entry)
        except StoreError as error:
            if Failure("audit", str(error)) not in self.history.remarks:
                self.remark(Failure("audit", str(error)))
                self._runtime.metrics.lost.inc()
            if self.guard.setup.config.audit.when_full == "refuse":
                return False
        self._saved = written
        return True

    async def _finish(self) -> None:
        if self.history.awaits_verdicts:
            self.note(awaits_verdicts=False)
        try:
            await self.save()
        finally:
            entry = self._written(self.history).entry
            self.trace.end(entry)
            if self._runtime:
                self._runtime.finish(entry)

    @property
    def _team(self) -> Team:
        assert self.history.team, "the host admits a request first"
        return self.history.team


def unaudited() -> FinalError:
    message = "The request could not be audited, so its answer is withheld."
    return FinalError(503, "audit_unavailable", message)
