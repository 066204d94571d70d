"""Every command."""

from importlib.metadata import version
from typing import Annotated

import typer

from hallucibot_gateway.cli import (
    audit,
    calibrate,
    demo,
    doctor,
    evaluate,
    index,
    init,
    labels,
    models,
    policy,
    replay,
    score,
    serve,
    simulate,
    train,
    tune,
    verify,
)

# Typer's own tracebacks can show local variables, and so keys.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(serve.serve)
app.command()(demo.demo)
app.command()(init.init)
app.command()(score.score)
app.command()(verify.verify)
app.command()(index.index)
app.command()(simulate.simulate)
app.command()(train.train)
app.command()(evaluate.evaluate)
app.command()(calibrate.calibrate)
app.command()(doctor.doctor)
policy.app.command()(replay.replay)
policy.app.command()(tune.tune)
app.add_typer(labels.app, name="labels")
app.add_typer(policy.app, name="policy")
app.add_typer(audit.app, name="audit")
app.add_typer(models.app, name="models")
app.add_typer(init.keys_app, name="keys")


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(version("hallucibot-guard"))
        raise typer.Exit


@app.callback()
def _root(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """A gateway that scores each question's hallucination risk and applies your policy."""
