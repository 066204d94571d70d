"""The services that the config names: upstreams, retrievers, Redis. No LLM generates."""

import asyncio
from contextlib import aclosing

from hallucibot_gateway import dialects
from hallucibot_gateway.doctor import Diagnosis
from hallucibot_gateway.sdk import import_litellm
from hallucibot_gateway.upstream import UpstreamClient
from hallucibot_guard.config.teams import Setup, Upstream
from hallucibot_guard.errors import HallucibotError, cause_of
from hallucibot_guard.retrieval.retriever import Retriever
from hallucibot_guard.serving.rates import RedisWindow
from hallucibot_guard.wire.jsonbody import object_or_empty, objects

SECONDS = 10


async def examine(setup: Setup) -> list[Diagnosis]:
    async with aclosing(UpstreamClient()) as client:
        config = setup.config
        return await asyncio.gather(
            *(_upstream(client, Upstream(*each), setup) for each in config.upstreams.items()),
            *(_retriever(*each) for each in config.retrievers.items()),
            *([_redis(config.limits.redis.get_secret_value())] if config.limits.redis else []),
        )


async def _upstream(client: UpstreamClient, upstream: Upstream, setup: Setup) -> Diagnosis:
    part, settings = f"upstream {upstream.name}", upstream.settings
    key = settings.api_key.get_secret_value() if settings.api_key else None
    headers = dialects.completed(settings, "", [dialects.key_header(settings, key)] if key else [])
    unreachable = "Start it, or correct base_url; check DNS, the firewall and HTTPS_PROXY."
    try:
        if settings.protocol == "litellm":
            import_litellm()
            return Diagnosis("ok", part, "LiteLLM's SDK loads; no provider was called")
        async with asyncio.timeout(SECONDS):
            target = dialects.target(settings, "/models", "")
            async with aclosing(await client.send(upstream, target, headers, None)) as answer:
                status, listing = answer.status, object_or_empty(await answer.read())
    except TimeoutError:
        return Diagnosis("FAIL", part, f"gave no answer in {SECONDS} s", unreachable)
    except HallucibotError as error:
        mend = "Install the litellm extra." if settings.protocol == "litellm" else unreachable
        return Diagnosis("FAIL", part, str(error), mend)
    if status == 200 and "data" in listing:
        return Diagnosis("ok", part, f"lists {len(objects(listing['data']))} models")
    if status in (401, 403) and not key and setup.is_open:
        return Diagnosis("ok", part, "answers, and will get each client's own key")
    if status in (401, 403):
        mend = f"Set a valid upstreams.{upstream.name}.api_key, or the variable that it names."
        return Diagnosis(
            "FAIL", part, f"refuses {'its' if key else 'a call with no'} key (HTTP {status})", mend
        )
    if status >= 500:
        return Diagnosis("FAIL", part, f"answers HTTP {status}", "Look at that server's own log.")
    mend = "Check base_url, which most often ends in /v1. A server that lists none still works."
    return Diagnosis("warn", part, f"has no list of models (HTTP {status})", mend)


async def _redis(url: str) -> Diagnosis:
    try:
        async with aclosing(RedisWindow(url)) as window:
            await window.wait("(doctor)", 1)
    except HallucibotError as error:
        return Diagnosis("FAIL", "redis", str(error), "Start it, or correct limits.redis.")
    return Diagnosis("ok", "redis", "counts requests")


async def _retriever(name: str, retriever: Retriever) -> Diagnosis:
    try:
        await asyncio.to_thread(retriever.open)
        async with aclosing(retriever):
            await retriever.call(retriever.search, "What are the opening hours?", list)
    except Exception as error:  # noqa: BLE001 - a plugin can raise anything
        return Diagnosis("FAIL", f"retriever {name}", cause_of(error), retriever.mend)
    return Diagnosis("ok", f"retriever {name}", "answers a search")
