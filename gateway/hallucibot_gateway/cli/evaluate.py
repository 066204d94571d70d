"""`hallucibot evaluate`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hallucibot_gateway.cli.common import note, printable, shorten
from hallucibot_gateway.cli.train import DataOption, MaxRowsOption
from hallucibot_guard.errors import MissingExtraError
from hallucibot_training.files import write_whole


class SplitChoice(StrEnum):
    VAL = "val"
    TEST = "test"


def evaluate(
    data: DataOption,
    bundle: Annotated[
        list[Path] | None, typer.Option(help="One to measure, or `bundled`. Repeat it to compare.")
    ] = None,
    out: Annotated[Path, typer.Option(help="Where the reports go.")] = Path("runs/evaluation"),
    split: SplitChoice = SplitChoice.TEST,
    unseen: Annotated[
        list[str] | None, typer.Option(help="Measure all of a dataset that training left out.")
    ] = None,
    max_rows: MaxRowsOption = None,
) -> None:
    """Measure risk models beside trivial baselines, as JSON and as a page with plots."""
    try:
        from hallucibot_training.evaluate import page, report
    except ModuleNotFoundError as error:
        raise MissingExtraError("Evaluation", "train") from error
    bundles = {str(p): None if str(p) == "bundled" else p for p in bundle or [Path("bundled")]}
    found = report.evaluate(bundles, data, split=split, unseen=unseen or (), max_rows=max_rows)
    write_whole(out / "evaluation.json", f"{json.dumps(found, indent=2)}\n")
    write_whole(out / "evaluation.html", page.as_html(found))

    columns = {"auroc_pooled": "AUROC", "auroc_within": "within", "brier": "Brier"}
    typer.echo(
        f"{found['questions']:,} questions".ljust(32) + "".join(f"{c:>8}" for c in columns.values())
    )
    for model in found["models"]:
        cells = ("-" if model[name] is None else f"{model[name]:.3f}" for name in columns)
        typer.echo(shorten(model["name"], 31).ljust(32) + "".join(f"{cell:>8}" for cell in cells))
    note(printable(f"Wrote {out / 'evaluation.html'} and evaluation.json."))
