"""The files that a simulation leaves: outcome rows to train on, and its report."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hallucibot_guard.tools.rows import numbered_rows
from hallucibot_training.files import write_whole
from hallucibot_training.outcomes import MAX_BYTES
from hallucibot_training.simulate.item import Item
from hallucibot_training.simulate.report import as_markdown, build_report
from hallucibot_training.simulate.settings import Settings
from hallucibot_training.simulate.trial import Trial

Row = dict[str, Any]


def write_results(folder: Path, trials: Sequence[Trial], settings: Settings) -> dict[str, Any]:
    files: dict[str, list[Trial]] = defaultdict(list)
    for trial in trials:
        name = f"{trial.item.dataset}.{trial.item.scenario}.{settings.model}"
        files[re.sub(r"[^\w.-]+", "_", name)[:200]].append(trial)
    for name, own in files.items():
        _update(folder / "outcomes" / f"{name}.jsonl", own, settings.model)
    report = build_report(trials, settings)
    write_whole(folder / "report.json", f"{json.dumps(report, indent=2)}\n")
    write_whole(folder / "report.md", as_markdown(report))
    return report


def _update(path: Path, trials: Sequence[Trial], model: str) -> None:
    """What earlier runs found for other questions, or by the other strategy, stays."""
    stored = numbered_rows(path, limit=MAX_BYTES) if path.exists() else ()
    rows = {_identity(row): row for _, row in stored}
    for trial in trials:
        if outcome := trial.outcome(model):
            row = _row(trial.item)
            earlier = rows.get(_identity(row), {}).get("outcomes", [])
            kept = {o.get("source"): o for o in (*earlier, outcome)}
            rows[_identity(row)] = row | {"outcomes": list(kept.values())}
    if rows:
        write_whole(path, "".join(f"{json.dumps(row)}\n" for row in rows.values()))


def _row(item: Item) -> Row:
    return {
        "split": item.split,
        "dataset": item.dataset,
        "scenario": item.scenario,
        "question": item.question,
        "context": item.context,
        "choices": list(item.choices) or None,
        "answers": list(item.answers),
    }


def _identity(row: Row) -> str:
    return json.dumps([row.get(name) for name in ("question", "context", "choices")])
