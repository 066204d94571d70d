"""One request: find the question, score it, decide, act, and plan the checks of its answer."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from hallucibot_guard.actions.escalate import retrieve
from hallucibot_guard.actions.job import Completer, Forward, Job, Verdict
from hallucibot_guard.actions.steps import act, fail_closed
from hallucibot_guard.actions.sticky import Memory, question_key, with_earlier_model
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.checks.inspection import Inspection, Inspector
from hallucibot_guard.checks.said import Said
from hallucibot_guard.config.setup import Team
from hallucibot_guard.errors import StageError
from hallucibot_guard.judging import Judge
from hallucibot_guard.policy.schema import Signals
from hallucibot_guard.retrieval.retriever import Passage, Retriever
from hallucibot_guard.risk.pool import ScoringPool
from hallucibot_guard.tracing import span
from hallucibot_guard.wire.prompt import Prompt


@dataclass(frozen=True, slots=True)
class Rehearsal:
    judge: Judge
    signals: Signals
    job: Job


@dataclass(frozen=True, slots=True)
class Review:
    verdict: Verdict
    rehearsal: Rehearsal | None = None
    """A request that shadow mode sampled. Pass it to `Guard.rehearse` after the reply."""
    inspection: Inspection | None = None
    """The rule's checks. Run them on the answer."""


@dataclass(frozen=True, slots=True)
class Pipeline:
    pool: ScoringPool
    find_retriever: Callable[[str], tuple[str, Retriever]]
    inspector: Inspector

    async def review(
        self,
        prompt: Prompt,
        team: Team,
        completer: Completer,
        record: AuditRecord,
        memory: Memory | None,
    ) -> Review:
        policy = team.policy
        record.action = "pass"
        if policy.settings.mode == "off":
            record.decided = "pass"
            return Review(Forward(prompt))

        judge = Judge(team, self.pool, record)
        job, signals = await self.start_job(prompt, judge, completer)
        if policy.settings.mode == "shadow":
            with span("decide"):
                await judge.decide(signals, None)
            is_sampled = random.random() < policy.settings.shadow_sample
            return Review(Forward(prompt), Rehearsal(judge, signals, job) if is_sampled else None)

        with span("decide"):
            decision = await judge.decide(signals, job.lookups)
        if decision.fails_closed:
            raise fail_closed(record)
        rule = decision.rule
        verdict = await act(rule, policy, job) if rule else Forward(prompt)
        if memory and policy.models:
            record.question_key = question_key(job, team)
            if job.question.skipped == "tool_turn" and record.action == "pass":
                verdict = Forward(await with_earlier_model(job, team, memory))
        if rule and rule.check and isinstance(verdict, Forward):
            return Review(verdict, inspection=Inspection(self.inspector, policy, rule, job))
        return Review(verdict)

    async def start_job(
        self, prompt: Prompt, judge: Judge, completer: Completer
    ) -> tuple[Job, Signals]:
        record, model = judge.record, judge.team.scored_as(prompt.model)[1]
        with record.timing("score"):
            question = await judge.find(prompt.turns, prompt.model)
            score, signals = await judge.score(question, prompt.model)
        pool = judge.pool_for(prompt.model) if judge.team.fits else self.pool
        job = Job(prompt, question, score, model, record, pool, completer, self.find_retriever)
        return job, signals

    async def rehearse(self, review: Review, said: Said | None) -> None:
        if not (rehearsal := review.rehearsal):
            return
        judge, job, passages = rehearsal.judge, rehearsal.job, list[Passage]()
        rule = (await judge.decide(rehearsal.signals, job.lookups)).rule
        if rule and rule.action == "escalate" and rule.retriever:
            try:
                with job.record.timing("act"):
                    passages = await retrieve(rule.retriever, job, rule.passage_tokens)
            except StageError as error:
                job.record.fail("act", str(error))
        if rule and rule.check and said:
            inspection = Inspection(self.inspector, judge.team.policy, rule, job)
            await inspection.run(said, Forward(job.prompt, tuple(passages)), may_act=False)
