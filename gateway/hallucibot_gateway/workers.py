"""Several processes on one socket. A worker that dies is replaced."""

import os
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from multiprocessing import get_context, parent_process
from multiprocessing.connection import Connection, wait
from pathlib import Path

from prometheus_client.multiprocess import mark_process_dead

from hallucibot_gateway.launch import Plan
from hallucibot_guard.errors import HallucibotError, InputError
from hallucibot_guard.serving.log import Log
from hallucibot_guard.serving.metrics import SHARED_FOLDER

POLL_SECONDS, RETRY_SECONDS = 0.2, 2
# Past the time that a worker takes to drain and to flush.
STOP_SECONDS = 40
_Failure = tuple[bool, str]
"""Whether the input is at fault, and the cause."""


class Worker:
    def __init__(self, plan: Plan, listener: socket.socket, folder: Path) -> None:
        # Not forked: threads, an open database and a GPU's context do not survive that.
        context = get_context("spawn")
        self._news, theirs = context.Pipe(duplex=False)
        self.process = context.Process(target=_work, args=(plan, listener, folder, theirs))
        self.process.start()
        theirs.close()

    def await_start(self, stopping: threading.Event) -> None:
        while not self._news.poll(POLL_SECONDS):
            if stopping.is_set():
                return
        try:
            failure: _Failure | None = self._news.recv()
        except EOFError:
            failure = False, "a worker ended while it started"
        if failure and not stopping.is_set():
            self.process.join()
            raise (InputError if failure[0] else HallucibotError)(failure[1])


def supervise(plan: Plan, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    stopping, workers = threading.Event(), list[Worker]()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    with tempfile.TemporaryDirectory(prefix="hallucibot-") as scratch:
        os.environ[SHARED_FOLDER], folder = scratch, Path(scratch)
        log = Log(shared=folder)
        try:
            # The first goes alone, so that it migrates the store, and a mistake is told once.
            for count in (1, plan.workers - 1):
                workers += [Worker(plan, listener, folder) for _ in range(count)]
                for worker in workers[-count:]:
                    worker.await_start(stopping)
                if stopping.is_set():
                    return
            on_ready()
            _keep_up(workers, lambda: Worker(plan, listener, folder), stopping, log)
        finally:
            listener.close()
            _stop(workers)


def _keep_up(
    workers: list[Worker], new: Callable[[], Worker], stopping: threading.Event, log: Log
) -> None:
    while not stopping.is_set():
        wait([worker.process.sentinel for worker in workers], POLL_SECONDS)
        for place, worker in enumerate(workers):
            if worker.process.is_alive() or stopping.is_set():
                continue
            mark_process_dead(worker.process.pid)  # type: ignore[no-untyped-call]
            log.write(
                "error", "worker_died", pid=worker.process.pid, status=worker.process.exitcode
            )
            workers[place] = new()
            try:
                workers[place].await_start(stopping)
            except HallucibotError as error:
                if not any(each.process.is_alive() for each in workers):
                    raise
                log.write("error", "worker_refused", error=str(error))
                time.sleep(RETRY_SECONDS)


def _stop(workers: Sequence[Worker]) -> None:
    deadline = time.monotonic() + STOP_SECONDS
    for worker in workers:
        worker.process.terminate()
    for worker in workers:
        worker.process.join(max(0, deadline - time.monotonic()))
        worker.process.kill()


def _work(plan: Plan, listener: socket.socket, folder: Path, news: Connection) -> None:
    # A terminal's Ctrl-C reaches the parent too, which then stops us.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, daemon=True).start()
    try:
        server = plan.build(*plan.load(), folder)
    except (HallucibotError, OSError) as error:
        news.send((isinstance(error, InputError), str(error)))
        sys.exit(1)
    news.send(None)
    server.run([listener])


def _follow_parent() -> None:
    """An orphan would hold the port against the next start."""
    if parent := parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
