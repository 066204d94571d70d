"""`hallucibot doctor`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from hallucibot_gateway.cli.common import ConfigOption, JsonOption, find_config
from hallucibot_guard.errors import InputError
from hallucibot_guard.tools.text import printable

_COLOURS = {"ok": "green", "warn": "yellow", "FAIL": "red"}


def doctor(
    config: ConfigOption = None,
    upstream: Annotated[str | None, typer.Option(help="With no config: the API to try.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Try the config, model, device, upstreams, retrievers and store. Exits 1 if any fails."""
    from hallucibot_gateway.doctor import examine

    if config and upstream:
        raise InputError("give --config or --upstream, not both: a config names its upstreams")
    failed = False
    for finding in examine(None if upstream else find_config(config), upstream):
        failed |= finding.state == "FAIL"
        if as_json:
            typer.echo(json.dumps(asdict(finding)))
            continue
        typer.secho(f"{finding.state:<5}", fg=_COLOURS[finding.state], nl=False)
        lines = f"{finding.part}: {finding.detail}".splitlines()
        lines += [f"To mend: {finding.mend}"] if finding.mend else []
        typer.echo("\n     ".join(map(printable, lines)))
    raise typer.Exit(int(failed))
