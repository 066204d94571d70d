"""Which records to read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from hallucibot_guard.audit.entry import as_label, timestamp
from hallucibot_guard.audit.tables import records
from hallucibot_guard.errors import InputError

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
Clause = sa.ColumnElement[bool]


@dataclass(frozen=True, slots=True)
class Filter:
    team: str | None = None
    user: str | None = None
    actions: Sequence[str] = ()
    rule: str | None = None
    min_risk: float | None = None
    since: datetime | None = None
    until: datetime | None = None
    max_risk: float | None = None
    text: str | None = None
    """Searched for in the question, its rewrite and the answer, in any ASCII case."""
    verdict: str | None = None
    teams: Sequence[str] | None = None
    """Those that the reader may see."""

    def clauses(self) -> Iterator[Clause]:
        for name in ("team", "user", "rule", "verdict"):
            if (value := getattr(self, name)) is not None:
                yield records.c[name] == as_label(value)
        if self.teams is not None:
            yield records.c.team.in_(self.teams)
        if self.actions:
            yield records.c.action.in_(map(as_label, self.actions))
        if self.min_risk is not None:
            yield records.c.risk >= self.min_risk
        if self.max_risk is not None:
            yield records.c.risk <= self.max_risk
        if self.text:
            texts = (records.c.question, records.c.rewritten_question, records.c.answer)
            yield sa.or_(*(text.icontains(as_label(self.text), autoescape=True) for text in texts))
        if self.since:
            yield records.c.time >= timestamp(self.since)
        if self.until:
            yield records.c.time < timestamp(self.until)


def parse_time(text: str | None, flag: str, *, whole_day: bool = False) -> datetime | None:
    """With `whole_day`, a bare date or month means its end."""
    if text is None:
        return None
    given = text.strip()
    try:
        if ago := re.fullmatch(r"(\d+)([smhdw])", given.lower()):
            return datetime.now(UTC) - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
        if re.fullmatch(r"\d{4}-\d\d", given):
            first = datetime.fromisoformat(f"{given}-01").replace(tzinfo=UTC)
            return (first + timedelta(days=31)).replace(day=1) if whole_day else first
        moment = datetime.fromisoformat(given)
        if whole_day and len(given) <= len("2026-03-01"):
            moment += timedelta(days=1)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        hint = "write 2026-03, 2026-03-01, 2026-03-01T09:30, or an age such as 2h or 7d"
        raise InputError(f"{flag}: '{text}' is not a time; {hint}") from None
