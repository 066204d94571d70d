"""`hallucibot calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from hallucibot_gateway.cli.common import note, printable
from hallucibot_gateway.cli.train import DataOption
from hallucibot_training import calibrate as fitting


def calibrate(
    data: DataOption,
    model: Annotated[str, typer.Option(help="The LLM's name, as requests give it.")],
    out: Annotated[Path, typer.Option(help="Where the new bundle goes.")] = Path("runs/calibrated"),
    bundle: Annotated[Path | None, typer.Option(help="The bundle to start from.")] = None,
) -> None:
    """Fit the score to one LLM, from a few hundred of its outcomes."""
    result = fitting.calibrate(data, model, out, bundle)
    typer.echo(f"{printable(result.name)}, on {result.profile.questions:,} questions:")
    typer.echo(f"{'':<18} {'before':>7} {'after':>7}  (cross-validated)")
    for name, before in result.before.items():
        typer.echo(f"{name:<18} {before:>7.3f} {result.after[name]:>7.3f}")
    if result.after["Brier score"] >= result.before["Brier score"]:
        note("The fit is no better than the score that this model already had.")
    note(printable(f"Wrote {out}. To use it, set scorer.bundle in the config."))
