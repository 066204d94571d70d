"""What the scenarios of faults.py share."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field
from pathlib import Path

import servers
from load import Connection, Reply, percentile, request
from servers import Server

from hallucibot_guard.audit.store import AuditStore, Filter


@dataclass
class Trial:
    folder: Path
    upstream: Server
    seconds: float
    findings: list[tuple[bool, str]] = field(default_factory=list)

    def gateway(self, policy: dict | None = None, **config: object) -> AbstractContextManager:
        return servers.ours(self.folder, self.upstream.port, policy, **config)

    def url(self, path: str) -> str:
        return f"http://127.0.0.1:{self.upstream.port}{path}"

    def found(self, kept: object, finding: str) -> None:
        self.findings.append((bool(kept), finding))

    def records(self, url: str | None = None) -> list[dict]:
        with closing(AuditStore(url or f"sqlite:///{self.folder}/audit.db")) as store:
            return list(store.search(Filter()))


def statuses(replies: list[Reply]) -> dict[int, int]:
    return dict(Counter(reply.status for reply in replies))


def summary(replies: list[Reply]) -> str:
    times = [1000 * reply.seconds for reply in replies]
    return f"{statuses(replies)}, p50 {percentile(times, 50):.0f} ms, slowest {max(times):.0f} ms"


def is_whole(reply: Reply) -> bool:
    return reply.status == 200 and reply.tail.endswith(b"[DONE]\n\n")


async def until(condition: Callable[[], object], seconds: float = 30) -> bool:
    deadline = time.monotonic() + seconds
    while not await asyncio.to_thread(condition):
        if time.monotonic() > deadline:
            return False
        await asyncio.sleep(0.05)
    return True


async def open_streams(
    port: int, count: int, chunks: int, pause: float
) -> tuple[list[Connection], asyncio.Future]:
    """Returns once each has its first token. The future is of their whole replies."""
    connections = [await Connection.to(port) for _ in range(count)]
    fields = {"stream": True, "max_tokens": chunks, "temperature": pause}
    replies = asyncio.gather(*(each.send(request(**fields)) for each in connections))
    await until(lambda: all(each.reply.first_token for each in connections), 60)
    return connections, replies
