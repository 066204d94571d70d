"""Scoring for requests, with a bounded queue and a deadline."""

import asyncio
import copy
import math
import os
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from hallucibot_guard.errors import StageError
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.batching import Batcher
from hallucibot_guard.risk.calibration import calibrated
from hallucibot_guard.risk.fitted import FittedScorer
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_guard.risk.scorer import (
    Prediction,
    Scope,
    Score,
    Scorer,
    predict_many,
    score_question,
    scored,
    unscored,
)

MAX_DEFAULT_THREADS = 4
T = TypeVar("T")


def usable_cpus(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """The cores that this process may run on, or its container's quota if that is less."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        try:
            quota, period = map(int, " ".join((cgroup / n).read_text() for n in names).split())
        except (OSError, ValueError):
            continue
        if quota > 0:
            return min(cores or 1, math.ceil(quota / period))
    return cores or 1


@dataclass(slots=True)
class _Room:
    room: int


class ScoringPool:
    def __init__(self, scorer: Scorer, *, threads: int | None, queue: int, timeout: float) -> None:
        self.scorer = scorer
        workers = threads or min(usable_cpus(), MAX_DEFAULT_THREADS)
        self._executor = ThreadPoolExecutor(workers, thread_name_prefix="scorer")
        self._queue = _Room(queue)
        self._timeout = timeout
        self._batcher, self._is_inline = None, False
        # A subclass may predict in a way of its own.
        if type(scorer) is OnnxScorer and scorer.engine.batch > 1:
            self._is_inline = scorer.placement.where == "cpu"
            if not (self._is_inline and threads):
                self._batcher = Batcher(
                    scorer, None if self._is_inline else self._executor, timeout
                )

    def using(self, scorer: Scorer) -> "ScoringPool":
        """With the same threads and queue."""
        if scorer is self.scorer:
            return self
        other = copy.copy(self)
        other.scorer = scorer
        return other

    async def score(self, question: Question, model: str | None, scope: Scope) -> Score:
        if question.skipped:
            return Score(question.scenario, question.skipped)
        scorer, batcher = self.scorer, self._batcher
        base = scorer.base if isinstance(scorer, FittedScorer) else scorer
        if not (batcher and base is batcher.scorer):
            return await self.run(partial(score_question, scorer, question, model, scope))
        if score := unscored(question):
            return score
        asked = question.as_scored
        raw = await self._admitted(partial(batcher.submit, asked), timed=not self._is_inline)
        found = calibrated(raw, batcher.scorer.manifest, model)
        if isinstance(scorer, FittedScorer):
            found = scorer.adjusted(found, asked, model)
        return scored(question, found, scope)

    async def predict_many(self, questions: Sequence[Question], model: str) -> list[Prediction]:
        return await self.run(partial(predict_many, self.scorer, questions, model))

    async def run(self, work: Callable[[], T]) -> T:
        loop = asyncio.get_running_loop()
        return await self._admitted(lambda: loop.run_in_executor(self._executor, work))

    async def _admitted(self, start: Callable[[], Awaitable[T]], *, timed: bool = True) -> T:
        if not self._queue.room:
            raise StageError("the scoring queue is full")
        self._queue.room -= 1
        try:
            if not timed:
                return await start()
            async with asyncio.timeout(self._timeout):
                return await start()
        except TimeoutError:
            raise StageError(f"scoring took more than {self._timeout:g} s") from None
        except Exception as error:
            # Only the type is named: a library's message may quote the question.
            raise StageError(f"the scorer raised {type(error).__name__}") from error
        finally:
            self._queue.room += 1

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)
