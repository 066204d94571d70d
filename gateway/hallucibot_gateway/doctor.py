"""`hallucibot doctor`: each part that a gateway needs is tried. None is changed; no LLM runs."""

import asyncio
import os
import shutil
from collections.abc import Iterator
from contextlib import aclosing, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from hallucibot_gateway import dialects
from hallucibot_gateway.console.access import has_keys
from hallucibot_gateway.sdk import import_litellm
from hallucibot_gateway.upstream import UpstreamClient
from hallucibot_guard.audit.database import database_url, stored_schema
from hallucibot_guard.audit.record import SCHEMA_VERSION
from hallucibot_guard.audit.spool import REJECTED, Spool
from hallucibot_guard.audit.store import AuditStore
from hallucibot_guard.config.schema import OPENAI_URL
from hallucibot_guard.config.setup import load_setup, setup_for_upstream
from hallucibot_guard.config.teams import Setup, Upstream
from hallucibot_guard.errors import (
    BundleError,
    DeviceError,
    HallucibotError,
    InputError,
    MissingExtraError,
    cause_of,
)
from hallucibot_guard.guard import checker_for
from hallucibot_guard.inference.device import INSTALL, runtimes
from hallucibot_guard.retrieval.retriever import Retriever
from hallucibot_guard.risk.bundle import load_bundle
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_guard.serving.drift import drifts
from hallucibot_guard.serving.rates import RedisWindow
from hallucibot_guard.tools.tracing import Tracing
from hallucibot_guard.wire.jsonbody import object_or_empty, objects

SECONDS = 10
LOW_DISK_MB = 500


@dataclass(frozen=True, slots=True)
class Diagnosis:
    state: Literal["ok", "warn", "FAIL"]
    part: str
    detail: str
    mend: str | None = None


def examine(path: Path | None, upstream: str | None) -> Iterator[Diagnosis]:
    try:
        setup = load_setup(path) if path else setup_for_upstream(upstream or OPENAI_URL)
    except InputError as error:
        mend = "Correct that, or write a new config with `hallucibot init`; then run this again."
        yield Diagnosis("FAIL", "config", str(error), mend)
        return
    yield Diagnosis(
        "ok", "config", f"{path} and its policies are valid" if path else "the defaults"
    )
    yield from of_the_machine(setup)
    if path or upstream:
        yield from asyncio.run(of_the_network(setup))
    else:
        yield Diagnosis("warn", "upstream", "none was named to try", "Give --upstream or --config.")
    yield from of_the_storage(setup)


def of_the_machine(setup: Setup) -> Iterator[Diagnosis]:
    if not has_keys(setup.config):
        detail = "with no admin_key, other hosts can read neither /metrics nor the console"
        yield Diagnosis("warn", "config", detail, "Set admin_key: hallucibot keys new")
    try:
        Tracing(setup.config.tracing.endpoint).close()
    except HallucibotError as error:
        yield Diagnosis("FAIL", "tracing", str(error), "Install it, or remove tracing.endpoint.")
    yield from _model(setup)
    try:
        if checker := checker_for(setup):
            settings = setup.config.checker
            yield Diagnosis("ok", "checker", f"{settings.model} runs on {checker.placement.where}")
    except HallucibotError as error:
        mend = "Check checker.model. For another than ours, install the verify extra, and run: "
        mend += "hallucibot models fetch"
        yield Diagnosis("FAIL", "checker", str(error), mend)


def _model(setup: Setup) -> Iterator[Diagnosis]:
    try:
        bundle = load_bundle(setup.config.scorer.bundle)
    except BundleError as error:
        mend = "Point scorer.bundle at a whole bundle, or remove it to use the one in the package."
        yield Diagnosis("FAIL", "model", str(error), mend)
        return
    yield Diagnosis("ok", "model", f"bundle {bundle.id} is whole")
    if len(runtimes()) > 1:
        detail = "onnxruntime and onnxruntime-gpu are both installed, and overwrite each other"
        yield Diagnosis("FAIL", "device", detail, INSTALL)
    try:
        scorer = OnnxScorer(bundle, setup.config.scorer.wanted_device)
    except DeviceError as error:
        mend = "See that nvidia-smi lists a GPU. Or set scorer.device to auto or cpu."
        yield Diagnosis("FAIL", "device", str(error), mend)
        return
    if cause := scorer.placement.passed_over:
        yield Diagnosis("warn", "device", f"there is a GPU, but it goes unused: {cause}", INSTALL)
    else:
        yield Diagnosis("ok", "device", f"scores on {scorer.placement.where}")
    for team in setup.every_team:
        try:
            for policy in team.policies:
                policy.load_features(scorer, team.scored_as)
        except HallucibotError as error:
            yield Diagnosis("FAIL", "model", str(error), "Change that rule, or the bundle.")
    stale = Diagnosis("warn", "model", "", "Run: hallucibot calibrate --from-audit")
    for fit in setup.fits:
        if fit.bundle_id != bundle.id:
            yield replace(stale, detail=f"the calibration of '{fit.team}' is for another bundle")


async def of_the_network(setup: Setup) -> list[Diagnosis]:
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
        count = len(objects(listing["data"]))
        return Diagnosis("ok", part, f"lists {count} model{'s' * (count != 1)}")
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
    except MissingExtraError as error:
        return Diagnosis("FAIL", "redis", str(error), "Install it, or remove limits.redis.")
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


def of_the_storage(setup: Setup) -> Iterator[Diagnosis]:
    audit = setup.config.audit
    url = database_url(audit.url)
    file = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
    troubles = list(_folder(file.parent, "store")) if file else []
    yield from troubles
    if not file or os.access(file, os.F_OK):
        yield from _database(setup)
    elif not troubles:
        yield Diagnosis("ok", "store", f"{file} will be made at start")
    folder = audit.waiting_folder
    if not (file and folder.parent == file.parent):
        yield from _folder(folder, "waiting")
    if (folder / REJECTED).exists():
        mend = f"Read {folder / REJECTED}, and move it away."
        yield Diagnosis("warn", "waiting", "the database refused some records", mend)
    elif size := Spool(folder).size():
        mend = "They arrive once a gateway with this config runs and reaches its store."
        yield Diagnosis("warn", "waiting", f"{size:,} bytes of records wait in {folder}", mend)


def _database(setup: Setup) -> Iterator[Diagnosis]:
    url = setup.config.audit.url
    try:
        if (schema := stored_schema(url)) != str(SCHEMA_VERSION):
            old = f"has schema {schema}, and the next start upgrades it to {SCHEMA_VERSION}"
            yield Diagnosis("ok", "store", old if schema else "is empty; a start makes its tables")
            return
        with closing(AuditStore(url, create=False)) as store:
            store.write([])
            yield Diagnosis("ok", "store", f"takes records (schema {schema})")
            for drift in drifts(store, setup):
                if drift.warning:
                    detail, _, mend = drift.warning.rpartition(". ")
                    yield Diagnosis("warn", "drift", detail, mend)
    except HallucibotError as error:
        mend = "Start the database, or correct audit.url and its user's rights."
        yield Diagnosis("FAIL", "store", str(error), mend)


def _folder(folder: Path, part: str) -> Iterator[Diagnosis]:
    folder = folder.absolute()
    nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        key = "url" if part == "store" else part
        mend = f"Give this user that folder, or change audit.{key}."
        yield Diagnosis("FAIL", part, f"{nearest} is not a folder that can be written", mend)
    elif (free := shutil.disk_usage(nearest).free >> 20) < LOW_DISK_MB:
        mend = "Free some, or set audit.keep_days and run: hallucibot audit prune"
        yield Diagnosis("warn" if free else "FAIL", part, f"{nearest} has {free} MiB free", mend)
