"""What each value of one threshold would do to the latest records. `policy tune` does the sums."""

import copy
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from ruamel.yaml import YAML

from hallucibot_gateway.console.overview import Row
from hallucibot_guard.audit import browsing
from hallucibot_guard.audit.labels import fair_sources, judged_among
from hallucibot_guard.audit.review import latest_labels
from hallucibot_guard.audit.store import AuditStore, Filter
from hallucibot_guard.audit.tables import ENTRIES, records
from hallucibot_guard.config.teams import Team
from hallucibot_guard.context.features import Bounds
from hallucibot_guard.errors import RequestError
from hallucibot_guard.guard import Guard
from hallucibot_guard.policy.load import Policy
from hallucibot_training.learning.scores import OF_QUESTIONS, Target, traffic_of
from hallucibot_training.learning.thresholds import Traffic

RECORDS, LABELS, ERROR = 1000, 800, 0.05
PLACEHOLDER = "NEW_THRESHOLD"
_NEW_RULE = {"name": "risky", "when": {"risk": {}}, "action": "warn"}


@dataclass(frozen=True, slots=True)
class Knob:
    """One threshold of a policy, or that of a rule on risk which it might gain."""

    score: str
    rule: str | None = None
    side: str = "at_least"
    """The key that holds it: `at_least`, `below` or `threshold`."""
    now: float | None = None
    then: str | None = None
    """What is done with a flagged request or answer."""

    @property
    def key(self) -> str:
        return f"{self.score}:{self.rule or ''}"


def knobs_of(policy: Policy) -> Iterator[Knob]:
    for rule in policy.rules:
        for each in rule.when:
            if not (isinstance(each, Bounds) and each.name in OF_QUESTIONS):
                continue
            if each.at_least is not None:
                yield Knob(each.name, rule.name, "at_least", each.at_least, rule.action)
            elif each.name == "retrieval":
                yield Knob(each.name, rule.name, "below", each.below, rule.action)
        for step in rule.check:
            if now := step.threshold or step.feature.default_threshold:
                then = step.on_fail.action if step.on_fail else None
                yield Knob(step.by, rule.name, "threshold", now, then)
    yield Knob("risk")


def figures(store: AuditStore, guard: Guard, team: Team, where: Filter, key: str | None) -> Row:
    knobs = {each.key: each for each in reversed([*knobs_of(team.policy)])}
    if (knob := knobs.get(key) if key else next(reversed(knobs.values()))) is None:
        raise RequestError(404, "unknown_threshold", "The team's policy has no such threshold.")
    policy = team.policy if knob.rule else None
    target = Target.of(knob.score, policy, knob.rule, guard.setup.registry, below=False)
    is_checked = [records.c.verdict.is_not(None)] if target.is_of_answers else []
    entries = browsing.page(store, where, size=RECORDS, also=is_checked).entries

    given = latest_labels(store, where)
    fair = fair_sources(Counter(each.source for each in given))
    ids = [each.id for each in given if each.source in fair][:LABELS]
    labels = list(judged_among(store, store.fetch(ENTRIES.where(records.c.id.in_(ids)))))
    found = traffic_of(store, guard, entries, labels, None, target)
    thresholds = sorted({n / 100 for n in range(1, 101)} | {knob.now or 1})
    return {
        "knobs": [{"key": key, **asdict(each)} for key, each in reversed(knobs.items())],
        "knob": {"key": knob.key, **asdict(knob)},
        **_rule(team.policy, knob),
        "counted": target.counted,
        "requests": found.traffic.requests,
        "since": entries[-1]["time"] if entries else None,
        "labels": found.sources,
        "notes": found.notes,
        "points": [_point(found.traffic, each, target) for each in thresholds if found.scored],
        "records": [
            {"id": entry["id"], "score": score, "question": (entry["question"] or "")[:120]}
            for entry, score in found.scored
        ],
    }


def _point(traffic: Traffic, threshold: float, target: Target) -> Row:
    flagged = traffic.wrong[traffic.labelled >= target.turned(threshold)]
    return asdict(target.point(traffic, threshold, ERROR)) | {
        "caught": int(flagged.sum()),
        "disturbed": int(len(flagged) - flagged.sum()),
    }


def _rule(policy: Policy, knob: Knob) -> Row:
    """The whole rule as its file has it, so that pasting it drops no condition."""
    written = (
        (layer, data)
        for layer in policy.layers
        for data, rule in zip(layer.file.data.get("rules", ()), layer.content.rules, strict=True)
        if rule.name == knob.rule
    )
    layer, data = next(written, (policy.layers[0], _NEW_RULE))
    rule: dict[str, Any] = copy.deepcopy(data)
    if knob.side == "threshold":
        steps = rule["check"] if isinstance(rule["check"], list) else [rule["check"]]
        holder = next(each for each in steps if each.get("by", "auto").lower() == knob.score)
    else:
        holder = next(own for name, own in rule["when"].items() if name.lower() == knob.score)
    holder[knob.side] = PLACEHOLDER
    dumper, text = YAML(typ="safe", pure=True), io.StringIO()
    dumper.width, dumper.sort_base_mapping_type_on_output = 1000, False  # type: ignore[assignment]
    dumper.dump([rule], text)
    return {"policy": layer.file.path.name, "yaml": text.getvalue().rpartition(PLACEHOLDER)[::2]}
