"""What several commands share."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from hallucibot_guard.errors import InputError
from hallucibot_guard.tools.text import printable

DEFAULT_CONFIG = Path("hallucibot.yaml")

ConfigOption = Annotated[
    Path | None,
    typer.Option("--config", "-c", help=f"The config. Default: ./{DEFAULT_CONFIG}, if present."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]


def find_config(given: Path | None) -> Path | None:
    return given or (DEFAULT_CONFIG if DEFAULT_CONFIG.exists() else None)


def need_config(given: Path | None) -> Path:
    if path := find_config(given):
        return path
    raise InputError("there is no hallucibot.yaml here; give --config")


@contextmanager
def progress(title: str, total: int) -> Iterator[Callable[[], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True)) as bar:
        yield partial(bar.advance, bar.add_task(title, total=total))


def note(message: str) -> None:
    typer.echo(message, err=True)


def print_table(
    columns: Sequence[str], rows: Iterable[Sequence[object]], flexible: int = 0
) -> None:
    """Only the last `flexible` columns are cut to fit a terminal."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    cells = [[printable(str(cell)) for cell in row] for row in rows]
    table = Table(box=None, pad_edge=False)
    for index, title in enumerate(columns):
        is_fixed = index < len(columns) - flexible
        width = max((len(row[index]) for row in cells), default=0) if is_fixed else None
        table.add_column(title, no_wrap=is_fixed, min_width=width)
    for row in cells:
        table.add_row(*(Text(cell, no_wrap=True) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 400)
    console.print(table, crop=False)
