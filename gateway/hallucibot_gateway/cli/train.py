"""`hallucibot train`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from hallucibot_gateway.cli.common import note
from hallucibot_guard.context import checker
from hallucibot_guard.errors import InputError, importing_for
from hallucibot_guard.risk.bundle import BUNDLED, CARD
from hallucibot_guard.tools.schema import parsed
from hallucibot_guard.tools.text import printable
from hallucibot_training.checker import recipe as checker_recipe
from hallucibot_training.recipe import Recipe, load_recipe, recipe_names

TaskOption = Annotated[
    Literal["risk", "consistency"],
    typer.Option(help="`risk` is the scorer, and `consistency` the checker."),
]
DataOption = Annotated[
    Path, typer.Option(help="A folder with outcomes/, such as a simulation's, or one such file.")
]
MaxRowsOption = Annotated[
    int | None, typer.Option(min=1, help="Use only this many rows of each split.")
]


def train(
    data: DataOption,
    out: Annotated[
        Path | None,
        typer.Option(help="Where the model goes. Default: runs/bundle, or runs/checker."),
    ] = None,
    work: Annotated[Path, typer.Option(help="Where checkpoints go.")] = Path("runs/work"),
    encoder: Annotated[
        str | None, typer.Option(help="The pretrained model, as a Hugging Face name or a folder.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Overrides the recipe.")] = None,
    batch_size: Annotated[int | None, typer.Option(min=1, help="Overrides the recipe.")] = None,
    learning_rate: Annotated[
        float | None, typer.Option(min=0, help="Overrides the recipe.")
    ] = None,
    max_steps: Annotated[int | None, typer.Option(min=1, help="Stop early, for a trial.")] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**32 - 1, help="Overrides the recipe.")
    ] = None,
    recipe: Annotated[
        str | None, typer.Option(help=f"A YAML file, or one of: {', '.join(recipe_names())}.")
    ] = None,
    start_from: Annotated[
        Path | None, typer.Option(help="An earlier stage's bundle, or `bundled`.")
    ] = None,
    leave_out: Annotated[list[str] | None, typer.Option(help="A dataset not to train on.")] = None,
    max_rows: MaxRowsOption = None,
    task: TaskOption = "risk",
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
    if task == "consistency":
        train_checker(data, out or Path("runs/checker"), work, recipe, start_from, flags)
        return
    out = out or Path("runs/bundle")
    if recipe or not encoder:
        base = load_recipe(recipe or ("team" if start_from else "bundled"))
    else:
        base = Recipe()
    chosen = replace(base, **{name: value for name, value in flags.items() if value is not None})
    start = BUNDLED if str(start_from) == "bundled" else start_from
    with importing_for("Training", "train"):
        from hallucibot_training import pipeline
    if test := pipeline.train(data, out, work, chosen, start).figures.get("test"):
        note(f"Wrote {out}. Its figures are in {out / CARD}.")
        typer.echo(f"Pooled test AUROC {test['auroc_pooled']} on {test['questions']:,} questions")


def train_checker(
    data: Path,
    out: Path,
    work: Path,
    recipe: str | None,
    start: Path | None,
    flags: Mapping[str, Any],
) -> None:
    given = {"base" if k == "encoder" else k: v for k, v in flags.items() if v is not None}
    settings = checker_recipe.load_recipe(recipe or "team").model_dump()
    if epochs := given.pop("epochs", None):
        given["stages"] = [{**stage, "epochs": epochs} for stage in settings["stages"]]
    chosen = parsed(checker_recipe.CheckerRecipe, settings | given)
    with importing_for("Training", "train"):
        from hallucibot_training.checker import pipeline
    manifest = pipeline.train(
        data, out, work, chosen, checker.BUNDLED if str(start) == "bundled" else start
    )
    note(printable(f"Wrote {out}. Use it with: hallucibot verify --checker {out}"))
    for name, value in manifest.figures.get("validation_auroc", {}).items():
        typer.echo(f"Validation AUROC {value} on {printable(name)}")
