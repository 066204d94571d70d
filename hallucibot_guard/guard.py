"""The one object that programs hold. Each method with an `a` in front is its async twin."""

import asyncio
import copy
from collections.abc import Awaitable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict, TypeVar, Unpack

from cachetools import TTLCache

from hallucibot_guard.config.schema import OPENAI_URL
from hallucibot_guard.config.setup import check_policy, load_setup, setup_for_upstream
from hallucibot_guard.config.teams import Setup, Team
from hallucibot_guard.context.checker import Checker, OnnxChecker
from hallucibot_guard.context.request import Forward, Request, Resources
from hallucibot_guard.errors import DeviceError, InputError
from hallucibot_guard.inference.queue import WorkQueue
from hallucibot_guard.llm.backend import Backend
from hallucibot_guard.pipeline.binding import DECIDING, Side, holding
from hallucibot_guard.pipeline.request import (
    Ruling,
    find,
    judge,
    question_before_tools,
    request_of,
)
from hallucibot_guard.pipeline.sides import ruled
from hallucibot_guard.pipeline.weighing import Weighing, completion_given, weigh
from hallucibot_guard.policy.decide import Decision, decide
from hallucibot_guard.policy.load import Policy, load_policy
from hallucibot_guard.policy.values import Signals
from hallucibot_guard.question.finder import GivenQuestion
from hallucibot_guard.question.types import Passage, Question, Scenario
from hallucibot_guard.retrieval.retriever import Retriever
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_guard.risk.scorer import Scope, Score, Scorer, score_question
from hallucibot_guard.risk.scoring import ScoringPool
from hallucibot_guard.tools.schema import Location, nearest
from hallucibot_guard.tools.tracing import Trace
from hallucibot_guard.tools.waiting import waited_for
from hallucibot_guard.tools.yamlfile import YamlFile, located
from hallucibot_guard.wire.completion import Completion
from hallucibot_guard.wire.formats import format_of
from hallucibot_guard.wire.jsonbody import Json
from hallucibot_guard.wire.prompt import Prompt

if TYPE_CHECKING:
    from hallucibot_guard.checks.verification import Verification

WORD_QUEUE, LACKING_SECONDS = 1024, 3600
PolicyLike = Policy | str | Path
T = TypeVar("T")


class ScoreOptions(TypedDict, total=False):
    context: str | None
    choices: Sequence[str] | None
    scenario: Scenario | None
    model: str | None
    scope: Scope


class DecideOptions(TypedDict, total=False):
    team: str | None
    model: str | None
    context: str | None
    user: str | None
    key: str | None
    tags: Sequence[str]


@dataclass(frozen=True, slots=True)
class Ranked:
    index: int
    question: str
    score: Score


class Guard:
    """One version of the config. A reload makes another, so a request in flight keeps its own."""

    def __init__(
        self,
        setup: Setup | None = None,
        scorer: Scorer | None = None,
        checker: Checker | None = None,
        *,
        serves: bool = True,
    ) -> None:
        """Without `serves`, it loads nothing that the teams' policies need, such as the checker."""
        self.setup = setup = setup or setup_for_upstream(OPENAI_URL)
        settings, threads = setup.config.scorer, setup.config.checker.threads
        try:
            self.scorer = scorer or OnnxScorer(
                settings.bundle, settings.wanted_device, settings.cache
            )
        except InputError as error:
            key = "device" if isinstance(error, DeviceError) else "bundle"
            raise setup.file.error(("scorer", key), str(error)) from None
        if serves:
            self._load_policies(setup)
        self.resources = Resources(
            ScoringPool(
                self.scorer,
                threads=settings.threads,
                queue=settings.queue,
                timeout=settings.timeout,
            ),
            _open_retrievers(setup, {}),
            checker or (checker_for(setup) if serves else None),
            WorkQueue("checker", "checking", threads, setup.config.checker.queue, nice=True),
            WorkQueue("checker", "checking", threads, WORD_QUEUE),
            TTLCache(1000, LACKING_SECONDS),
        )

    @classmethod
    def from_config(cls, path: str | Path) -> "Guard":
        return cls(load_setup(Path(path)))

    def reloaded(self, setup: Setup) -> "Guard":
        """Shares the scorer, the queues, and each retriever whose settings are the same."""
        old, new, resources = self.setup.config, setup.config, self.resources
        self._load_policies(setup)
        same = {
            n: r
            for n, r in resources.retrievers.items()
            if old.retrievers[n] == new.retrievers.get(n)
        }
        checker = (resources.checker if new.checker == old.checker else None) or checker_for(setup)
        guard = copy.copy(self)
        guard.setup = setup
        guard.resources = replace(
            resources, retrievers=_open_retrievers(setup, same), checker=checker
        )
        return guard

    async def aclose(self) -> None:
        resources = self.resources
        for queue in (resources.scoring.queue, resources.model_checks, resources.word_checks):
            queue.close()
        await self.close_retrievers()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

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
        if not isinstance(question, str | int | float | list):
            raise InputError(f"a question is text, not {type(question).__name__}")
        given = GivenQuestion(
            question=question, context=context, choices=tuple(choices or ()), scenario=scenario
        )
        return score_question(self.scorer, given.found(), model, scope)

    async def ascore(self, question: str, **options: Unpack[ScoreOptions]) -> Score:
        return await asyncio.to_thread(partial(self.score, question, **options))

    def rank(self, questions: Sequence[str], **options: Unpack[ScoreOptions]) -> list[Ranked]:
        """The least risky first, and last those that cannot be scored. `scope` is `all` here."""
        if isinstance(questions, str):
            raise InputError("rank takes a list of questions, not one string")
        options.setdefault("scope", "all")
        ranked = [Ranked(n, text, self.score(text, **options)) for n, text in enumerate(questions)]
        return sorted(ranked, key=lambda each: 2 if each.score.risk is None else each.score.risk)

    async def arank(
        self, questions: Sequence[str], **options: Unpack[ScoreOptions]
    ) -> list[Ranked]:
        return await asyncio.to_thread(partial(self.rank, questions, **options))

    def decide(
        self,
        request: str | Json,
        policy: PolicyLike | None = None,
        **options: Unpack[DecideOptions],
    ) -> Decision:
        """What the policy chooses for a question or a whole body. Nothing is done or recorded.
        A team's own policy is held beside the baseline, and the stricter decision is given."""
        sides = self._asked(request, policy, options)
        return holding(self.ruled(sides, _caller(options))).ruling.decision

    async def adecide(
        self,
        request: str | Json,
        policy: PolicyLike | None = None,
        **options: Unpack[DecideOptions],
    ) -> Decision:
        sides = await asyncio.to_thread(self._asked, request, policy, options)
        return holding(await self._ruled(sides, _caller(options))).ruling.decision

    def verify(
        self, claim: str, source: str | Sequence[str], *, question: str | None = None
    ) -> "Verification":
        """Whether the claim, or a whole answer, follows from the source. The first call loads
        the checker, and fetches it unless it is the bundled one."""
        from hallucibot_guard.checks.verification import verify  # Slow to import.

        sources = [source] if isinstance(source, str) else source
        return verify(self.load_checker(), claim, sources, question)

    async def averify(
        self, claim: str, source: str | Sequence[str], *, question: str | None = None
    ) -> "Verification":
        return await asyncio.to_thread(self.verify, claim, source, question=question)

    def weigh(self, request: str | Json, answer: Any, **options: Unpack[DecideOptions]) -> Weighing:
        """The risk of an answer to a question or a whole body, by its sources or else by its
        log-probabilities. `answer` is text, or a whole reply. No LLM is called."""
        return waited_for(weigh(*self._answered(request, answer, options)))

    async def aweigh(
        self, request: str | Json, answer: Any, **options: Unpack[DecideOptions]
    ) -> Weighing:
        return await weigh(*await asyncio.to_thread(self._answered, request, answer, options))

    def load_policy(self, policy: PolicyLike) -> Policy:
        """It can name the features of this guard's plugins."""
        if isinstance(policy, Policy):
            return policy
        return load_policy(policy, registry=self.setup.registry)

    def read(self, prompt: Prompt, team: Team, question: Question | None = None) -> Request:
        """As live traffic is read and scored, but in the caller's thread, and with no LLM."""
        question = question or find(prompt, team)
        scoring = team.scoring(self.resources.scoring, prompt.model)
        score = score_question(scoring.scorer, question, scoring.alias, team.policy.settings.score)
        request = request_of(prompt, question, score, team, self.resources, Backend(), scoring)
        if not (asked := question_before_tools(question, team.policy)):
            return request
        scope = team.policy.settings.score
        return replace(request, asked=score_question(scoring.scorer, asked, scoring.alias, scope))

    def sides_of(
        self, prompt: Prompt, team: Team, given: GivenQuestion | None = None
    ) -> list[Side]:
        """The request as the team's policy reads it, and then as a baseline in force does."""
        readers = (replace(team, policy=each) for each in team.deciding)
        return [
            Side(origin, each.policy, self.read(prompt, each, find(prompt, each, given)))
            for origin, each in zip(DECIDING, readers, strict=False)
        ]

    def ruled(self, sides: Sequence[Side], caller: Mapping[str, Any]) -> tuple[Side, ...]:
        """Each with its decision. `caller` has the `user`, `key` and `tags` that are known."""
        return self._waited_for(self._ruled(sides, caller), [side.policy for side in sides])

    async def _ruled(self, sides: Sequence[Side], caller: Mapping[str, Any]) -> tuple[Side, ...]:
        looks_up = bool(self.resources.retrievers)
        return await ruled(sides, caller, Trace(), looks_up=looks_up, is_late=True)

    def rule_on(self, request: Request, policy: Policy, signals: Signals) -> Ruling:
        if not (decision := decide(signals, policy)).is_open:
            return Ruling(signals, decision)
        return self._waited_for(self.arule_on(request, policy, signals), [policy])

    async def arule_on(self, request: Request, policy: Policy, signals: Signals) -> Ruling:
        """With no retriever in the config, nothing is looked up."""
        looks_up = bool(self.resources.retrievers)
        return await judge(request, policy, Trace(), signals, looks_up=looks_up, is_late=True)

    def _waited_for(self, judging: Awaitable[T], policies: Sequence[Policy]) -> T:
        async def on_its_own_loop() -> T:
            try:
                return await judging
            finally:
                if any(policy.looks_up for policy in policies):
                    await self.close_retrievers()

        return waited_for(on_its_own_loop())

    def _asked(
        self, request: str | Json, policy: PolicyLike | None, options: DecideOptions
    ) -> list[Side]:
        name, setup, model = options.get("team"), self.setup, options.get("model")
        if name and name not in setup.teams:
            raise InputError(f"no team is named '{name}'; {nearest(name, setup.teams)}")
        if not (name or policy or setup.guest or len(setup.teams) == 1):
            raise InputError(f"give a policy or a team; {nearest('', setup.teams)}")
        team = setup.teams[name] if name else setup.guest or next(iter(setup.teams.values()))
        if policy:
            team = replace(team, policy=self.load_policy(policy), baseline=None)
            if setup.config.retrievers:
                check_policy(team.policy, setup.config)
        given = None
        if isinstance(request, str):
            given = GivenQuestion(question=request, context=options.get("context"))
            prompt = Prompt.asking(request, model or "")
        elif isinstance(request, dict):
            body = {**request, "model": model} if model else request
            prompt = Prompt.of(format_of(body), body)
        else:
            kind = type(request).__name__
            raise InputError(f"expected a question or a request's body, not {kind}")
        return self.sides_of(prompt, team, given)

    def _answered(
        self, request: str | Json, answer: Any, options: DecideOptions
    ) -> tuple[Request, Forward, Completion]:
        completion, context = completion_given(answer), options.get("context")
        self.load_checker()
        policy = None if options.get("team") else "observe"
        asked = self._asked(request, policy, options)[0].request
        passages = (Passage("1", context),) if context else ()
        return asked, Forward(asked.prompt, passages), completion

    def load_checker(self) -> Checker:
        if not (checker := self.resources.checker):
            self.setup.config.checker.prepare()
            checker = OnnxChecker(self.setup.config.checker, self.setup.config.scorer.wanted_device)
            self.resources = replace(self.resources, checker=checker)
        return checker

    def _load_policies(self, setup: Setup) -> None:
        for team in setup.every_team:
            for policy in team.policies:
                policy.load_features(self.scorer, team.scored_as)

    async def close_retrievers(self) -> None:
        """Their connections belong to one event loop. They open new ones when next asked."""
        for retriever in self.resources.retrievers.values():
            with suppress(Exception):  # A plugin's fault must not keep the last records unsaved.
                await retriever.aclose()


def _caller(options: DecideOptions) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in ("user", "key", "tags")}


def needs_checker(policies: Iterable[Policy]) -> tuple[YamlFile, Location] | None:
    """The place of the first check that does."""
    features = (each for p in policies if p.settings.mode != "off" for each in p.features())
    return next(((f, at) for f, at, each in features if getattr(each, "uses_checker", 0)), None)


def checker_for(setup: Setup) -> OnnxChecker | None:
    if not (place := needs_checker(each for team in setup.every_team for each in team.binding)):
        return None
    with located(*place):
        return OnnxChecker(setup.config.checker, setup.config.scorer.wanted_device)


def _open_retrievers(setup: Setup, kept: Mapping[str, Retriever]) -> dict[str, Retriever]:
    """Copies are opened, so that the config's own can still be compared with the next one's."""
    opened = dict(kept)
    for name in setup.config.retrievers.keys() - kept.keys():
        with located(setup.file, ("retrievers", name)):
            opened[name] = setup.config.retrievers[name].model_copy()
            opened[name].open()
    return opened
