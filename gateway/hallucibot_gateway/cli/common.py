"""What several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hallucibot_guard.errors import InputError
from hallucibot_guard.text import printable as printable
from hallucibot_guard.text import shorten as shorten

if TYPE_CHECKING:
    from rich.progress import Progress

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


def progress_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=Console(stderr=True))


def note(message: str) -> None:
    typer.echo(message, err=True)
