"""`hallucibot train`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from hallucibot_gateway.cli.common import note
from hallucibot_gateway.cli.consistency import Task, TaskOption, train_checker
from hallucibot_guard.errors import InputError, MissingExtraError
from hallucibot_guard.risk.bundle import BUNDLED, CARD
from hallucibot_training.recipe import Recipe, load_recipe, recipe_names

DataOption = Annotated[
    Path, typer.Option(help="A folder with outcomes/, such as a simulation's, or one such file.")
]
MaxRowsOption = Annotated[int | None, typer.Option(min=1, help="A fixed sample of each split.")]


def train(
    data: DataOption,
    out: Annotated[Path | None, typer.Option(help="Default: runs/bundle, or runs/checker.")] = None,
    work: Annotated[Path, typer.Option(help="Where checkpoints go.")] = Path("runs/work"),
    encoder: Annotated[str | None, typer.Option(help="A Hugging Face name or folder.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1)] = None,
    batch_size: Annotated[int | None, typer.Option(min=1)] = None,
    learning_rate: Annotated[float | None, typer.Option(min=0)] = None,
    max_steps: Annotated[int | None, typer.Option(min=1, help="Stop early, for a trial.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, max=2**32 - 1)] = None,
    recipe: Annotated[
        str | None, typer.Option(help=f"A YAML file, or one of: {', '.join(recipe_names())}.")
    ] = None,
    start_from: Annotated[
        Path | None, typer.Option(help="An earlier stage's bundle, or `bundled`.")
    ] = None,
    leave_out: Annotated[list[str] | None, typer.Option(help="A dataset not to train on.")] = None,
    max_rows: MaxRowsOption = None,
    task: TaskOption = Task.RISK,
) -> None:
    """Train, calibrate and export a risk model, or a checker. Run it again to resume."""
    if start_from and encoder:
        raise InputError("--encoder cannot go with --start-from, whose bundle has its own")
    flags: dict[str, Any] = {
        "encoder": encoder,
        "epochs": epochs,
        "batch_size": batch_size,
        "learning_rate": learning_rate,
        "max_steps": max_steps,
        "seed": seed,
        "leave_out": tuple(leave_out) if leave_out else None,
        "max_rows": max_rows,
    }
    if task == Task.CONSISTENCY:
        train_checker(data, out or Path("runs/checker"), work, recipe, start_from, flags)
        return
    out = out or Path("runs/bundle")
    if recipe or not encoder:
        base = load_recipe(recipe or ("team" if start_from else "bundled"))
    else:
        base = Recipe()
    chosen = replace(base, **{name: value for name, value in flags.items() if value is not None})
    start = BUNDLED if str(start_from) == "bundled" else start_from
    try:
        from hallucibot_training import pipeline
    except ModuleNotFoundError as error:
        raise MissingExtraError("Training", "train") from error
    if test := pipeline.train(data, out, work, chosen, start).figures.get("test"):
        note(f"Wrote {out}. Its figures are in {out / CARD}.")
        typer.echo(f"Pooled test AUROC {test['auroc_pooled']} on {test['questions']:,} questions")
