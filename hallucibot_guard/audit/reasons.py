"""What a record's checks found of its answers, in plain words."""

from collections.abc import Iterator, Mapping
from typing import Any

from hallucibot_guard.audit.record import VerdictRow, answering_model
from hallucibot_guard.tools.text import shorten

MAX_QUOTED = 3
_FOLLOWED = {
    "warn": "A warning was added.",
    "block": "It was withheld.",
    "escalate": "The question was asked again.",
    "repair": "The model was asked to correct it.",
}


def answer_reasons(entry: Mapping[str, Any]) -> Iterator[str]:
    verdicts = entry["verdicts"] or []
    has_two = any(verdict["attempt"] > 1 for verdict in verdicts)
    for verdict in verdicts:
        place = ("first " if verdict["attempt"] == 1 else "second ") * has_two
        model = answering_model(entry, verdict["attempt"]) if entry["attempts"] else ""
        subject = f"The {place}answer" + (f", by {model}," if model else "")
        yield " ".join(_sentences(subject, verdict))
    if verdicts and entry["note"]:
        yield f"The guard noted that {entry['note']}."


def _sentences(subject: str, verdict: VerdictRow) -> Iterator[str]:
    check, score, raw = (
        f"the check by {verdict['by']}",
        verdict.get("score"),
        verdict.get("raw_score"),
    )
    if score is None:
        yield f"{subject} has no verdict from {check}: {verdict.get('reason') or 'it is pending'}."
    else:
        fails, threshold = verdict["verdict"] == "fail", verdict.get("threshold")
        found = f"scores {score:.2f}" if raw is None else f"is {score:.0%} likely to be wrong"
        limit = f" (threshold {threshold:g})" if threshold else ""
        yield f"{subject} {found}, and {'fails' if fails else 'passes'} {check}{limit}."
        if raw not in (None, score):
            yield f"The team's own labels moved that from {raw:.0%}."
        if fails and (doubted := verdict.get("doubted")):
            yield _doubts(doubted)
            placed = (each for each in doubted[:MAX_QUOTED] if each.get("reason"))
            yield from (f"At {d.get('pointer') or 'the whole'}: {d['reason']}." for d in placed)
    if acted := verdict.get("acted"):
        yield _FOLLOWED.get(acted, f"The reaction '{acted}' followed.")


def _doubts(doubted: list[dict[str, Any]]) -> str:
    worst = sorted(doubted, key=lambda each: -(each.get("score") or 0))[:MAX_QUOTED]
    if quotes := [f'"{shorten(each["text"], 120)}"' for each in worst if each.get("text")]:
        return f"Most in doubt: {', '.join(quotes)}."
    return "The words in doubt were not kept: see audit.answers."
