"""Try a policy on recorded outcomes: two models on one question, or one with and without
documents. Only outcomes from one source and judge are compared."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hallucibot_guard.actions.escalate import Escalate
from hallucibot_guard.config.teams import Team
from hallucibot_guard.errors import InputError
from hallucibot_guard.guard import Guard
from hallucibot_guard.llm import derive
from hallucibot_guard.policy.schema import Step
from hallucibot_guard.policy.values import Signals
from hallucibot_guard.question.types import Passage, Question
from hallucibot_guard.retrieval.ranker import relevance, term_weights, terms_of
from hallucibot_guard.risk.calibration import family_name
from hallucibot_guard.tools.schema import nearest
from hallucibot_guard.tools.text import estimated_tokens
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_training.outcomes import Outcome, read_outcomes
from hallucibot_training.proof.report import Result, Trial, acting_rules, is_flagged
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
        return Result(sum(o.wrong for o in own) / n, sum(o.abstained or 0 for o in own) / n)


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
        if unseen := [r.name for r in self._rules if r.action not in ("block", "escalate")]:
            raise InputError(
                f"the rule '{unseen[0]}' rewrites or checks, which no record can show. "
                "Evaluate it live, with --input or --dataset"
            )

    def trials(self, rows: Sequence[Recorded]) -> list[Trial]:
        models = {family_name(o.model or "") for row in rows for o in row.outcomes}
        for name in (self._model, *sorted(self._team.policy.models)):
            if (known := family_name(self._scored_as(name)[1])) not in models:
                raise InputError(f"the data has no outcome of '{known}'; {nearest(known, models)}")
        if trials := [trial for row in rows if (trial := next(self._trials(row), None))]:
            return trials
        raise InputError(
            f"no question has outcomes, from one source and judge, both of '{self._model}' "
            "and of every action of the policy"
        )

    def _trials(self, row: Recorded) -> Iterator[Trial]:
        """One for each grading that covers every action."""
        model = self._scored_as(self._model)[1]
        sources = row.with_documents.question.sources if row.with_documents else ()
        if self._needs_passage and not sources:
            return
        for grading in dict.fromkeys((o.source, o.judge) for o in row.outcomes):
            if plain := row.result(model, grading):
                under = {r.name: own for r in self._rules if (own := self._under(r, row, grading))}
                if len(under) == len(self._rules):
                    start = time.perf_counter()
                    chosen = self._chosen(row.question, sources)
                    seconds = time.perf_counter() - start
                    flagged = is_flagged(self._scorer.predict(row.question, model))
                    yield Trial(replace(plain, flagged=flagged), under, chosen, seconds)

    def _under(self, step: Step, row: Recorded, grading: Grading) -> Result | None:
        if not isinstance(action := step.feature, Escalate):
            return Result(0, 1, changed=True)
        grounded, model = self._scored_as(action.model or self._model)
        asked = row.with_documents if action.retriever or grounded else row
        if asked is None or not (result := asked.result(model, grading)):
            return None
        added = [Passage("1", text) for text in asked.question.sources if asked is not row]
        return replace(
            result,
            tokens=estimated_tokens(derive.fence(added) + derive.PASSAGE_INSTRUCTION)
            if added
            else 0,
            changed=True,
            flagged=is_flagged(self._scorer.predict(asked.question, model)),
        )

    def _chosen(self, question: Question, sources: Sequence[str]) -> str | None:
        guard, policy = self._guard, self._team.policy
        prompt = Prompt.asking(question.text, self._model)
        request = guard.read(prompt, self._team, question)
        signals = Signals.of(question, request.score, self._model)
        if self._needs_passage:
            signals = signals.model_copy(
                update={"retrieval": passage_match(question.text, sources)}
            )
        rule = guard.rule_on(request, policy, signals).decision.rule
        return rule.name if rule and rule in self._rules else None


def passage_match(question: str, sources: Sequence[str]) -> float:
    """As a retriever would judge the recorded passage, without the rest of its documents."""
    return relevance(term_weights(question), set(terms_of(" ".join(sources))), None)


def _is_of(outcome: Outcome, model: str) -> bool:
    return family_name(outcome.model or "") == family_name(model)
