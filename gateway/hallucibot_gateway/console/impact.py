"""What the guard caught, disturbed and cost. The log gives the counts, and labels the rates.

Answers fall into three groups: those acted on, those that would have been, and the rest. Each
group is estimated from its own labels, so labelling many flagged answers biases nothing.
"""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

from hallucibot_gateway.console.overview import Counts, Row, requests, sums, unseen
from hallucibot_guard.audit.kinds import Fate, Kind
from hallucibot_guard.audit.labels import ENOUGH, fair_sources
from hallucibot_guard.audit.review import Given
from hallucibot_guard.config.teams import Setup
from hallucibot_training.learning.thresholds import upper_bound

ERROR = 0.05


def figures(counts: Counts, labels: Sequence[Given], setup: Setup) -> Row:
    tallies, given = counts.guarded, Counter(each.source for each in labels)
    fair = fair_sources(given)
    known = [each for each in labels if _first(each) is not None]
    drawn = [each for each in known if each.source in fair]
    usable = drawn + [e for e in known if e.source == "flagged" and e.kind.fate != "passed"]
    groups = {
        fate: estimate(
            sum(each.requests for each in tallies if each.kind.fate == fate),
            [bool(_first(each)) for each in usable if each.kind.fate == fate],
        )
        for fate in get_args(Fate)
    }
    redone = [each for each in usable if each.kind.is_redone and each.first_wrong]
    return {
        "groups": groups,
        "second_answers": {"labels": len(redone), "right": sum(not e.wrong for e in redone)},
        "changed": requests(tallies, lambda kind: kind.is_changed),
        "refused": requests(tallies, lambda kind: "block" in kind.done and not kind.fate),
        "labels": given,
        "chosen_labels": sum(each.source in ("console", "feedback") for each in usable),
        "unused_labels": len(labels) - len(usable),
        "total": sums(tallies),
        "latency": counts.latency,
        "unseen": unseen(tallies, setup),
        "candidate": _candidate(counts, drawn),
    }


def estimate(answers: int, wrong: Sequence[bool]) -> Row:
    """How many of the answers are wrong. Clopper and Pearson's interval, within what the
    labels leave possible."""
    count, found = len(wrong), sum(wrong)
    row: Row = {"answers": answers, "labels": count, "needed": min(ENOUGH, answers), "wrong": None}
    if count and count >= row["needed"]:
        low = 1 - upper_bound(count - found, count, ERROR / 2)
        shares = low, found / count, upper_bound(found, count, ERROR / 2)
        most = found + max(answers - count, 0)
        row["wrong"] = [min(max(round(share * answers), found), most) for share in shares]
    return row


def _first(label: Given) -> bool | None:
    """Whether the first answer was wrong. A client never saw one that was blocked."""
    if not label.kind.fate or (label.source == "feedback" and "block" in label.kind.done):
        return None
    return label.first_wrong if label.kind.is_redone else label.wrong


def _candidate(counts: Counts, drawn: Sequence[Given]) -> Row | None:
    def pair(kind: Kind) -> tuple[str | None, str | None] | None:
        """Where the baseline acted, `decided` is not what the team's policy chose."""
        is_bound = kind.rule_from == "baseline" and (kind.decided != "pass" or kind.is_changed)
        return (kind.decided, kind.candidate) if kind.candidate and not is_bound else None

    pairs = Counter[tuple[str | None, str | None]]()
    for each in counts.guarded:
        if found := pair(each.kind):
            pairs[found] += each.requests
    changes = [
        {"in_force": found[0], "candidate": found[1], "requests": count}
        | estimate(
            sum(t.requests for t in counts.guarded if t.kind.fate and pair(t.kind) == found),
            [bool(_first(each)) for each in drawn if pair(each.kind) == found],
        )
        for found, count in pairs.most_common()
    ]
    return {"requests": pairs.total(), "decisions": changes} if pairs else None
