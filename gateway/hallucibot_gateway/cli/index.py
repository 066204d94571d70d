"""`hallucibot index`."""

from pathlib import Path
from typing import Annotated

import typer

from hallucibot_gateway.cli.common import ConfigOption, need_config, note, progress
from hallucibot_guard.config.setup import read_config
from hallucibot_guard.errors import HallucibotError, InputError
from hallucibot_guard.retrieval.folder import documents_in
from hallucibot_guard.retrieval.pgvector import PgvectorRetriever, VectorTable, sync
from hallucibot_guard.tools.schema import nearest
from hallucibot_guard.tools.text import printable


def index(
    folder: Annotated[Path, typer.Argument(help="Markdown, text, HTML, PDF and Word files.")],
    retriever: Annotated[
        str | None, typer.Option(help="Its name in the config. Default: the only pgvector one.")
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Make a pgvector retriever's table mirror a folder. Run it again after a change."""
    listed = read_config(need_config(config)).retrievers
    tables = {name: each for name, each in listed.items() if isinstance(each, PgvectorRetriever)}
    if retriever is None and len(tables) == 1:
        (retriever,) = tables
    if retriever not in tables:
        hint = nearest(retriever or "", tables)
        raise InputError(f"name a retriever of type pgvector with --retriever; {hint}")
    total = len(documents_in(folder).files)
    table = VectorTable(tables[retriever], download=True)
    with progress("Indexing", total) as advance:
        done = sync(table, folder, advance)
    typer.echo(f"Files: {done.written} written, {done.unchanged} unchanged, {done.removed} removed")
    for remark in done.notes:
        note(printable(f"Indexed {remark}"))
    for cause in [*done.skipped, *done.problems]:
        note(printable(f"Left out: {cause}"))
    if done.problems:
        raise HallucibotError(f"{len(done.problems)} of those left out could not be read")
