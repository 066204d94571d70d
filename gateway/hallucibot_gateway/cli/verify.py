"""`hallucibot verify`."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from hallucibot_gateway.cli.common import ConfigOption, JsonOption, note
from hallucibot_gateway.cli.records import config_of
from hallucibot_guard.checks.grounding import THRESHOLD
from hallucibot_guard.checks.verification import GivenClaim, Verification
from hallucibot_guard.checks.verification import verify as verified
from hallucibot_guard.context.answer import Doubt
from hallucibot_guard.context.checker import CheckerModel, OnnxChecker
from hallucibot_guard.errors import InputError
from hallucibot_guard.guard import needs_checker
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.tools.rows import read_rows
from hallucibot_guard.tools.text import printable, shorten
from hallucibot_guard.tools.yamlfile import located


def verify(
    claim: Annotated[str | None, typer.Argument(help="One claim, or a whole answer.")] = None,
    source: Annotated[str | None, typer.Option(help="The text that it should follow from.")] = None,
    question: Annotated[str | None, typer.Option(help="What the claim answers.")] = None,
    file: Annotated[
        Path | None,
        typer.Option("--input", help="JSON Lines or CSV with `source` and `claim`; - for stdin."),
    ] = None,
    as_json: JsonOption = False,
    checker: Annotated[
        str | None,
        typer.Option(
            "--checker", "--model", help="A trained checker or an NLI model. Default: the config's."
        ),
    ] = None,
    supported_label: Annotated[
        str | None, typer.Option(help="The model's label for a supported claim, if it is unnamed.")
    ] = None,
    config: ConfigOption = None,
    threshold: Annotated[
        float, typer.Option(help="The score from which a claim fails.")
    ] = THRESHOLD,
    exit_code: Annotated[
        bool, typer.Option("--exit-code", help="Exit with 1 unless every claim passes.")
    ] = False,
) -> None:
    """Check claims against their sources, and mark the words that are doubted."""
    if not 0 < threshold <= 1:
        raise InputError("--threshold must be above 0, and at most 1")
    if file and claim is None and source is None:
        rows = read_rows(file, GivenClaim)
    elif claim is not None and source is not None and not file:
        rows = [GivenClaim(source=source, claim=claim, question=question)]
    else:
        raise InputError("give either a claim with --source, or --input FILE")
    if not checker:
        settings = config_of(config).checker
        checker, supported_label = settings.model, supported_label or settings.supported_label
    model = load_checker(checker, supported_label)
    console, output = Console(stderr=True), sys.stdout
    quiet = output.isatty() or not console.is_terminal
    verdicts = set()
    for row in track(rows, "Checking", console=console, disable=quiet, transient=True):
        found = verified(model, row.claim, [row.source], row.question, threshold)
        verdicts.add(found.verdict)
        typer.echo(json.dumps(found.as_dict()) if as_json else _describe(found, row), file=output)
    if exit_code and verdicts != {"pass"}:
        raise typer.Exit(1)


def load_checker(name: str | None, supported_label: str | None = None) -> OnnxChecker:
    settings = CheckerModel(model=name or "bundled", supported_label=supported_label or None)
    prepare(settings)
    return OnnxChecker(settings)


def prepare(settings: CheckerModel) -> None:
    if not settings.is_prepared():
        note(printable(f"Fetching and preparing the checker '{settings.model}', once."))
        settings.prepare()


def _describe(found: Verification, row: GivenClaim) -> str:
    if found.inconsistency is None:
        return f"not checked: {found.skipped}  {shorten(row.claim, 70)}"
    lines = [f"{found.verdict}  inconsistency {found.inconsistency:.2f}  {shorten(row.claim, 70)}"]
    lines += (f"  doubted ({each.score:.2f}): {_marked(each)}" for each in found.doubted)
    return "\n".join(lines)


def _marked(doubt: Doubt) -> str:
    text = doubt.text
    for start, end in reversed(doubt.spans):
        text = f"{text[:start]}[[{text[start:end]}]]{text[end:]}"
    return printable(text)


def must_be_fetched(policies: Iterable[Policy], settings: CheckerModel) -> bool:
    """Raises when the extra that fetching needs is missing."""
    if not (place := needs_checker(policies)):
        return False
    with located(*place):
        return not settings.is_prepared()
