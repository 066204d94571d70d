"""A policy held to the tests in its file, and to the baseline's."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from hallucibot_guard.config.teams import Team
from hallucibot_guard.errors import RequestError
from hallucibot_guard.guard import Guard, needs_checker
from hallucibot_guard.offline.explain import retrievers_of
from hallucibot_guard.offline.trying import judged
from hallucibot_guard.pipeline.binding import Side, as_moved, firmer, stricter, strictness
from hallucibot_guard.pipeline.request import Ruling
from hallucibot_guard.policy.cases import PolicyTest
from hallucibot_guard.policy.decide import Decision, decide
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.values import Signals
from hallucibot_guard.question.finder import GivenQuestion
from hallucibot_guard.tools.waiting import waited_for
from hallucibot_guard.wire.completion import Completion, Reader
from hallucibot_guard.wire.formats import CHAT, format_of
from hallucibot_guard.wire.jsonbody import dump_body
from hallucibot_guard.wire.prompt import Prompt


@dataclass(frozen=True, slots=True)
class Result:
    place: str
    test: PolicyTest
    signals: Signals
    action: str
    rule: str
    passed: bool
    remarks: tuple[str, ...] = ()
    """What was assumed, and what the checks found."""


def run_tests(policy: Policy, guard: Guard, team: Team | None = None) -> Iterator[Result]:
    """Its own tests, then the baseline's. Its rules may rightly overrule those of a policy that it
    extends, so that one's tests are not run."""
    scored_as = team.scored_as if team else None
    team = replace(team or guard.setup.team_named(""), policy=policy)
    if team.baseline and team.baseline.hash == policy.hash:
        team = replace(team, baseline=None)
    for each in team.deciding:
        each.load_features(guard.scorer, scored_as)
    has_answers = any(t.has_answer for each in team.deciding for t in each.layers[0].content.tests)
    if has_answers and needs_checker(team.deciding):
        guard.load_checker()
    offline = copy.copy(guard)
    offline.resources = replace(guard.resources, retrievers={})
    for author in team.deciding:
        layer = author.layers[0]
        for index, test in enumerate(layer.content.tests):
            place = f"{layer.file.path}:{layer.file.line(('tests', index))}"
            try:
                sides = _sides(test, offline, team)
            except RequestError as error:
                raise layer.file.error(("tests", index, "request"), str(error)) from None
            if author is policy:
                yield _either_way(place, test, sides)
            else:
                yield _under_the_team(f"{place}, under {policy.name}", test, sides)


def _sides(test: PolicyTest, guard: Guard, team: Team) -> Sequence[Side]:
    prompt, given = _prompt(test), None
    caller = test.model_dump(include={"user", "key", "tags"}, exclude_unset=True)
    if test.ask and test.sources and not any(map(retrievers_of, team.deciding)):
        given = GivenQuestion(question=test.ask, context="\n\n".join(test.sources))
    sides: Sequence[Side] = guard.sides_of(prompt, team, given)
    if test.signals:
        return _assuming(sides, dict(test.signals) | caller)
    sides = guard.ruled(sides, caller)
    return sides if test.retrieval is None else _assuming(sides, {"retrieval": test.retrieval})


def _assuming(sides: Sequence[Side], values: Mapping[str, Any]) -> list[Side]:
    """Decided again with these signals. Nothing more is measured."""
    found: list[Side] = []
    for side in sides:
        signals = side.ruling.signals.model_copy(
            update={"model": side.request.prompt.model, **values}
        )
        ruling = Ruling(signals, decide(signals, side.policy))
        for moved in as_moved(found[0], replace(side, ruling=ruling)) if found else ():
            ruling = firmer(ruling, Ruling(moved, decide(moved, side.policy)))
        found.append(replace(side, ruling=ruling))
    return found


def _prompt(test: PolicyTest) -> Prompt:
    if test.request is not None:
        return Prompt.of(format_of(test.request), test.request)
    prompt = Prompt.asking(test.ask or (test.signals and test.signals.question) or "", test.model)
    tools = [{"type": "function", "function": {"name": call.name}} for call in test.tool_calls]
    return Prompt.of(CHAT, prompt.body | {"tools": tools}) if tools else prompt


def _completion(test: PolicyTest) -> Completion:
    calls = [
        {"id": f"call_{number}", "type": "function", "function": call.model_dump()}
        for number, call in enumerate(test.tool_calls)
    ]
    message = {"role": "assistant", "content": test.answer, "tool_calls": calls}
    return Reader(CHAT).read(dump_body({"choices": [{"index": 0, "message": message}]}))


def _under_the_team(place: str, test: PolicyTest, sides: Sequence[Side]) -> Result:
    """A team may be stricter than the baseline, short of blocking what that expects answered."""
    if not (alone := _either_way(place, test, sides[1:])).passed:
        return alone
    both = _either_way(place, test.model_copy(update={"rule": None}), sides)
    is_shadow = any(r.name == test.rule and r.mode == "shadow" for r in sides[1].policy.rules)
    is_stricter = strictness(test.expect) <= strictness(both.action) < strictness("block")
    return alone if is_shadow else replace(both, test=test, passed=both.passed or is_stricter)


def _either_way(place: str, test: PolicyTest, sides: Sequence[Side]) -> Result:
    """A test runs no retriever, so it passes if the documents could make it pass."""
    if test.signals or not any(side.ruling.decision.is_open for side in sides):
        return _result(place, test, sides)
    for match in (True, False):
        retrieval = float(match) if test.retrieval is None else test.retrieval
        assumed = {"retrieval": retrieval, "subject": "ours" if match else "general"}
        tried = _assuming(sides, assumed)
        result = _result(place, test, tried, f"if {'the' if match else 'no'} documents match")
        if result.passed:
            break
    return result


def _result(place: str, test: PolicyTest, sides: Sequence[Side], *remarks: str) -> Result:
    decisions = [side.ruling.decision for side in sides]
    decision = stricter(decisions[0], decisions[-1])
    checking = [
        (s, d.rule) for s, d in zip(sides, decisions, strict=True) if d.rule and d.rule.check
    ]
    for side in sides:
        for trial in side.ruling.decision.trials:
            if trial.rule.name == test.rule and trial.rule.mode == "shadow" and not trial.is_open:
                decision, remarks = Decision(trial.rule), (*remarks, "in shadow mode")
                checking = [(side, trial.rule)] if trial.rule.check else []
    action, name, is_judged = decision.action, decision.rule_name, True
    if test.has_answer and action != "block" and not checking:
        remarks += ("no check runs on its answer",)
    elif test.has_answer and action != "block":
        attempt, reaction = waited_for(judged(checking, _completion(test), test.sources))
        for verdict in attempt.verdicts:
            score = verdict.finding and f"{verdict.finding.score:.2f}"
            why = "cannot run in a test: " * (verdict.status == "failed")
            remarks += (f"{verdict.by} {score or f'{why}{verdict.reason}'}",)
        is_judged = all(verdict.status != "failed" for verdict in attempt.verdicts)
        action = reaction.action if reaction else action
    names = (None, name, *(rule.name for _, rule in checking if test.has_answer))
    passed = is_judged and action == test.expect and test.rule in names
    return Result(place, test, sides[0].ruling.signals, action, name, passed, remarks)
