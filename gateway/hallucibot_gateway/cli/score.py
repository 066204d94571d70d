"""`hallucibot score`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from hallucibot_gateway.cli.common import ConfigOption, JsonOption
from hallucibot_gateway.cli.records import config_of
from hallucibot_guard.errors import InputError
from hallucibot_guard.question.finder import GivenQuestion
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_guard.risk.scorer import Scope, Score, score_question
from hallucibot_guard.tools.rows import read_rows
from hallucibot_guard.tools.text import shorten


def score(
    question: Annotated[str | None, typer.Argument(help="One question.")] = None,
    file: Annotated[
        Path | None, typer.Option("--input", help="JSON Lines or CSV with `question`; - for stdin.")
    ] = None,
    as_json: JsonOption = False,
    scope: Annotated[
        Scope, typer.Option("--score", help="`all` also scores poems, code and small talk.")
    ] = "factual",
    bundle: Annotated[
        Path | None, typer.Option(help="A bundle to use in place of the config's.")
    ] = None,
    config: ConfigOption = None,
    model: Annotated[
        str | None, typer.Option(help="The LLM that will answer, for rows that name none.")
    ] = None,
) -> None:
    """Score questions, with no LLM and no network."""
    if (question is None) == (file is None):
        raise InputError("give either a question or --input FILE")
    rows = read_rows(file, GivenQuestion) if file else [GivenQuestion(question=question or "")]
    scorer = OnnxScorer(bundle or config_of(config).scorer.bundle)
    console, output = Console(stderr=True), sys.stdout
    quiet = output.isatty() or not console.is_terminal
    for row in track(rows, "Scoring", console=console, disable=quiet, transient=True):
        result = score_question(scorer, row.found(), row.model or model, scope)
        line = json.dumps(result.as_dict()) if as_json else _describe(result, row)
        # Not sys.stdout, which the progress bar redirects to its own console.
        typer.echo(line, file=output)


def _describe(result: Score, row: GivenQuestion) -> str:
    verdict = f"not scored: {result.skipped}" if result.risk is None else f"risk {result.risk:.2f}"
    return f"{verdict:<24} {result.scenario:<16} {shorten(row.question, 80)}"
