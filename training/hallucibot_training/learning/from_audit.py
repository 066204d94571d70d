"""From the audit store's labels to the calibration file."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice

import numpy as np

from hallucibot_guard.audit.filter import Filter
from hallucibot_guard.audit.labels import labelled
from hallucibot_guard.audit.store import AuditStore
from hallucibot_guard.config.teams import Setup
from hallucibot_guard.errors import InputError
from hallucibot_guard.risk.bundle import Bundle
from hallucibot_guard.risk.calibration import exact_name, profile_for
from hallucibot_guard.risk.fitted import Fit, FitsFile, Spread, features, fit_for
from hallucibot_guard.tools.yamlfile import MAX_BYTES
from hallucibot_training.files import write_whole
from hallucibot_training.learning.refit import MIN_LABELS, MIN_OF_EACH, Refit, refit

TRAFFIC_SAMPLE = 5000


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


def groups(
    store: AuditStore, setup: Setup, bundle: Bundle, where: Filter, *, checks: bool
) -> list[Group]:
    found: dict[str, dict[str, Group]] = defaultdict(dict)
    bundle_id = bundle.id
    for label in labelled(store, where, checks=checks):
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
