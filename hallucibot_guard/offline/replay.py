"""Stored records, judged again by another policy."""

from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass, replace
from typing import Any

from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.record import UNKNOWN
from hallucibot_guard.config.teams import Team
from hallucibot_guard.guard import Guard
from hallucibot_guard.policy.decide import Decision, decide, obstacles
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import NO_RULE, Rule
from hallucibot_guard.policy.values import Signals
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.calibration import FittedScorer, calibrated, fitted_scorer
from hallucibot_guard.risk.scorer import Prediction, score_question
from hallucibot_guard.signals.model_gain import ModelGain
from hallucibot_guard.wire.prompt import Prompt


@dataclass(frozen=True, slots=True)
class Replayed:
    entry: Entry
    decision: Decision
    stuck_at: Rule | None = None
    """A rule that may match or not, by what the record lacks."""
    lacks: str | None = None

    @property
    def before(self) -> tuple[str, str]:
        return self.entry["decided"], self.entry["rule"] or NO_RULE

    @property
    def after(self) -> tuple[str, str]:
        if self.lacks:
            return UNKNOWN, self.stuck_at.name if self.stuck_at else NO_RULE
        return self.decision.action, self.decision.rule_name


def prediction_of(entry: Entry, guard: Guard, team: Team, model: str) -> Prediction | None:
    """From the stored outputs, under today's calibration. None if another bundle gave them."""
    manifest, raw = getattr(guard.scorer, "manifest", None), entry["raw_outputs"]
    if not (manifest and raw) or entry["bundle_id"] != guard.scorer.bundle_id:
        return None
    alias = team.scored_as(model)[1]
    found = calibrated(raw, manifest, alias)
    scorer = fitted_scorer(guard.scorer, team.fits, team.scored_as(entry["model"] or "")[1])
    if isinstance(scorer, FittedScorer):
        return scorer.adjusted(found, Question("", entry["scenario"]), alias)
    return found


def signals_today(entry: Entry, guard: Guard, policy: Policy | None = None) -> Signals:
    """What the record holds, brought up to date, and the gains that `policy` needs."""
    team, model = guard.setup.team_named(entry["team"] or ""), entry["model"] or ""
    policy, scoring = policy or team.policy, team.scoring(guard.resources.scoring, model)
    question = Question(entry["question"] or "", entry["scenario"] or "abstractive")
    known: dict[str, Any] = dict(entry["signals"] or {})
    risk, skipped, scope = entry["risk"], entry["skipped"], policy.settings.score

    if skipped == "background" and not policy.settings.honour_background:
        skipped = None
    if found := prediction_of(entry, guard, team, model):
        skipped = None if scope == "all" or found.fact_seeking else "not_factual"
        if risk is None or entry["calibration_id"] != scoring.scorer.calibration_id:
            risk, known["disagreement"], known["model_gain"] = found.risk, found.disagreement, {}
    elif question.text and risk is None and not skipped:
        score = score_question(scoring.scorer, question, scoring.alias, scope)
        risk, skipped, known["disagreement"] = score.risk, score.skipped, score.disagreement
    gains = known["model_gain"] = dict(known.get("model_gain") or {})
    for _, _, each in policy.features() if risk is not None and not skipped else ():
        if isinstance(each, ModelGain) and each.model not in gains:
            other = prediction_of(entry, guard, team, each.model)
            if other and not team.scored_as(each.model)[0]:
                gains[each.model] = round(risk - other.risk, 4)
            elif question.text:
                gains[each.model] = scoring.gain(question, risk, each.model)
    given = {"risk": None if skipped else risk, "skipped": skipped, "scenario": question.scenario}
    return Signals.model_construct(**known | given, model=model, question=question.text)


async def replay(entries: Iterable[Entry], policy: Policy, guard: Guard) -> AsyncIterator[Replayed]:
    """A signal that a rule needs and the record lacks is measured, if the question was kept."""
    for entry in entries:
        if entry["decided"] is None:
            continue
        signals = signals_today(entry, guard, policy)
        decision = decide(signals, policy)
        if decision.awaits and signals.question:
            team = replace(guard.setup.team_named(entry["team"] or ""), policy=policy)
            request = guard.read(Prompt.asking(signals.question, signals.model), team)
            ruling = await guard.arule_on(request, policy, signals)
            if ruling.remarks:
                lacks = f"a value for '{decision.unmeasured[0].name}'"
                yield Replayed(entry, decision, decision.awaits, lacks)
                continue
            signals, decision = ruling.signals, ruling.decision
        stuck = _first_undecidable(signals, policy, decision)
        lacks = "the text" if not signals.question else "a retriever in the config"
        yield Replayed(entry, decision, stuck, lacks if stuck else None)


def _first_undecidable(signals: Signals, policy: Policy, decision: Decision) -> Rule | None:
    if policy.settings.mode == "off" or (signals.skipped == "no_question" and not signals.question):
        return None
    for rule in policy.rules:
        found = obstacles(rule, signals)
        unknown = {name for name, obstacle in found.items() if obstacle == "unmeasured"}
        for each in rule.when:
            lacks_score = (
                each.needs_score and not signals.skipped and signals.value_of(each) is None
            )
            if lacks_score or (each.reads == "question" and not signals.question):
                unknown.add(each.name)
        if unknown and found.keys() <= unknown:
            return rule
        if rule is decision.rule:
            break
    return None
