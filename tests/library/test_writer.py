import asyncio
import threading
import time
from pathlib import Path

import pytest

from hallucibot_guard.audit.spool import Spool
from hallucibot_guard.audit.writer import AuditWriter
from hallucibot_guard.errors import StoreError


class Sink:
    def __init__(self, error=None):
        self.commits, self.error, self.may_write = [], error, threading.Event()

    def write(self, entries):
        self.may_write.wait(10)
        if self.error:
            raise self.error
        self.commits.append([entry["id"] for entry in entries])

    def sync(self):
        pass


def saving(writer, *ids):
    return [asyncio.create_task(writer.save({"id": each})) for each in ids]


def test_those_that_wait_share_a_commit_though_their_callers_leave():
    async def run():
        tasks = saving(writer := AuditWriter(sink), 1, 2, 3)
        await asyncio.sleep(0.05)
        assert not any(task.done() for task in tasks)
        for task in tasks:
            task.cancel()
        sink.may_write.set()
        await writer.close()

    sink = Sink()
    asyncio.run(run())
    assert sink.commits == [[1], [2, 3]]


@pytest.mark.parametrize("error", [None, StoreError("it is away")])
def test_entries_go_to_the_spool_while_the_sink_hangs_or_fails(error):
    async def run():
        writer = AuditWriter(sink, spool)
        await asyncio.gather(*saving(writer, 1, 2, 3))
        assert writer.outage == str(error or "the audit store took more than 0.5 s")
        assert [entry["id"] for entry in spool.read(spool.oldest())] == [1, 2, 3]
        sink.error = None
        sink.may_write.set()
        await writer.close()
        assert not writer.outage

    sink, spool = Sink(error), Spool(Path("waiting"))
    if error:
        sink.may_write.set()
    asyncio.run(run())
    assert sink.commits[-1] == [1, 2, 3]


def test_a_crash_reaches_every_caller_without_its_message_and_the_writer_goes_on():
    async def run():
        writer = AuditWriter(sink, Spool(Path("waiting")))
        failures = await asyncio.gather(*saving(writer, 1, 2), return_exceptions=True)
        assert [*map(str, failures), writer.failure] == ["KeyError"] * 3
        sink.error = None
        await writer.save({"id": 3})
        assert not writer.failure

    (sink := Sink(KeyError("a user's text"))).may_write.set()
    asyncio.run(run())
    assert sink.commits == [[3]]


@pytest.mark.parametrize("error", [None, StoreError("it is away")])
def test_a_lone_entry_holds_the_loop_only_briefly_when_a_quick_sink_hangs_or_fails(error):
    async def run():
        writer = AuditWriter(sink, spool)
        for number in range(3):
            await writer.save({"id": number}, is_alone=True)
            assert sink.commits[-1] == [number]
        sink.error = error
        if not error:
            sink.may_write.clear()
        saved, began = asyncio.create_task(writer.save({"id": 3}, is_alone=True)), time.monotonic()
        await asyncio.sleep(0)
        assert time.monotonic() - began < 0.25 and not saved.done()
        await saved
        assert [entry["id"] for entry in spool.read(spool.oldest())] == [3]
        sink.error = None
        sink.may_write.set()
        await writer.close()

    sink, spool = Sink(), Spool(Path("waiting"))
    sink.may_write.set()
    asyncio.run(run())
