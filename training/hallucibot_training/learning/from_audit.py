"""Each team's fair labels, gathered from the audit log, and the fits that they give."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache, partial
from itertools import islice

import numpy as np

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
    profile_for,
)
from hallucibot_training.learning.refit import Features, Refit, refit, refit_answers

MIN_LABELS, MIN_OF_EACH = 30, 3
MOST_UNSEEN = 0.02
"""The share of a rule's answers that its checks may keep from the labellers."""
TRAFFIC_SAMPLE = 5000
SIFTED = "are of answers that a check had sifted"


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
