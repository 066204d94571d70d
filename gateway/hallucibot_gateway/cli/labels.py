"""`hallucibot labels`."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from hallucibot_gateway.cli.common import ConfigOption, note
from hallucibot_gateway.cli.records import Exact, Since, Until, during, one_record, opened, setup_of
from hallucibot_guard.audit.labels import (
    GivenLabel,
    labelled,
    put_labels,
    records_named,
    remove_label,
)
from hallucibot_guard.errors import InputError
from hallucibot_guard.tools.rows import numbered_rows
from hallucibot_guard.tools.schema import parsed
from hallucibot_guard.tools.text import printable

app = typer.Typer(help="Bring in and take out labels: right or wrong.", no_args_is_help=True)


@app.command("import")
def import_labels(
    file: Annotated[Path, typer.Argument(help="CSV or JSON Lines, with `id` and `label`.")],
    config: ConfigOption = None,
    team: Annotated[str | None, typer.Option(help="Look only among this team's records.")] = None,
    skip_unknown: Annotated[
        bool, typer.Option("--skip-unknown", help="Pass over ids that no record has.")
    ] = False,
) -> None:
    """Label records from a file. If any row is bad, nothing is imported."""
    wrong_by_id, unknown = dict[str, bool](), 0
    with opened(setup_of(config).config) as store:
        for line, row in numbered_rows(file, GivenLabel.model_fields):
            given = parsed(GivenLabel, row, f"{file}:{line}: ")
            found = records_named(store, given.id, team)
            if len(found) > 1:
                raise InputError(f"{file}:{line}: several records have that id; use our own")
            if not (found or skip_unknown):
                raise InputError(f"{file}:{line}: no record has that id; see --skip-unknown")
            unknown += not found
            if found and wrong_by_id.setdefault(found[0], given.wrong) != given.wrong:
                raise InputError(f"{file}:{line}: an earlier row gives that record the other label")
        if not wrong_by_id:
            raise InputError(f"{file}: holds no label of a known record")
        put_labels(store, wrong_by_id, "import")
    skipped = f" Passed over {unknown:,} unknown ids." if unknown else ""
    typer.echo(
        f"Labelled {len(wrong_by_id):,} records, {sum(wrong_by_id.values()):,} as wrong.{skipped}"
    )


@app.command()
def remove(
    reference: Annotated[
        str,
        typer.Argument(metavar="ID", help="The record's id or its start, or the upstream's id."),
    ],
    config: ConfigOption = None,
) -> None:
    """Take a record's label away. A client's feedback that it had overruled stands again."""
    with opened(setup_of(config).config) as store:
        if not remove_label(store, one_record(store, reference)["id"]):
            raise InputError("that record has no label")
    typer.echo("Removed the label.")


@app.command()
def export(
    config: ConfigOption = None,
    team: Exact = None,
    since: Since = None,
    until: Until = None,
) -> None:
    """Print the labelled questions as JSON Lines, for `hallucibot train --data`."""
    setup, written, textless = setup_of(config), 0, 0
    with opened(setup.config) as store:
        for label in labelled(store, replace(during(since, until), team=team)):
            entry = label.entry
            if not entry["question"]:
                textless += 1
                continue
            row = {
                **{name: entry[name] for name in ("id", "question", "scenario")},
                "dataset": entry["team"],
                "model": setup.team_named(entry["team"]).scored_as(label.model)[1] or None,
                "wrong": int(label.wrong),
                "judge": label.source,
            }
            sys.stdout.write(f"{json.dumps(row)}\n")
            written += 1
    lacking = f" {textless:,} more lack their question: see audit.text." if textless else ""
    note(printable(f"Exported {written:,} labels.{lacking}"))
