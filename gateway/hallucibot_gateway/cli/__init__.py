"""The `hallucibot` command, and the one place where an error becomes an exit code."""

import sys

import typer

from hallucibot_guard.errors import HallucibotError, InputError
from hallucibot_guard.tools.text import printable


def _only_serve() -> typer.Typer:
    """A gateway need not wait for the other commands' modules, nor hold them."""
    from hallucibot_gateway.cli.serve import serve

    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.callback()(lambda: None)
    app.command()(serve)
    return app


def main() -> None:
    if sys.argv[1:2] == ["serve"]:
        app = _only_serve()
    else:
        from hallucibot_gateway.cli.commands import app
    try:
        app(prog_name="hallucibot")
    except (HallucibotError, OSError) as error:
        for line in str(error).splitlines():
            typer.echo(f"error: {printable(line)}", err=True)
        sys.exit(2 if isinstance(error, InputError) else 1)
