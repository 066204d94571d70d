"""Tables for the terminal. Every cell is plain text."""

import sys
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from hallucibot_guard.text import printable


def print_table(
    columns: Sequence[str], rows: Iterable[Sequence[object]], flexible: int = 0
) -> None:
    """Only the last `flexible` columns are cut to fit a terminal."""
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
