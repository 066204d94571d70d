"""Stored records, judged again by another policy."""

from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.record import UNKNOWN, VerdictRow, answering_model
from hallucibot_guard.audit.store import AuditStore
from hallucibot_guard.config.teams import Team
from hallucibot_guard.context.answer import Verdict
from hallucibot_guard.guard import Guard
from hallucibot_guard.offline.evidence import (
    Outline,
    Words,
    assuming,
    is_altered,
    keeps_earlier_model,
    stored_outline,
)
from hallucibot_guard.offline.reactions import Reactions, Spend, reactions_of
from hallucibot_guard.offline.recheck import rechecked
from hallucibot_guard.pipeline.binding import strictness
from hallucibot_guard.policy.decide import Decision, decide, obstacles
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import NO_RULE, CheckStep, Rule
from hallucibot_guard.policy.values import Signals
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.calibration import FittedScorer, calibrated, fitted_scorer
from hallucibot_guard.risk.scorer import Prediction
from hallucibot_guard.signals.model_gain import ModelGain
from hallucibot_guard.signals.retrieval import Retrieval
from hallucibot_guard.wire.prompt import Prompt

SAME_RISK = 0.001


@dataclass(frozen=True, slots=True)
class Replayed:
    entry: Entry
    after: tuple[str, str]
    """The action and its rule, or else `unknown` and the rule that may match or not."""
    lacks: str | None = None
    """What the record would have to hold for that rule to be judged."""
    reactions: tuple[Reactions, Reactions] = ((), ())
    """What follows the checks, before and after, if the question fares the same."""
    is_rechecked: bool | None = None
    """Whether a check that the record lacks could be run on its answer. None if none was due."""

    @property
    def before(self) -> tuple[str, str]:
        return _as_recorded(self.entry)

    @property
    def outcomes(self) -> tuple[str, str]:
        """Before and after, in words: "pass, then escalate"."""
        (was, _), (would, _), (then, now) = self.before, self.after, self.reactions
        return ", then ".join([was, *then]), ", then ".join([would, *now])


def _as_recorded(entry: Entry) -> tuple[str, str]:
    return entry["decided"], entry["rule"] or NO_RULE


def recorded_signals(entry: Entry) -> Signals:
    given = {name: entry[name] for name in ("risk", "skipped")}
    given |= {"scenario": entry["scenario"] or "abstractive", "model": entry["model"] or ""}
    given |= {"user": entry["user"], "key": entry["key_name"]}
    measured = {n: v for n, v in (entry["signals"] or {}).items() if not is_altered(str(v))}
    return Signals.model_construct(**measured | given)


def _intact_question(entry: Entry) -> str:
    return "" if is_altered(text := entry["question"] or "") else text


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


def score_today(entry: Entry, guard: Guard, team: Team, verdict: VerdictRow) -> float:
    """A check's score, under today's calibration."""
    if "raw_score" not in verdict:
        return float(verdict["score"])
    scoring = team.scoring(guard.resources.scoring, entry["model"] or "")
    model = answering_model(entry, verdict["attempt"])
    return scoring.answer_risk(verdict["raw_score"], verdict["by"], model, verdict["attempt"])


def signals_today(entry: Entry, guard: Guard, policy: Policy | None = None) -> Signals:
    """What the record holds, brought up to date, and the gains that `policy` needs."""
    then, team = recorded_signals(entry), guard.setup.team_named(entry["team"] or "")
    policy, scoring = policy or team.policy, team.scoring(guard.resources.scoring, then.model)
    known: dict[str, Any] = then.measured
    risk, skipped = then.risk, then.skipped

    if skipped == "background" and not policy.settings.honour_background:
        skipped = None
    if found := prediction_of(entry, guard, team, then.model):
        skipped = None if policy.settings.score == "all" or found.fact_seeking else "not_factual"
        if risk is None or entry["calibration_id"] != scoring.scorer.calibration_id:
            risk, known["disagreement"], known["model_gain"] = found.risk, found.disagreement, {}
    gains = known["model_gain"] = dict(known.get("model_gain") or {})
    for _, _, each in policy.features():
        if isinstance(each, ModelGain) and each.model not in gains and risk is not None:
            other = prediction_of(entry, guard, team, each.model)
            question = Question(_intact_question(entry), then.scenario)
            if other and not team.scored_as(each.model)[0]:
                gains[each.model] = round(risk - other.risk, 4)
            elif question.text:
                # If the text alone scores otherwise, sources or earlier turns played a part.
                alone = scoring.scorer.predict(question, scoring.alias).risk
                if abs(alone - risk) < SAME_RISK:
                    gains[each.model] = scoring.gain(question, risk, each.model)
    return then.model_copy(update=known | {"risk": None if skipped else risk, "skipped": skipped})


async def retrieval_today(entry: Entry, guard: Guard, retriever: str) -> float | None:
    """For a record that was not looked up. None if its question was not kept whole."""
    if not (question := _intact_question(entry)):
        return None
    prompt = Prompt.asking(question, entry["model"] or "")
    request = guard.read(prompt, guard.setup.team_named(entry["team"] or ""))
    return await Retrieval(retriever=retriever, at_least=0.5).measure(request)


class Replay:
    def __init__(
        self, policy: Policy, guard: Guard, store: AuditStore, spend: Spend | None = None
    ) -> None:
        """With `spend`, it keeps the budgets of `at_most`, and so needs the oldest record first."""
        self._policy, self._guard, self.outline = policy, guard, Outline(policy)
        self._spend = spend
        self._in_force = cache(partial(stored_outline, store, registry=guard.setup.registry))

    def evidence(self, entry: Entry) -> tuple[list[str], list[Words]]:
        """The keys of the policy's conditions on words that hold, and those that are in doubt."""
        then = self._in_force(entry["policy_hash"] or "") if self.outline.words else None
        shown = then.shown_by(entry, recorded_signals(entry)) if then else {}
        holding, doubtful = [], []
        for words in self.outline.words:
            if (holds := words.held(entry, shown)) is None:
                doubtful.append(words)
            elif holds:
                holding.append(words.key)
        return holding, doubtful

    def assumption(self, entry: Entry) -> str | None:
        """Why the stored score may not be the one that the request would get today."""
        if entry["raw_outputs"] and entry["bundle_id"] != self._guard.scorer.bundle_id:
            return "scored by another bundle"
        then = self._in_force(entry["policy_hash"] or "")
        if then and then.policy.finder_options != self._policy.finder_options:
            return "read with other question_patterns or honour_background"
        return None

    async def judged(self, entry: Entry) -> Replayed:
        own = [row for row in entry["verdicts"] or () if not (row.get("from") or row.get("shadow"))]
        found = _under_the_baseline(await self._decided(Entry(entry | {"verdicts": own})))
        if found.lacks or found.before[0] != found.after[0] or entry["rule_from"] == "baseline":
            return found
        return await self._with_reactions(found)

    async def _with_reactions(self, found: Replayed) -> Replayed:
        """Both policies are replayed, since a record cannot show why a reaction was declined, or
        what else its budget was spent on. Only where they part is there a change."""
        entry, name = found.entry, found.after[1]
        stored = self._in_force(entry["policy_hash"] or "")
        old, new = _rule(stored, entry["rule"]), _rule(self.outline, name)
        had_answer = entry["status"] == 200 or entry["action"] == "block"
        if not had_answer or entry["outcome"] == "disconnected":
            return found
        recorded = tuple(each["acted"] for each in entry["verdicts"] or () if "acted" in each)
        team = self._guard.setup.team_named(entry["team"] or "")
        then = (
            reactions_of(entry, old, stored.policy, old, self._budget("then")) if stored else None
        )
        today = partial(score_today, entry, self._guard, team)
        rerun: list[tuple[CheckStep, Verdict]] = []
        reacted = partial(reactions_of, entry, new, self._policy, old, self._budget("now"), today)
        # A check that has not changed and has no score was not due at the time either.
        while (now := reacted(rerun)).unrun and not (old and new and old.check == new.check):
            reader = replace(team, policy=self._policy)
            verdict = await rechecked(entry, now.unrun, self._guard, reader)
            if isinstance(verdict, str):
                return Replayed(entry, (UNKNOWN, name), verdict, is_rechecked=False)
            rerun.append((now.unrun, verdict))
            found = replace(found, is_rechecked=True)
        before = then.reactions if then and entry["mode"] == "shadow" else recorded
        if now == then and (now.lacks is None or (old and new and old.check == new.check)):
            return replace(found, reactions=(before, before))
        if now.lacks:
            return Replayed(entry, (UNKNOWN, name), now.lacks)
        is_same = now.awaits_answer and before[:1] == now.reactions
        return replace(found, reactions=(before, before if is_same else now.reactions))

    def _budget(self, side: str) -> Spend | None:
        if (spend := self._spend) is None:
            return None
        return lambda budget, score, share: spend(side + budget, score, share)

    async def _decided(self, entry: Entry) -> Replayed:
        """A signal that a rule needs and the record lacks is measured, if the question is whole."""
        signals, policy = signals_today(entry, self._guard, self._policy), self.outline.policy
        team = self._guard.setup.team_named(entry["team"] or "")
        if not signals.user and len(team.digests) == 1:
            signals = signals.model_copy(update={"user": team.digests[0].hex()})
        is_as_then = (signals.risk, signals.skipped) == (entry["risk"], entry["skipped"])
        if is_as_then and entry["policy_hash"] == policy.hash and entry["decided"] != UNKNOWN:
            return Replayed(entry, _as_recorded(entry))

        holding, doubtful = self.evidence(entry)
        signals = assuming(signals, holding)
        decision, question = decide(signals, policy), _intact_question(entry)
        lacks_gain = any(isinstance(each, ModelGain) for each in decision.unmeasured)
        if decision.awaits and question and not lacks_gain:
            reader = replace(team, policy=self._policy)
            request = self._guard.read(Prompt.asking(question, signals.model), reader)
            ruling = await self._guard.arule_on(request, policy, signals)
            if ruling.remarks:
                lacks = f"a value for '{decision.unmeasured[0].name}'"
                return Replayed(entry, (UNKNOWN, decision.awaits.name), lacks)
            signals, decision = ruling.signals, ruling.decision

        if rule := _first_unscored(signals, policy, decision):
            return Replayed(entry, (UNKNOWN, rule.name), "a score")
        if decision.awaits:
            lacks = "the whole request" if lacks_gain else "a retriever in the config"
            return Replayed(entry, (UNKNOWN, decision.awaits.name), _lost_text(entry) or lacks)
        if decision.rule and decision.rule.rollout < 1 and not signals.user:
            return Replayed(entry, (UNKNOWN, decision.rule.name), "the user")
        for words in doubtful:
            other = decide(assuming(signals, [*holding, words.key]), policy)
            if other.awaits or other.action != decision.action:
                lacks = _lost_text(entry) or "the words around the question"
                return Replayed(entry, (UNKNOWN, words.rule.name), lacks)
        if decision.action == "pass" and keeps_earlier_model(entry):
            return Replayed(entry, _as_recorded(entry))
        return Replayed(entry, (decision.action, decision.rule_name))


def _under_the_baseline(found: Replayed) -> Replayed:
    """The baseline is taken to decide as it did."""
    bound, (would, name) = found.entry["baseline_decision"], found.after
    if not bound or bound["mode"] != "enforce":
        return found
    if bound["decided"] == "block":
        return Replayed(found.entry, found.before)
    is_as_then = bound.get("beside") == {"rule": name, "decided": would}
    is_held = not found.lacks and strictness(bound["decided"]) >= strictness(would)
    if found.entry["rule_from"] == "baseline" and (is_held or is_as_then):
        return Replayed(found.entry, found.before)
    if is_held and bound["decided"] not in ("pass", would):
        return Replayed(found.entry, (bound["decided"], bound["rule"]))
    return found


def _rule(outline: Outline | None, name: str | None) -> Rule | None:
    return next((r for r in outline.policy.rules if r.name == name), None) if outline else None


def _lost_text(entry: Entry) -> str | None:
    if not entry["question"]:
        return "the text"
    return "the redacted or cut text" if is_altered(entry["question"]) else None


def _first_unscored(signals: Signals, policy: Policy, decision: Decision) -> Rule | None:
    """A rule that may match or not, by a score that the request was due and the record lacks."""
    for rule in policy.rules if policy.settings.mode != "off" and not signals.skipped else ():
        unknown = {c.name for c in rule.when if c.needs_score and signals.value_of(c) is None}
        failing = {
            name for name, why in obstacles(rule, signals, policy).items() if why != "unmeasured"
        }
        if unknown and failing <= unknown and rule.applies_to(signals.user):
            return rule
        if rule is decision.rule:
            break
    return None
