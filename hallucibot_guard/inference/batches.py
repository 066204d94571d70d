"""Batches across requests, for the models that worker threads call: checkers and embedders."""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import Generic, TypeVar

from hallucibot_guard.inference.queue import TEAM, usable_cpus

CPU_TOKENS, GPU_TOKENS = 2048, 16_384
"""In one batch, with its padding."""
CPU_PADDING = 6000
"""Attention grows with the square of the length. So much more of that costs what a run does."""
T = TypeVar("T")
R = TypeVar("R")


@dataclass(eq=False, slots=True)
class _Job(Generic[T, R]):
    item: T
    length: int
    result: "Future[R]" = field(default_factory=Future)


class Batches(Generic[T, R]):
    """Each thread hands in its items, and runs batches of whatever waits until its own are done.

    There is no timer, so a lone request waits for nothing. A GPU runs one batch at a time, which
    the teams take turns to lead and to fill. On the CPU a batch takes long, so each team runs its
    own, on as many cores as there are.
    """

    def __init__(
        self, run: Callable[[list[T]], list[R]], length: Callable[[T], int], *, on_gpu: bool
    ) -> None:
        self._run, self._length, self._on_gpu = run, length, on_gpu
        self._at_once, self._tokens = (1, GPU_TOKENS) if on_gpu else (usable_cpus(), CPU_TOKENS)
        self._waiting: dict[str, list[_Job[T, R]]] = {}
        self._running, self._changed = Counter[str](), threading.Condition()

    def __call__(self, items: Sequence[T]) -> list[R]:
        jobs, team = [_Job[T, R](item, self._length(item)) for item in items], TEAM.get()
        lane = "" if self._on_gpu else team
        with self._changed:
            for job in sorted(jobs, key=lambda job: -job.length):
                self._waiting.setdefault(team, []).append(job)
        while batch := self._next(jobs, team, lane):
            try:
                self._settle(batch)
            finally:
                for job in batch:
                    job.result.cancel()  # After an interrupt, nobody is left waiting.
                with self._changed:
                    self._running[lane] -= 1
                    self._changed.notify_all()
        return [job.result.result() for job in jobs]

    def _next(self, own: list[_Job[T, R]], team: str, lane: str) -> list[_Job[T, R]]:
        with self._changed:
            while not all(job.result.done() for job in own):
                teams = [each for each in self._waiting if self._on_gpu or each == team]
                if teams and self._running[lane] < self._at_once:
                    self._running[lane] += 1
                    return self._take(teams)
                self._changed.wait()
        return []

    def _take(self, teams: list[str]) -> list[_Job[T, R]]:
        """The first team's oldest job, and those of about its length. That team then goes last."""
        in_turns = chain.from_iterable(zip_longest(*(self._waiting[team] for team in teams)))
        first, *others = filter(None, in_turns)
        batch, longest = {first: None}, first.length
        for job in others:
            padded = max(longest, job.length)
            if self._are_alike(first.length, job.length) and (
                padded * (len(batch) + 1) <= self._tokens
            ):
                batch[job], longest = None, padded
        for team in (*teams[1:], teams[0]):
            if left := [job for job in self._waiting.pop(team) if job not in batch]:
                self._waiting[team] = left
        return list(batch)

    def _are_alike(self, one: int, other: int) -> bool:
        if self._on_gpu:
            return max(one, other) <= 2 * min(one, other)
        return abs(one**2 - other**2) <= CPU_PADDING

    def _settle(self, batch: list[_Job[T, R]]) -> None:
        try:
            results = list(zip(batch, self._run([job.item for job in batch]), strict=True))
        except Exception as error:  # noqa: BLE001 - it is the callers'
            if len(batch) == 1:
                batch[0].result.set_exception(error)
            else:  # One bad item must not fail its neighbours.
                for job in batch:
                    self._settle([job])
            return
        for job, result in results:
            job.result.set_result(result)
