"""From the options of `hallucibot serve` to a server that is ready to run."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from hallucibot_gateway.console.access import Link
from hallucibot_gateway.reload import Reloader, require_workable
from hallucibot_gateway.startup import starting, use_huge_pages_soon
from hallucibot_guard.config.setup import setup_for_upstream
from hallucibot_guard.config.teams import Setup
from hallucibot_guard.serving.log import Log

if TYPE_CHECKING:
    import uvicorn


@dataclass(frozen=True, slots=True)
class Plan:
    """It is sent to each worker."""

    source: Path | str
    """The config, or else the one upstream."""
    may_hold_keys_openly: bool
    workers: int = 1
    is_exposed: bool = False
    stronger: str | None = None
    documents: Path | None = None
    link: Link | None = None
    needs_teams: bool = False
    """A worker that starts late must not take a config that the others refused to reload."""

    @starting()
    def load(self) -> tuple[Setup, Reloader | None]:
        if isinstance(self.source, str):
            return setup_for_upstream(self.source, self.stronger, self.documents), None
        reloader = Reloader(self.source, may_hold_keys_openly=self.may_hold_keys_openly)
        setup = reloader.load()
        require_workable(setup)
        if self.needs_teams:
            reloader.require_teams(setup)
        if self.workers > 1 and setup.config.litellm is not None:
            cause = "the sidecar needs --workers 1: a request and its answer must reach one process"
            raise setup.file.error(("litellm",), cause)
        return setup, reloader

    @starting()
    def build(
        self, setup: Setup, reloader: Reloader | None, shared: Path | None = None
    ) -> "uvicorn.Server":
        """`shared` is the scratch folder of all workers."""
        from hallucibot_gateway.routing import Gateway
        from hallucibot_gateway.server import new_server
        from hallucibot_gateway.services import Services
        from hallucibot_guard.guard import Guard

        link = self.link and replace(self.link, folder=shared)
        services = Services(Guard(setup), Log(shared=shared), shared, is_exposed=self.is_exposed)
        server = new_server(
            Gateway().serving(services, reloader, link), setup.config.limits.client_seconds
        )
        server.config.load()
        use_huge_pages_soon()
        return server
