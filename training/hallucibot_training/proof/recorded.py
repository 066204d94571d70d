"""Try a policy on recorded outcomes: two models on one question, or one with and without
documents. Only outcomes from one source and judge are compared."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from hallucibot_guard.config.teams import Team
from hallucibot_guard.context.answer import Verdict
from hallucibot_guard.context.request import Request
from hallucibot_guard.errors import InputError
from hallucibot_guard.guard import Guard
from hallucibot_guard.llm import derive
from hallucibot_guard.offline.reactions import Spend, acts, may_ask_again, reaction_due, verdict_on
from hallucibot_guard.pipeline.answer import Unfinished
from hallucibot_guard.pipeline.plan import Plan
from hallucibot_guard.policy.schema import ReactionStep, Rule
from hallucibot_guard.policy.values import Signals
from hallucibot_guard.question.types import Passage, Question
from hallucibot_guard.retrieval.ranker import relevance, term_weights, terms_of
from hallucibot_guard.risk.calibration import family_name
from hallucibot_guard.serving.rates import HostWindow
from hallucibot_guard.tools.schema import nearest
from hallucibot_guard.tools.text import estimated_tokens
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_training.outcomes import Outcome, read_outcomes
from hallucibot_training.proof.report import Result, Trial, acting_rules, is_flagged, remedies
from hallucibot_training.splits import split_of

Grading = tuple[str | None, str | None]


@dataclass(frozen=True, slots=True)
class Recorded:
    dataset: str
    question: Question
    outcomes: Sequence[Outcome]
    with_documents: "Recorded | None" = None

    def result(self, model: str, grading: Grading) -> Result | None:
        own = [o for o in self.outcomes if (o.source, o.judge) == grading and _is_of(o, model)]
        if not (n := sum(outcome.n for outcome in own)):
            return None
        wrong, refused = sum(o.wrong for o in own) / n, sum(o.abstained or 0 for o in own) / n
        return Result(
            wrong, refused, answer_risk=(own[0].answer_risks or [None])[0] if n == 1 else None
        )

    def first_answers(self) -> "Recorded":
        """A check sorts single answers, and the first is the one to the question as it stands."""
        paired = self.with_documents and self.with_documents.first_answers()
        return replace(self, outcomes=[o.first() for o in self.outcomes], with_documents=paired)


def load_recorded(data: Path, splits: Collection[str]) -> list[Recorded]:
    found: dict[tuple[str, Question], list[Outcome]] = defaultdict(list)
    for source, row in read_outcomes(data):
        if (row.split or split_of(row.question)) in splits:
            found[source.partition(".")[0], row.as_question()] += row.outcomes
    rows = [Recorded(*key, outcomes) for key, outcomes in found.items()]
    documented: dict[tuple[str, str], list[Recorded]] = defaultdict(list)
    for row_ in rows:
        if row_.question.scenario == "extractive":
            documented[row_.dataset, row_.question.text].append(row_)
    return [
        replace(each, with_documents=max(paired, key=lambda r: len(r.outcomes)))
        if each.question.scenario == "abstractive"
        and (paired := documented.get((each.dataset, each.question.text)))
        else each
        for each in rows
    ]


class Replay:
    def __init__(self, guard: Guard, team: Team, model: str) -> None:
        self._guard, self._team, self._model = guard, team, model
        self._scorer, self._scored_as = guard.scorer, team.scored_as
        self._rules = acting_rules(team.policy)
        conditions = (each for rule in team.policy.rules for each in rule.when)
        self._needs_passage = any(each.name == "retrieval" for each in conditions)
        self._remedies = remedies(team.policy)
        self.weighs = any(acts(step) for rule in self._rules for step in rule.check)
        if unseen := [rule.name for rule in self._rules if not _is_on_record(rule)]:
            raise InputError(
                f"the rule '{unseen[0]}' rewrites, checks or reacts in a way that no record can "
                "show. Evaluate it live, with --input or --dataset"
            )

    def trials(self, rows: Sequence[Recorded]) -> list[Trial]:
        models = {family_name(o.model or "") for row in rows for o in row.outcomes}
        for name in (self._model, *sorted(self._team.policy.models)):
            if (known := family_name(self._scored_as(name)[1])) not in models:
                raise InputError(f"the data has no outcome of '{known}'; {nearest(known, models)}")
        if self.weighs and not any(o.answer_risks for row in rows for o in row.outcomes):
            raise InputError(
                "the data has no answer_risks. Record them with `hallucibot simulate`, on an "
                "endpoint that gives log-probabilities, or evaluate live"
            )
        rows = [row.first_answers() for row in rows] if self.weighs else rows
        with closing(HostWindow()) as budgets:
            found = (next(self._trials(row, budgets.spend), None) for row in rows)
            if trials := list(filter(None, found)):
                return trials
        raise InputError(
            f"no question has outcomes, from one source and judge, both of '{self._model}' "
            "and of every action of the policy"
        )

    def _trials(self, row: Recorded, spend: Spend) -> Iterator[Trial]:
        """One for each grading that covers every action."""
        model = self._scored_as(self._model)[1]
        sources = row.with_documents.question.sources if row.with_documents else ()
        if self._needs_passage and not sources:
            return
        for grading in dict.fromkeys((o.source, o.judge) for o in row.outcomes):
            plain = row.result(model, grading)
            under = {
                name: own
                for name, (rule, reaction) in self._remedies.items()
                if plain and (own := self._after(rule, reaction, row, grading))
            }
            if not plain or len(under) < len(self._remedies):
                continue
            start = time.perf_counter()
            request, rule = self._ruled(row.question, sources)
            seconds, name = time.perf_counter() - start, rule and rule.name
            plain = replace(plain, flagged=is_flagged(self._scorer.predict(row.question, model)))
            trial = Trial(plain, under, name if name in under else None, seconds)
            if not (rule and any(map(acts, rule.check))):
                yield trial
            elif checked := self._checked(rule, request, row, grading, spend):
                yield trial.with_checks(rule, checked)

    def _after(
        self, rule: Rule, reaction: ReactionStep | None, row: Recorded, grading: Grading
    ) -> Result | None:
        """The rule's action, and then that reaction."""
        step = reaction or rule
        if step.action == "block":
            return Result(0, 1, changed=True)
        if reaction and step.action == "warn":
            result = self._after(rule, None, row, grading)
            return result and replace(result, changed=True, flagged=None)
        grounded, model = self._scored_as(self._answerer(rule, reaction))
        is_moved = step.action == "escalate"
        has_passages = any(_target(each, "retriever") for each in (rule, step))
        asked = row.with_documents if is_moved and (has_passages or grounded) else row
        if asked is None or not (result := asked.result(model, grading)):
            return None
        added = [Passage("1", text) for text in asked.question.sources if asked is not row]
        tokens = estimated_tokens(derive.fence(added) + derive.PASSAGE_INSTRUCTION) if added else 0
        flagged = None if reaction else is_flagged(self._scorer.predict(asked.question, model))
        return replace(result, tokens=tokens, changed=is_moved, flagged=flagged)

    def _answerer(self, rule: Rule, reaction: ReactionStep | None = None) -> str:
        return _target(reaction, "model") or _target(rule, "model") or self._model

    def _checked(
        self, rule: Rule, request: Request, row: Recorded, grading: Grading, spend: Spend
    ) -> Result | None:
        """None if the check would need more than the answers' recorded confidence."""
        plan, result = Plan(tuple(filter(acts, rule.check))), self._after(rule, None, row, grading)
        (step,) = plan.checks
        is_moot = step.by == "auto" and request.score.skipped == "not_factual"

        def verdict(answer: Result | None, model: str, attempt: int = 1) -> Verdict | None:
            if answer is None or (step.by == "auto" and row.question.sources):
                return None
            if is_moot or (answer.answer_risk is None and answer.refused):
                return Verdict(step.by, "skipped")
            if answer.answer_risk is None:
                return None
            risk = request.scoring.answer_risk(answer.answer_risk, step.by, model, attempt)
            return verdict_on(step, risk)

        if not (result and (first := verdict(result, self._answerer(rule)))):
            return None
        due = last = reaction_due(plan, [first], may_ask_again(plan, [first], rule.name, spend))
        if due and due.action == "escalate" and (again := self._after(rule, due, row, grading)):
            # Leaving out a question for its second answer would take it from the doubtful alone.
            second = verdict(again, self._answerer(rule, due), 2) or Unfinished(step.by, "skipped")
            result, last = again, reaction_due(plan, [second])
        if last and last.action == "block":
            result = replace(result, wrong=0, refused=1)
        risk, changed = first.finding.score if first.finding else None, result.changed or bool(due)
        return replace(
            result, changed=changed, answer_risk=risk, reaction=due.action if due else None
        )

    def _ruled(self, question: Question, sources: Sequence[str]) -> tuple[Request, Rule | None]:
        guard, policy = self._guard, self._team.policy
        prompt = Prompt.asking(question.text, self._model)
        request = guard.read(prompt, self._team, question)
        signals = Signals.of(question, request.score, self._model)
        if self._needs_passage:
            signals = signals.model_copy(
                update={"retrieval": passage_match(question.text, sources)}
            )
        rule = guard.rule_on(request, policy, signals).decision.rule
        return request, rule if rule in self._rules else None


def _target(step: Rule | ReactionStep | None, kind: str) -> str | None:
    return getattr(step, kind) if step and step.action == "escalate" else None


def _is_on_record(rule: Rule) -> bool:
    """With passages, `auto` would check the answer against them."""
    checks = list(filter(acts, rule.check))
    steps: list[Rule | ReactionStep] = [rule, *(r for step in checks for _, r in step.reactions())]
    known = [[], ["confidence"]] + [["auto"]] * (not any(_target(s, "retriever") for s in steps))
    return (
        all(step.action in ("pass", "warn", "block", "escalate") for step in steps)
        and [step.by for step in checks] in known
        and all(step.share == 1 for step in checks)
    )


def passage_match(question: str, sources: Sequence[str]) -> float:
    """As a retriever would judge the recorded passage, without the rest of its documents."""
    return relevance(term_weights(question), set(terms_of(" ".join(sources))), None)


def _is_of(outcome: Outcome, model: str) -> bool:
    return family_name(outcome.model or "") == family_name(model)
