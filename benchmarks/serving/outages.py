"""Scenarios in which a service that the gateway needs hangs, and then dies."""

import asyncio
import os
import sys
from functools import partial

import servers
from load import hammer, request
from trial import Trial, is_whole, open_streams, statuses, summary, until

sys.path.append(str(servers.ROOT / "tests"))


async def upstream(trial: Trial) -> None:
    main = {"base_url": trial.url("/v1"), "api_key": "none", "timeout": 3}
    with trial.gateway(upstreams={"main": main}) as gateway:
        hung, beside = await asyncio.gather(
            hammer(gateway.port, 100, 3, partial(request, model="hang")), hammer(gateway.port, 4, 3)
        )
        _, streams = await open_streams(gateway.port, 100, 1000, 0.5)
        trial.upstream.process.kill()
        told = [r for r in await streams if b"upstream_unavailable" in r.tail and not is_whole(r)]
        dead = await hammer(gateway.port, 32, 2)
    trial.found(
        statuses(hung).keys() == {504} and statuses(beside).keys() == {200},
        f"hangs: {summary(hung)}; other models beside it {summary(beside)}",
    )
    trial.found(
        len(told) == 100 and statuses(dead).keys() == {502},
        f"dies: {len(told)} of 100 streams got an error event; then {summary(dead)}",
    )


async def retriever(trial: Trial) -> None:
    policy = {"score": "all", "rules": [{"name": "r", "action": "escalate", "retriever": "search"}]}
    with servers.upstream(trial.folder) as service:
        for fault, path in (("hangs", "hang"), ("dies", "search")):
            search = {
                "type": "http",
                "url": f"http://127.0.0.1:{service.port}/{path}",
                "timeout": 2,
            }
            with trial.gateway(policy, retrievers={"search": search}) as gateway:
                if fault == "dies":
                    asyncio.get_running_loop().call_later(2, service.process.kill)
                replies = await hammer(gateway.port, 32, 4)
                await until(lambda: not gateway.metric("open_requests"))
                counted = gateway.metric('failures_total{stage="act"')
            passed = sum(each.headers.get("x-hallucibot-action") == "pass" for each in replies)
            trial.found(
                statuses(replies).keys() == {200} and 0 < passed == counted,
                f"{fault}: {passed} passed without passages, {counted:.0f} were counted; "
                + summary(replies),
            )


async def database(trial: Trial) -> None:
    if not os.environ.get("POSTGRES_BIN"):
        trial.found(False, "not tried, as POSTGRES_BIN is not set")
        return
    from support.postgres import postgres_server

    with postgres_server() as server, trial.gateway(audit={"url": server.url}) as gateway:
        answered = set()
        for fault, begin, end in (
            ("hangs", server.freeze, server.thaw),
            ("dies", server.stop, server.start),
        ):
            load = asyncio.create_task(hammer(gateway.port, 32, trial.seconds + 3))
            for pause, step in ((1, begin), (trial.seconds, end)):
                await asyncio.sleep(pause)
                await asyncio.to_thread(step)
            replies = await load
            answered |= {reply.headers.get("x-hallucibot-id") for reply in replies}
            await until(lambda: not any(trial.folder.glob("*-waiting/*.jsonl")), 60)
            stored = [record["id"] for record in trial.records(server.url)]
            trial.found(
                statuses(replies).keys() == {200} and sorted(stored) == sorted(answered),
                f"{fault} for {trial.seconds:g} s: {summary(replies)}; "
                f"{len(stored)} records for {len(answered)} replies",
            )


SCENARIOS = (upstream, retriever, database)
