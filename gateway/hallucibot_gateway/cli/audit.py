"""`hallucibot audit`."""

import itertools
import json
import re
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hallucibot_gateway.cli.common import ConfigOption, JsonOption, find_config, note, shorten
from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.store import AuditStore, Filter
from hallucibot_guard.config.schema import OPENAI_URL, Config
from hallucibot_guard.config.setup import read_config, setup_for_upstream
from hallucibot_guard.errors import InputError
from hallucibot_guard.text import well_formed

app = typer.Typer(help="Read the audit store.", no_args_is_help=True)

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


class ActionChoice(StrEnum):
    PASS = "pass"
    BLOCK = "block"
    REWRITE = "rewrite"
    ESCALATE = "escalate"
    RELAY = "relay"
    REJECT = "reject"


Exact = Annotated[str | None, typer.Option(help="Only records with this value.")]
Actions = Annotated[
    list[ActionChoice] | None,
    typer.Option(case_sensitive=False, help="What was done. May be repeated."),
]
MinRisk = Annotated[float | None, typer.Option(min=0, max=1, help="At least this risk.")]
Since = Annotated[str | None, typer.Option(help="From: 2026-03-01, an ISO time, or 2h, 7d.")]
Until = Annotated[str | None, typer.Option(help="Before this time. A bare date is included.")]


@app.command("list")
def list_records(
    config: ConfigOption = None,
    team: Exact = None,
    user: Exact = None,
    action: Actions = None,
    rule: Exact = None,
    min_risk: MinRisk = None,
    since: Since = None,
    until: Until = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000)] = 50,
    as_json: JsonOption = False,
) -> None:
    """The newest records, a line each."""
    where = _filter(team, user, action, rule, min_risk, since, until)
    with _open(_config(config)) as store:
        entries = list(itertools.islice(store.search(where, newest_first=True), limit + 1))
    if as_json:
        for entry in entries[:limit]:
            typer.echo(json.dumps(entry))
    elif entries:
        Console(width=None if sys.stdout.isatty() else 240).print(_table(entries[:limit]))
    else:
        note("No record matches.")
    if len(entries) > limit:
        note(f"These are the newest {limit}. For more, raise --limit or use `audit export`.")


@app.command()
def show(
    reference: Annotated[
        str, typer.Argument(metavar="ID", help="Our id, its start, or the upstream's id.")
    ],
    config: ConfigOption = None,
    policy: Annotated[
        bool, typer.Option("--policy", help="Print the text of the policy that judged it.")
    ] = False,
) -> None:
    """One whole record, as JSON."""
    with _open(_config(config)) as store:
        found = store.find(well_formed(reference))
        if len(found) != 1:
            raise InputError(f"{'several records have' if found else 'no record has'} that id")
        if not policy:
            typer.echo(json.dumps(found[0], indent=2))
            return
        for file in store.policy_files(found[0]["policy_hash"]) or []:
            typer.echo(f"--- # {file['name']}\n{file['text']}")


@app.command()
def export(
    config: ConfigOption = None,
    team: Exact = None,
    user: Exact = None,
    action: Actions = None,
    rule: Exact = None,
    min_risk: MinRisk = None,
    since: Since = None,
    until: Until = None,
) -> None:
    """Every matching record, oldest first, as JSON Lines."""
    where = _filter(team, user, action, rule, min_risk, since, until)
    with _open(_config(config)) as store:
        sys.stdout.writelines(f"{json.dumps(entry)}\n" for entry in store.search(where))


@app.command()
def prune(config: ConfigOption = None) -> None:
    """Delete the records that are past `keep_days`. A running gateway does this hourly."""
    settings = _config(config)
    with _open(settings) as store:
        typer.echo(f"Deleted {sum(store.prune(settings)):,} records.")


def parse_time(text: str | None, flag: str, *, whole_day: bool = False) -> datetime | None:
    if text is None:
        return None
    try:
        if ago := re.fullmatch(r"(\d+)([smhdw])", text.strip().lower()):
            return datetime.now(UTC) - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
        moment = datetime.fromisoformat(text.strip())
        if whole_day and len(text.strip()) <= len("2026-03-01"):
            moment += timedelta(days=1)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        hint = "write 2026-03-01, 2026-03-01T09:30, or an age such as 2h or 7d"
        raise InputError(f"{flag}: '{text}' is not a time; {hint}") from None


def _filter(
    team: str | None,
    user: str | None,
    actions: list[ActionChoice] | None,
    rule: str | None,
    min_risk: float | None,
    since: str | None,
    until: str | None,
) -> Filter:
    start, end = parse_time(since, "--since"), parse_time(until, "--until", whole_day=True)
    return Filter(
        team, user, [action.value for action in actions or []], rule, min_risk, start, end
    )


def _config(given: Path | None) -> Config:
    path = find_config(given)
    return read_config(path, need_keys=False)[0] if path else setup_for_upstream(OPENAI_URL).config


def _open(config: Config) -> closing[AuditStore]:
    return closing(AuditStore(config.audit.url, create=False))


def _table(entries: list[Entry]) -> Table:
    table = Table(box=None, pad_edge=False)
    columns = ["time (UTC)", "id", "team", "user", "action", "status", "risk", "rule", "question"]
    rows = [_cells(entry) for entry in entries]
    for index, title in enumerate(columns[:-1]):
        table.add_column(title, no_wrap=True, min_width=max(len(row[index]) for row in rows))
    table.add_column(columns[-1])
    for row in rows:
        table.add_row(*(Text(cell, no_wrap=True) for cell in row))
    return table


def _cells(entry: Entry) -> list[str]:
    action, decided = entry["action"], entry["decided"]
    cells = [
        entry["time"][:19].replace("T", " "),
        entry["id"] if not sys.stdout.isatty() else entry["id"][:8],
        entry["team"],
        entry["user"],
        action if decided in (None, action) else f"{action} (decided: {decided})",
        str(entry["status"]),
        entry["skipped"] if entry["risk"] is None else f"{entry['risk']:.2f}",
        entry["rule"],
    ]
    return [*(shorten(cell or "-", 32) for cell in cells), shorten(entry["question"] or "-", 80)]
