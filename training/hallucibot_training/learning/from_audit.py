"""Fit the risks of questions and answers to each team's labels, where that improves them."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache, partial
from itertools import islice
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.labels import Labelled, judged, labelled, was_redone, was_withheld
from hallucibot_guard.audit.record import latest, on_attempt
from hallucibot_guard.audit.store import AuditStore, Filter
from hallucibot_guard.config.teams import Setup
from hallucibot_guard.risk.bundle import Bundle, Platt, Profile
from hallucibot_guard.risk.calibration import (
    SECOND,
    Fit,
    Spread,
    answer_fit,
    exact_name,
    features,
    fit_for,
    log_odds,
    profile_for,
)
from hallucibot_training import metrics
from hallucibot_training.confidence.refit import LEAST_SLOPE, fit_answer_risk
from hallucibot_training.metrics import Floats
from hallucibot_training.splits import stable_hash

MIN_LABELS, MIN_OF_EACH, FOLDS, DRAWS = 30, 3, 5, 200
# How firmly each number is held to the bundle's, in labels' worth of evidence.
LEVEL_STRENGTH, SLOPE_STRENGTH, WEIGHT_STRENGTH = 0.2, 4.0, 16.0
MOST_UNSEEN = 0.02
"""The share of a rule's answers that its checks may keep from the labellers."""
TRAFFIC_SAMPLE = 5000
SIFTED = "are of answers that a check had sifted"
Features = Mapping[str, float]
Rows = NDArray[np.bool_]
Questions = NDArray[np.intp]
"""Labels of the same question share a number."""
T = TypeVar("T", Profile, Platt)


@dataclass(frozen=True, slots=True)
class Refit(Generic[T]):
    profile: T
    old: dict[str, float]
    new: dict[str, float]
    """Each label is judged by a fit that saw no label of the same question."""
    is_better: bool


def refit(
    rows: Sequence[Features], wrong: Floats, prior: Profile, current: Profile
) -> Refit[Profile]:
    """`prior` is the bundle's profile, and `current` the one in use. The outputs are weighed anew
    only if that clearly ranks better. Otherwise the level and slope move, and the order stays."""
    names = sorted(rows[0])
    values = np.array([[row[name] for name in names] for row in rows])
    # A repeated question has the same outputs, and so stays in one fold without its text.
    questions = _numbered([json.dumps(row) for row in values.round(3).tolist()])

    def logits(profile: Profile) -> Floats:
        weights = np.array([profile.weights.get(name, 0.0) for name in names])
        return np.asarray(profile.bias + values @ weights, float)

    def reweighed(own: Rows) -> Profile:
        return _moved(prior, logits(prior)[own], wrong[own], names, values[own])

    def levelled(own: Rows) -> Profile:
        return _moved(current, logits(current)[own], wrong[own], [], values[own, :0])

    in_use, held_out = logits(current), _held_out(reweighed, logits, questions)
    if _ranks_better(held_out, in_use, wrong, questions):
        return _compared(reweighed(questions >= 0), in_use, held_out, wrong, questions)
    return _in_same_order(levelled, logits, in_use, wrong, questions)


def refit_answers(raw: Floats, wrong: Floats, keys: Sequence[str], current: Platt) -> Refit[Platt]:
    """`raw` are a check's own scores, and `keys` tell which are of the same question."""
    odds = np.array([log_odds(score) for score in raw])

    def logits(fit: Platt) -> Floats:
        return np.asarray(fit.scale * odds + fit.bias, float)

    def fitted(own: Rows) -> Platt:
        return fit_answer_risk(raw[own].tolist(), wrong[own].tolist())

    return _in_same_order(fitted, logits, logits(current), wrong, _numbered(keys))


def _moved(
    start: Profile, base: Floats, wrong: Floats, names: Sequence[str], values: Floats
) -> Profile:
    """A level, a slope on the logits of `start`, and a weight for each of `names`."""
    # Centred, so that holding a weight still does not hold the level.
    centre, base_centre = values.mean(0), base.mean()
    columns = np.column_stack([np.ones(len(base)), base - base_centre, values - centre])
    held = np.array([base_centre, 1.0, *[0.0] * len(names)])
    strength = np.array([LEVEL_STRENGTH, SLOPE_STRENGTH, *[WEIGHT_STRENGTH] * len(names)])
    level, slope, *own = metrics.fit_logistic(columns, wrong, held, strength).tolist()
    slope = slope if names else max(slope, LEAST_SLOPE)
    weights = {name: slope * weight for name, weight in start.weights.items()}
    weights |= {n: w + weights.get(n, 0.0) for n, w in zip(names, own, strict=True)}
    bias = level + slope * (start.bias - base_centre) - float(centre @ own)
    rounded = {name: round(weight, 6) for name, weight in weights.items()}
    return Profile(bias=round(bias, 4), weights=rounded, questions=len(base))


def _numbered(keys: Sequence[str]) -> Questions:
    return np.unique([stable_hash(key) % (1 << 62) for key in keys], return_inverse=True)[1]


def _held_out(
    fit: Callable[[Rows], T], logits: Callable[[T], Floats], questions: Questions
) -> Floats:
    folds, found = questions % FOLDS, np.zeros(len(questions))
    for fold in np.unique(folds):
        own = folds == fold
        found[own] = logits(fit(own if own.all() else ~own))[own]
    return found


def _ranks_better(new: Floats, old: Floats, wrong: Floats, questions: Questions) -> bool:
    """In 19 of 20 resamplings of the questions."""
    dice, size, wins = np.random.default_rng(0), questions.max() + 1, 0
    for _ in range(DRAWS):
        times = np.bincount(dice.integers(size, size=size), minlength=size)[questions]
        drawn = np.repeat(np.arange(len(wrong)), times)
        wins += metrics.auroc(new[drawn], wrong[drawn]) > metrics.auroc(old[drawn], wrong[drawn])
    return wins >= 0.95 * DRAWS


def _in_same_order(
    fit: Callable[[Rows], T],
    logits: Callable[[T], Floats],
    in_use: Floats,
    wrong: Floats,
    questions: Questions,
) -> Refit[T]:
    """The folds' levels differ, which would blur an AUROC that the fit cannot change."""
    held_out = _held_out(fit, logits, questions)
    found = _compared(fit(questions >= 0), in_use, held_out, wrong, questions)
    found.new["AUROC"] = found.old["AUROC"]
    return found


def _compared(
    fit: T, in_use: Floats, held_out: Floats, wrong: Floats, questions: Questions
) -> Refit[T]:
    old, new = figures(in_use, wrong), figures(held_out, wrong)
    gains = np.bincount(questions, _losses(in_use, wrong) - _losses(held_out, wrong))
    # Beyond its standard error, so that luck alone seldom replaces a good calibration.
    is_clear = len(gains) >= FOLDS and gains.mean() > gains.std() / len(gains) ** 0.5
    return Refit(fit, old, new, bool(is_clear and new["Brier score"] < old["Brier score"]))


def figures(logits: Floats, wrong: Floats) -> dict[str, float]:
    loss = metrics.log_loss(metrics.sigmoid(logits), wrong)
    return metrics.calibration_figures(logits, wrong) | {"log loss": loss}


def _losses(logits: Floats, wrong: Floats) -> Floats:
    losses: Floats = np.logaddexp(0, logits) - wrong * logits
    return losses


@dataclass(slots=True)
class Group:
    """The labels of one team on one model, for the questions' risk or for one check's."""

    team: str
    model: str
    check: str
    rows: list[Features] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    wrong: list[bool] = field(default_factory=list)
    sources: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)

    @property
    def shortfall(self) -> str | None:
        wrong = sum(self.wrong)
        if len(self.rows) >= MIN_LABELS and min(wrong, len(self.rows) - wrong) >= MIN_OF_EACH:
            return None
        return f"it needs {MIN_LABELS} labels, with {MIN_OF_EACH} right and {MIN_OF_EACH} wrong"

    def add(self, label: Labelled, row: Features) -> None:
        outputs = [round(value, 3) for value in (label.entry["raw_outputs"] or {}).values()]
        self.rows.append(row)
        self.keys.append(str(outputs or label.entry["id"]))
        self.wrong.append(label.wrong)
        self.sources[label.source] += 1


def groups(store: AuditStore, setup: Setup, bundle: Bundle, where: Filter) -> list[Group]:
    found: dict[tuple[str, str, str], Group] = {}

    def group_of(label: Labelled, check: str = "") -> Group:
        team = label.entry["team"]
        key = team, exact_name(setup.team_named(team).scored_as(label.model)[1]), check
        return found.setdefault(key, Group(*key))

    bundle_id, sifted = bundle.id, cache(partial(_sifted_rules, store, where))
    for label in _fair(labelled(store, where)):
        if (entry := label.entry)["risk"] is None:
            continue
        if entry["bundle_id"] != bundle_id or not entry["raw_outputs"]:
            group_of(label).left_out["were scored by another bundle"] += 1
        elif _rule_of(entry) in sifted(""):
            group_of(label).left_out[SIFTED] += 1
        else:
            group_of(label).add(label, features(entry["raw_outputs"], entry["scenario"]))
    for label in _fair(judged(store, where)):
        entry, is_second = label.entry, was_redone(label.entry)
        scores = {each["by"]: each.get("raw_score") for each in latest(entry["verdicts"] or [])}
        for by, raw in scores.items():
            if not (raw and raw < 1):
                continue
            group = group_of(label, by + SECOND * is_second)
            if not is_second and _rule_of(entry) in sifted(by):
                group.left_out[SIFTED] += 1
            else:
                group.add(label, {"raw": raw})
    return [group for _, group in sorted(found.items())]


def _fair(labels: Iterable[Labelled]) -> Iterator[Labelled]:
    """The review queue's flagged answers are wrong more often than others of their score."""
    return (label for label in labels if label.source != "flagged")


def _rule_of(entry: Entry) -> tuple[str, ...]:
    return entry["team"], entry["model"], entry["policy_hash"], entry["rule"]


def _sifted_rules(store: AuditStore, where: Filter, check: str) -> set[tuple[str, ...]]:
    """Those whose labels lack the answers that their checks withheld, and so are too often right.

    What `check` itself withheld does its own fit no harm: at each score, the labels stay fair.
    """

    def is_lost(entry: Entry) -> bool:
        own = any(v["by"] == check and v["verdict"] == "fail" for v in on_attempt(entry, 1))
        return was_withheld(entry) and not own

    traffic, labels = (defaultdict[tuple[str, ...], Counter[bool]](Counter) for _ in range(2))
    for label in _fair(judged(store, where)):
        if not was_redone(label.entry):
            labels[_rule_of(label.entry)][is_lost(label.entry)] += 1
    for entry in store.search(where):
        traffic[_rule_of(entry)][is_lost(entry)] += 1
    sifted = set()
    for rule in labels.keys() & traffic.keys():
        seen, real = (own[rule][True] / own[rule].total() for own in (labels, traffic))
        if real - seen > MOST_UNSEEN + 2 * (seen * (1 - seen) / labels[rule].total()) ** 0.5:
            sifted.add(rule)
    return sifted


def fitted(
    group: Group, fits: Sequence[Fit], store: AuditStore, setup: Setup, bundle: Bundle
) -> tuple[Refit[Profile] | Refit[Platt], Fit]:
    """With the team's fit for that model, as it would be with this group's part replaced."""
    prior, wrong = profile_for(group.model, bundle.manifest), np.array(group.wrong, float)
    named = {"team": group.team, "model": group.model, "bundle_id": bundle.id}
    in_use = fit_for([fit for fit in fits if fit.team == group.team], group.model, bundle.id)
    in_use = in_use or Fit(**named, time=datetime.now(UTC), profile=prior, prior=prior)
    if group.check:
        raw, current = np.array([row["raw"] for row in group.rows]), in_use.answers
        found = refit_answers(raw, wrong, group.keys, answer_fit(in_use, group.check) or Platt())
        return found, Fit(**dict(in_use) | {"answers": current | {group.check: found.profile}})
    result = refit(group.rows, wrong, prior, in_use.profile if in_use.moves_risk else prior)
    traffic = list(_traffic(group, store, setup, bundle.id)) or [row["risk"] for row in group.rows]
    own = {"profile": result.profile, "prior": prior, "traffic": Spread.of(traffic)}
    return result, Fit(**named | own, time=datetime.now(UTC), answers=in_use.answers)


def _traffic(group: Group, store: AuditStore, setup: Setup, bundle_id: str) -> Iterator[float]:
    """Labelled or not, since drift is judged on all of it."""
    team = setup.team_named(group.team)
    for entry in islice(store.search(Filter(group.team), newest_first=True), TRAFFIC_SAMPLE):
        is_same = exact_name(team.scored_as(entry["model"] or "")[1]) == group.model
        if is_same and entry["risk"] is not None and entry["bundle_id"] == bundle_id:
            yield entry["raw_outputs"]["risk"]
