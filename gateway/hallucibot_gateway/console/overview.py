"""The figures of the overview page. What was done is never added to what would have been."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import pairwise
from typing import Any

from cachetools import TTLCache

from hallucibot_guard.audit import browsing
from hallucibot_guard.audit.browsing import Tally
from hallucibot_guard.audit.entry import timestamp
from hallucibot_guard.audit.kinds import FAILED, Kind
from hallucibot_guard.audit.record import UNKNOWN
from hallucibot_guard.audit.store import AuditStore, Filter
from hallucibot_guard.config.teams import Setup

MAX_STEPS, MAX_KEPT, KEEP_SECONDS, WORTH_KEEPING, TOP = 48, 500, 300, 2500, 50
THREADS = 2
_HOUR, _DAY = 3600, 86_400
_STEPS = (60, 120, 600, _HOUR, 6 * _HOUR, _DAY, 7 * _DAY, 28 * _DAY, 364 * _DAY, 36_400 * _DAY)
# A stream or a record that waited on disk is written after the time that it bears.
_SETTLED = timedelta(minutes=2)
Row = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Counts:
    step: int
    """In seconds."""
    stretches: dict[datetime, list[Tally]]
    """Of the guarded requests."""
    guarded: list[Tally]
    relayed: list[Tally]
    latency: Row


class Counting:
    """It keeps the sums of past stretches for a while, so that a second look costs little."""

    def __init__(self, store: AuditStore) -> None:
        self._store = store
        self._kept = TTLCache[object, list[Tally]](MAX_KEPT, KEEP_SECONDS)
        self._one_at_a_time = threading.Lock()

    def counts(self, where: Filter) -> Counts:
        scope, now = Filter(where.team, teams=where.teams), datetime.now(UTC)
        end = min(where.until or now, now)
        first = where.since or browsing.first_time(self._store, scope)
        start = datetime.fromisoformat(first) if isinstance(first, str) else first or end
        start = min(max(start, datetime.fromtimestamp(0, UTC)), end)
        step = next(s for s in _STEPS if (end - start).total_seconds() <= s * MAX_STEPS)
        numbers = range(int(start.timestamp()) // step, int(end.timestamp()) // step + 1)
        edges = [datetime.fromtimestamp(n * step, UTC) for n in (*numbers, numbers.stop)]
        spans = {low: (max(low, start), min(high, end)) for low, high in pairwise(edges)}
        count = partial(browsing.tallies, self._store, browsing.kinds_in(self._store, scope))
        with self._one_at_a_time, ThreadPoolExecutor(THREADS) as threads:
            kept = {low: self._kept.get((scope, span)) for low, span in spans.items()}
            new = {low: threads.submit(count, *spans[low]) for low in spans if not kept[low]}
            stretches = {low: kept[low] or new[low].result() for low in spans}
            for low in new:
                # A small sum is cheap, and is never stale.
                if spans[low][1] < now - _SETTLED and requests(stretches[low]) > WORTH_KEEPING:
                    self._kept[scope, spans[low]] = stretches[low]
        spent = browsing.latest_latencies(self._store, replace(scope, since=start, until=end))
        every = _grouped((each for found in stretches.values() for each in found), lambda k: k)
        totals = [_added(own) for own in every.values()]
        return Counts(
            step,
            {time: [t for t in own if t.kind.action != "relay"] for time, own in stretches.items()},
            [each for each in totals if each.kind.action != "relay"],
            [each for each in totals if each.kind.action == "relay"],
            {f"p{p}": spent[len(spent) * p // 100] if spent else None for p in (50, 99)},
        )


def figures(counts: Counts, setup: Setup) -> Row:
    guarded, relayed = counts.guarded, counts.relayed
    by_team = _grouped(guarded, lambda kind: kind.team)
    return {
        "step": counts.step,
        "series": [{"time": timestamp(t), **_brief(own)} for t, own in counts.stretches.items()],
        "total": sums(guarded),
        "relayed": {
            "requests": requests(relayed),
            "failed": requests(relayed, lambda kind: kind.trouble == FAILED),
        },
        "unseen": unseen(guarded, setup),
        "latency": counts.latency,
        "teams": _largest({"team": team, **sums(own)} for team, own in by_team.items()),
        "rules": _largest(_rules(guarded)),
    }


def sums(tallies: Sequence[Tally]) -> Row:
    return _brief(tallies) | {
        "done": _count(tallies, lambda kind: kind.done),
        "acted": requests(tallies, lambda kind: bool(kind.done)),
        "would_act": requests(tallies, lambda kind: bool(_would(kind))),
        "mended": requests(tallies, lambda kind: kind.is_redone and kind.verdict == "pass"),
        "guard_failed": requests(tallies, lambda kind: kind.guard_failed),
        "cost": sum(each.cost for each in tallies),
        "unpriced": requests(tallies, lambda kind: kind.is_unpriced),
    }


def unseen(tallies: Sequence[Tally], setup: Setup) -> Row:
    """Why the figures for what would have been done, and for failed checks, may be too low."""

    def has_checks(kind: Kind) -> bool:
        """By today's policies, since a record does not say which checks it went without."""
        team, named = setup.team_named(kind.team or ""), {kind.rule} if kind.is_shadow else set()
        rules = [rule for rule in team.policy.rules if rule.name in named]
        for trial in kind.trials:
            policy = team.baseline if trial.origin == "baseline" else team.policy
            if policy and policy.settings.mode == "shadow":
                rules += [rule for rule in policy.rules if rule.name == trial.rule]
        return any(rule.check for rule in rules)

    def is_undecided(kind: Kind) -> bool:
        return kind.decided == UNKNOWN or UNKNOWN in kind.would

    answered = [each for each in tallies if each.kind.fate]
    return {
        "not_looked_up": requests(tallies, is_undecided),
        "not_checked": requests(answered, lambda kind: not kind.verdict and has_checks(kind)),
        "not_sampled": requests(tallies, lambda kind: kind.is_unsampled),
    }


def requests(tallies: Iterable[Tally], fits: Callable[[Kind], bool] | None = None) -> int:
    return sum(each.requests for each in tallies if fits is None or fits(each.kind))


def _brief(tallies: Sequence[Tally]) -> Row:
    count = requests(tallies)
    return {
        "requests": count,
        "outcomes": _count(tallies, lambda kind: [kind.shown]),
        "would": _count(tallies, _would),
        "verdicts": _count(tallies, lambda kind: [kind.verdict] if kind.verdict else ()),
        "risk": _added(tallies).risks if tallies else [0] * browsing.RISK_BINS,
        "tokens": int(sum(each.tokens for each in tallies)),
        "ms": round(sum(each.ms for each in tallies) / (count or 1), 2),
    }


def _would(kind: Kind) -> Sequence[str]:
    if not (kind.rule_would or kind.trials):
        return ()
    return [each for each in kind.would if each != UNKNOWN]


def _rules(tallies: Sequence[Tally]) -> Iterator[Row]:
    rows = defaultdict[tuple[str | None, ...], Row](
        lambda: {"requests": 0, "done": Counter(), "would": Counter(), "gave_way": 0, "why": None}
    )
    for kind, count, *_ in tallies:
        if kind.rule:
            row = rows[kind.team, kind.rule, kind.rule_from or "team"]
            row["requests"] += count
            row["gave_way"] += count * kind.gave_way
            row["done"].update(dict.fromkeys(() if kind.is_shadow else kind.done, count))
            row["would"].update(dict.fromkeys(kind.rule_would, count))
            row["why"] = "shadow" if kind.is_shadow else row["why"]
        for trial in kind.trials:
            row = rows[kind.team, trial.rule, trial.origin]
            row["requests"] += count
            row["would"].update(dict.fromkeys(trial.would, count))
            row["why"] = "rollout" if trial.is_rollout else "shadow"
    for (team, rule, origin), row in rows.items():
        yield {"team": team, "rule": rule, "from": origin, **row}


def _count(tallies: Sequence[Tally], names: Callable[[Kind], Iterable[str]]) -> Counter[str]:
    found = Counter[str]()
    for each in tallies:
        for name in names(each.kind):
            found[name] += each.requests
    return found


def _added(tallies: Sequence[Tally]) -> Tally:
    kinds, counts, tokens, costs, ms, risks = zip(*tallies, strict=True)
    bins = tuple(map(sum, zip(*risks, strict=True)))
    return Tally(kinds[0], sum(counts), sum(tokens), sum(costs), sum(ms), bins)


def _grouped(tallies: Iterable[Tally], key: Callable[[Kind], object]) -> dict[Any, list[Tally]]:
    groups = defaultdict(list)
    for each in tallies:
        groups[key(each.kind)].append(each)
    return groups


def _largest(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: -row["requests"])[:TOP]
