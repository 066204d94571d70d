"""The pipeline: find the question, score it, decide, act."""

import asyncio
import copy
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hallucibot_guard.actions import ACTIONS
from hallucibot_guard.actions.escalate import retrieve
from hallucibot_guard.actions.job import Completer, Declined, Forward, Job, Verdict
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.config.schema import OPENAI_URL
from hallucibot_guard.config.setup import (
    Setup,
    Team,
    load_setup,
    retriever_name,
    setup_for_upstream,
)
from hallucibot_guard.errors import BundleError, FinalError, InputError, StageError
from hallucibot_guard.policy.decide import blocks_on_error, decide, signals_of
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import Rule, Signals, Step
from hallucibot_guard.policy.scores import check_scores
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.question.given import GivenQuestion
from hallucibot_guard.question.types import Question, Scenario
from hallucibot_guard.retrieval.http import new_client
from hallucibot_guard.retrieval.retriever import Retriever
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_guard.risk.pool import ScoringPool
from hallucibot_guard.risk.scorer import Scope, Score, Scorer, score_question
from hallucibot_guard.wire.chat import Chat
from hallucibot_guard.wire.jsonbody import Json
from hallucibot_guard.wire.prompt import Prompt

# Up to this size, finding the question is quicker than a hop to a thread.
INLINE_CHARACTERS = 32_000


@dataclass(frozen=True, slots=True)
class Review:
    verdict: Verdict
    rehearsal: tuple[str, Job] | None = None
    """A retrieval that shadow mode sampled. Pass it to `Guard.rehearse` after the reply."""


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
        """What `decide` would be given for this Chat Completions or Responses body."""
        prompt = Prompt.of(Chat(), body)
        grounded, model = scoring_context(team, prompt.model)
        question = find_question(prompt.turns, grounded=grounded, **policy.finder_options)
        score = score_question(self.scorer, question, model, policy.settings.score)
        return signals_of(question, score, prompt.model)

    async def review(
        self, prompt: Prompt, team: Team, completer: Completer, record: AuditRecord
    ) -> Review:
        """Fills in the record as it goes. Raises a 503 FinalError when it fails closed."""
        policy = team.policy
        record.action = "pass"
        if policy.settings.mode == "off":
            record.decided = "pass"
            return Review(Forward(prompt))

        grounded, model = scoring_context(team, prompt.model)
        with record.timing("score"):
            question = await _find(prompt, policy, grounded=grounded)
            score = await self._score(question, model, policy, record)
        deciding = partial(decide, signals_of(question, score, prompt.model), policy)
        is_long = len(question.text) > INLINE_CHARACTERS
        decision = await asyncio.to_thread(deciding) if is_long else deciding()
        rule = decision.rule
        record.decided = decision.action
        if rule:
            record.rule, record.threshold = rule.name, str(rule.when.risk or "") or None

        job = Job(prompt, question, score, model, record, self.pool, completer, self._retriever)
        if policy.settings.mode == "shadow":
            if rule and rule.retriever and random.random() < policy.settings.shadow_sample:
                return Review(Forward(prompt), (rule.retriever, job))
            return Review(Forward(prompt))
        if decision.fails_closed:
            raise _fail_closed(record)
        return Review(await _act(rule, policy, job) if rule else Forward(prompt))

    async def rehearse(self, review: Review) -> None:
        if review.rehearsal:
            retriever, job = review.rehearsal
            try:
                with job.record.timing("act"):
                    await retrieve(retriever, job)
            except StageError as error:
                job.record.fail("act", str(error))

    async def _score(
        self, question: Question, model: str, policy: Policy, record: AuditRecord
    ) -> Score:
        record.question, record.scenario = question.text or None, question.scenario
        record.bundle_id, record.calibration_id = self.scorer.bundle_id, self.scorer.calibration_id
        try:
            score = await self.pool.score(question, model, policy.settings.score)
        except StageError as error:
            record.fail("score", str(error))
            score = Score(question.scenario, "error")
        record.risk, record.factual, record.skipped = score.risk, score.factual, score.skipped
        record.raw_outputs = dict(score.prediction.raw) if score.prediction else {}
        return score

    def _check_policies(self, setup: Setup) -> None:
        for team in setup.teams.values():
            check_scores(team.policy, self.scorer)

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
                raise setup.file.error(("retrievers", name, "path"), str(error)) from None
        return built


def scoring_context(team: Team | None, model: str) -> tuple[bool, str]:
    """Whether the model's upstream brings its own documents, and the name to score it under."""
    upstream = team.upstream_for(model) if team else None
    if upstream is None:
        return False, model
    return upstream.settings.grounded, upstream.settings.aliases.get(model, model)


async def _find(prompt: Prompt, policy: Policy, *, grounded: bool) -> Question:
    finding = partial(find_question, prompt.turns, grounded=grounded, **policy.finder_options)
    size = sum(len(part) for turn in prompt.turns for part in turn.parts)
    return await asyncio.to_thread(finding) if size > INLINE_CHARACTERS else finding()


async def _act(rule: Rule, policy: Policy, job: Job) -> Verdict:
    record = job.record
    step: Step | None = rule
    while step:
        try:
            with record.timing("act"):
                result = await ACTIONS[step.action](step, job)
        except StageError as error:
            record.fail("act", str(error))
            if blocks_on_error(rule, policy):
                raise _fail_closed(record) from None
            break
        if not isinstance(result, Declined):
            record.action = step.action
            return result
        record.note = f"{record.note}; {result.reason}" if record.note else result.reason
        step = step.otherwise
    return Forward(job.prompt)


def _fail_closed(record: AuditRecord) -> FinalError:
    record.action = "block"
    message = f"The guard failed, and the policy blocks on errors. Cause: {record.error}."
    return FinalError(503, "guard_unavailable", message)
