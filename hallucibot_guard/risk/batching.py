"""Batches of whatever questions are waiting. There is no timer, so a lone one waits for nothing."""

import asyncio
from collections import deque
from concurrent.futures import Executor

from hallucibot_guard.gathering import gather_more
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.onnx import OnnxScorer

Raw = dict[str, float]
_Waiting = deque[tuple[Question, "asyncio.Future[Raw]", float]]


class Batcher:
    """With no executor, it scores on the event loop: a batch takes about a millisecond, and a hop
    to a thread would cost a lone question more than its score does."""

    def __init__(self, scorer: OnnxScorer, executor: Executor | None, timeout: float) -> None:
        self.scorer, self._executor, self._timeout = scorer, executor, timeout
        self._queues: dict[asyncio.AbstractEventLoop, tuple[_Waiting, asyncio.Task[None]]] = {}

    def submit(self, question: Question) -> "asyncio.Future[Raw]":
        loop = asyncio.get_running_loop()
        if loop not in self._queues:
            waiting = _Waiting()
            self._queues[loop] = waiting, loop.create_task(self._drain(loop, waiting))
        done: asyncio.Future[Raw] = loop.create_future()
        self._queues[loop][0].append((question, done, loop.time() + self._timeout))
        return done

    async def _drain(self, loop: asyncio.AbstractEventLoop, waiting: _Waiting) -> None:
        try:
            while waiting:
                await gather_more(waiting, self.scorer.engine.batch)
                taken = [
                    waiting.popleft() for _ in range(min(len(waiting), self.scorer.engine.batch))
                ]
                now = loop.time()
                for _, done, deadline in taken:
                    if deadline < now and not done.done():
                        done.set_exception(TimeoutError())
                await self._settle(
                    [(question, done) for question, done, _ in taken if not done.done()]
                )
                if waiting:
                    await asyncio.sleep(0)
        finally:
            del self._queues[loop]

    async def _settle(self, batch: list[tuple[Question, "asyncio.Future[Raw]"]]) -> None:
        questions, loop = [question for question, _ in batch], asyncio.get_running_loop()
        try:
            if self._executor:
                raws = await loop.run_in_executor(self._executor, self.scorer.raw_many, questions)
            else:
                raws = self.scorer.raw_many(questions)
        except Exception as error:  # noqa: BLE001 - it is the callers'
            if len(batch) > 1:  # One bad question must not fail its neighbours.
                for each in batch:
                    await self._settle([each])
            elif batch and not batch[0][1].done():
                batch[0][1].set_exception(error)
            return
        for (_, done), raw in zip(batch, raws, strict=True):
            if not done.done():
                done.set_result(raw)
