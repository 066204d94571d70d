"""Stored records, judged again by another policy."""

from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass, replace
from typing import Any

from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.record import UNKNOWN, AuditRecord
from hallucibot_guard.config.setup import Team
from hallucibot_guard.guard import Guard
from hallucibot_guard.judging import looked_up
from hallucibot_guard.policy.conditions import SCORES, Signals
from hallucibot_guard.policy.decide import Decision, decide, number, unmet
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import NO_RULE, Rule
from hallucibot_guard.policy.scores import alternatives
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.calibration import calibrated
from hallucibot_guard.risk.fitted import FittedScorer, fitted_scorer
from hallucibot_guard.risk.gains import gains
from hallucibot_guard.risk.scorer import Prediction, score_question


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
    """What the record holds, brought up to date, and what else `policy` needs if it can be had."""
    team, model = guard.setup.team_named(entry["team"] or ""), entry["model"] or ""
    policy, alias, text = policy or team.policy, team.scored_as(model)[1], entry["question"]
    scorer = fitted_scorer(guard.scorer, team.fits, alias)
    question = Question(text or "", entry["scenario"] or "abstractive")
    known: dict[str, Any] = dict(entry["signals"] or {})
    risk, skipped, scope = entry["risk"], entry["skipped"], policy.settings.score
    is_current = entry["calibration_id"] == scorer.calibration_id

    if skipped == "background" and not policy.settings.honour_background:
        skipped = None
    if found := prediction_of(entry, guard, team, model):
        skipped = None if scope == "all" or found.fact_seeking else "not_factual"
        if risk is None or not is_current:
            risk = found.risk
            known = {"disagreement": found.disagreement, "retrieval": known.get("retrieval")}
    elif text and risk is None and not skipped:
        score = score_question(scorer, question, alias, scope)
        risk, skipped, known["disagreement"] = score.risk, score.skipped, score.disagreement
    if skipped or risk is None:
        risk, known = None, {"retrieval": known.get("retrieval")}
    else:
        wanted = alternatives(policy, team.scored_as)
        by_model = dict(known.get("model_gain") or {})
        for name, (grounded, _) in wanted.models.items():
            if not grounded and (other := prediction_of(entry, guard, team, name)):
                by_model.setdefault(name, round(risk - other.risk, 4))
        if question.scenario == "extractive":
            known.setdefault("risk_with_context", risk)
        lacking = {name: each for name, each in wanted.models.items() if name not in by_model}
        needed = replace(
            wanted,
            models=lacking,
            with_context=wanted.with_context and "risk_with_context" not in known,
        )
        more = gains(scorer, question, alias, risk, needed) if text and needed else {}
        known |= more | {"model_gain": by_model | more.get("model_gain", {})}
    return Signals.model_construct(
        risk=risk,
        skipped=skipped,
        scenario=question.scenario,
        model=model,
        question=question.text,
        **known,
    )


async def replay(entries: Iterable[Entry], policy: Policy, guard: Guard) -> AsyncIterator[Replayed]:
    """A retriever is asked where a rule needs it, and the record has the question but no match."""
    for entry in entries:
        if entry["decided"] is None:
            continue
        signals = signals_today(entry, guard, policy)
        decision = decide(signals, policy)
        if decision.awaits and signals.question and guard.setup.config.retrievers:
            lookups, scratch = guard.lookups(signals.question), AuditRecord()
            signals, decision = await looked_up(signals, policy, lookups, scratch)
            if scratch.error:
                yield Replayed(entry, decision, lacks="an answer from the retriever")
                continue
        stuck = _first_undecidable(signals, policy, decision)
        lacks = "the text" if not signals.question else "a retriever in the config"
        yield Replayed(entry, decision, stuck, lacks if stuck else None)


def _first_undecidable(signals: Signals, policy: Policy, decision: Decision) -> Rule | None:
    for rule in policy.rules if policy.settings.mode != "off" else ():
        when, unknown = rule.when, set()
        if not signals.skipped:
            unknown = {n for n in SCORES if getattr(when, n) and number(signals, n, rule) is None}
        if when.retrieval and not signals.has_looked_up(rule.retriever):
            unknown.add("retrieval")
        if when.question_matches and not signals.question:
            unknown.add("question_matches")
        is_textless = signals.skipped == "no_question" and not signals.question
        if unknown and not is_textless and set(unmet(when, signals, rule)) <= unknown:
            return rule
        if rule is decision.rule:
            break
    return None
