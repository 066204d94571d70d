"""What `/metrics` shows. No label takes a value that a client chooses."""

import os
import threading
from collections import deque
from collections.abc import Iterable
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Metric, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.record import latest, overall

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
MAX_TEAMS, MAX_UNCOUNTED = 500, 64
_TENTHS = tuple(n / 10 for n in range(1, 11))
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        self._teams: set[str] = set()
        self._children: dict[tuple[object, ...], Any] = {}
        self.in_flight = 0
        self._uncounted, self._counting = deque[Entry](), threading.Lock()
        # A worker's counts must outlive it, so it puts none off.
        self._most_uncounted = 1 if os.environ.get(SHARED_FOLDER) else MAX_UNCOUNTED
        self._requests = self._counter("requests", "Requests, by what was done", "team", "action")
        self._decisions = self._counter(
            "decisions", "What policies chose, in shadow mode too", "team", "rule", "decided"
        )
        self._responses = self._counter(
            "responses", "Replies, by class of status", "team", "status"
        )
        self._failures = self._counter("failures", "Requests with a failure", "team", "stage")
        self._checks = self._counter("checks", "Checks of answers", "team", "by", "result")
        self._answers = self._counter("answers", "Answers that had checks", "team", "result")
        self._tokens = self._counter("extra_tokens", "Tokens that the guard added", "team")
        self._cost = self._counter("extra_cost", "Money that the guard added", "team")
        self._saved = self._counter("saved_cost", "Money that cheaper models saved", "team")
        self._unpriced = self._counter("unpriced", "Requests whose extra cost is unknown", "team")
        self._reloads = self._counter("reloads", "Attempts to reload the config", "result")
        self._labels = self._counter("feedback", "Labels from the feedback route", "team", "label")
        self.lost = self._counter("audit_lost", "Records that could be kept nowhere")
        self.limiter_errors = self._counter("limiter_errors", "Times that Redis did not answer")
        self.webhook_errors = self._counter(
            "webhook_errors", "Alerts that the webhook did not take"
        )
        self._risk = self._histogram("risk", "Scores", "team", _TENTHS)
        self._answer_risk = self._histogram("answer_risk", "Of answers", "team", _TENTHS)
        self._stages = self._histogram("stage_seconds", "Time in each stage", "stage", _SECONDS)
        self._open = self._gauge("open_requests", "Requests and streams in flight", "livesum")
        self.tasks = self._gauge("tasks", "Tasks on the event loop", "livesum")
        self.waiting = self._gauge("audit_waiting_bytes", "Records on disk", "livemostrecent")
        self._refused = self._gauge("config_refused", "1 while an edit is not in force", "livemax")
        self.drift = self._gauge(
            "drift", "Stability index against the calibration", "livemostrecent", "team", "model"
        )
        for gauge in (self._open, self._refused):  # A worker may have an earlier one's number.
            gauge.set(0)

    def expect(self, teams: Iterable[str]) -> None:
        """Prometheus sees no rise in a series' first sample, so those of alerts start at 0."""
        for team in map(self._bounded, teams):
            for action in ("pass", "block"):
                self._child(self._requests, team, action)
            for result in ("pass", "fail", "unchecked"):
                self._child(self._answers, team, result)

    def count(self, entry: Entry) -> None:
        """Requests are counted many at a time, so that few of them wait for it."""
        self._uncounted.append(entry)
        if len(self._uncounted) >= self._most_uncounted:
            self.catch_up()

    def catch_up(self) -> None:
        with self._counting:
            while self._uncounted:
                self._count(self._uncounted.popleft())
            self._open.set(self.in_flight)

    def _count(self, entry: Entry) -> None:
        team, of = self._bounded(entry["team"] or ""), self._child
        of(self._requests, team, entry["action"]).inc()
        of(self._responses, team, f"{(entry['status'] or 0) // 100}xx").inc()
        if entry["decided"]:
            of(self._decisions, team, entry["rule"] or "none", entry["decided"]).inc()
        if entry["risk"] is not None:
            of(self._risk, team).observe(entry["risk"])
        if entry["answer_risk"] is not None:
            of(self._answer_risk, team).observe(entry["answer_risk"])
        if entry["extra_tokens"] > 0:
            of(self._tokens, team).inc(entry["extra_tokens"])
        if entry["extra_cost"] is None:
            of(self._unpriced, team).inc()
        elif cost := entry["extra_cost"]:
            of(self._cost if cost > 0 else self._saved, team).inc(abs(cost))
        if entry["verdicts"] and (result := _result(entry)):
            of(self._answers, team, result).inc()
        for stage, spent in entry["timings_ms"].items():
            of(self._stages, stage).observe(spent / 1000)
        for verdict in entry["verdicts"]:
            of(self._checks, team, verdict["by"], overall([verdict])).inc()
        if entry["failed_stage"]:
            of(self._failures, team, entry["failed_stage"]).inc()

    def count_reload(self, *, accepted: bool) -> None:
        self._reloads.labels("accepted" if accepted else "refused").inc()
        self._refused.set(not accepted)

    def count_label(self, team: str, label: str) -> None:
        self._child(self._labels, self._bounded(team), label).inc()

    def collect(self) -> list[Metric]:
        """With several workers, the sum over all of them. LiteLLM's own may be in that folder."""
        self.catch_up()
        if not os.environ.get(SHARED_FOLDER):
            return list(self._registry.collect())
        MultiProcessCollector(registry := CollectorRegistry())  # type: ignore[no-untyped-call]
        return [each for each in registry.collect() if each.name.startswith("hallucibot_")]

    def render(self) -> bytes:
        return generate_latest(self)

    def _bounded(self, team: str) -> str:
        """LiteLLM can name any number of teams."""
        if len(self._teams) < MAX_TEAMS:
            self._teams.add(team)
        return team if team in self._teams else "other"

    def _child(self, metric: Counter | Histogram, *labels: object) -> Any:
        if (key := (metric, *labels)) not in self._children:
            self._children[key] = metric.labels(*labels)
        return self._children[key]

    def _counter(self, name: str, text: str, *labels: str) -> Counter:
        return Counter(f"hallucibot_{name}", text, labels, registry=self._registry)

    def _histogram(self, name: str, text: str, label: str, buckets: tuple[float, ...]) -> Histogram:
        return Histogram(
            f"hallucibot_{name}", text, [label], registry=self._registry, buckets=buckets
        )

    def _gauge(self, name: str, text: str, mode: Any, *labels: str) -> Gauge:
        return Gauge(
            f"hallucibot_{name}", text, labels, registry=self._registry, multiprocess_mode=mode
        )


def _result(entry: Entry) -> str | None:
    """Of the last answer, by the checks in force. None if none of them applied."""
    verdicts = [each for each in latest(entry["verdicts"]) if not each.get("shadow")]
    found = {each["verdict"] for each in verdicts}
    if "fail" in found:
        return "fail"
    if any(each["status"] == "failed" or each.get("unfinished") for each in verdicts):
        return "unchecked"
    return "pass" if "pass" in found else None
