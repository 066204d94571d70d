"""`hallucibot models`."""

from contextlib import nullcontext, suppress
from typing import Annotated

import typer

from hallucibot_gateway.cli.common import ConfigOption, find_config
from hallucibot_gateway.cli.verify import must_be_fetched, prepare
from hallucibot_guard.config.setup import load_setup
from hallucibot_guard.context.checker import CheckerModel
from hallucibot_guard.errors import MissingExtraError
from hallucibot_guard.retrieval import fetch_models
from hallucibot_guard.retrieval.embedder import DEFAULT_EMBEDDER, Embedder
from hallucibot_guard.retrieval.local import LocalRetriever
from hallucibot_guard.retrieval.pgvector import PgvectorRetriever
from hallucibot_guard.tools.text import printable

app = typer.Typer(help="Prepare the optional models.", no_args_is_help=True)


@app.command()
def fetch(
    config: ConfigOption = None,
    name: Annotated[
        str | None, typer.Option("--checker", help="Only this checker, such as `multilingual`.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Also all that the starter `assistant` needs.")
    ] = False,
) -> None:
    """Download what the config needs, so that `serve` can start with no network."""
    fetched = fetch_models() if everything else []
    for embedder in fetched:
        typer.echo(f"ok  {embedder}")
    if name:
        prepare(CheckerModel(model=name))
        typer.echo(f"ok  {printable(name)} checker")
        return
    embedders, checker = {DEFAULT_EMBEDDER}, CheckerModel()
    if path := find_config(config):
        setup = load_setup(path, need_keys=False)
        checker = setup.config.checker
        must_be_fetched([each for team in setup.every_team for each in team.binding], checker)
        embedders = {
            settings.embedder
            for settings in setup.config.retrievers.values()
            if isinstance(settings, LocalRetriever | PgvectorRetriever)
            and getattr(settings, "dense", True)
        }
    for embedder in sorted(embedders - {*fetched}):
        Embedder(embedder, download=True)
        typer.echo(f"ok  {printable(embedder)}")
    with nullcontext() if everything else suppress(MissingExtraError):
        prepare(checker)
        typer.echo(f"ok  {printable(checker.model)} checker")
