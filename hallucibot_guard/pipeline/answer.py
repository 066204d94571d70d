"""Once the LLM has answered: check the answer, and react to the verdicts."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from dataclasses import replace

from hallucibot_guard.context.answer import (
    Answer,
    Append,
    Attempt,
    Finding,
    Keep,
    Replace,
    Response,
    Retry,
    Verdict,
)
from hallucibot_guard.context.features import Reaction
from hallucibot_guard.context.request import Decline, Refuse, Remark
from hallucibot_guard.errors import Failure, NotApplicableError, StageError, UncheckableError
from hallucibot_guard.pipeline.binding import within_baseline
from hallucibot_guard.pipeline.plan import Plan
from hallucibot_guard.policy.schema import CheckStep, ReactionStep, chain_of
from hallucibot_guard.tools.read_only import read_only
from hallucibot_guard.tools.tracing import Trace
from hallucibot_guard.wire.calls import ToolCall
from hallucibot_guard.wire.completion import Completion
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.sources import is_json

A_TOOL_CALL = "the answer is a tool call"
WITH_A_TOOL_CALL = "the text passed, but its tool call was not checked"
NO_TOOL_CALL = "the answer calls no tool"
Spend = Callable[[str, float, float], Awaitable[bool]]
"""Counts an answer's score towards a check's budget, and says whether it is within that share."""


@read_only
class Unfinished(Verdict):
    """Of a check that applied, and could not read or judge the answer."""


@read_only
class Measured(Verdict):
    raw_score: float | None = None
    """Of a check that weighs the answer: its score before the team's calibration."""
    is_cut: bool = False
    """Sentences that failed were left out of the stream."""


async def prepare(attempt: Attempt, plan: Plan) -> tuple[Attempt, Prompt]:
    """The prompt to send, with whatever the checks need from the upstream."""
    prompt = attempt.sent.prompt
    for step in plan.checks:
        try:
            check, request = step.feature, attempt.request
            asked = request if prompt is request.prompt else replace(request, prompt=prompt)
            prompt = await check.call(check.prepare, asked, Prompt, check.timeout)
        except StageError as error:
            attempt = _failed(attempt, plan, Failure("check", str(error)))
    return attempt, prompt


async def check(attempt: Attempt, plan: Plan, trace: Trace) -> Attempt:
    """Runs the checks side by side, on one reading of the answer and its sources."""
    answers = _answers(attempt, plan)
    with trace.stage("check"):
        checks = [_verdict(step, answers[step.of_baseline], attempt.number) for step in plan.checks]
        verdicts = [await checks[0]] if len(checks) == 1 else await asyncio.gather(*checks)
    remarks: list[Remark] = []
    for verdict in verdicts:
        if verdict.status == "failed":
            remarks.append(Failure("check", f"the check by {verdict.by}: {verdict.reason}"))
    remarks += [each.finding.note for each in verdicts if each.finding and each.finding.note]
    every = (*verdicts, *plan.unsampled)
    return replace(attempt, remarks=(*attempt.remarks, *remarks), verdicts=every)


async def check_start(attempt: Attempt, plan: Plan, text: str) -> dict[int, Verdict]:
    """The verdicts on an answer's first sentences, by the place of each check that wants them."""
    answers = _answers(attempt.answered(Completion((text,))), plan)
    steps = {n: step for n, step in enumerate(plan.checks) if step.stream_mode == "sentences"}
    verdicts = await asyncio.gather(
        *(_verdict(step, answers[step.of_baseline], is_whole=False) for step in steps.values())
    )
    return dict(zip(steps, verdicts, strict=True))


def guards_calls(step: CheckStep, plan: Plan) -> bool:
    """Whether its verdict may keep a call of a stream from the client."""
    stops = any(each.feature.severity > 1 for _, each in step.reactions())
    is_live = step.feature.reads_calls and step.stream_mode != "record"
    return is_live and (stops or plan.on_error == "block")


async def may_leave(attempt: Attempt, plan: Plan, calls: tuple[ToolCall, ...]) -> bool:
    """For calls that come before the end of their answer."""
    answers = _answers(attempt.answered(Completion(calls_tool=True, calls=calls)), plan)
    steps = [step for step in plan.checks if guards_calls(step, plan)]
    verdicts = await asyncio.gather(*(_verdict(s, answers[s.of_baseline]) for s in steps))
    return all(verdict.finding and not verdict.fails for verdict in verdicts)


async def within_budgets(attempt: Attempt, plan: Plan, spend: Spend) -> list[int]:
    """The places of the checks that may ask again. Every answer counts towards a budget."""
    places = []
    for place, (step, verdict) in enumerate(zip(plan.checks, attempt.verdicts, strict=False)):
        if step.at_most:
            score, share = bid(verdict, step, plan)
            if not await spend(step.budget, score, share) and share:
                continue
        places.append(place)
    return places


def bid(verdict: Verdict, step: CheckStep, plan: Plan) -> tuple[float, float]:
    """What an answer brings to its check's budget: a score, and the share that it must be within.
    That is 0 if it is not to be asked again."""
    due = chain_of(reaction_to(verdict, step, plan))
    is_wanted = any(each.feature.needs == "ask again" for _, each in due)
    # With no verdict, an answer that is to be asked again counts as the most doubtful.
    score = verdict.finding.score if verdict.finding else float(is_wanted)
    return score, (step.at_most or 1) * is_wanted


async def react(
    attempt: Attempt, plan: Plan, trace: Trace, asks_again: Collection[int] | None = None
) -> Attempt:
    """The most severe reaction that is due goes first. One that declines gives way to its
    `otherwise`, which takes its turn among the rest.

    `asks_again` holds the places of the checks that may. It is None when it is too late for all.
    """
    due: list[tuple[int, ReactionStep]] = []
    for place, (step, verdict) in enumerate(zip(plan.checks, attempt.verdicts, strict=False)):
        is_only_recorded = attempt.sent.prompt.stream and step.stream_mode == "record"
        if is_only_recorded:
            continue
        if reaction := reaction_to(verdict, step, plan):
            due.append((place, reaction))
        elif verdict.status == "failed" and plan.on_error == "block":
            return replace(attempt, fails_closed=True)

    while due and not attempt.fails_closed:
        due.sort(key=lambda each: (-each[1].feature.severity, each[0]))
        place, reaction = due.pop(0)
        verdict, response = attempt.verdicts[place], None
        step, may_ask_again = plan.checks[place], place in (asks_again or ())
        complaint = step.feature.complaint if verdict.fails else "could not be checked"
        complaint = "calls a tool wrongly" if _doubts_a_call(verdict) else complaint
        is_gated = attempt.sent.prompt.stream and plan.stream_mode == step.stream == "sentences"
        if is_gated and verdict.fails and not reaction.feature.withholds:
            verdict = replace(verdict, is_cut=True) if isinstance(verdict, Measured) else verdict
            complaint = f"had a part left out that {complaint}"
        try:
            if (
                asks_again is not None
                and not may_ask_again
                and reaction.feature.needs == "ask again"
            ):
                attempt = attempt.remarking("not asked again: at_most leaves no room for it")
            elif may_ask_again or reaction.feature.needs != "ask again":
                with trace.stage("check"):
                    response = await _response(
                        reaction.feature, replace(attempt, complaint=complaint), step, plan
                    )
        except StageError as error:
            attempt = _failed(attempt, plan, Failure("act", str(error)))
        if isinstance(response, Decline):
            attempt = attempt.remarking(response.reason)
        elif isinstance(response, Keep):
            continue
        elif response and (may_ask_again or not isinstance(response, Retry)):
            verdicts = list(attempt.verdicts)
            verdicts[place] = replace(verdict, acted=reaction.action)
            return replace(attempt, verdicts=tuple(verdicts), response=response)
        if reaction.otherwise:
            due.append((place, reaction.otherwise))
        elif reaction.feature.needs == "ask again" and _doubts_a_call(verdict):
            # A wrong call acts, so one that was to be mended never leaves as it is.
            verdicts = list(attempt.verdicts)
            verdicts[place] = replace(verdict, acted="block")
            refuse = Refuse(f"The answer was withheld, because it {complaint}.")
            return replace(attempt, verdicts=tuple(verdicts), response=refuse)
    return attempt


def _doubts_a_call(verdict: Verdict) -> bool:
    doubts = verdict.finding.doubted if verdict.finding and verdict.fails else ()
    return any(doubt.call is not None for doubt in doubts)


async def without_second_answer(first: Attempt, plan: Plan, trace: Trace, cause: str) -> Attempt:
    """`first` is as `check` left it."""
    failed = _failed(first, plan, Failure("act", cause))
    return await react(failed, plan, trace)


def reaction_to(verdict: Verdict, step: CheckStep, plan: Plan) -> ReactionStep | None:
    """Where a failed answer would be withheld, so is one that the check could not finish."""
    if verdict.finding or verdict.reason in (A_TOOL_CALL, WITH_A_TOOL_CALL, NO_TOOL_CALL):
        return step.on_fail if verdict.fails else None
    is_outage = verdict.status == "failed" and not plan.on_error
    is_unfinished = is_outage or isinstance(verdict, Unfinished)
    return step.on_unchecked or (step.withholding if is_unfinished else None)


def is_prose(attempt: Attempt) -> bool:
    """Whether a person reads the answer, so that words of ours may follow it."""
    completion = attempt.completion
    is_data = attempt.sent.prompt.expects_json or any(map(is_json, completion.choices))
    return not (completion.calls_tool or is_data)


def _answers(attempt: Attempt, plan: Plan) -> tuple[Answer, Answer]:
    """As the team's checks read it, and as the baseline's do."""
    own, request = attempt.answer, plan.baseline_request
    return own, replace(attempt, request=request).answer if request else own


async def _verdict(
    step: CheckStep, answer: Answer, number: int = 1, *, is_whole: bool = True
) -> Verdict:
    verdict = await _measured(step, answer, number, is_whole=is_whole)
    if step.of_baseline or step.is_shadow:
        return replace(verdict, of_baseline=step.of_baseline, is_shadow=step.is_shadow)
    return verdict


async def _measured(step: CheckStep, answer: Answer, number: int, *, is_whole: bool) -> Verdict:
    check, completion = step.feature, answer.completion
    reads_calls = check.reads_calls and bool(completion.calls)
    if not (reads_calls or (check.reads_text and answer.text.strip())):
        if completion.calls_tool:
            return Verdict(step.by, "skipped", A_TOOL_CALL)
        if not check.reads_text:
            return Verdict(step.by, "skipped", NO_TOOL_CALL)
    try:
        completion.require_whole()
        measure = check.measure if is_whole else check.measure_start
        finding = await check.call(measure, answer, Finding, check.timeout)
    except UncheckableError as error:
        # A stream that broke before its first word holds only an error, which the client needs.
        is_empty = completion.error and not (answer.text or reads_calls)
        is_moot = isinstance(error, NotApplicableError) or is_empty
        return (Verdict if is_moot else Unfinished)(step.by, "skipped", str(error))
    except StageError as error:
        return Verdict(step.by, "failed", str(error))
    raw, threshold = finding.score, step.threshold or check.default_threshold
    # What rules have settled is no estimate, so calibration must not move it.
    is_settled = (raw == 1 and any(d.reason for d in finding.doubted)) or (reads_calls and not raw)
    if is_estimate := check.weighs and not is_settled:
        risk = answer.request.scoring.answer_risk(raw, step.by, answer.sent.prompt.model, number)
        if risk != raw:
            doubted = [replace(d, score=risk) if d.score == raw else d for d in finding.doubted]
            finding = replace(finding, score=risk, doubted=doubted)
    verdict = Measured(
        step.by, "checked", None, finding, threshold, raw_score=raw if is_estimate else None
    )
    if completion.calls_tool and not (reads_calls or verdict.fails):
        return Verdict(step.by, "skipped", WITH_A_TOOL_CALL)
    return verdict


async def _response(
    reaction: Reaction, attempt: Attempt, step: CheckStep, plan: Plan
) -> Response | Decline:
    response = await reaction.call(reaction.react, attempt, Response | Decline)
    prompt = attempt.sent.prompt
    has_left = prompt.stream and plan.stream_mode != "hold" and step.feature.reads_text
    if isinstance(response, Replace | Retry) and has_left:
        raise StageError(f"the reaction '{reaction.name}' cannot take back text that has left")
    if isinstance(response, Append) and not is_prose(attempt):
        return Decline("no warning is appended to JSON or a tool call")
    if isinstance(response, Retry) and plan.baseline and not step.of_baseline:
        return await within_baseline(response, attempt.sent, plan.baseline)
    return response


def _failed(attempt: Attempt, plan: Plan, failure: Failure) -> Attempt:
    return replace(attempt.remarking(failure), fails_closed=plan.on_error == "block")
