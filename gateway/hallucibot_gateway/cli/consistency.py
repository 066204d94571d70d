"""`hallucibot train` and `evaluate` with `--task consistency`."""

import json
from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import ValidationError

from hallucibot_gateway.cli.common import note, progress_bar
from hallucibot_gateway.cli.verify import load_checker
from hallucibot_guard.context.checker import BUNDLED
from hallucibot_guard.errors import InputError, MissingExtraError
from hallucibot_guard.tools.schema import describe
from hallucibot_guard.tools.text import printable, shorten
from hallucibot_training.checker.evaluate import measure, rows_to_measure
from hallucibot_training.checker.recipe import CheckerRecipe, load_recipe
from hallucibot_training.checker.rows import read_datasets
from hallucibot_training.files import write_whole


class Task(StrEnum):
    RISK = "risk"
    CONSISTENCY = "consistency"


TaskOption = Annotated[Task, typer.Option(help="consistency: the checker of answers.")]


def train_checker(
    data: Path,
    out: Path,
    work: Path,
    recipe: str | None,
    start: Path | None,
    flags: Mapping[str, Any],
) -> None:
    given = {"base" if k == "encoder" else k: v for k, v in flags.items() if v is not None}
    settings = load_recipe(recipe or "team").model_dump()
    if epochs := given.pop("epochs", None):
        given["stages"] = [{**stage, "epochs": epochs} for stage in settings["stages"]]
    try:
        chosen = CheckerRecipe.model_validate(settings | given)
    except ValidationError as error:
        raise InputError(describe(error)) from None
    try:
        from hallucibot_training.checker import pipeline
    except ModuleNotFoundError as error:
        raise MissingExtraError("Training", "train") from error
    manifest = pipeline.train(
        data, out, work, chosen, BUNDLED if str(start) == "bundled" else start
    )
    note(printable(f"Wrote {out}. Use it with: hallucibot verify --checker {out}"))
    for name, value in manifest.figures.get("validation_auroc", {}).items():
        typer.echo(f"Validation AUROC {value} on {printable(name)}")


def evaluate_checker(
    data: Path, name: str | None, datasets: Sequence[str], split: str, most: int | None, out: Path
) -> None:
    found = read_datasets(data, datasets or ["*"])
    chosen = {dataset: rows_to_measure(rows, split, most) for dataset, rows in found.items()}
    checker = load_checker(name)
    with progress_bar() as bar:
        task = bar.add_task("Checking", total=sum(map(len, chosen.values())))
        figures = {
            d: measure(checker, rows, lambda: bar.advance(task)) for d, rows in chosen.items()
        }
    write_whole(out / "consistency.json", f"{json.dumps(figures, indent=2)}\n")
    typer.echo(f"{'AUROC':<24}{'rows':>7}{'checker':>9}{'length':>9}{'novel':>9}")
    for dataset, own in figures.items():
        cells = ("-" if value is None else f"{value:.3f}" for value in own["auroc"].values())
        typer.echo(
            f"{shorten(dataset, 23):<24}{own['rows']:>7}" + "".join(f"{c:>9}" for c in cells)
        )
    note(printable(f"Wrote {out / 'consistency.json'}."))
