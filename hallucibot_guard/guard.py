"""The pipeline: find the question, score it, decide, act."""

import asyncio
import copy
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from hallucibot_guard.actions.job import Completer
from hallucibot_guard.actions.meaning import changed_meaning
from hallucibot_guard.actions.sticky import Memory
from hallucibot_guard.asking import Asking
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.checks.inspection import Inspector
from hallucibot_guard.checks.loading import checker_for
from hallucibot_guard.checks.nli import Checker, OnnxChecker
from hallucibot_guard.checks.pool import CheckPool
from hallucibot_guard.checks.said import Said
from hallucibot_guard.checks.verify import Verification, verify
from hallucibot_guard.config.schema import OPENAI_URL
from hallucibot_guard.config.setup import (
    Setup,
    Team,
    load_setup,
    retriever_name,
    setup_for_upstream,
)
from hallucibot_guard.errors import BundleError, DeviceError, InputError
from hallucibot_guard.models import NotFetchedError
from hallucibot_guard.pipeline import Pipeline
from hallucibot_guard.pipeline import Review as Review
from hallucibot_guard.policy.scores import as_named, check_scores
from hallucibot_guard.question.types import Turn
from hallucibot_guard.retrieval.http import new_client
from hallucibot_guard.retrieval.lookups import Lookups
from hallucibot_guard.retrieval.retriever import Retriever
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_guard.risk.pool import ScoringPool
from hallucibot_guard.risk.scorer import Scorer
from hallucibot_guard.wire.prompt import Prompt

if TYPE_CHECKING:
    import httpx

WORD_QUEUE = 1024


class Guard(Asking):
    """One version of the config. A reload makes another, so a request in flight keeps its own."""

    def __init__(
        self,
        setup: Setup | None = None,
        scorer: Scorer | None = None,
        checker: Checker | None = None,
    ) -> None:
        self.setup = setup or setup_for_upstream(OPENAI_URL)
        settings = self.setup.config.scorer
        try:
            self.scorer = scorer or OnnxScorer(
                settings.bundle, settings.wanted_device, settings.cache
            )
        except DeviceError as error:
            raise self.setup.file.error(("scorer", "device"), str(error)) from None
        except BundleError as error:
            raise self.setup.file.error(("scorer", "bundle"), str(error)) from None
        self._check_policies(self.setup)
        self.pool = ScoringPool(
            self.scorer, threads=settings.threads, queue=settings.queue, timeout=settings.timeout
        )
        threads, queue = self.setup.config.checker.threads, self.setup.config.checker.queue
        self._inspector = Inspector(
            checker or _checker_for(self.setup),
            CheckPool(threads, queue),
            CheckPool(threads, WORD_QUEUE),
        )
        self._http: httpx.AsyncClient | None = None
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
        if not self._inspector.checker or setup.config.checker != self.setup.config.checker:
            guard._inspector = replace(self._inspector, checker=_checker_for(setup))
        guard.setup, guard._retrievers = setup, guard._build_retrievers(setup, same)
        return guard

    async def aclose(self) -> None:
        self.pool.close()
        self._inspector.model_pool.close()
        self._inspector.word_pool.close()
        if self._http:
            await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    @asynccontextmanager
    async def on_own_loop(self) -> AsyncIterator["Guard"]:
        settings, guard = self.setup.config.retrievers, copy.copy(self)
        kept = {
            name: each for name, each in self._retrievers.items() if settings[name].type != "http"
        }
        async with new_client() as guard._http:
            guard._retrievers = guard._build_retrievers(self.setup, kept)
            yield guard

    def verify(
        self, claim: str, source: str | Sequence[str], *, question: str | None = None
    ) -> Verification:
        """Whether the claim, or a whole answer, follows from the source. The first call fetches
        the model if need be."""
        if not (checker := self._inspector.checker):
            self.setup.config.checker.prepare()
            checker = OnnxChecker(self.setup.config.checker, self.setup.config.scorer.wanted_device)
            self._inspector = replace(self._inspector, checker=checker)
        return verify(checker, claim, [source] if isinstance(source, str) else source, question)

    async def averify(
        self, claim: str, source: str | Sequence[str], *, question: str | None = None
    ) -> Verification:
        return await asyncio.to_thread(self.verify, claim, source, question=question)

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
        return await self.pipeline.review(prompt, team, completer, record, memory)

    async def rehearse(self, review: Review, said: Said | None = None) -> None:
        """What shadow mode does after the reply, for a request that it sampled."""
        await self.pipeline.rehearse(review, said)

    @property
    def pipeline(self) -> Pipeline:
        return Pipeline(self.pool, self._retriever, self._inspector)

    def _check_policies(self, setup: Setup) -> None:
        for team in setup.every_team:
            check_scores(team.policy, self.scorer, team.scored_as)
            if any(rule.check or rule.action == "rewrite" for rule in team.policy.rules):
                changed_meaning("Who warms the tables?", "Who loads the tables?")

    def _retriever(self, reference: str) -> tuple[str, Retriever]:
        name = retriever_name(reference, self.setup.config)
        return name, self._retrievers[name]

    def _build_retrievers(
        self, setup: Setup, kept: Mapping[str, Retriever]
    ) -> dict[str, Retriever]:
        built = {}
        for name, settings in setup.config.retrievers.items():
            self._http = self._http or new_client()
            try:
                built[name] = kept.get(name) or settings.build(self._http)
            except InputError as error:
                key = "embedder" if isinstance(error, NotFetchedError) else "path"
                raise setup.file.error(("retrievers", name, key), str(error)) from None
        return built


def _checker_for(setup: Setup) -> Checker | None:
    policies = (team.policy for team in setup.every_team)
    return checker_for(policies, setup.config.checker, setup.config.scorer.wanted_device)


def scoring_context(team: Team | None, model: str) -> tuple[bool, str]:
    """Whether the model's upstream brings its own documents, and the name to score it under."""
    return team.scored_as(model) if team else as_named(model)
