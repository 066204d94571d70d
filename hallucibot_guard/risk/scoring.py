"""Scoring for requests: off the event loop or in batches, and under a team's own calibration."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from hallucibot_guard.inference.queue import Batcher, WorkQueue, usable_cpus
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.calibration import (
    Fit,
    FittedScorer,
    calibrated,
    fit_for,
    fitted_answer_risk,
    fitted_scorer,
)
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_guard.risk.scorer import Prediction, Scope, Score, Scorer, scored, unscored

MAX_DEFAULT_THREADS = 4
ScoredAs = Callable[[str], tuple[bool, str]]
"""Whether a model's upstream brings its own documents, and the name to score the model under."""


class ScoringPool:
    """What all requests share."""

    def __init__(self, scorer: Scorer, *, threads: int | None, queue: int, timeout: float) -> None:
        self.scorer = scorer
        workers = threads or min(usable_cpus(), MAX_DEFAULT_THREADS)
        self.queue = WorkQueue("scorer", "scoring", workers, queue, timeout)
        self._batcher = None
        # A subclass may predict in a way of its own.
        if type(scorer) is OnnxScorer and scorer.engine.batch > 1:
            inline, self._manifest = scorer.placement.where == "cpu", scorer.manifest
            if not (inline and threads):
                size = scorer.engine.batch
                self._batcher = Batcher(self.queue, scorer.raw_many, size, inline=inline)

    async def predict(self, question: Question, model: str | None) -> Prediction:
        if self._batcher:
            return calibrated(await self._batcher.submit(question), self._manifest, model)
        return await self.queue.run(partial(self.scorer.predict, question, model))


class Scoring:
    """For one team, and the model that its client asked for."""

    def __init__(
        self, pool: ScoringPool, model: str, scored_as: ScoredAs, fits: Sequence[Fit] = ()
    ) -> None:
        self.pool, self.scored_as, self._fits = pool, scored_as, fits
        self.grounded, self.alias = scored_as(model)
        self.scorer = fitted_scorer(pool.scorer, fits, self.alias)

    async def score(self, question: Question, scope: Scope) -> Score:
        return unscored(question) or scored(question, await self.predict(question.as_scored), scope)

    async def predict(self, question: Question) -> Prediction:
        found, scorer = await self.pool.predict(question, self.alias), self.scorer
        if isinstance(scorer, FittedScorer):
            return scorer.adjusted(found, question, self.alias)
        return found

    def answer_risk(self, raw: float, by: str, model: str, attempt: int = 1) -> float:
        """From a check's own score, for the model that answered."""
        fit = fit_for(self._fits, self.scored_as(model)[1], self.scorer.bundle_id)
        return fitted_answer_risk(raw, by, attempt, fit)

    def gain(self, question: Question, risk: float, model: str) -> float:
        """The fall in risk if another model answers. It blocks."""
        (grounded, alias), asked = self.scored_as(model), question.as_scored
        asked = replace(asked, scenario="extractive") if grounded else asked
        return round(risk - self.scorer.predict(asked, alias).risk, 4)
