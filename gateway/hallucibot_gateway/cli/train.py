"""`hallucibot train`."""

from pathlib import Path
from typing import Annotated

import typer

from hallucibot_gateway.cli.common import note
from hallucibot_guard.errors import MissingExtraError
from hallucibot_guard.risk.bundle import CARD
from hallucibot_training.recipe import Recipe

_DEFAULT = Recipe()


def train(
    data: Annotated[Path, typer.Option(help="A folder that holds outcomes/ and traffic/.")],
    out: Annotated[Path, typer.Option(help="Where the bundle goes.")] = Path("runs/bundle"),
    work: Annotated[Path, typer.Option(help="Where the checkpoint goes.")] = Path("runs/work"),
    encoder: Annotated[str, typer.Option(help="A Hugging Face name or folder.")] = _DEFAULT.encoder,
    epochs: Annotated[int, typer.Option(min=1)] = _DEFAULT.epochs,
    batch_size: Annotated[int, typer.Option(min=1)] = _DEFAULT.batch_size,
    learning_rate: Annotated[float, typer.Option(min=0)] = _DEFAULT.learning_rate,
    max_steps: Annotated[int | None, typer.Option(min=1, help="Stop early, for a trial.")] = None,
    seed: int = _DEFAULT.seed,
) -> None:
    """Fine-tune, calibrate and export a risk model. Run it again to resume."""
    try:
        from hallucibot_training import pipeline
    except ModuleNotFoundError as error:
        raise MissingExtraError("Training", "train") from error
    recipe = Recipe(encoder, epochs, batch_size, learning_rate, seed=seed, max_steps=max_steps)
    test = pipeline.train(data, out, work, recipe).figures["test"]
    note(f"Wrote {out}. Its figures are in {out / CARD}.")
    typer.echo(f"Pooled test AUROC {test['auroc_pooled']} on {test['questions']:,} questions")
