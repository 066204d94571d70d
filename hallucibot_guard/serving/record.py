"""The one function that makes an audit record of a request's history."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from operator import attrgetter
from typing import Any

from hallucibot_guard.audit.record import AuditRecord, VerdictRow
from hallucibot_guard.context.answer import Append, Attempt, Doubt, Verdict
from hallucibot_guard.context.features import Signal
from hallucibot_guard.context.request import Forward, Refuse, Request
from hallucibot_guard.errors import Failure
from hallucibot_guard.pipeline.answer import Measured, Unfinished
from hallucibot_guard.policy.schema import Rule
from hallucibot_guard.serving import exchange
from hallucibot_guard.serving.cost import of_the_cost
from hallucibot_guard.serving.decided import of_the_decision
from hallucibot_guard.serving.declining import is_declined
from hallucibot_guard.serving.history import History

MAX_QUOTED = 50
NO_ANSWER = "no whole answer reached the client"
_acted, _id = attrgetter("acted"), attrgetter("id")


def record_of(history: History, timings_ms: Mapping[str, float]) -> AuditRecord:
    policy = history.team.policy if history.team else None
    decided = of_the_decision(history)
    return AuditRecord(
        id=history.id,
        time=history.time,
        team=history.team.name if history.team else None,
        user=history.user,
        other_users=list(history.other_users),
        key_name=history.key_name,
        key_owner=history.key_owner,
        session_id=history.session_id,
        route=history.route,
        stream=history.stream,
        model=history.model,
        policy=policy.name if policy else None,
        policy_hash=policy.hash if policy else None,
        mode=policy.settings.mode if policy else None,
        action=_action(history),
        actions=_actions(history),
        would_react=history.would_react.get(f"{decided.get('rule_from')} {decided.get('rule')}"),
        delivered=exchange.delivered(history),
        status=history.status,
        outcome=history.outcome,
        timings_ms=dict(timings_ms),
        question_key=history.question_key,
        answered=_answered(history),
        **_of_the_remarks(history),
        **_of_the_question(history.request),
        **decided,
        **of_the_cost(history),
        **_of_the_answer(history),
    )


def verdict_rows(history: History, *, in_full: bool = False) -> list[VerdictRow]:
    """A client gets them without the marks that a record's page shows."""
    return [
        _verdict_row(verdict, attempt, history.awaits_verdicts, in_full=in_full)
        for attempt in history.attempts
        for verdict in attempt.verdicts
    ]


def _action(history: History) -> str:
    action = history.acted.action if history.acted else history.handled
    for attempt in history.attempts:
        if attempt.fails_closed or isinstance(attempt.response, Refuse):
            return "block"
        # A warning says less of a request than a rewrite or an escalation does.
        if attempt.verdicts and (action == "pass" or not isinstance(attempt.response, Append)):
            action = next((verdict.acted for verdict in attempt.verdicts if verdict.acted), action)
    return action


def _actions(history: History) -> list[str]:
    """With a baseline, two rules may have acted on the request."""
    acted, done = history.acted, []
    if acted and isinstance(sent := acted.result, Forward):
        done += ["rewrite"] * bool(sent.rewritten_question) + ["warn"] * bool(sent.warnings)
    done += [acted.beside, acted.action] if acted else []
    for attempt in history.attempts:
        done += filter(None, map(_acted, attempt.verdicts))
        done += ["block"] * (attempt.fails_closed or isinstance(attempt.response, Refuse))
    return [each for each in dict.fromkeys(done) if each != "pass"]


def _in_earnest(attempt: Attempt) -> Sequence[Verdict]:
    """Those of rules on trial count only where there are no others."""
    return [each for each in attempt.verdicts if not each.is_shadow] or attempt.verdicts


def _looks_up(rule: Rule) -> bool:
    return any(isinstance(each, Signal) and each.looks_up for each in rule.when)


def _answered(history: History) -> bool | None:
    """Of a question that was looked up or whose answer was checked, once that answer is whole."""
    is_looked_up = any(map(_looks_up, history.rules))
    if (last := history.delivered) is None:
        is_refused = history.acted and isinstance(history.acted.result, Refuse)
        return False if is_looked_up and is_refused else None
    if last.verdicts and any(verdict.fails for verdict in _in_earnest(last)):
        return False
    completion = last.completion
    if not (is_looked_up or last.sent.passages or last.verdicts) or history.outcome != "complete":
        return None
    if completion.calls_tool or not (completion.refuses or any(completion.choices)):
        return None
    return not is_declined(completion)


def _of_the_remarks(history: History) -> dict[str, Any]:
    if not (remarks := history.every_remark):
        return {}
    failures = [each for each in remarks if isinstance(each, Failure)]
    return {
        "note": "; ".join(each for each in remarks if isinstance(each, str)) or None,
        "failed_stage": failures[-1].stage if failures else None,
        "error": history.error if failures else None,
    }


def _of_the_question(request: Request | None) -> dict[str, Any]:
    if request is None:
        return {}
    score, scorer = request.score, request.scoring.scorer
    return {
        "question": request.question.text or None,
        "scenario": request.question.scenario,
        "risk": score.risk,
        "factual": score.factual,
        "skipped": score.skipped,
        "raw_outputs": dict(score.prediction.raw) if score.prediction else {},
        "bundle_id": scorer.bundle_id,
        "calibration_id": scorer.calibration_id,
    }


def _of_the_answer(history: History) -> dict[str, Any]:
    """The record describes the answer that was delivered. The others are among its attempts."""
    if (delivered := history.delivered) is None:
        upstream, used = history.upstream, history.model if history.upstream else None
        relayed = {"upstream": upstream, "model_used": used}
        return relayed | {"completion_id": history.call_id}
    found = _attempt_row(delivered, history) | _of_the_exchange(delivered, history)
    found["completion_id"] = history.call_id or delivered.completion.id
    if len(history.attempts) > 1:
        found["attempts"] = [
            _attempt_row(each, history)
            | ({} if each is delivered else _of_the_exchange(each, history))
            | (exchange.correction(history.attempts[0], each) if each.number > 1 else {})
            for each in history.attempts
        ]
    found["verdicts"] = verdict_rows(history, in_full=True)
    return found


def _of_the_exchange(attempt: Attempt, history: History) -> dict[str, Any]:
    """Sources are read only for a team that keeps them."""
    is_kept = history.team and history.team.retention.answers
    samples: list[str] = []
    for verdict in attempt.verdicts:
        samples += verdict.finding.samples if verdict.finding else ()
    return {
        "passages": list(map(asdict, attempt.sent.passages)),
        "sources": exchange.sources_in(attempt) if is_kept else [],
        "calls": exchange.calls_of(attempt) if attempt.completion.calls else [],
        "samples": samples,
    }


def answer_risk_of(attempt: Attempt, history: History) -> float | None:
    """The highest, if a rule has several checks that give one."""
    weighed = (
        each.finding
        for each in _in_earnest(attempt)
        if isinstance(each, Measured) and each.raw_score is not None
    )
    return max((each.score for each in weighed if each), default=None)


def _attempt_row(attempt: Attempt, history: History) -> dict[str, Any]:
    sent, completion = attempt.sent, attempt.completion
    return {
        "model_used": sent.prompt.model or None,
        "upstream": attempt.upstream,
        "completion_id": completion.id,
        "retriever": sent.retriever,
        "passage_ids": list(map(_id, sent.passages)),
        "usage": dict(completion.usage),
        "answer": completion.text or None,
        "answer_risk": answer_risk_of(attempt, history) if attempt.verdicts else None,
    }


def _verdict_row(
    verdict: Verdict, attempt: Attempt, may_come: bool, *, in_full: bool
) -> VerdictRow:
    if verdict.status == "pending" and not may_come:
        verdict = replace(verdict, status="skipped", reason=NO_ANSWER)
    row = {"by": verdict.by, "attempt": attempt.number, "status": verdict.status, "verdict": None}
    if finding := verdict.finding:
        text = attempt.completion.text
        doubted = [_doubt(each, text, in_full=in_full) for each in finding.doubted[:MAX_QUOTED]]
        row |= {"verdict": "fail" if verdict.fails else "pass", "score": finding.score}
        row |= {"threshold": verdict.threshold, "doubted": doubted}
        if supported := finding.supported[:MAX_QUOTED]:
            row["supported"] = [{**_placed(s.text, text), "source": s.source} for s in supported]
    rest: VerdictRow = {"reason": verdict.reason or None, "acted": verdict.acted}
    rest |= {"from": "baseline" if verdict.of_baseline else None}
    rest |= {"shadow": verdict.is_shadow or None}
    if isinstance(verdict, Measured):
        rest |= {"raw_score": verdict.raw_score, "cut": verdict.is_cut or None}
    elif isinstance(verdict, Unfinished):
        rest["unfinished"] = True
    return row | {name: value for name, value in rest.items() if value is not None}


def _doubt(doubt: Doubt, answer: str, *, in_full: bool) -> dict[str, Any]:
    rest: dict[str, Any] = {"pointer": doubt.pointer, "reason": doubt.reason}
    if in_full:
        words = [doubt.text[start:end] for start, end in doubt.spans[:MAX_QUOTED]]
        rest |= {"words": words or None, "source": doubt.source, "call": doubt.call}
    known = {name: value for name, value in rest.items() if value is not None}
    return {**_placed(doubt.text, answer), "score": doubt.score, **known}


def _placed(part: str, answer: str) -> dict[str, Any]:
    """`at` points into the answer, for a log that keeps no text."""
    start = answer.find(part)
    return {"text": part, "at": [start, start + len(part)] if start >= 0 else None}
