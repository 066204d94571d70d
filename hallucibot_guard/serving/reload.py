"""Pick up changes to the config and its policies, and keep the last good version."""

import asyncio
import time
from pathlib import Path

from hallucibot_guard.config.schema import Config
from hallucibot_guard.config.setup import load_setup
from hallucibot_guard.config.teams import Setup
from hallucibot_guard.errors import cause_of
from hallucibot_guard.serving.runtime import Runtime
from hallucibot_guard.tools.yamlfile import YamlReader, contents

POLL_SECONDS = 0.3
RETRY_SECONDS, LONGEST_RETRY_SECONDS = 1, 30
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
        """A refused version is tried again and again, since what it lacks may be a folder, a
        model or a module. The same cause is reported once."""
        before, refusal, retry_at = self._reader.seen, None, 0.0
        while True:
            await asyncio.sleep(POLL_SECONDS)
            now = await asyncio.to_thread(contents, self._reader.seen)
            # Two equal readings, so that a file is not taken while it is half written.
            is_new, start = now != self._reader.seen, time.monotonic()
            if now == before and (is_new or (refusal and start >= retry_at)):
                reported, refusal = refusal, await asyncio.to_thread(self._reload, services)
                if refusal and (is_new or refusal != reported):
                    services.refuse_edit(refusal)
                pause = max(RETRY_SECONDS, 10 * (time.monotonic() - start))
                retry_at = time.monotonic() + min(pause, LONGEST_RETRY_SECONDS)
            before = now

    def _reload(self, services: Runtime) -> str | None:
        """The cause, if it is refused."""
        old = services.guard.setup
        try:
            setup = self.load()
            self.check_change(old, setup)
            services.adopt(services.guard.reloaded(setup))
        except Exception as error:  # noqa: BLE001 - the watch must outlive any one bad file
            return cause_of(error)
        services.metrics.count_reload(accepted=True)
        services.log.write("info", "reloaded", policies=services.version.policies)
        if _read_at_start(setup.config) != _read_at_start(old.config):
            services.log.write("warning", "restart_needed", error=_READ_AT_START)
        return None


def _read_at_start(config: Config) -> tuple[object, ...]:
    audit, checker = config.audit, config.checker
    store = audit.url, audit.waiting_folder, audit.max_waiting_mb
    limits = config.limits.redis, config.limits.client_seconds
    return store, config.scorer, checker.threads, checker.queue, config.tracing, limits
