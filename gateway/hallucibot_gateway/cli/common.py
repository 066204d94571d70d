"""What several commands share."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from hallucibot_guard.errors import InputError
from hallucibot_guard.tools.text import decode_file, printable, read_file

DEFAULT_CONFIG = Path("hallucibot.yaml")
_CONFIG_NAME = re.compile(r"hallucibot\.ya?ml", re.I)
_COULD_BE_CONFIG = re.compile(r"^\.?hall?uci|\.(?:ya?ml|json|conf|cfg)(?:\.txt)?$", re.I)
_SETS_KEYS = re.compile(r"""\b(?:keys|admin_key)["']? ?:""")
_OUR_SECTION = re.compile(r"""(?:^|[{,]\s{0,9}")(?:upstreams|teams|litellm|admin_key)"? ?:""", re.M)

ConfigOption = Annotated[
    Path | None,
    typer.Option("--config", "-c", help=f"The config. Default: ./{DEFAULT_CONFIG}, if present."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]


def find_config(given: Path | None) -> Path | None:
    """A link that leads nowhere counts too, so that reading it fails."""
    if given:
        return given
    found = sorted(path for path in _files_here() if _CONFIG_NAME.fullmatch(path.name))
    if len(found) > 1:
        raise InputError(f"both {found[0]} and {found[1]} are here; remove one, or give --config")
    return found[0] if found else None


def config_to_serve(given: Path | None, upstream: str | None) -> Path | None:
    """Without a config the gateway has no keys, so none that sets keys is passed over
    unless `--upstream` says so."""
    if given and upstream:
        raise InputError("give --config or --upstream, not both: a config names its upstreams")
    if (path := find_config(given)) and not upstream:
        return path
    if not upstream and (keyed := next(filter(_sets_keys, sorted(_files_here())), None)):
        raise InputError(
            f"{printable(str(keyed))} sets keys, but the gateway would start without it, and let "
            "anyone call. Serve it with --config, or start in another folder"
        )
    if path:
        note(f"{path} is ignored, because --upstream was given.")
    return None


def _files_here() -> list[Path]:
    if os.access(".", os.R_OK):
        return list(Path().iterdir())
    return [DEFAULT_CONFIG] if os.path.lexists(DEFAULT_CONFIG) else []


def _sets_keys(path: Path) -> bool:
    """By its text, since a config with a mistake in it counts too."""
    with suppress(InputError, OSError):
        if _COULD_BE_CONFIG.search(path.name) and path.is_file():
            text = decode_file(read_file(path, 1 << 20), path)
            return bool(_OUR_SECTION.search(text) and _SETS_KEYS.search(text))
    return False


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
