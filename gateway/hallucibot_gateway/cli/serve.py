"""`hallucibot serve`."""

from typing import Annotated

import typer

from hallucibot_gateway.addresses import is_loopback, listen
from hallucibot_gateway.cli.common import ConfigOption, find_config, note
from hallucibot_guard.config.schema import OPENAI_URL
from hallucibot_guard.config.setup import setup_for_upstream
from hallucibot_guard.errors import InputError
from hallucibot_guard.guard import Guard


def serve(
    config: ConfigOption = None,
    upstream: Annotated[
        str | None, typer.Option(help="With no config: the API to guard. Default: OpenAI's.")
    ] = None,
    host: str = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8080,
    workers: Annotated[int, typer.Option(help="Only 1 is supported.")] = 1,
    allow_unauthenticated: Annotated[
        bool,
        typer.Option(
            "--allow-unauthenticated",
            help="Leave loopback although the config has an upstream key and no teams.",
        ),
    ] = False,
) -> None:
    """Run the gateway."""
    from hallucibot_gateway.app import create_app
    from hallucibot_gateway.console.access import Link, has_keys
    from hallucibot_gateway.log import new_log
    from hallucibot_gateway.reload import Reloader
    from hallucibot_gateway.server import new_server, raise_file_limit
    from hallucibot_gateway.services import Services

    if workers != 1:
        raise InputError("--workers must be 1: rate limits and counters are kept in one process")
    if config and upstream:
        raise InputError("give --config or --upstream, not both: a config names its upstreams")
    path, reloader = find_config(config), None
    if path and not upstream:
        reloader = Reloader(path, may_hold_keys_openly=allow_unauthenticated or is_loopback(host))
        setup = reloader.load()
    else:
        if path:
            note(f"{path} is ignored, because --upstream was given.")
        setup = setup_for_upstream(upstream or OPENAI_URL)

    link = Link() if is_loopback(host) and not has_keys(setup.config) else None
    server = new_server(create_app(Services(Guard(setup), new_log()), reloader, link))
    raise_file_limit()
    with listen(host, port) as listener:
        shown = f"[{host}]" if ":" in host else host
        origin = f"http://{shown}:{listener.getsockname()[1]}"
        note(f"Listening on {origin}/v1")
        for team in setup.teams.values():
            urls = ", ".join(u.settings.base_url or u.name for u in team.upstreams) or "LiteLLM"
            note(
                f"  {team.name}: policy {team.policy.name} ({team.policy.settings.mode}) -> {urls}"
            )
        if link or has_keys(setup.config):
            note(f"Console: {origin}/console" + (f"?token={link.token}" if link else ""))
        server.run([listener])
