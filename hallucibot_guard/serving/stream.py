"""Relay an upstream's event stream as it comes, and say so if it breaks."""

from collections.abc import AsyncGenerator, AsyncIterable, Callable

from hallucibot_guard.audit.entry import MAX_TEXT
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.errors import UpstreamError
from hallucibot_guard.serving.replies import error_object
from hallucibot_guard.wire.format import Progress, WireFormat
from hallucibot_guard.wire.sse import EventBuffer, event_data

MAX_EVENT_BYTES = 64 << 20


async def relay(
    chunks: AsyncIterable[bytes],
    wire: WireFormat,
    record: AuditRecord,
    fault: Callable[[str], UpstreamError],
) -> AsyncGenerator[bytes, None]:
    """`record.outcome` leaves `streaming` before the bytes that end the stream are yielded."""
    buffer, watcher = EventBuffer(), _Watcher(wire, record)
    try:
        async for chunk in chunks:
            if events := buffer.feed(chunk):
                watcher.read(events)
                yield events
            if len(buffer) > MAX_EVENT_BYTES:
                too_large = f"sent an event of more than {MAX_EVENT_BYTES >> 20} MiB"
                raise fault(too_large)
        watcher.read(buffer.rest())
        if record.outcome == "streaming":
            if not watcher.may_end:
                raise fault("ended its stream before the answer's end")
            record.outcome = "complete"
        yield buffer.rest()
    except UpstreamError as error:
        if record.outcome == "streaming":
            record.outcome = "failed"
            record.fail("upstream", str(error))
            yield wire.error_event(error_object(error), watcher.count)


def note_progress(record: AuditRecord, progress: Progress) -> None:
    record.completion_id = record.completion_id or progress.completion_id
    if progress.usage:
        record.usage = record.usage | progress.usage
    if progress.text and len(record.answer or "") <= MAX_TEXT:
        record.answer = (record.answer or "") + progress.text


class _Watcher:
    def __init__(self, wire: WireFormat, record: AuditRecord) -> None:
        self._wire, self._record = wire, record
        self.count = 0
        self.may_end = False

    def read(self, events: bytes) -> None:
        record = self._record
        for data in event_data(events):
            self.count += 1
            progress = self._wire.read_event(data)
            note_progress(record, progress)
            self.may_end |= progress.state == "may_end"
            if record.outcome != "streaming":
                continue
            if progress.state == "ended":
                record.outcome = "complete"
            elif progress.state == "failed":
                record.outcome = "failed"
                record.fail("upstream", "The upstream sent an error event.")
