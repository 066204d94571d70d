"""A record's verdicts, summed up. docs/checks.md describes their fields."""

from collections.abc import Sequence
from typing import Any

Verdict = dict[str, Any]
_GRAVEST_FIRST = ("fail", "error", "pending", "skipped", "pass")
NOT_SAMPLED = "it was not sampled"


def latest(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Those on the answer that the client got."""
    if not verdicts:
        return []
    attempt = max(verdict["attempt"] for verdict in verdicts)
    return [verdict for verdict in verdicts if verdict["attempt"] == attempt]


def overall(verdicts: Sequence[Verdict]) -> str | None:
    """A check that broke is `error` here, so that nobody takes it for a verdict of `fail`."""
    if not (own := latest(verdicts)):
        return None
    sampled = [verdict for verdict in own if verdict.get("reason") != NOT_SAMPLED] or own
    found = {each["verdict"] or each["status"].replace("failed", "error") for each in sampled}
    return next((name for name in _GRAVEST_FIRST if name in found), None)


def doubted_texts(verdicts: Sequence[Verdict]) -> list[str]:
    failed = [verdict for verdict in latest(verdicts) if verdict["verdict"] == "fail"]
    return [doubt["text"] for verdict in failed for doubt in verdict["doubted"]]


def without_text(verdict: Verdict) -> Verdict:
    if "doubted" not in verdict:
        return verdict
    return {**verdict, "doubted": [{**doubt, "text": None} for doubt in verdict["doubted"]]}
