"""Whether answers were right, as a person or a grader said. Our own verdicts are never labels."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict, Field, model_validator

from hallucibot_guard.audit.entry import Entry, as_label, timestamp
from hallucibot_guard.audit.record import latest
from hallucibot_guard.audit.store import BATCH, AuditStore, Filter
from hallucibot_guard.audit.tables import insert_into, labels, records

Source = Literal["feedback", "import", "console"]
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


def put_labels(store: AuditStore, wrong_by_id: Mapping[str, bool], source: Source) -> None:
    """All or none. A record's latest label stands."""
    now = timestamp(datetime.now(UTC))
    rows = [{"id": i, "wrong": w, "source": source, "time": now} for i, w in wrong_by_id.items()]
    with store.transaction() as connection:
        insert = insert_into(labels, connection.dialect)
        changed = {name: insert.excluded[name] for name in ("wrong", "source", "time")}
        connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_=changed), rows)


def labels_of(store: AuditStore, ids: Sequence[str]) -> dict[str, dict[str, Any]]:
    with store.transaction() as connection:
        rows = connection.execute(labels.select().where(labels.c.id.in_(ids))).mappings()
        return {row["id"]: dict(row) for row in rows}


def judged(store: AuditStore, where: Filter) -> Iterator[Labelled]:
    """A label is of the record's last answer, and counts if anybody could read that."""
    found = store.search(where, also=sa.exists().where(labels.c.id == records.c.id))
    while batch := list(islice(found, BATCH)):
        given = labels_of(store, [entry["id"] for entry in batch])
        for entry in filter(_could_be_read, batch):
            if label := given.get(entry["id"]):
                yield Labelled(entry, label["wrong"], label["source"], entry["model_used"] or "")


def labelled(store: AuditStore, where: Filter) -> Iterator[Labelled]:
    """Only first answers to the question as it was scored: not rewritten, and given no passages."""
    found = judged(store, where)
    return (each for each in found if not (was_helped(each.entry) or was_redone(each.entry)))


def was_withheld(entry: Entry) -> bool:
    """Whether a check kept the first answer from the user, or a part of it."""
    return was_redone(entry) or _last_was_withheld(entry)


def was_redone(entry: Entry) -> bool:
    return any(verdict["attempt"] > 1 for verdict in entry["verdicts"] or [])


def was_helped(entry: Entry) -> bool:
    """Whether the question went to the LLM in other words, or with passages."""
    was_rewritten = entry["decided"] == "rewrite" and any(
        not candidate["refused"] for candidate in entry["candidates"]
    )
    had_passages = entry["decided"] != "pass" and entry["passage_ids"] and entry["mode"] != "shadow"
    return bool(was_rewritten or had_passages)


def _last_was_withheld(entry: Entry) -> bool:
    """A plugin's reaction may have put any text in its place."""
    return any(
        entry["action"] == "block" or each.get("cut") or each.get("acted", "warn") != "warn"
        for each in latest(entry["verdicts"] or [])
    )


def _could_be_read(entry: Entry) -> bool:
    if _last_was_withheld(entry):
        return bool(entry["answer"])
    return bool(entry["model_used"] or entry["upstream"]) and entry["status"] == 200
