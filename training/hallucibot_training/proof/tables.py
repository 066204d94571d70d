"""A policy's evaluation as Markdown."""

from collections.abc import Iterator, Sequence
from typing import Any

from hallucibot_training.proof.report import ARMS

Interval = dict[str, float] | None
_COLUMNS = {
    "changed": ("Changed, %", 100, 0),
    "wrong": ("Wrong, %", 100, 1),
    "refused": ("Refused, %", 100, 1),
    "removed": ("Wrong removed, points", 100, 1),
    "extra_tokens": ("Extra tokens", 1, 0),
    "latency_ms": ("Latency, ms", 1, 0),
}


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
