"""Pick up changes to the config and its policies, and keep the last good version."""

import asyncio
from pathlib import Path

from hallucibot_gateway.log import describe_crash
from hallucibot_gateway.services import Services
from hallucibot_guard.config.schema import Config
from hallucibot_guard.config.setup import Setup, load_setup
from hallucibot_guard.errors import HallucibotError
from hallucibot_guard.yamlfile import YamlReader, contents

POLL_SECONDS = 0.3
_READ_AT_START = "audit.url, scorer, checker.threads and checker.queue are read at start"


class Reloader:
    """It compares contents, since file events miss a ConfigMap's swapped symlink, and NFS."""

    def __init__(self, path: Path, *, may_hold_keys_openly: bool) -> None:
        self._path = path
        self._may_hold_keys_openly = may_hold_keys_openly
        self._reader = YamlReader()

    def load(self) -> Setup:
        self._reader = YamlReader()
        setup = load_setup(self._path, self._reader)
        if setup.is_open and not self._may_hold_keys_openly:
            _refuse_open_keys(setup)
        return setup

    async def watch(self, services: Services) -> None:
        before = self._reader.seen
        while True:
            await asyncio.sleep(POLL_SECONDS)
            now = await asyncio.to_thread(contents, self._reader.seen)
            # Two equal readings, so that a file is not taken while it is half written.
            if now != self._reader.seen and now == before:
                await asyncio.to_thread(self._reload, services)
            before = now

    def _reload(self, services: Services) -> None:
        old = services.guard.setup
        try:
            setup = self.load()
            if setup.is_open and not old.is_open:
                cause = "with no teams, anyone may call the gateway; restart it if you mean that"
                raise setup.file.error(("teams",), cause)
            services.adopt(services.guard.reloaded(setup))
        except Exception as error:  # noqa: BLE001 - the watch must outlive any one bad file
            cause = str(error) if isinstance(error, HallucibotError) else describe_crash(error)
            services.metrics.count_reload(accepted=False)
            services.log.error("reload_refused", error=cause)
            return
        services.metrics.count_reload(accepted=True)
        services.log.info("reloaded", policies={n: t.policy.hash for n, t in setup.teams.items()})
        new = setup.config
        if _read_at_start(new) != _read_at_start(old.config):
            services.log.warning("restart_needed", error=_READ_AT_START)


def _read_at_start(config: Config) -> tuple[object, ...]:
    return config.audit.url, config.scorer, config.checker.threads, config.checker.queue


def _refuse_open_keys(setup: Setup) -> None:
    for name, upstream in setup.config.upstreams.items():
        if upstream.api_key:
            cause = (
                "with no teams, anyone who can reach this address could spend this key. "
                "Add a team, listen on 127.0.0.1, or pass --allow-unauthenticated"
            )
            raise setup.file.error(("upstreams", name, "api_key"), cause)
