"""Whether answers were right, as a person or a grader said. Our own verdicts are never labels."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict, Field, model_validator

from hallucibot_guard.audit.entry import Entry, as_label, timestamp
from hallucibot_guard.audit.kinds import was_helped
from hallucibot_guard.audit.record import latest
from hallucibot_guard.audit.store import BATCH, AuditStore, Filter
from hallucibot_guard.audit.tables import insert_into, labels, records

Source = Literal["feedback", "import", "console", "random", "flagged"]
"""The last two are the review queue's: drawn from all answers, or from those that were flagged."""
ENOUGH = 30
_IS_WRONG = {"wrong": True, "incorrect": True, "right": False, "correct": False}
_IS_TRUE = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class GivenLabel(BaseModel):
    """An id, with one of `label` (right or wrong), `wrong` and `correct`."""

    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, coerce_numbers_to_str=True)

    id: str = Field(min_length=1, max_length=1000)
    wrong: bool
    label: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _any_spelling(cls, row: Any) -> Any:
        if not isinstance(row, dict):
            return row
        said = set()
        for name, words in (("label", _IS_WRONG), ("wrong", _IS_TRUE), ("correct", _IS_TRUE)):
            if row.get(name) is not None:
                if (value := words.get(str(row[name]).strip().lower())) is None:
                    expected = "right or wrong" if name == "label" else "true or false"
                    raise ValueError(f"{name}: expected {expected}")
                said.add(value != (name == "correct"))
        if len(said) != 1:
            raise ValueError(
                "it says both right and wrong" if said else "needs a 'label': right or wrong"
            )
        return {"id": row.get("id") or row.get("completion_id") or "", "wrong": said.pop()}


@dataclass(frozen=True, slots=True)
class Labelled:
    entry: Entry
    wrong: bool
    source: str
    model: str
    """The one whose answer was judged."""
    first_wrong: bool | None = None


def records_named(store: AuditStore, reference: str, team: str | None) -> list[str]:
    """Up to two whose id or completion id this is."""
    name = as_label(reference)
    query = sa.select(records.c.id).where(
        (records.c.id == name) | (records.c.completion_id == name)
    )
    if team is not None:
        # Through an expression, so that the planner takes the narrower indexes.
        query = query.where(records.c.team.concat("") == team)
    with store.transaction() as connection:
        return list(connection.scalars(query.limit(2)))


def put_labels(
    store: AuditStore,
    wrong_by_id: Mapping[str, bool],
    source: Source,
    first_wrong: bool | None = None,
) -> set[str]:
    """All or none. The latest label stands, but a client's feedback replaces only feedback.

    Returns the ids whose label stayed for that reason. The feedback is kept beside it.
    `first_wrong` is of an answer that was asked again; `wrong` is of the second.
    """
    is_feedback, now = source == "feedback", timestamp(datetime.now(UTC))
    same = {"source": source, "time": now, "first_wrong": first_wrong}
    rows = [
        {"id": record_id, "wrong": wrong, "feedback_wrong": wrong if is_feedback else None, **same}
        for record_id, wrong in wrong_by_id.items()
    ]
    with store.transaction() as connection:
        insert, c = insert_into(labels, connection.dialect), labels.c
        new = insert.excluded
        if is_feedback:
            changed = {
                name: sa.case((c.source == source, new[name]), else_=c[name])
                for name in ("wrong", "time")
            } | {"feedback_wrong": new.wrong}
        else:
            # A record stays in the random sample when a reviewer thinks again.
            kept = sa.case((c.source == "random", c.source), else_=new.source)
            first = sa.func.coalesce(new.first_wrong, c.first_wrong)
            changed = {"wrong": new.wrong, "time": new.time, "source": kept, "first_wrong": first}
        connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_=changed), rows)
        stayed = sa.select(c.id).where(c.id.in_(wrong_by_id), c.source != source)
        return set(connection.scalars(stayed)) if is_feedback else set()


def remove_label(store: AuditStore, record_id: str) -> bool:
    """Whether there was one. A client's feedback that it had overruled stands again."""
    c = labels.c
    overruled = labels.update().where(c.source != "feedback", c.feedback_wrong.is_not(None))
    restoring = overruled.values(source="feedback", wrong=c.feedback_wrong, first_wrong=None)
    with store.transaction() as connection:
        changes = (each.where(c.id == record_id) for each in (restoring, labels.delete()))
        return any(connection.execute(change).rowcount for change in changes)


def fair_sources(counts: Mapping[str, int]) -> tuple[Source, ...]:
    """Those whose labels may stand for all answers, given how many there are from each.

    The queue's flagged answers never do. What people chose to label serves only until there is a
    random sample.
    """
    if counts.get("random", 0) >= ENOUGH:
        return "random", "import"
    return "random", "import", "console", "feedback"


def with_labels(
    store: AuditStore, entries: Iterable[Entry]
) -> Iterator[tuple[Entry, dict[str, Any] | None]]:
    found = iter(entries)
    while batch := list(islice(found, BATCH)):
        given = labels_of(store, [entry["id"] for entry in batch])
        yield from ((entry, given.get(entry["id"])) for entry in batch)


def labels_of(store: AuditStore, ids: Sequence[str]) -> dict[str, dict[str, Any]]:
    with store.transaction() as connection:
        rows = connection.execute(labels.select().where(labels.c.id.in_(ids))).mappings()
        return {row["id"]: dict(row) for row in rows}


def judged(store: AuditStore, where: Filter) -> Iterator[Labelled]:
    return judged_among(store, store.search(replace(where, label="any")))


def judged_among(store: AuditStore, entries: Iterable[Entry]) -> Iterator[Labelled]:
    """A label is of the record's last answer, and counts if anybody could read that."""
    for entry, label in with_labels(store, filter(_could_be_read, entries)):
        if label:
            model = entry["model_used"] or ""
            yield Labelled(entry, label["wrong"], label["source"], model, label["first_wrong"])


def labelled(store: AuditStore, where: Filter) -> Iterator[Labelled]:
    """Only first answers to the question as it was scored: not rewritten, and given no passages."""
    found = judged(store, where)
    return (each for each in found if not (was_helped(each.entry) or was_redone(each.entry)))


def was_withheld(entry: Entry) -> bool:
    """Whether a check kept the first answer from the user, or a part of it."""
    return was_redone(entry) or _last_was_withheld(entry)


def was_redone(entry: Entry) -> bool:
    return any(verdict["attempt"] > 1 for verdict in entry["verdicts"] or [])


def _last_was_withheld(entry: Entry) -> bool:
    """A plugin's reaction may have put any text in its place."""
    return any(
        entry["action"] == "block" or each.get("cut") or each.get("acted", "warn") != "warn"
        for each in latest(entry["verdicts"] or [])
    )


def _could_be_read(entry: Entry) -> bool:
    if _last_was_withheld(entry):
        return bool(entry["answer"] or any(call["arguments"] for call in entry["calls"] or ()))
    return bool(entry["model_used"] or entry["upstream"]) and entry["status"] == 200
