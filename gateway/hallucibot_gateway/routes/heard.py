"""Read an answer as it passes."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace

from hallucibot_gateway.replies import Reply
from hallucibot_guard.checks.said import Said
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.jsonbody import Json, object_or_empty
from hallucibot_guard.wire.sse import event_data, split_events

Events = AsyncGenerator[bytes, None]


class Heard:
    """Of a stream, it can keep back the events that end it."""

    def __init__(self, wire: WireFormat) -> None:
        self._wire = wire
        self.said = Said()
        self.first: Json = {}
        self.ending: list[bytes] = []
        self.count = 0

    def listening(self, reply: Reply) -> Reply:
        """The same bytes at the same times."""
        if reply.events:
            return replace(reply, events=self._relayed(reply.events))
        self.said.add(self._wire.read_reply(object_or_empty(reply.body)))
        return reply

    async def before_the_ending(self, events: Events) -> Events:
        async with aclosing(events):
            async for chunk in events:
                released: list[bytes] = []
                for event in split_events(chunk):
                    (self.ending if self._read(event) or self.ending else released).append(event)
                if released:
                    yield b"".join(released)

    async def _relayed(self, events: Events) -> Events:
        async with aclosing(events):
            async for chunk in events:
                self._read(chunk)
                yield chunk

    def _read(self, events: bytes) -> bool:
        """Whether the stream may end here."""
        ends = False
        for data in event_data(events):
            progress = self._wire.read_event(data)
            self.said.add(progress)
            self.said.is_cut_off |= progress.state == "failed"
            self.first = self.first if self.first.get("id") else object_or_empty(data)
            self.count += 1
            ends |= progress.state != "open"
        return ends
