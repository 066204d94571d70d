"""Read an answer as it passes."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace

from hallucibot_guard.checks.said import Said
from hallucibot_guard.serving.replies import Reply
from hallucibot_guard.wire.format import Progress, WireFormat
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
        has_ended = False
        async with aclosing(events):
            async for chunk in events:
                released: list[bytes] = []
                for event in split_events(chunk):
                    read = self._read(event)
                    has_ended |= any(each.state != "open" for each in read)
                    waits = self.ending and all(each.is_filler for each in read)
                    if has_ended or waits or any(each.ends_block for each in read):
                        self.ending.append(event)
                    else:
                        released += [*self.ending, event]
                        self.ending.clear()
                if released:
                    yield b"".join(released)

    async def _relayed(self, events: Events) -> Events:
        async with aclosing(events):
            async for chunk in events:
                self._read(chunk)
                yield chunk

    def _read(self, events: bytes) -> list[Progress]:
        read = []
        for data in event_data(events):
            progress = self._wire.read_event(data)
            self.said.add(progress)
            self.said.is_cut_off |= progress.state == "failed"
            if self.count < 5 and not self.first.get("id"):
                self.first = object_or_empty(data)
            self.count += 1
            read.append(progress)
        return read
