"""The pipeline: find the question, score it, decide, act."""

import copy
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from hallucibot_guard.actions.escalate import retrieve
from hallucibot_guard.actions.job import Completer, Forward, Job, Verdict
from hallucibot_guard.actions.meaning import changed_meaning
from hallucibot_guard.actions.steps import act, fail_closed
from hallucibot_guard.actions.sticky import Memory, question_key, with_earlier_model
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.config.schema import OPENAI_URL
from hallucibot_guard.config.setup import (
    Setup,
    Team,
    load_setup,
    retriever_name,
    setup_for_upstream,
)
from hallucibot_guard.errors import BundleError, InputError, StageError
from hallucibot_guard.judging import Judge
from hallucibot_guard.models import NotFetchedError
from hallucibot_guard.policy.decide import signals_of
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import Signals
from hallucibot_guard.policy.scores import alternatives, as_named, check_scores
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.question.given import GivenQuestion
from hallucibot_guard.question.types import Scenario, Turn
from hallucibot_guard.retrieval.http import new_client
from hallucibot_guard.retrieval.lookups import Lookups
from hallucibot_guard.retrieval.retriever import Retriever
from hallucibot_guard.risk.gains import gains
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_guard.risk.pool import ScoringPool
from hallucibot_guard.risk.scorer import Scope, Score, Scorer, score_question
from hallucibot_guard.wire.chat import Chat
from hallucibot_guard.wire.jsonbody import Json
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


class Guard:
    """One version of the config. A reload makes another, so a request in flight keeps its own."""

    def __init__(self, setup: Setup | None = None, scorer: Scorer | None = None) -> None:
        self.setup = setup or setup_for_upstream(OPENAI_URL)
        settings = self.setup.config.scorer
        try:
            self.scorer = scorer or OnnxScorer(settings.bundle)
        except BundleError as error:
            raise self.setup.file.error(("scorer", "bundle"), str(error)) from None
        self._check_policies(self.setup)
        self.pool = ScoringPool(
            self.scorer, threads=settings.threads, queue=settings.queue, timeout=settings.timeout
        )
        self._http = new_client()
        self._retrievers = self._build_retrievers(self.setup, {})

    @classmethod
    def from_config(cls, path: str | Path) -> "Guard":
        return cls(load_setup(Path(path)))

    def reloaded(self, setup: Setup) -> "Guard":
        """Shares the scorer, and each retriever whose settings are the same."""
        old, new = self.setup.config.retrievers, setup.config.retrievers
        same = {name: kept for name, kept in self._retrievers.items() if old[name] == new.get(name)}
        self._check_policies(setup)
        guard = copy.copy(self)
        guard.setup, guard._retrievers = setup, self._build_retrievers(setup, same)
        return guard

    async def aclose(self) -> None:
        self.pool.close()
        await self._http.aclose()

    def score(
        self,
        question: str,
        *,
        context: str | None = None,
        choices: Sequence[str] | None = None,
        scenario: Scenario | None = None,
        model: str | None = None,
        scope: Scope = "factual",
    ) -> Score:
        given = GivenQuestion(
            question=question, context=context, choices=tuple(choices or ()), scenario=scenario
        )
        return score_question(self.scorer, given.found(), model, scope)

    def signals(self, body: Json, policy: Policy, team: Team | None = None) -> Signals:
        """What `decide` would be given for this Chat Completions or Responses body, before any
        lookup."""
        prompt = Prompt.of(Chat(), body)
        scored_as = team.scored_as if team else as_named
        grounded, model = scored_as(prompt.model)
        question = find_question(prompt.turns, grounded=grounded, **policy.finder_options)
        score, found = score_question(self.scorer, question, model, policy.settings.score), {}
        if score.risk is not None:
            found = gains(self.scorer, question, model, score.risk, alternatives(policy, scored_as))
        return signals_of(question, score, prompt.model, **found)

    def lookups(self, question: str, turns: Sequence[Turn] = ()) -> Lookups:
        return Lookups(self._retriever, question, turns)

    async def review(
        self,
        prompt: Prompt,
        team: Team,
        completer: Completer,
        record: AuditRecord,
        memory: Memory | None = None,
    ) -> Review:
        """Fills in the record as it goes. Raises a 503 FinalError when it fails closed."""
        policy = team.policy
        record.action = "pass"
        if policy.settings.mode == "off":
            record.decided = "pass"
            return Review(Forward(prompt))

        judge = Judge(team, self.pool, record)
        job, signals = await self.start_job(prompt, judge, completer)
        if policy.settings.mode == "shadow":
            await judge.decide(signals, None)
            is_sampled = random.random() < policy.settings.shadow_sample
            return Review(Forward(prompt), Rehearsal(judge, signals, job) if is_sampled else None)

        decision = await judge.decide(signals, job.lookups)
        if decision.fails_closed:
            raise fail_closed(record)
        verdict = await act(decision.rule, policy, job) if decision.rule else Forward(prompt)
        if memory and policy.models:
            record.question_key = question_key(job, team)
            if job.question.skipped == "tool_turn" and record.action == "pass":
                verdict = Forward(await with_earlier_model(job, team, memory))
        return Review(verdict)

    async def start_job(
        self, prompt: Prompt, judge: Judge, completer: Completer
    ) -> tuple[Job, Signals]:
        record, model = judge.record, judge.team.scored_as(prompt.model)[1]
        with record.timing("score"):
            question = await judge.find(prompt.turns, prompt.model)
            score, signals = await judge.score(question, prompt.model)
        job = Job(prompt, question, score, model, record, self.pool, completer, self._retriever)
        return job, signals

    async def rehearse(self, review: Review) -> None:
        if not (rehearsal := review.rehearsal):
            return
        job = rehearsal.job
        rule = (await rehearsal.judge.decide(rehearsal.signals, job.lookups)).rule
        if rule and rule.action == "escalate" and rule.retriever:
            try:
                with job.record.timing("act"):
                    await retrieve(rule.retriever, job, rule.passage_tokens)
            except StageError as error:
                job.record.fail("act", str(error))

    def _check_policies(self, setup: Setup) -> None:
        for team in setup.teams.values():
            check_scores(team.policy, self.scorer, team.scored_as)
            if any(step.action == "rewrite" for _, _, step in team.policy.steps()):
                changed_meaning("Who warms the tables?", "Who loads the tables?")

    def _retriever(self, reference: str) -> tuple[str, Retriever]:
        name = retriever_name(reference, self.setup.config)
        return name, self._retrievers[name]

    def _build_retrievers(
        self, setup: Setup, kept: Mapping[str, Retriever]
    ) -> dict[str, Retriever]:
        built = {}
        for name, settings in setup.config.retrievers.items():
            try:
                built[name] = kept.get(name) or settings.build(self._http)
            except InputError as error:
                key = "embedder" if isinstance(error, NotFetchedError) else "path"
                raise setup.file.error(("retrievers", name, key), str(error)) from None
        return built


def scoring_context(team: Team | None, model: str) -> tuple[bool, str]:
    """Whether the model's upstream brings its own documents, and the name to score it under."""
    return team.scored_as(model) if team else as_named(model)
