"""Fit the score to each team's labels in the audit store, and keep the fits that improve it."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice

import numpy as np

from hallucibot_guard.audit.labels import labelled
from hallucibot_guard.audit.store import AuditStore, Filter
from hallucibot_guard.config.teams import Setup
from hallucibot_guard.errors import InputError
from hallucibot_guard.risk.bundle import Bundle, Profile
from hallucibot_guard.risk.calibration import (
    Fit,
    FitsFile,
    Spread,
    exact_name,
    features,
    fit_for,
    profile_for,
)
from hallucibot_guard.tools.yamlfile import MAX_BYTES
from hallucibot_training import metrics
from hallucibot_training.files import write_whole
from hallucibot_training.metrics import Floats
from hallucibot_training.splits import stable_hash

MIN_LABELS, MIN_OF_EACH, FOLDS = 30, 3, 5
# How firmly each number is held to the bundle's, in labels' worth of evidence.
LEVEL_STRENGTH, SLOPE_STRENGTH, WEIGHT_STRENGTH = 0.2, 4.0, 16.0
Features = Mapping[str, float]
TRAFFIC_SAMPLE = 5000


@dataclass(frozen=True, slots=True)
class Refit:
    profile: Profile
    old: dict[str, float]
    new: dict[str, float]
    """Each label is judged by a fit that saw no label of the same question."""
    is_better: bool


def refit(rows: Sequence[Features], wrong: Floats, prior: Profile, current: Profile) -> Refit:
    """`prior` is the bundle's profile, and `current` the one in use."""
    names = sorted(rows[0])
    values = np.array([[row[name] for name in names] for row in rows])
    base = np.array([prior.logit(row) for row in rows])
    # Centred, so that holding a weight still does not hold the level.
    centre, base_centre = values.mean(0), base.mean()
    columns = np.column_stack([np.ones(len(rows)), base - base_centre, values - centre])
    start = np.array([base_centre, 1.0, *[0.0] * len(names)])
    strength = np.array([LEVEL_STRENGTH, SLOPE_STRENGTH, *[WEIGHT_STRENGTH] * len(names)])

    # A repeated question has the same outputs, and so stays in one fold without its text.
    keys = (json.dumps(values[n].round(3).tolist()) for n in range(len(rows)))
    _, questions = np.unique([stable_hash(key) % (1 << 62) for key in keys], return_inverse=True)
    folds, held_out = questions % FOLDS, np.zeros(len(rows))
    for fold in np.unique(folds):
        rest = folds != fold
        held_out[~rest] = columns[~rest] @ metrics.fit_logistic(
            columns[rest], wrong[rest], start, strength
        )

    level, slope, *own = metrics.fit_logistic(columns, wrong, start, strength).tolist()
    weights = {n: w + slope * prior.weights.get(n, 0.0) for n, w in zip(names, own, strict=True)}
    bias = level + slope * (prior.bias - base_centre) - float(centre @ own)
    profile = Profile(
        bias=round(bias, 4),
        weights={n: round(w, 4) for n, w in weights.items()},
        questions=len(rows),
    )
    in_use = np.array([current.logit(row) for row in rows])
    old, new = figures(in_use, wrong), figures(held_out, wrong)
    gains = _losses(in_use, wrong) - _losses(held_out, wrong)
    by_question = np.bincount(questions, gains)
    # Beyond its standard error, so that luck alone seldom replaces a good calibration.
    is_clear = (
        len(by_question) >= FOLDS
        and by_question.mean() > by_question.std() / len(by_question) ** 0.5
    )
    return Refit(profile, old, new, bool(is_clear and new["Brier score"] < old["Brier score"]))


def figures(logits: Floats, wrong: Floats) -> dict[str, float]:
    loss = metrics.log_loss(metrics.sigmoid(logits), wrong)
    return metrics.calibration_figures(logits, wrong) | {"log loss": loss}


def _losses(logits: Floats, wrong: Floats) -> Floats:
    losses: Floats = np.logaddexp(0, logits) - wrong * logits
    return losses


@dataclass(slots=True)
class Group:
    """The labels of one team on one model."""

    team: str
    model: str
    rows: list[dict[str, float]] = field(default_factory=list)
    wrong: list[bool] = field(default_factory=list)
    sources: Counter[str] = field(default_factory=Counter)
    of_another_bundle: int = 0

    @property
    def shortfall(self) -> str | None:
        wrong = sum(self.wrong)
        if len(self.rows) >= MIN_LABELS and min(wrong, len(self.rows) - wrong) >= MIN_OF_EACH:
            return None
        return f"it needs {MIN_LABELS} labels, with {MIN_OF_EACH} right and {MIN_OF_EACH} wrong"


def groups(store: AuditStore, setup: Setup, bundle: Bundle, where: Filter) -> list[Group]:
    found: dict[str, dict[str, Group]] = defaultdict(dict)
    bundle_id = bundle.id
    for label in labelled(store, where):
        entry, team = label.entry, label.entry["team"]
        if entry["risk"] is None:
            continue
        model = exact_name(setup.team_named(team).scored_as(label.model)[1])
        group = found[team].setdefault(model, Group(team, model))
        if entry["bundle_id"] != bundle_id or not entry["raw_outputs"]:
            group.of_another_bundle += 1
            continue
        group.rows.append(features(entry["raw_outputs"], entry["scenario"]))
        group.wrong.append(label.wrong)
        group.sources[label.source] += 1
    return [group for team in sorted(found) for _, group in sorted(found[team].items())]


def fitted(group: Group, store: AuditStore, setup: Setup, bundle: Bundle) -> tuple[Refit, Fit]:
    prior = profile_for(group.model, bundle.manifest)
    in_use = fit_for(setup.team_named(group.team).fits, group.model, bundle.id)
    result = refit(
        group.rows, np.array(group.wrong, float), prior, in_use.profile if in_use else prior
    )
    traffic = list(_traffic(group, store, setup, bundle.id)) or [row["risk"] for row in group.rows]
    fit = Fit(
        team=group.team,
        model=group.model,
        bundle_id=bundle.id,
        time=datetime.now(UTC),
        profile=result.profile,
        prior=prior,
        traffic=Spread.of(traffic),
    )
    return result, fit


def save(setup: Setup, new: Sequence[Fit]) -> None:
    replaced = {(fit.team, fit.model) for fit in new}
    kept = [fit for fit in setup.fits if (fit.team, fit.model) not in replaced]
    text = FitsFile(fits=(*kept, *new)).model_dump_json(indent=1) + "\n"
    if len(text.encode()) > MAX_BYTES:
        raise InputError(f"{setup.config.calibration} would pass 1 MiB; name a --team or --model")
    write_whole(setup.config.calibration, text)


def _traffic(group: Group, store: AuditStore, setup: Setup, bundle_id: str) -> Iterator[float]:
    """Labelled or not, since drift is judged on all of it."""
    team = setup.team_named(group.team)
    for entry in islice(store.search(Filter(group.team), newest_first=True), TRAFFIC_SAMPLE):
        is_same = exact_name(team.scored_as(entry["model"] or "")[1]) == group.model
        if is_same and entry["risk"] is not None and entry["bundle_id"] == bundle_id:
            yield entry["raw_outputs"]["risk"]
