"""Scenarios in which the clients are many, slow or gone, or the gateway is told to change."""

import asyncio
import json
import time
from collections import Counter

from load import Connection, hammer, request
from trial import Trial, is_whole, open_streams, statuses, summary, until

STREAMS = 1000


async def streams(trial: Trial) -> None:
    with trial.gateway() as gateway:
        idle = gateway.megabytes()
        _, replies = await open_streams(gateway.port, STREAMS, 5, 4)
        at_once, memory = gateway.metric("open_requests"), gateway.megabytes()
        beside = await hammer(gateway.port, 1, 3)
        whole = sum(map(is_whole, await replies))
    trial.found(
        at_once == whole == STREAMS and statuses(beside).keys() == {200},
        f"{at_once:.0f} open at once, {whole} whole; {idle:.0f} to {memory:.0f} MB; "
        f"requests beside them {summary(beside)}",
    )


async def soak(trial: Trial) -> None:
    async def churn(seconds: float) -> tuple[int, float, float, int]:
        count, deadline = 0, time.monotonic() + seconds
        while time.monotonic() < deadline:
            connections, replies = await open_streams(gateway.port, 100, 1000, 0.5)
            for connection in connections:
                connection.transport.abort()
            count += len(await replies)
            await hammer(gateway.port, 8, 0.1)
        await asyncio.sleep(6)  # Until the idle connections to the upstream have closed.
        await until(lambda: gateway.open_files() < 40, 5)
        tasks = await asyncio.to_thread(gateway.metric, "tasks")
        return count, gateway.megabytes(), tasks, gateway.open_files()

    # The cache is bounded, but would still be filling.
    with trial.gateway(scorer={"cache": 100}) as gateway:
        before, after = await churn(3 * trial.seconds), await churn(12 * trial.seconds)
    outcomes = Counter(record["outcome"] for record in trial.records())
    _, memory, tasks, files = (late - early for early, late in zip(before, after, strict=True))
    trial.found(
        memory < 10
        and tasks < 4
        and files < 4
        and outcomes["disconnected"] == before[0] + after[0],
        "after {} aborted streams {:.0f} MB, {:.0f} tasks, {} files; ".format(*before)
        + "after {} more {:.0f} MB, {:.0f} tasks, {} files; ".format(*after)
        + f"records {dict(outcomes)}",
    )


async def overload(trial: Trial) -> None:
    for on_error, status in (("pass", 200), ("block", 503)):
        rule = {"name": "r", "when": {"risk": {"at_least": 0.999}}, "action": "block"}
        with trial.gateway(
            {"on_error": on_error, "rules": [rule]}, scorer={"queue": 16}
        ) as gateway:
            replies = await hammer(gateway.port, 256, trial.seconds / 2)
            await until(lambda: not gateway.metric("open_requests"))
            counted = gateway.metric('failures_total{stage="score"')
        unscored = [each for each in replies if each.headers.get("x-hallucibot-skipped") == "error"]
        trial.found(
            statuses(unscored) == {status: counted} and len(unscored) < len(replies),
            f"on_error {on_error}: {len(unscored)} found the queue full, {counted:.0f} were "
            f"counted; {summary(replies)}",
        )


async def slow_clients(trial: Trial) -> None:
    whole, endless = request(), request(stream=True, max_tokens=10**7, temperature=0)
    with trial.gateway(limits={"client_seconds": 2}) as gateway:
        files, stalled = gateway.open_files(), []
        for data in [b"", whole[:40], whole[:-10]] * 100:
            stalled.append((await Connection.to(gateway.port)).send(data))
        deaf = await Connection.to(gateway.port)
        deaf.send(endless)
        deaf.transport.pause_reading()
        beside = await hammer(gateway.port, 4, 3)
        ends = statuses(await asyncio.wait_for(asyncio.gather(*stalled), 30))
        freed = await until(lambda: gateway.open_files() <= files + 3, 90)
    trial.found(
        ends == {0: 100, 408: 200} and freed and statuses(beside).keys() == {200},
        f"300 that stall got {ends}; one that reads nothing was {'dropped' if freed else 'kept'}; "
        f"requests beside them {summary(beside)}",
    )


async def reloads(trial: Trial) -> None:
    with trial.gateway() as gateway:
        load, number = asyncio.create_task(hammer(gateway.port, 32, max(trial.seconds, 8))), 0
        while not load.done():
            rules = [{"name": f"r{(number := number + 1)}", "action": "pass"}]
            text = json.dumps({"rules": rules}) if number % 3 else "rules: [broken"
            (trial.folder / "policy.yaml").write_text(text)
            await asyncio.sleep(1.2)
        taken, refused = (
            gateway.metric(f'reloads_total{{result="{r}') for r in ("accepted", "refused")
        )
    trial.found(
        statuses(replies := await load).keys() == {200} and taken >= 2 and refused,
        f"{taken:.0f} taken and {refused:.0f} refused; {summary(replies)}",
    )


async def sigterm(trial: Trial) -> None:
    with trial.gateway() as gateway:
        _, endless = await open_streams(gateway.port, 20, 1000, 1)
        _, short = await open_streams(gateway.port, 200, 8, 1)
        began = time.monotonic()
        gateway.process.terminate()
        whole, cut = sum(map(is_whole, await short)), len(await endless)
        await asyncio.to_thread(gateway.process.wait)
    outcomes = dict(Counter(record["outcome"] for record in trial.records()))
    trial.found(
        whole == 200 and outcomes == {"complete": whole, "disconnected": cut},
        f"{whole} streams drained, {cut} endless ones were cut, and it ended after "
        f"{time.monotonic() - began:.0f} s; records {outcomes}",
    )


SCENARIOS = (streams, soak, overload, slow_clients, reloads, sigterm)
