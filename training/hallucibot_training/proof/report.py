"""The four arms, with intervals from resampling the questions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hallucibot_training.metrics import Floats
from hallucibot_training.proof.trial import Result, Trial

ARMS = ("no guard", "policy", "random", "everything")
MEASURES = ("wrong", "refused", "extra_tokens", "latency_ms", "changed")
DRAWS = 1000


def summary(trials: Sequence[Trial]) -> dict[str, Any]:
    """`random` is the mean over all random choices of the policy's size, and so adds no noise."""
    rules = list(trials[0].under)
    chosen = np.array([[trial.chosen == rule for rule in rules] for trial in trials], float)
    plain = np.array([_row(trial.plain, trial) for trial in trials])
    # Question, rule, measure: what the rule's action adds.
    effects = np.array([[_row(t.under[r], t) for r in rules] for t in trials]) - plain[:, None]
    policy = np.einsum("qr,qrm->qm", chosen, effects)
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
        "transitions": {
            rule: {
                "policy": _transitions([t for t in trials if t.chosen == rule], rule),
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
