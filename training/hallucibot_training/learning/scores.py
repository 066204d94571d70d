"""The recorded values of one score, with the labels that say what passing it would deliver."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.kinds import was_helped
from hallucibot_guard.audit.labels import Labelled, fair_sources, judged, was_redone, was_withheld
from hallucibot_guard.audit.record import on_attempt
from hallucibot_guard.audit.store import AuditStore, Filter
from hallucibot_guard.context.features import Check, Signal
from hallucibot_guard.errors import InputError
from hallucibot_guard.guard import Guard
from hallucibot_guard.offline.evidence import assuming
from hallucibot_guard.offline.replay import Replay, score_today, signals_today
from hallucibot_guard.policy.decide import obstacles
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.registry import Registry
from hallucibot_guard.policy.values import Signals
from hallucibot_guard.tools.schema import nearest
from hallucibot_training.learning.thresholds import STEP, Point, Traffic

OF_QUESTIONS = ("risk", "retrieval")


@dataclass(frozen=True, slots=True)
class Target:
    """The score that a threshold is sought for."""

    name: str
    policy: Policy | None
    rule: str | None
    known: tuple[str, ...]
    """The names that it might have had."""
    retriever: str | None = None
    below: bool = False

    @classmethod
    def of(
        cls, name: str, policy: Policy | None, rule: str | None, registry: Registry, *, below: bool
    ) -> Self:
        name, known = name.strip().lower(), (*OF_QUESTIONS, "answer_risk", *registry.all_of(Check))
        if below and name != "retrieval":
            raise InputError("--below goes with --on retrieval; of other scores, more is worse")
        when = (
            (c for each in policy.rules if each.name == rule for c in each.when) if policy else ()
        )
        if own := next((c for c in when if isinstance(c, Signal) and c.name == name), None):
            return cls(name, policy, rule, known, own.key, below or own.at_least is None)
        return cls(name, policy, rule, known, None, below)

    @property
    def is_of_answers(self) -> bool:
        return self.name not in OF_QUESTIONS

    @property
    def counted(self) -> str:
        """What a share is a share of."""
        kinds = {"risk": "requests", "retrieval": "requests that were looked up"}
        return kinds.get(self.name, "checked answers")

    def turned(self, threshold: float) -> float:
        """Between the policy's threshold and that on a mirrored score, either way."""
        return round(1 - threshold + STEP, 4) if self.below else threshold

    def point(self, traffic: Traffic, threshold: float, error: float) -> Point:
        """What the policy's threshold does to the traffic, as `traffic_of` gives that."""
        return replace(traffic.at(self.turned(threshold), error), threshold=threshold)

    def value(self, entry: Entry, signals: Signals, guard: Guard) -> float | None:
        """Of a check, the first answer's, since that is the one that its threshold sorts."""
        if self.name == "risk":
            return signals.risk
        if self.name == "retrieval":
            found = (entry["signals"] or {}).get("retrieval") or {}
            if len(found) > 1 and not self.retriever:
                raise InputError("several retrievers were asked; name a policy, and --rule")
            value: float | None = found.get(self.retriever or next(iter(found), None))
            return value
        team = guard.setup.team_named(entry["team"] or "")
        scores = [
            score_today(entry, guard, team, row)
            for row in on_attempt(entry, 1)
            if row["status"] == "checked"
            and self.name in (row["by"], "raw_score" in row and "answer_risk")
        ]
        # Down to a threshold's four decimals, which leaves each score on its side.
        return math.floor(max(scores) * 1e4 + 1e-6) / 1e4 if scores else None

    def if_passed(self, label: Labelled) -> bool | None:
        """Whether the answer that an unflagged request gets is wrong, if the label tells."""
        if self.is_of_answers and was_redone(label.entry):
            return label.first_wrong
        return label.wrong if self.is_as_if_passed(label.entry) else None

    def is_as_if_passed(self, entry: Entry) -> bool:
        """Whether the record's answer is the one that a request gets when it is not flagged."""
        if was_redone(entry):
            return False
        if self.is_of_answers:
            return True
        if self.below:
            return entry["mode"] != "shadow" and (not self.rule or entry["rule"] != self.rule)
        return not was_helped(entry) and (entry["model_used"] or "") == (entry["model"] or "")

    def is_unseen(self, entry: Entry) -> bool:
        """Whether the guard saw to it that nobody could label that answer. Rules that go by the
        risk alone leave the labels under their threshold a fair sample."""
        if self.name != "retrieval":
            return was_withheld(entry)
        return was_withheld(entry) or entry["action"] == "block" or not self.is_as_if_passed(entry)


class Gathered(NamedTuple):
    traffic: Traffic
    """Mirrored, if the target flags what is below its threshold."""
    sources: Counter[str]
    """How many labels each gave."""
    notes: list[str]
    """On what could not be used."""
    scored: list[tuple[Entry, float]]


def gather(
    store: AuditStore, guard: Guard, where: Filter, model: str | None, target: Target
) -> tuple[Traffic, Counter[str], list[str]]:
    entries, labels = store.search(where, newest_first=True), list(judged(store, where))
    traffic, sources, notes, _ = traffic_of(store, guard, entries, labels, model, target, listed=0)
    if not len(traffic.risks) and target.name not in target.known:
        raise InputError(
            f"--on: no score is named '{target.name}'; {nearest(target.name, target.known)}"
        )
    if not len(traffic.risks):
        raise InputError(
            f"no scored record matches, so there is nothing to tune on: none has '{target.name}'"
        )
    return traffic, sources, notes


def traffic_of(
    store: AuditStore,
    guard: Guard,
    entries: Iterable[Entry],
    labels: Sequence[Labelled],
    model: str | None,
    target: Target,
    listed: int = 10_000,
) -> Gathered:
    """`entries` come newest first, and may be only the latest of those that have labels.
    The first `listed` are returned with their scores."""
    scores, withheld, pairs = list[float](), list[float](), list[tuple[float, bool]]()
    sources, bundle, requests, left_out, in_doubt = Counter[str](), None, 0, 0, 0
    replay = Replay(target.policy, guard, store) if target.policy else None
    scored: list[tuple[Entry, float]] = []
    fair = fair_sources(Counter(label.source for label in labels))
    marks = {label.entry["id"]: label for label in labels if label.source in fair}
    unfair = len(labels) - len(marks)

    def each_record() -> Iterator[tuple[Entry, Labelled | None, bool]]:
        yield from ((entry, marks.pop(entry["id"], None), True) for entry in entries)
        yield from ((label.entry, label, False) for label in marks.values())

    for entry, label, counts in each_record():
        if entry["decided"] is None or model not in (None, entry["model"]):
            continue
        bundle = bundle or entry["bundle_id"]
        if target.name == "risk" and entry["bundle_id"] not in (None, bundle):
            left_out += 1
            continue
        signals = signals_today(entry, guard, target.policy)
        score = target.value(entry, signals, guard)
        is_counted = target.name == "risk" or (target.name == "retrieval" and score is not None)
        requests += counts and is_counted
        if score is None:
            continue
        reaches, is_sure = _may_reach(replay, entry, signals, target) if replay else (True, True)
        in_doubt += not is_sure
        if not reaches:
            continue
        if counts:
            scores.append(score)
            scored += [(entry, score)] * (len(scored) < listed)
        if label and (is_wrong := target.if_passed(label)) is not None:
            pairs.append((score, is_wrong))
            sources[label.source] += 1
        elif counts and target.is_unseen(entry):
            withheld.append(score)
    notes = [f"Left out {left_out:,} records that an earlier bundle scored."] * bool(left_out)
    notes += [f"Left out {unfair:,} labels that were not drawn at random."] * bool(unfair)
    notes += [
        f"{in_doubt:,} records lack the text to show whether they reach the rule. "
        "A question_matches that cannot be judged is taken not to hold."
    ] * bool(in_doubt)
    labelled, wrong = np.array(pairs, float).reshape(-1, 2).T
    traffic = Traffic(
        np.array(scores), requests or len(scores), labelled, wrong, np.array(withheld)
    )
    return Gathered(traffic.mirrored() if target.below else traffic, sources, notes, scored)


def _may_reach(replay: Replay, entry: Entry, signals: Signals, target: Target) -> tuple[bool, bool]:
    """Whether the request reaches the rule, and whether its record is enough to be sure."""
    (holding, doubtful), policy = replay.evidence(entry), replay.outline.policy
    cases = [holding, *([*holding, words.key] for words in doubtful)]
    left_out = {each["rule"] for each in entry["trials"] or () if each["from"] == "team"}
    found = [_reaches(assuming(signals, keys), policy, target, left_out) for keys in cases]
    return found[0], len(set(found)) == 1


def _reaches(signals: Signals, policy: Policy, target: Target, left_out: set[str]) -> bool:
    """A rule in shadow mode stands in nobody's way, nor one whose rollout left this user out."""
    for rule in policy.rules:
        is_idle = rule.mode != "enforce" or (rule.rollout < 1 and rule.name in left_out)
        if is_idle and rule.name != target.rule:
            continue
        failed = obstacles(rule, signals).keys()
        if rule.name == target.rule or not failed:
            return rule.name == target.rule and failed <= {target.name}
    return False
