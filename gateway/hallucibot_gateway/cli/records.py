"""What the commands that read the audit store share: their filters, and opening it."""

from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hallucibot_gateway.cli.common import find_config
from hallucibot_guard.audit.filter import Filter, parse_time
from hallucibot_guard.audit.store import AuditStore
from hallucibot_guard.config.schema import OPENAI_URL, Config
from hallucibot_guard.config.setup import Setup, load_setup, read_config, setup_for_upstream
from hallucibot_guard.errors import InputError


class ActionChoice(StrEnum):
    PASS = "pass"
    BLOCK = "block"
    REWRITE = "rewrite"
    ESCALATE = "escalate"
    WARN = "warn"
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
Month = Annotated[str | None, typer.Option(help="Such as 2026-03: both --since and --until.")]
Words = Annotated[str | None, typer.Option(help="Only records whose kept text holds this.")]
Checks = Annotated[
    bool, typer.Option(help="Take checks' verdicts as labels where people gave none.")
]


def during(since: str | None, until: str | None, month: str | None = None) -> Filter:
    if month and (since or until):
        raise InputError("give --month, or --since and --until, not both")
    start = parse_time(month or since, "--month" if month else "--since")
    return Filter(since=start, until=parse_time(month or until, "--until", whole_day=True))


def config_of(given: Path | None) -> Config:
    path = find_config(given)
    return read_config(path, need_keys=False)[0] if path else setup_for_upstream(OPENAI_URL).config


def setup_of(given: Path | None) -> Setup:
    path = find_config(given)
    return load_setup(path, need_keys=False) if path else setup_for_upstream(OPENAI_URL)


def opened(config: Config) -> closing[AuditStore]:
    return closing(AuditStore(config.audit.url, create=False))
