"""Records as JSON Lines, or as CSV that a spreadsheet cannot run."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.labels import with_labels
from hallucibot_guard.audit.record import FIELDS, latest
from hallucibot_guard.audit.store import AuditStore

BOM = "\ufeff"
LABEL_FIELDS = ("label", "first_label", "feedback_label", "label_source", "label_time")
_WORDS = {True: "wrong", False: "right", None: None}
# Also after a semicolon, tab or line break, where a spreadsheet of another locale starts a cell.
_FORMULA = re.compile(
    r"""\A(?=[\t\r]|[\s"\ufeff]*+[-=+@\uff1d\uff0b\uff0d\uff20])"""
    r"""|(?<=[;\t\r\n])(?=[ "]{0,20}+(?:[=+@]|-\S))"""
)


def why(entry: Entry) -> str:
    """What led to the action, in a line."""
    reasons = []
    if entry["rule"]:
        risk = "" if entry["risk"] is None else f", risk {entry['risk']:g}"
        threshold = f" ({entry['threshold']})" if entry["threshold"] else ""
        whose = "the baseline's " * (entry["rule_from"] == "baseline")
        reasons.append(f"{whose}rule {entry['rule']}{threshold}{risk}")
    for verdict in entry["verdicts"] or []:
        if verdict["verdict"] == "fail" or (
            "acted" in verdict and verdict in latest(entry["verdicts"])
        ):
            found = "failed" if verdict["verdict"] else f"was not made: {verdict.get('reason')}"
            if verdict["verdict"] and "raw_score" in verdict:
                found += f", answer risk {verdict['score']:g}"
            reasons.append(f"the check by {verdict['by']} {found}")
    return "; ".join(filter(None, [*reasons, entry["note"], entry["error"]]))


def labelled_entries(store: AuditStore, entries: Iterable[Entry]) -> Iterator[Entry]:
    """A record that has a label gains the fields of `LABEL_FIELDS`."""
    for entry, label in with_labels(store, entries):
        if label:
            words = (_WORDS[label[name]] for name in ("wrong", "first_wrong", "feedback_wrong"))
            values = (*words, label["source"], label["time"])
            entry = Entry(entry | dict(zip(LABEL_FIELDS, values, strict=True)))
        yield entry


def json_lines(entries: Iterable[Entry]) -> Iterator[str]:
    return (f"{json.dumps(entry)}\n" for entry in entries)


def csv_lines(entries: Iterable[Entry]) -> Iterator[str]:
    line = io.StringIO()
    writer = csv.writer(line, quoting=csv.QUOTE_ALL)
    rows: Iterable[list[Any]] = (
        [*(entry[name] for name in FIELDS), why(entry), *map(entry.get, LABEL_FIELDS)]
        for entry in entries
    )
    for row in chain([[*FIELDS, "why", *LABEL_FIELDS]], rows):
        writer.writerow(map(_cell, row))
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def _cell(value: object) -> object:
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False) if value else ""
    return _FORMULA.sub("'", value) if isinstance(value, str) else value
