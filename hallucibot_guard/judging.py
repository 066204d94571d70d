"""From a question to a decision: its scores, then the lookups that the rules call for."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from hallucibot_guard.audit.record import UNKNOWN, AuditRecord
from hallucibot_guard.config.setup import Team
from hallucibot_guard.errors import StageError
from hallucibot_guard.policy.conditions import Signals
from hallucibot_guard.policy.decide import Decision, decide, signals_of
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.scores import alternatives
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.question.types import Question, Turn
from hallucibot_guard.retrieval.lookups import Lookups
from hallucibot_guard.risk.fitted import fitted_scorer
from hallucibot_guard.risk.gains import gains
from hallucibot_guard.risk.pool import ScoringPool
from hallucibot_guard.risk.scorer import Scope, Score

# Up to this size, finding the question is quicker than a hop to a thread.
INLINE_CHARACTERS = 32_000
_RECORDED = {"disagreement", "risk_with_context", "context_gain", "model_gain", "retrieval"}


@dataclass(frozen=True, slots=True)
class Judge:
    """For one request. It fills in the record as it goes."""

    team: Team
    pool: ScoringPool
    record: AuditRecord

    def pool_for(self, model: str) -> ScoringPool:
        """With the team's own calibration for that model, if it has one."""
        alias = self.team.scored_as(model)[1]
        return self.pool.using(fitted_scorer(self.pool.scorer, self.team.fits, alias))

    async def find(self, turns: Sequence[Turn], model: str) -> Question:
        grounded, options = self.team.scored_as(model)[0], self.team.policy.finder_options
        finding = partial(find_question, turns, grounded=grounded, **options)
        size = sum(len(part) for turn in turns for part in turn.parts + turn.attached)
        return await asyncio.to_thread(finding) if size > INLINE_CHARACTERS else finding()

    async def score(
        self, question: Question, model: str, scope: Scope | None = None
    ) -> tuple[Score, Signals]:
        pool = self.pool_for(model) if self.team.fits else self.pool
        record, scorer, policy = self.record, pool.scorer, self.team.policy
        record.question, record.scenario = question.text or None, question.scenario
        record.bundle_id, record.calibration_id = scorer.bundle_id, scorer.calibration_id
        alias, found = self.team.scored_as(model)[1], {}
        try:
            score = await pool.score(question, alias, scope or policy.settings.score)
            if score.risk is not None and (wanted := alternatives(policy, self.team.scored_as)):
                weighing = partial(gains, scorer, question, alias, score.risk, wanted)
                found = await pool.run(weighing)
        except StageError as error:
            record.fail("score", str(error))
            score = Score(question.scenario, "error")
        record.risk, record.factual, record.skipped = score.risk, score.factual, score.skipped
        record.raw_outputs = dict(score.prediction.raw) if score.prediction else {}
        return score, signals_of(question, score, model, **found)

    async def decide(self, signals: Signals, lookups: Lookups | None) -> Decision:
        """Without `lookups`, a rule that goes by `retrieval` leaves the decision unknown."""
        record = self.record
        if lookups:
            signals, decision = await looked_up(signals, self.team.policy, lookups, record)
        else:
            decision = await _decide(signals, self.team.policy)
        record.signals = {k: v for k in sorted(_RECORDED) if (v := getattr(signals, k)) is not None}
        rule = decision.awaits or decision.rule
        record.decided = UNKNOWN if decision.awaits else decision.action
        record.rule = rule.name if rule else None
        record.threshold = (rule.when.thresholds() or None) if rule else None
        return decision


async def looked_up(
    signals: Signals, policy: Policy, lookups: Lookups, record: AuditRecord
) -> tuple[Signals, Decision]:
    while (decision := await _decide(signals, policy)).awaits:
        reference, match = decision.awaits.retriever or "", None
        try:
            with record.timing("act"):
                match = await lookups.match(reference)
        except StageError as error:
            record.fail("act", str(error))
        signals = signals.with_retrieval(reference, match)
    return signals, decision


async def _decide(signals: Signals, policy: Policy) -> Decision:
    if len(signals.question) > INLINE_CHARACTERS:
        return await asyncio.to_thread(decide, signals, policy)
    return decide(signals, policy)
