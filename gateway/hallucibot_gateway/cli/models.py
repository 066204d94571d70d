"""`hallucibot models`."""

import typer

from hallucibot_gateway.cli.common import ConfigOption, find_config, printable
from hallucibot_guard.config.setup import read_config
from hallucibot_guard.retrieval.embedder import DEFAULT_EMBEDDER, Embedder
from hallucibot_guard.retrieval.http import HttpSettings

app = typer.Typer(help="Prepare the optional models.", no_args_is_help=True)


@app.command()
def fetch(config: ConfigOption = None) -> None:
    """Download what the config needs, so that `serve` can start with no network."""
    embedders = {DEFAULT_EMBEDDER}
    if path := find_config(config):
        retrievers = read_config(path, need_keys=False)[0].retrievers.values()
        embedders = {
            settings.embedder
            for settings in retrievers
            if not isinstance(settings, HttpSettings) and getattr(settings, "dense", True)
        }
    for name in sorted(embedders):
        Embedder(name, download=True)
        typer.echo(f"ok  {printable(name)}")
