"""The figures of the overview page."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import Any

from cachetools import TTLCache

from hallucibot_guard.audit import browsing
from hallucibot_guard.audit.entry import timestamp
from hallucibot_guard.audit.store import AuditStore, Filter

MAX_STEPS, MAX_KEPT, KEEP_SECONDS, TOP = 48, 2000, 300, 50
_HOUR, _DAY = 3600, 86_400
_STEPS = (60, 120, 600, _HOUR, 6 * _HOUR, _DAY, 7 * _DAY, 28 * _DAY, 364 * _DAY, 36_400 * _DAY)
# A stream or a record that waited on disk is written after the time that it bears.
_SETTLED = timedelta(minutes=2)
Row = dict[str, Any]


class Overview:
    """It keeps the sums of past stretches for a while, so that a look costs little."""

    def __init__(self, store: AuditStore) -> None:
        self._store = store
        self._kept = TTLCache[object, list[Row]](MAX_KEPT, KEEP_SECONDS)
        self._one_at_a_time = threading.Lock()

    def figures(self, where: Filter) -> Row:
        scope, now = Filter(where.team, teams=where.teams), datetime.now(UTC)
        end = min(where.until or now, now)
        first = where.since or browsing.first_time(self._store, scope)
        start = datetime.fromisoformat(first) if isinstance(first, str) else first or end
        start = max(start, datetime.fromtimestamp(0, UTC))
        step = next(s for s in _STEPS if (end - start).total_seconds() <= s * MAX_STEPS)
        numbers = range(int(start.timestamp()) // step, int(end.timestamp()) // step + 1)
        edges = [datetime.fromtimestamp(n * step, UTC) for n in (*numbers, numbers.stop)]
        with self._one_at_a_time:
            stretches = [
                self._tallies(scope, max(low, start), min(high, end), now)
                for low, high in pairwise(edges)
            ]
        rows = [row for stretch in stretches for row in stretch]
        spent = browsing.latest_latencies(self._store, replace(scope, since=start, until=end))
        by_team, by_rule = _grouped(rows, "team"), _grouped(rows, "team", "rule", "decided")
        return {
            "step": step,
            "series": [
                {"time": timestamp(t), **_sums(s)} for t, s in zip(edges, stretches, strict=False)
            ],
            "total": _sums(rows),
            "latency": {f"p{p}": spent[len(spent) * p // 100] if spent else None for p in (50, 99)},
            "teams": _largest({"team": team, **_sums(own)} for (team,), own in by_team.items()),
            "rules": _largest(
                {"team": team, "rule": rule, "decided": decided, "requests": _requests(own)}
                for (team, rule, decided), own in by_rule.items()
                if rule
            ),
        }

    def _tallies(self, scope: Filter, start: datetime, end: datetime, now: datetime) -> list[Row]:
        key = (scope, start, end)
        if (rows := self._kept.get(key)) is None:
            rows = browsing.tallies(self._store, scope, start, end)
            # A small sum is cheap, and is never stale.
            if end < now - _SETTLED and _requests(rows) > browsing.PAGE**2:
                self._kept[key] = rows
        return rows


def _sums(rows: list[Row]) -> Row:
    def count(name: Callable[[Row], Any]) -> Counter[Any]:
        found = Counter[Any]()
        for row in rows:
            if (value := name(row)) is not None:
                found[value] += row["requests"]
        return found

    bins, last = count(lambda row: row["bin"]), browsing.RISK_BINS - 1
    return {
        "requests": _requests(rows),
        "actions": count(lambda row: row["action"]),
        "would": count(_held_back),
        "verdicts": count(lambda row: row["verdict"]),
        "risk": [bins[n] + bins[n + 1] * (n == last) for n in range(last + 1)],
        "tokens": sum(row["tokens"] for row in rows),
        "ms": round(sum(row["ms"] or 0 for row in rows) / (_requests(rows) or 1), 2),
    }


def _held_back(row: Row) -> str | None:
    """What was decided and not done: in shadow mode, or for want of a rewrite or passage."""
    decided: str | None = row["decided"]
    return decided if row["action"] == "pass" and decided != "pass" else None


def _requests(rows: list[Row]) -> int:
    return sum(row["requests"] for row in rows)


def _grouped(rows: list[Row], *names: str) -> dict[tuple[Any, ...], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[name] for name in names)].append(row)
    return groups


def _largest(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: -row["requests"])[:TOP]
