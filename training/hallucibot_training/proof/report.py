"""What became of each question, and the four arms' figures, with intervals from resampling."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import ReactionStep, Rule
from hallucibot_guard.risk.scorer import Prediction
from hallucibot_training.metrics import Floats, described, ranking

ARMS = ("no guard", "policy", "random", "everything")
MEASURES = ("wrong", "refused", "extra_tokens", "latency_ms", "changed")
DRAWS = 1000
Interval = dict[str, float] | None
_COLUMNS = {
    "changed": ("Changed, %", 100, 0),
    "wrong": ("Wrong, %", 100, 1),
    "refused": ("Refused, %", 100, 1),
    "removed": ("Wrong removed, points", 100, 1),
    "extra_tokens": ("Extra tokens", 1, 0),
    "latency_ms": ("Latency, ms", 1, 0),
}


@dataclass(frozen=True, slots=True)
class Result:
    wrong: float
    refused: float
    """Shares of the answers. A block is a refusal."""
    tokens: float = 0.0
    seconds: float = 0.0
    changed: bool = False
    """The action applied: a rewrite was accepted, say, or a passage found."""
    flagged: bool | None = None
    """The model's class for the request as it was sent."""
    answer_risk: float | None = None
    """Of the first answer."""
    reaction: str | None = None
    """To the first answer."""


@dataclass(frozen=True, slots=True)
class Trial:
    plain: Result
    under: Mapping[str, Result]
    """By the name of each of `remedies`, whether or not it is called for."""
    chosen: str | None
    """The one among those that the policy took."""
    guard_seconds: float = 0.0
    """To score and decide."""
    rule: str | None = None
    checked: Result | None = None
    """Under that rule, which the policy took, if its checks had a say."""

    def with_checks(self, rule: Rule, result: Result) -> "Trial":
        name = f"{rule.name}: {result.reaction}"
        chosen = next((each for each in (name, rule.name) if each in self.under), None)
        return replace(self, rule=rule.name, checked=result, chosen=chosen)


def acting_rules(policy: Policy) -> list[Rule]:
    """A rule for tool turns or background requests can meet no question of a quiz."""
    never = {"tool_turn", "background"}
    return [
        rule
        for rule in policy.rules
        if (rule.action != "pass" or any(c.on_fail or c.on_unchecked for c in rule.check))
        and not (rule.skips and never.issuperset(rule.skips))
    ]


def remedies(policy: Policy) -> dict[str, tuple[Rule, ReactionStep | None]]:
    """What the policy can do, so that chance can do the same: each rule's action, and each reaction
    of its checks. A warning mends nothing, and is one only where the rule has no other."""
    found: dict[str, tuple[Rule, ReactionStep | None]] = {}
    for rule in acting_rules(policy):
        own: dict[str, ReactionStep | None] = {} if rule.action == "pass" else {rule.name: None}
        reactions = [each for step in rule.check for _, each in step.reactions()]
        for reaction in sorted(reactions, key=lambda each: each.feature.severity < 2):
            if reaction.feature.severity >= 2 or not own:
                own.setdefault(f"{rule.name}: {reaction.action}", reaction)
        found |= {name: (rule, reaction) for name, reaction in own.items()}
    return found


def is_flagged(prediction: Prediction) -> bool:
    """The paper's class: any of six answers is likely to be wrong."""
    return (prediction.any_wrong or prediction.risk) >= 0.5


def summary(trials: Sequence[Trial]) -> dict[str, Any]:
    """`random` is the mean over all random choices of the policy's size, and so adds no noise."""
    rules = list(trials[0].under)
    chosen = np.array([[trial.chosen == rule for rule in rules] for trial in trials], float)
    plain = np.array([_row(trial.plain, trial) for trial in trials])
    # Question, rule, measure: what the rule's action adds.
    effects = np.array([[_row(t.under[r], t) for r in rules] for t in trials]) - plain[:, None]
    policy = np.einsum("qr,qrm->qm", chosen, effects)
    for place, trial in enumerate(trials):
        if trial.checked:
            policy[place] = _row(trial.checked, trial) - plain[place]
    policy[:, MEASURES.index("latency_ms")] += [1000 * trial.guard_seconds for trial in trials]

    def arms(rows: np.ndarray) -> Floats:
        base, shares, each = plain[rows].mean(0), chosen[rows].mean(0), effects[rows].mean(0)
        mix = shares / shares.sum() if shares.any() else np.eye(len(rules))[0]
        return np.array(
            [base, base + policy[rows].mean(0), base + shares @ each, base + mix @ each]
        )

    rng, size = np.random.default_rng(0), len(trials)
    found = np.array(
        [arms(np.arange(size)), *(arms(rng.integers(size, size=size)) for _ in range(DRAWS))]
    )
    removed = found[:, :1, 0] - found[:, :, 0]
    # A ratio to a gain that may be nothing has no meaning.
    has_lift = np.percentile(removed[1:, 2], 2.5) > 0
    return {
        "questions": size,
        "chosen": {rule: int(count) for rule, count in zip(rules, chosen.sum(0), strict=True)},
        "arms": {
            arm: {name: _interval(found[:, a, m]) for m, name in enumerate(MEASURES)}
            | {"removed": _interval(removed[:, a])}
            for a, arm in enumerate(ARMS)
        },
        "removed_beyond_random": _interval(removed[:, 1] - removed[:, 2]),
        "lift": _interval(removed[:, 1] / np.maximum(removed[:, 2], 1e-9)) if has_lift else None,
        "answer_risk": ranking(
            [
                (t.checked.answer_risk, t.under.get(t.rule or "", t.plain).wrong >= 0.5)
                for t in trials
                if t.checked
            ]
        ),
        "transitions": {
            rule: {
                "policy": _transitions([t for t in trials if rule in (t.chosen, t.rule)], rule),
                "everything": _transitions(trials, rule),
            }
            for rule in rules
        },
    }


def _row(result: Result, trial: Trial) -> list[float]:
    extra = result.tokens - trial.plain.tokens
    return [result.wrong, result.refused, extra, 1000 * result.seconds, result.changed]


def _transitions(trials: Sequence[Trial], rule: str) -> dict[str, Any] | None:
    """The paper's Table 5, as shares of the questions that the action was tried on."""
    pairs = [(t.plain, t.under[rule]) for t in trials if t.under[rule].flagged is not None]
    if not pairs:
        return None
    positive = [(old, new) for old, new in pairs if old.flagged and not new.flagged]
    return {
        "questions": len(pairs),
        "positive": len(positive) / len(pairs),
        "negative": sum(bool(new.flagged and not old.flagged) for old, new in pairs) / len(pairs),
        "unneeded": sum(not old.flagged for old, _ in pairs) / len(pairs),
        "accuracy_change": _accuracy_change(pairs),
        "accuracy_change_where_positive": _accuracy_change(positive) if positive else None,
    }


def _accuracy_change(pairs: Sequence[tuple[Result, Result]]) -> dict[str, float]:
    change = np.array([old.wrong + old.refused - new.wrong - new.refused for old, new in pairs])
    rng = np.random.default_rng(0)
    means = [rng.choice(change, len(change)).mean() for _ in range(DRAWS)]
    return _interval(np.array([change.mean(), *means]))


def _interval(values: Floats) -> dict[str, float]:
    """The first value is the estimate, and the others are resampled."""
    low, high = np.percentile(values[1:], [2.5, 97.5])
    found = {"value": values[0], "low": low, "high": high}
    return {name: round(float(value), 4) + 0.0 for name, value in found.items()}


def as_markdown(found: dict[str, Any]) -> str:
    chosen = ", ".join(f"{_text(rule)} on {count:,}" for rule, count in found["chosen"].items())
    lines = [
        f"{_text(found['policy'])} with {_text(found['model'])}, {found['source']}: "
        f"{found['questions']:,} questions; {chosen}. In brackets: 95% intervals.",
        "",
        *_table(["Arm", *(title for title, _, _ in _COLUMNS.values())], list(_arm_rows(found))),
        "",
        f"Beyond a random choice, the policy removes {shown(found['removed_beyond_random'])} points"
        + (f": {shown(found['lift'], 1, 2)} times as many." if found["lift"] else "."),
    ]
    if found["answer_risk"]:
        lines += ["", described(found["answer_risk"])]
    if rows := list(_transition_rows(found)):
        head = ["Rule", "Tried on", "Questions", "+ class, %", "- class, %", "Unneeded, %"]
        lines += ["", *_table([*head, "Accuracy change, points", "The same, where +"], rows)]
    return "\n".join([*lines, *(f"\n{note}" for note in found["notes"]), ""])


def shown(interval: Interval, scale: float = 100, digits: int = 1) -> str:
    if interval is None:
        return "-"
    value, low, high = (f"{scale * interval[k]:,.{digits}f}" for k in ("value", "low", "high"))
    return value if low == high else f"{value} ({low} to {high})"


def _arm_rows(found: dict[str, Any]) -> Iterator[list[str]]:
    for arm in ARMS:
        own = found["arms"][arm]
        yield [arm, *(shown(own[name], *form) for name, (_, *form) in _COLUMNS.items())]


def _transition_rows(found: dict[str, Any]) -> Iterator[list[str]]:
    for rule, arms in found["transitions"].items():
        for arm, own in arms.items():
            if own:
                shares = (f"{100 * own[k]:.1f}" for k in ("positive", "negative", "unneeded"))
                changes = (shown(own[f"accuracy_change{k}"]) for k in ("", "_where_positive"))
                yield [_text(rule), arm, f"{own['questions']:,}", *shares, *changes]


def _table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(head, *rows, strict=True)]
    for row in (head, ["-" * width for width in widths], *rows):
        yield f"| {' | '.join(map(str.ljust, row, widths))} |"


def _text(name: str) -> str:
    """Names stay text."""
    return "`" + "".join(c if c.isprintable() and c not in "`|" else " " for c in name) + "`"
