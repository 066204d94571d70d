"""`hallucibot serve`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from hallucibot_gateway.addresses import is_loopback, listen, raise_file_limit
from hallucibot_gateway.cli.common import ConfigOption, config_to_serve, note
from hallucibot_gateway.startup import starting
from hallucibot_guard.errors import InputError


def serve(
    config: ConfigOption = None,
    upstream: Annotated[
        str | None, typer.Option(help="With no config: the API to guard. Default: OpenAI's.")
    ] = None,
    stronger: Annotated[
        str | None, typer.Option(help="With no config: the model that doubtful answers go to.")
    ] = None,
    documents: Annotated[
        Path | None, typer.Option(help="With no config: a folder of documents to answer from.")
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8080,
    workers: Annotated[
        int, typer.Option(min=1, max=256, help="How many processes serve. Use one for each core.")
    ] = 1,
    allow_unauthenticated: Annotated[
        bool,
        typer.Option(
            "--allow-unauthenticated",
            help="Let other hosts use the upstream's key, though the config has no teams.",
        ),
    ] = False,
) -> None:
    """Run the gateway."""
    with starting():
        from hallucibot_gateway.console.access import Link, has_keys
        from hallucibot_gateway.launch import Plan
        from hallucibot_guard.config.schema import OPENAI_URL

    if workers > 1 and sys.platform == "win32":
        raise InputError("--workers must be 1 on Windows")
    path = config_to_serve(config, upstream)
    if path and (stronger is not None or documents):
        flag = "--documents" if documents else "--stronger"
        raise InputError(f"{flag} needs --upstream, since {path} names its own policies")
    source, is_local = upstream or path or OPENAI_URL, is_loopback(host)
    may_be_open = allow_unauthenticated or is_local
    plan = Plan(source, may_be_open, workers, not is_local, stronger, documents)
    setup, reloader = plan.load()
    link = Link() if is_local and not has_keys(setup.config) else None
    plan = replace(plan, link=link, needs_teams=not setup.is_open)

    def announce() -> None:
        shown = f"[{host}]" if ":" in host else host
        origin = f"http://{shown}:{listener.getsockname()[1]}"
        note(f"Listening on {origin}/v1" + (f" with {workers} workers" if workers > 1 else ""))
        for team in setup.teams.values():
            urls = ", ".join(u.settings.base_url or u.name for u in team.upstreams) or "LiteLLM"
            note(
                f"  {team.name}: policy {team.policy.name} ({team.policy.settings.mode}) -> {urls}"
            )
        if setup.config.litellm is not None and not setup.is_open and setup.guest:
            policy = setup.guest.policy
            note(f"  LiteLLM's other teams: policy {policy.name} ({policy.settings.mode})")
        if bound := setup.every_team[0].baseline:
            note(f"  every team: baseline {bound.name} ({bound.settings.mode})")
        if link or has_keys(setup.config):
            note(f"Console: {origin}/console" + (f"?token={link.token}" if link else ""))

    server = plan.build(setup, reloader) if workers == 1 else None
    raise_file_limit()
    with listen(host, port) as listener:
        if server:
            announce()
            server.run([listener])
        else:
            from hallucibot_gateway.workers import supervise

            supervise(plan, listener, announce)
