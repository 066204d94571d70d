"""`hallucibot doctor`."""

import asyncio
import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from hallucibot_gateway.cli.common import ConfigOption, JsonOption, find_config
from hallucibot_gateway.doctor import Diagnosis
from hallucibot_guard.config.schema import OPENAI_URL
from hallucibot_guard.config.setup import load_setup, setup_for_upstream
from hallucibot_guard.errors import InputError
from hallucibot_guard.tools.text import printable

_COLOURS = {"ok": "green", "warn": "yellow", "FAIL": "red"}


def doctor(
    config: ConfigOption = None,
    upstream: Annotated[str | None, typer.Option(help="With no config: the API to try.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Try the config, model, device, upstreams, retrievers and store. Exits 1 if any fails."""
    if config and upstream:
        raise InputError("give --config or --upstream, not both: a config names its upstreams")
    failed = False
    for finding in _findings(None if upstream else find_config(config), upstream):
        failed |= finding.state == "FAIL"
        if as_json:
            typer.echo(json.dumps(asdict(finding)))
            continue
        typer.secho(f"{finding.state:<5}", fg=_COLOURS[finding.state], nl=False)
        lines = f"{finding.part}: {finding.detail}".splitlines()
        lines += [f"To mend: {finding.mend}"] if finding.mend else []
        typer.echo("\n     ".join(map(printable, lines)))
    raise typer.Exit(int(failed))


def _findings(path: Path | None, upstream: str | None) -> Iterator[Diagnosis]:
    from hallucibot_gateway.doctor import machine, network, storage

    try:
        setup = load_setup(path) if path else setup_for_upstream(upstream or OPENAI_URL)
    except InputError as error:
        mend = "Correct that, or write a new config with `hallucibot init`; then run this again."
        yield Diagnosis("FAIL", "config", str(error), mend)
        return
    yield Diagnosis(
        "ok", "config", f"{path} and its policies are valid" if path else "the defaults"
    )
    yield from machine.examine(setup)
    if path or upstream:
        yield from asyncio.run(network.examine(setup))
    else:
        yield Diagnosis("warn", "upstream", "none was named to try", "Give --upstream or --config.")
    yield from storage.examine(setup)
