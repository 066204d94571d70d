"""Before the LLM is asked: find the question, score it, decide, and act."""

import asyncio
import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hallucibot_guard.audit.record import Candidate
from hallucibot_guard.config.teams import Team
from hallucibot_guard.context.features import Action, Value
from hallucibot_guard.context.request import Decline, Forward, Refuse, Remark, Request, Resources
from hallucibot_guard.errors import Failure, StageError
from hallucibot_guard.llm.backend import LLM, Backend
from hallucibot_guard.policy.decide import Decision, decide
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import Rule, chain_of
from hallucibot_guard.policy.values import Signals
from hallucibot_guard.question.finder import MAX_QUESTION, GivenQuestion, find_question
from hallucibot_guard.question.types import Question
from hallucibot_guard.retrieval.retriever import Lookups
from hallucibot_guard.risk.scorer import Scope, Score
from hallucibot_guard.risk.scoring import Scoring
from hallucibot_guard.tools.read_only import read_only
from hallucibot_guard.tools.tracing import Trace
from hallucibot_guard.wire.prompt import Prompt

# Up to this size, reading a text is quicker than a hop to a thread.
INLINE_CHARACTERS, INLINE_PARTS = 32_000, 200
# Each of a policy's patterns may go over the text several times.
INLINE_MATCHING = 4000


@read_only
class Ruling:
    signals: Signals
    decision: Decision
    remarks: tuple[Failure, ...] = ()


@read_only
class Acted:
    action: str
    result: Forward | Refuse | None
    """None when an action failed, and the policy blocks on errors."""
    remarks: tuple[Remark, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    earlier_rule: str | None = None
    """Of a tool turn: the rule that chose the model for its question."""
    origin: str = "team"
    """Whose rule took the action."""
    is_joint: bool = False
    """The baseline acted on a prompt that the team's rule had changed."""
    beside: str = "pass"
    """The other policy's action."""


def untouched(prompt: Prompt) -> Acted:
    return Acted("pass", Forward(prompt))


def find(prompt: Prompt, team: Team, given: GivenQuestion | None = None) -> Question:
    options = {"grounded": team.scored_as(prompt.model)[0], **team.policy.finder_options}
    return given.found(**options) if given else find_question(prompt.turns, **options)


async def read(
    prompt: Prompt,
    team: Team,
    resources: Resources,
    backend: Backend,
    given: GivenQuestion | None = None,
    scope: Scope | None = None,
) -> Request:
    """Finds the question and scores it."""
    if _is_long(prompt, given):
        question = await asyncio.to_thread(find, prompt, team, given)
    else:
        question = find(prompt, team, given)
    scoring, remarks = team.scoring(resources.scoring, prompt.model), []
    try:
        score = await scoring.score(question, scope or team.policy.settings.score)
    except StageError as error:
        score, remarks = Score(question.scenario, "error"), [Failure("score", str(error))]
    request = request_of(prompt, question, score, team, resources, backend, scoring, *remarks)
    if not (asked := question_before_tools(question, team.policy)):
        return request
    try:
        return replace(request, asked=await scoring.score(asked, team.policy.settings.score))
    except StageError as error:
        failure = Failure("score", str(error))
        return replace(request, asked=Score(asked.scenario, "error"), remarks=(failure,))


def question_before_tools(question: Question, policy: Policy) -> Question | None:
    """Of a tool turn, if a rule that took its question may cover it."""
    if question.skipped != "tool_turn" or not policy.covers_tool_turns:
        return None
    return replace(
        question, skipped=None if 0 < len(question.text) <= MAX_QUESTION else "no_question"
    )


def signals_of(request: Request, caller: Mapping[str, Any] | None = None) -> Signals:
    """`caller` has the `user`, `key` and `tags`, where they are known."""
    model = request.prompt.model
    return Signals.of(request.question, request.score, model, request.asked, **caller or {})


def _is_long(prompt: Prompt, given: GivenQuestion | None) -> bool:
    """It is told from the first few parts, however many there are."""
    parts = [given.context or "", *(given.choices or ())[:INLINE_PARTS]] if given else []
    for turn in prompt.turns:
        parts += ("", *turn.parts[:INLINE_PARTS], *turn.attached[:INLINE_PARTS])
        if len(parts) >= INLINE_PARTS:
            return True
    return sum(map(len, parts)) > INLINE_CHARACTERS


def request_of(
    prompt: Prompt,
    question: Question,
    score: Score,
    team: Team,
    resources: Resources,
    backend: Backend,
    scoring: Scoring | None = None,
    *remarks: Failure,
) -> Request:
    return Request(
        prompt,
        question,
        score,
        team.name,
        scoring or team.scoring(resources.scoring, prompt.model),
        Lookups(resources.retrievers, question.text, prompt.turns),
        LLM(backend, prompt.model, resources.lacking),
        resources,
        team.policy.settings.question_patterns,
        remarks,
    )


async def judge(
    request: Request,
    policy: Policy,
    trace: Trace,
    known: Signals | None = None,
    *,
    looks_up: bool = True,
    is_late: bool = False,
) -> Ruling:
    """Decides, and measures a signal whenever the decision waits for it. A shadow rule looks
    something up only when it `is_late`, so that no reply waits for it."""
    signals = known or signals_of(request)
    size = max(len(signals.question), len(signals.typed or ""))
    remarks: list[Failure] = []
    while True:
        if policy.reads_words and size > INLINE_MATCHING:
            decision = await asyncio.to_thread(decide, signals, policy)
        else:
            decision = decide(signals, policy)
        due = [each for each in decision.unmeasured if looks_up or not each.looks_up]
        for trial in decision.trials:
            due += [
                each for each in trial.unmeasured if (looks_up and is_late) or not each.looks_up
            ]
        if (signal := next(iter(due), None)) is None:
            return Ruling(signals, decision, tuple(remarks))
        try:
            with trace.stage("act"):
                scored = replace(request, score=request.asked) if request.asked else request
                value = await signal.call(signal.measure, scored, Value)
            if isinstance(value, float) and not math.isfinite(value):
                raise StageError(f"the signal '{signal.name}' returned {value}")
            signals = signals.having(signal, float(value) if isinstance(value, float) else value)
        except StageError as error:
            remarks.append(Failure("act", str(error)))
            signals = signals.having(signal, None)


async def act(request: Request, decision: Decision, policy: Policy, trace: Trace) -> Acted:
    """Takes the rule's action, then each `otherwise`, until one applies."""
    if (rule := decision.rule) is None:
        return untouched(request.prompt)
    remarks, candidates = list[Remark](), list[Candidate]()
    for _, step in chain_of(rule):
        # A task that was let through is not cut short, nor its question reworded at each turn.
        if decision.is_carried and not step.feature.is_rehearsed:
            continue
        try:
            with trace.stage("act"):
                result = await _run(step.feature, request)
        except StageError as error:
            remarks.append(Failure("act", str(error)))
            if policy.blocks_on_error(rule):
                return Acted("block", None, tuple(remarks), tuple(candidates))
            # A retriever's `otherwise` says that nothing was found, which an outage cannot show.
            if step.feature.declines_on_error:
                continue
            break
        if isinstance(result, Refuse):
            return Acted("block", result, tuple(remarks), tuple(candidates))
        candidates += result.candidates
        if isinstance(result, Forward):
            return Acted(step.action, result, tuple(remarks), tuple(candidates))
        remarks.append(result.reason)
    return Acted("pass", Forward(request.prompt), tuple(remarks), tuple(candidates))


async def rehearse(request: Request, rule: Rule | None, trace: Trace) -> Acted:
    """Shadow mode's `act`. It finds the passages that would be added, and changes nothing."""
    sent = Forward(request.prompt)
    try:
        if rule and (action := rule.feature).is_rehearsed:
            with trace.stage("act"):
                result = await action.call(action.run, request, Forward | Refuse | Decline)
            sent = replace(result, prompt=request.prompt) if isinstance(result, Forward) else sent
    except StageError as error:
        return Acted("pass", sent, (Failure("act", str(error)),))
    return Acted("pass", sent)


async def _run(action: Action, request: Request) -> Forward | Refuse | Decline:
    result = await action.call(action.run, request, Forward | Refuse | Decline)
    if isinstance(result, Forward) and result.prompt.model != request.prompt.model:
        await request.llm.backend.require_reach(result.prompt.model)
    return result
