"""The two answers side by side, and the tally. Answers are shown as text, never as markup."""

import re
from collections.abc import Iterator, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from hallucibot_gateway.demo.comparison import Comparison, Result
from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.tools.text import shorten

SIDES = ("Without the guard", "With the guard")
_COLOURS = {"right": "green", "wrong": "red"}
_NEXT = {"warn": "a warning", "block": "withheld", "repair": "sent back for repair"}


def heading() -> Table:
    return _beside(*(Text(side, "bold underline") for side in SIDES))


def side_by_side(compared: Comparison) -> Table:
    steps = Text("\n".join(shorten(step, 200) for step in _steps(compared.record)), "dim")
    return _beside(_answer(compared.unguarded), _answer(compared.guarded) + "\n" + steps)


def tally(compared: Sequence[Comparison]) -> Table:
    without = _counts([each.unguarded for each in compared])
    guarded = _counts([each.guarded for each in compared])
    table = Table(f"{len(compared)} questions", *SIDES, box=box.SIMPLE_HEAD)
    for column in table.columns[1:]:
        column.justify = "right"
    for name in without:
        table.add_row(name, f"{without[name]:,}", f"{guarded[name]:,}")
    moved = sum(each.record["model_used"] not in (None, each.record["model"]) for each in compared)
    table.add_row("Answers from a stronger model", "0", str(moved))
    return table


def _counts(results: Sequence[Result]) -> dict[str, int]:
    delivered = [each.grade for each in results if not each.stopped]
    stopped = [each.grade for each in results if each.stopped]
    return {
        "Wrong, with no warning": delivered.count("wrong"),
        "Right": delivered.count("right"),
        "Declined by the model": delivered.count("declined"),
        "Warned or withheld": len(stopped),
        "  of those, right after all": stopped.count("right"),
        "Tokens": sum(each.tokens for each in results),
    }


def _beside(left: Text, right: Text) -> Table:
    table = Table.grid(padding=(0, 0, 0, 3), pad_edge=True, expand=True)
    table.add_column(ratio=2, overflow="fold")
    table.add_column(ratio=3, overflow="fold")
    table.add_row(left, right)
    return table


def _answer(result: Result) -> Text:
    label = result.stopped or result.grade
    style = f"bold {_COLOURS.get(label, 'yellow')}"
    return Text.assemble((label.upper(), style), " ", shorten(result.text, 400))


def _steps(record: Entry) -> Iterator[str]:
    """What the guard did, as its audit record tells it."""
    attempts = record["attempts"] or [record]
    if record["passage_ids"]:
        yield f"> added {', '.join(record['passage_ids'])}"
    for verdict in record["verdicts"]:
        found = f"no verdict, as {verdict.get('reason')}"
        if verdict["verdict"]:
            against = " against those passages" if record["passage_ids"] else ""
            found = f"risk {verdict['score']:.2f}{against}"
        if verdict["verdict"] == "fail" and verdict["doubted"]:
            found += f', doubts "{verdict["doubted"][0]["text"]}"'
        following = _NEXT.get(verdict.get("acted"), verdict.get("acted") or "left alone")
        if following == "escalate":
            following = f"asked {attempts[-1]['model_used'].rpartition('/')[2]}"
        yield f"> {found}: {following}"
    yield from (f"> {note}" for note in re.findall("not asked again[^;]*", record["note"] or ""))
    if not record["verdicts"]:
        yield f"> {record['action']}, with no check"
    if record["error"]:
        yield f"> failed: {record['error']}"
