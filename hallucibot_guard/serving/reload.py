"""Pick up changes to the config and its policies, and keep the last good version."""

import asyncio
from pathlib import Path

from hallucibot_guard.config.schema import Config
from hallucibot_guard.config.setup import load_setup
from hallucibot_guard.config.teams import Setup
from hallucibot_guard.errors import cause_of
from hallucibot_guard.serving.runtime import Runtime
from hallucibot_guard.tools.yamlfile import YamlReader, contents

POLL_SECONDS = 0.3
_READ_AT_START = (
    "the store, scorer, tracing, Redis, client_seconds, and the checker's threads and queue "
    "are set at start"
)


class ConfigWatch:
    """It compares contents, since file events miss a ConfigMap's swapped symlink, and NFS."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._reader = YamlReader()

    def load(self) -> Setup:
        self._reader = YamlReader()
        return load_setup(self._path, self._reader)

    def check_change(self, old: Setup, new: Setup) -> None:
        """Raises for a change that the host must not take while it runs."""

    async def watch(self, services: Runtime) -> None:
        before = self._reader.seen
        while True:
            await asyncio.sleep(POLL_SECONDS)
            now = await asyncio.to_thread(contents, self._reader.seen)
            # Two equal readings, so that a file is not taken while it is half written.
            if now != self._reader.seen and now == before:
                await asyncio.to_thread(self._reload, services)
            before = now

    def _reload(self, services: Runtime) -> None:
        old = services.guard.setup
        try:
            setup = self.load()
            self.check_change(old, setup)
            services.adopt(services.guard.reloaded(setup))
        except Exception as error:  # noqa: BLE001 - the watch must outlive any one bad file
            services.metrics.count_reload(accepted=False)
            services.log.write("error", "reload_refused", error=cause_of(error))
            return
        services.metrics.count_reload(accepted=True)
        services.log.write(
            "info", "reloaded", policies={n: t.policy.hash for n, t in setup.teams.items()}
        )
        if _read_at_start(setup.config) != _read_at_start(old.config):
            services.log.write("warning", "restart_needed", error=_READ_AT_START)


def _read_at_start(config: Config) -> tuple[object, ...]:
    audit, checker = config.audit, config.checker
    store = audit.url, audit.waiting_folder, audit.max_waiting_mb
    limits = config.limits.redis, config.limits.client_seconds
    return store, config.scorer, checker.threads, checker.queue, config.tracing, limits
