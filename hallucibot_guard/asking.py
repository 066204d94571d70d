"""What a Python program asks of a guard. Each method with an `a` in front is its async twin."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypedDict, Unpack

from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.config.setup import Setup, Team, check_policy
from hallucibot_guard.errors import InputError
from hallucibot_guard.judging import looked_up
from hallucibot_guard.policy.decide import Decision, decide, signals_of
from hallucibot_guard.policy.load import Policy, load_policy
from hallucibot_guard.policy.schema import Signals
from hallucibot_guard.policy.scores import alternatives, as_named
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.question.given import GivenQuestion
from hallucibot_guard.question.types import Question, Scenario, Turn
from hallucibot_guard.retrieval.lookups import Lookups
from hallucibot_guard.risk.fitted import fitted_scorer
from hallucibot_guard.risk.gains import gains
from hallucibot_guard.risk.scorer import Scope, Score, Scorer, score_question
from hallucibot_guard.schema import nearest
from hallucibot_guard.wire.guess import format_of
from hallucibot_guard.wire.jsonbody import Json
from hallucibot_guard.wire.prompt import Prompt

PolicyLike = Policy | str | Path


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


@dataclass(frozen=True, slots=True)
class Ranked:
    index: int
    question: str
    score: Score


@dataclass(frozen=True, slots=True)
class Assessment:
    """All that is known of a request before any lookup."""

    question: Question
    score: Score
    signals: Signals
    policy: Policy
    turns: Sequence[Turn] = ()


class Asking(ABC):
    setup: Setup
    scorer: Scorer

    @abstractmethod
    def lookups(self, question: str, turns: Sequence[Turn] = ()) -> Lookups: ...

    @abstractmethod
    def on_own_loop(self) -> AbstractAsyncContextManager["Asking"]:
        """The same, with connections that belong to the running event loop."""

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
        """What the policy chooses for a question or a whole body. Nothing is done or recorded."""
        found = self.assess(request, policy, **options)
        if not (decision := decide(found.signals, found.policy)).awaits:
            return replace(decision, signals=found.signals)

        async def apart() -> Decision:
            async with self.on_own_loop() as guard:
                return await guard.decide_on(found)

        # In a thread, since the caller's may already run a loop.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, apart()).result()

    async def adecide(
        self,
        request: str | Json,
        policy: PolicyLike | None = None,
        **options: Unpack[DecideOptions],
    ) -> Decision:
        assessing = partial(self.assess, request, policy, **options)
        return await self.decide_on(await asyncio.to_thread(assessing))

    async def decide_on(self, found: Assessment) -> Decision:
        signals, decision = found.signals, decide(found.signals, found.policy)
        if decision.awaits and self.setup.config.retrievers:
            check_policy(found.policy, self.setup.config)
            lookups = self.lookups(signals.question, found.turns)
            signals, decision = await looked_up(signals, found.policy, lookups, AuditRecord())
        return replace(decision, signals=signals)

    def assess(
        self,
        request: str | Json,
        policy: PolicyLike | None = None,
        **options: Unpack[DecideOptions],
    ) -> Assessment:
        name, teams = options.get("team"), self.setup.teams
        if name and name not in teams:
            raise InputError(f"no team is named '{name}'; {nearest(name, teams)}")
        if not (name or policy or self.setup.guest or len(teams) == 1):
            raise InputError(f"give a policy or a team; {nearest('', teams)}")
        team = teams[name] if name else self.setup.guest or next(iter(teams.values()))
        chosen = load_policy(policy) if isinstance(policy, str | Path) else policy or team.policy
        return assess(
            self.scorer, request, chosen, team, options.get("model"), options.get("context")
        )

    def signals(self, body: Json, policy: Policy, team: Team | None = None) -> Signals:
        """What `decide` would be given for this body, before any lookup."""
        return assess(self.scorer, body, policy, team).signals


def assess(
    scorer: Scorer,
    request: str | Json,
    policy: Policy,
    team: Team | None,
    model: str | None = None,
    context: str | None = None,
) -> Assessment:
    if not isinstance(request, str | dict):
        raise InputError(f"expected a question or a request's body, not {type(request).__name__}")
    prompt = Prompt.of(format_of(request), request) if isinstance(request, dict) else None
    model = model or (prompt.model if prompt else "")
    scored_as = team.scored_as if team else as_named
    grounded, alias = scored_as(model)
    scorer = fitted_scorer(scorer, team.fits if team else (), alias)
    options = {"grounded": grounded, **policy.finder_options}
    if prompt:
        question = find_question(prompt.turns, **options)
    else:
        question = GivenQuestion(question=str(request), context=context).found(**options)
    score, found = score_question(scorer, question, alias, policy.settings.score), {}
    if score.risk is not None:
        found = gains(scorer, question, alias, score.risk, alternatives(policy, scored_as))
    signals = signals_of(question, score, model, **found)
    return Assessment(question, score, signals, policy, prompt.turns if prompt else ())
