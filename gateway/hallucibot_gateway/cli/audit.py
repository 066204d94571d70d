"""`hallucibot audit`."""

import itertools
import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from hallucibot_gateway.cli.common import ConfigOption, JsonOption, note, print_table
from hallucibot_gateway.cli.records import (
    Actions,
    Exact,
    Labelled,
    MinRisk,
    Month,
    Since,
    Until,
    Verdict,
    Words,
    config_of,
    during,
    new_private_file,
    one_record,
    opened,
)
from hallucibot_guard.audit import erasure
from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.export import BOM, csv_lines, json_lines, labelled_entries, why
from hallucibot_guard.audit.kinds import kind_of
from hallucibot_guard.audit.reasons import answer_reasons
from hallucibot_guard.audit.spool import Spool
from hallucibot_guard.audit.store import AuditStore
from hallucibot_guard.audit.tables import records
from hallucibot_guard.config.schema import Config
from hallucibot_guard.errors import InputError, StoreError
from hallucibot_guard.tools.text import printable, shorten

if TYPE_CHECKING:
    from hallucibot_guard.offline.gaps import Gap

app = typer.Typer(help="Read the audit store, and remove from it.", no_args_is_help=True)


@app.command("list")
def list_records(
    config: ConfigOption = None,
    team: Exact = None,
    user: Exact = None,
    action: Actions = None,
    rule: Exact = None,
    min_risk: MinRisk = None,
    min_answer_risk: MinRisk = None,
    since: Since = None,
    until: Until = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000, help="How many to list.")] = 50,
    as_json: JsonOption = False,
    month: Month = None,
    text: Words = None,
    decided: Annotated[str | None, typer.Option(help="Only where the policy chose this.")] = None,
    verdict: Verdict = None,
    label: Labelled = None,
) -> None:
    """List the newest records, one on each line."""
    where = replace(during(since, until, month), team=team, user=user, actions=action or ())
    where = replace(where, rule=rule, min_risk=min_risk, min_answer_risk=min_answer_risk, text=text)
    where = replace(where, decided=decided, verdict=verdict, label=label)
    with opened(settings := config_of(config)) as store:
        entries = list(itertools.islice(store.search(where, newest_first=True), limit + 1))
    if as_json:
        sys.stdout.writelines(json_lines(entries[:limit]))
    elif entries:
        columns = ["time (UTC)", "id", "team", "user", "action", "status", "risk", "answer risk"]
        print_table([*columns, "rule", "question", "why"], map(_cells, entries[:limit]), flexible=2)
    else:
        note("No record matches.")
    if len(entries) > limit:
        note(f"These are the newest {limit}. For more, raise --limit or use `audit export`.")
    _note_waiting(settings)


@app.command()
def show(
    reference: Annotated[
        str,
        typer.Argument(metavar="ID", help="The record's id or its start, or the upstream's id."),
    ],
    config: ConfigOption = None,
    policy: Annotated[
        bool, typer.Option("--policy", help="Print the text of the policy that judged it.")
    ] = False,
) -> None:
    """Print one record as JSON. What its checks found follows in words, on standard error."""
    with opened(config_of(config)) as store:
        found = one_record(store, reference)
        if not policy:
            typer.echo(json.dumps(found, indent=2))
            for line in answer_reasons(found):
                note(printable(line))
            return
        for file in store.policy_files(found["policy_hash"]) or []:
            typer.echo(f"--- # {file['name']}\n{file['text']}")


@app.command()
def export(
    config: ConfigOption = None,
    team: Exact = None,
    user: Exact = None,
    action: Actions = None,
    rule: Exact = None,
    min_risk: MinRisk = None,
    min_answer_risk: MinRisk = None,
    since: Since = None,
    until: Until = None,
    month: Month = None,
    text: Words = None,
    decided: Annotated[str | None, typer.Option(help="Only where the policy chose this.")] = None,
    verdict: Verdict = None,
    label: Labelled = None,
    kind: Annotated[
        Literal["jsonl", "csv"] | None,
        typer.Option("--format", case_sensitive=False, help="Default: jsonl, or as --out ends."),
    ] = None,
    out: Annotated[Path | None, typer.Option(help="A new file. Default: standard output.")] = None,
) -> None:
    """Write every matching record, oldest first, as JSON Lines or CSV."""
    where = replace(during(since, until, month), team=team, user=user, actions=action or ())
    where = replace(where, rule=rule, min_risk=min_risk, min_answer_risk=min_answer_risk, text=text)
    where = replace(where, decided=decided, verdict=verdict, label=label)
    is_csv = kind == "csv" if kind else bool(out and out.suffix.lower() == ".csv")
    with opened(settings := config_of(config)) as store:
        lines = (csv_lines if is_csv else json_lines)(labelled_entries(store, store.search(where)))
        if out is None:
            sys.stdout.writelines(lines)
        else:
            with new_private_file(out, settings) as file:
                file.writelines(itertools.chain([BOM * is_csv], lines))
    _note_waiting(settings)


@app.command()
def gaps(
    config: ConfigOption = None,
    team: Exact = None,
    since: Since = None,
    until: Until = None,
    month: Month = None,
    limit: Annotated[
        int, typer.Option(min=1, help="How many topics to list. --json lists all.")
    ] = 20,
    as_json: JsonOption = False,
) -> None:
    """List the questions that got no answer, by topic, with the most asked first."""
    from hallucibot_guard.offline.gaps import by_topic, unanswered
    from hallucibot_guard.retrieval.embedder import Embedder

    where = replace(during(since, until, month), team=team)
    with opened(settings := config_of(config)) as store:
        entries = store.search(where, newest_first=True, also=records.c.answered.is_(False))
        found, left_out = unanswered(entries)
    try:
        found = by_topic(found, Embedder().embed) if len(found) > 1 else found
    except InputError as error:
        note(f"Only equal questions are grouped, since {error}")
    found.sort(key=lambda gap: -gap.count)
    if not found:
        note("No unanswered question is on record.")
    elif as_json:
        sys.stdout.writelines(f"{json.dumps(gap.as_row())}\n" for gap in found)
    else:
        typer.echo(f"Unanswered: {sum(gap.count for gap in found):,}. Topics: {len(found):,}.")
        typer.echo("\n".join(line for gap in found[:limit] for line in _gap_lines(gap)))
        if len(found) > limit:
            note(f"These are the {limit} most asked. For more, raise --limit.")
    for reason, count in left_out.items():
        note(f"Not included: {count:,} {reason}.")
    _note_waiting(settings)


def _gap_lines(gap: "Gap") -> Iterator[str]:
    row = gap.as_row()
    topic, *others = row["questions"]
    yield f"\n{gap.count:>5,}  {shorten(topic, 120)}"
    yield from (f"       {shorten(other, 120)}" for other in others[:3])
    facts = [
        others[3:] and f"{len(others) - 3:,} more wordings",
        gap.failed_check and f"{gap.failed_check:,} failed the check",
        f"last asked {gap.last_asked[:10]}",
        row["nearest"] and f"nearest passage {shorten(row['nearest'], 80)}",
    ]
    yield f"       ({'; '.join(fact for fact in facts if fact)})"


@app.command()
def prune(config: ConfigOption = None) -> None:
    """Delete the records that are past `keep_days`. A running gateway does this hourly."""
    settings = config_of(config)
    waiting = Spool(settings.audit.waiting_folder).prune(*settings.keep_days)
    with opened(settings) as store:
        typer.echo(f"Deleted {waiting + sum(store.prune(*settings.keep_days)):,} records.")
        _scrub(store)


@app.command()
def erase(
    user: Annotated[str, typer.Option(help="A user, a key's owner or a session id.")],
    config: ConfigOption = None,
    team: Annotated[str | None, typer.Option(help="Only in this team. Default: in all.")] = None,
) -> None:
    """Remove one user's records, labels and waiting records for good, and print a receipt."""
    if not user:
        raise InputError("--user is empty")
    settings = config_of(config)
    with opened(settings) as store:
        receipt = erasure.erase(store, Spool(settings.audit.waiting_folder), user, team)
        typer.echo(json.dumps(receipt))
        _scrub(store)
    if not any(receipt["removed"].values()):
        note("Nothing was found under that name. It must match exactly, even in letter case.")
    note("Exports and backups are beyond this command's reach.")


@app.command()
def receipts(config: ConfigOption = None, user: Exact = None) -> None:
    """Print the receipts of erasures, as JSON Lines."""
    with opened(config_of(config)) as store:
        sys.stdout.writelines(f"{json.dumps(each)}\n" for each in erasure.receipts(store, user))


def _scrub(store: AuditStore) -> None:
    try:
        store.scrub()
    except StoreError as error:
        raise StoreError(
            f"the records are deleted, but traces may remain: {error}. Run this again"
        ) from None


def _note_waiting(config: Config) -> None:
    if size := Spool(config.audit.waiting_folder).size():
        note(f"Not included: {size:,} bytes of records that wait in {config.audit.waiting_folder}.")


def _cells(entry: Entry) -> list[str]:
    kind, decided = kind_of(entry), entry["decided"]
    action = ", ".join(dict.fromkeys([*kind.done, kind.shown]))
    cells = [
        entry["time"][:19].replace("T", " "),
        entry["id"] if not sys.stdout.isatty() else entry["id"][:8],
        entry["team"],
        entry["user"],
        action if decided in (None, "pass", *kind.done) else f"{action} (decided: {decided})",
        str(entry["status"]),
        entry["skipped"] if entry["risk"] is None else f"{entry['risk']:.2f}",
        None if entry["answer_risk"] is None else f"{entry['answer_risk']:.2f}",
        entry["rule"],
    ]
    texts = (entry["question"], why(entry))
    return [*(shorten(cell or "-", 32) for cell in cells), *(shorten(t or "-", 100) for t in texts)]
