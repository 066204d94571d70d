"""What an operator must be told, judged from the metrics. deploy/alerts.yml has the same rules."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from prometheus_client import Metric

WINDOW_SECONDS, USUAL_SECONDS, WAITING_SECONDS, SAMPLE_SECONDS = 300, 3600, 60, 30
LEAST_IN_A_JUMP, LEAST_USUAL, UNKNOWN_USUAL, LEAST_RISE, ENOUGH_RISE = 10, 20, 0.1, 0.05, 0.25
LEAST_UNCHECKED, UNCHECKED_SHARE = 5, 0.05
_ALL = "*"
_SPLIT_BY = {"requests_total": "action", "answers_total": "result"}
_WHOLE = ("audit_lost_total", "audit_waiting_bytes", "config_refused")
Counts = Counter[tuple[str, str, str]]
"""By the metric, the team, and the action or result."""


class Alert(NamedTuple):
    name: str
    team: str | None
    summary: str
    """Fixed words and numbers."""


class Rules:
    def __init__(self) -> None:
        self._samples = deque[tuple[float, Counts]]()
        self._waiting_since: float | None = None

    def firing(self, metrics: Iterable[Metric], now: float) -> Iterator[Alert]:
        counts, samples = _counts(metrics), self._samples
        if not samples or now - samples[-1][0] >= SAMPLE_SECONDS:
            samples.append((now, counts))
        while now - samples[0][0] > WINDOW_SECONDS + USUAL_SECONDS:
            samples.popleft()
        start = next(sample for time, sample in samples if now - time <= WINDOW_SECONDS)
        recent, usual = counts - start, start - samples[0][1]
        for team in sorted({team for _, team, _ in recent}):
            yield from _of_a_team(team, recent, usual)

        if counts["config_refused", "", _ALL]:
            summary = "An edit of the config or a policy was refused, and is not in force."
            yield Alert("HallucibotReloadRefused", None, summary)
        if not (size := counts["audit_waiting_bytes", "", _ALL]):
            self._waiting_since = None
        elif self._waiting_since is None:
            self._waiting_since = now
        elif now - self._waiting_since >= WAITING_SECONDS:
            summary = f"{size:,} bytes of records wait on disk for the audit store."
            yield Alert("HallucibotRecordsWaiting", None, summary)
        if lost := recent["audit_lost_total", "", _ALL]:
            yield Alert("HallucibotRecordsLost", None, f"{lost:,} records could be kept nowhere.")


def _of_a_team(team: str, recent: Counts, usual: Counts) -> Iterator[Alert]:
    for name, metric, kind, what in (
        ("HallucibotBlocksJumped", "requests_total", "block", "requests were blocked"),
        ("HallucibotFailedAnswersJumped", "answers_total", "fail", "answers failed a check"),
    ):
        count, total = recent[metric, team, kind], recent[metric, team, _ALL]
        before = usual[metric, team, _ALL]
        share = usual[metric, team, kind] / before if before >= LEAST_USUAL else UNKNOWN_USUAL
        limit = share + min(max(share, LEAST_RISE), ENOUGH_RISE)
        if count >= LEAST_IN_A_JUMP and count > limit * total:
            then = f", against {share:.0%} in the hour before" * (before >= LEAST_USUAL)
            yield Alert(name, team, f"{count:,} of {total:,} {what} in five minutes{then}.")
    count, total = (recent["answers_total", team, kind] for kind in ("unchecked", _ALL))
    if count >= LEAST_UNCHECKED and count > UNCHECKED_SHARE * total:
        summary = f"{count:,} of {total:,} answers could not be checked in five minutes."
        yield Alert("HallucibotAnswersUnchecked", team, summary)


def _counts(metrics: Iterable[Metric]) -> Counts:
    counts = Counts()
    for sample in (sample for metric in metrics for sample in metric.samples):
        name, team = sample.name.removeprefix("hallucibot_"), sample.labels.get("team", "")
        if name in _SPLIT_BY:
            counts[name, team, sample.labels[_SPLIT_BY[name]]] += int(sample.value)
        if name in _SPLIT_BY or name in _WHOLE:
            counts[name, team, _ALL] += int(sample.value)
    return counts
