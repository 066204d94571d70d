"""What the commands that read the audit store share: their filters, and opening it."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Literal, TextIO

import typer

from hallucibot_gateway.cli.common import find_config, note
from hallucibot_guard.audit.database import database_url
from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.store import AuditStore, Filter, parse_time
from hallucibot_guard.config.schema import OPENAI_URL, Config
from hallucibot_guard.config.setup import load_setup, read_config, setup_for_upstream
from hallucibot_guard.config.teams import Setup
from hallucibot_guard.errors import InputError
from hallucibot_guard.policy.load import Policy, load_policy
from hallucibot_guard.policy.registry import Registry
from hallucibot_guard.tools.schema import near_miss
from hallucibot_guard.tools.text import printable


def _actions(names: list[str] | None) -> list[str]:
    """A plugin's action can have any name, whether or not that plugin is here."""
    ours = ("pass", "block", "rewrite", "escalate", "warn", "repair", "relay", "reject", "failed")
    for name in (names := [name.strip().lower() for name in names or ()]):
        if name not in ours and (meant := near_miss(name, ours)):
            raise typer.BadParameter(f"did you mean '{meant}'?")
    return names


Exact = Annotated[str | None, typer.Option(help="Only records with this value.")]
Actions = Annotated[
    list[str] | None,
    typer.Option(callback=_actions, help="Only records where this was done, such as `block`."),
]
Verdict = Annotated[
    Literal["pass", "fail", "skipped", "error", "pending"] | None,
    typer.Option(case_sensitive=False, help="Only records whose last answer got this verdict."),
]
Labelled = Annotated[
    Literal["right", "wrong", "any", "none"] | None,
    typer.Option(case_sensitive=False, help="Only records with this label."),
]
MinRisk = Annotated[
    float | None, typer.Option(min=0, max=1, help="Only records with at least this risk.")
]
Since = Annotated[
    str | None, typer.Option(help="From this date or ISO time, or for the last 2h or 7d.")
]
Until = Annotated[str | None, typer.Option(help="Before this time. A bare date is included.")]
Month = Annotated[str | None, typer.Option(help="Only records of this month, such as 2026-03.")]
Words = Annotated[str | None, typer.Option(help="Only records whose kept text holds this.")]


def during(since: str | None, until: str | None, month: str | None = None) -> Filter:
    if month and (since or until):
        raise InputError("give --month, or --since and --until, not both")
    start = parse_time(month or since, "--month" if month else "--since")
    return Filter(since=start, until=parse_time(month or until, "--until", whole_day=True))


def config_of(given: Path | None) -> Config:
    path = find_config(given)
    return read_config(path) if path else setup_of(None).config


def setup_of(given: Path | None) -> Setup:
    """For reading, which needs neither the keys nor the plugins."""
    if path := find_config(given):
        return load_setup(path, need_keys=False, need_plugins=False)
    return setup_for_upstream(OPENAI_URL, need_plugins=False)


def policy_for(setup: Setup, reference: str) -> Policy:
    policy = load_policy(reference, registry=setup.registry)
    note_missing(setup.registry)
    return policy


def note_missing(registry: Registry) -> None:
    for missing in registry.missing:
        note(printable(f"warning: {missing}"))


def opened(config: Config) -> closing[AuditStore]:
    return closing(AuditStore(config.audit.url, create=False))


def one_record(store: AuditStore, reference: str) -> Entry:
    if len(found := store.find(reference)) != 1:
        raise InputError(f"{'several records have' if found else 'no record has'} that id")
    return found[0]


@contextmanager
def new_private_file(path: Path, config: Config) -> Iterator[TextIO]:
    """For an export. It replaces nothing, only its owner can read it, and it is whole or absent."""
    own, store = path.resolve(), Path(database_url(config.audit.url).database or "").resolve()
    taken = [Path(f"{store}{suffix}") for suffix in ("-wal", "-shm", "-journal")]
    if own in taken or own.is_relative_to(config.audit.waiting_folder.resolve()):
        raise InputError(f"--out: {path} belongs to the audit store; choose another name")
    if os.path.lexists(path):
        raise InputError(f"--out: {path} exists; remove it, or choose another name")
    private = partial(os.open, mode=0o600)
    with open(path, "x", encoding="utf-8", newline="", opener=private) as file:
        try:
            yield file
            file.flush()
        except BaseException:
            path.unlink()
            raise
