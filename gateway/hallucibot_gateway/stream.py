"""Relay an upstream's event stream."""

from collections.abc import AsyncGenerator
from functools import partial

from hallucibot_gateway.upstream import AnyAnswer, upstream_error
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.serving.stream import MAX_EVENT_BYTES as MAX_EVENT_BYTES
from hallucibot_guard.serving.stream import note_progress as note_progress
from hallucibot_guard.serving.stream import relay
from hallucibot_guard.wire.format import WireFormat


def relay_events(
    answer: AnyAnswer, wire: WireFormat, record: AuditRecord
) -> AsyncGenerator[bytes, None]:
    return relay(answer.chunks(), wire, record, partial(upstream_error, answer.upstream))
