"""What a simulation found, and the files that it leaves: outcome rows to train on, and a report.

The measures are those of the paper's Appendix D, and the four cases those of its Table 19.
"""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from hallucibot_guard.tools.rows import numbered_rows
from hallucibot_training.files import write_whole
from hallucibot_training.metrics import ranking
from hallucibot_training.outcomes import MAX_BYTES
from hallucibot_training.simulate.grading import VERDICTS
from hallucibot_training.simulate.item import Item
from hallucibot_training.simulate.journal import FORMAT_VERSION
from hallucibot_training.simulate.settings import Settings
from hallucibot_training.simulate.trial import QUALITIES, Trial

_TABLES = {
    "Accuracy, %": ("questions", "base", "mode", "lower", "upper", "difficulty"),
    "Agreement, %": ("complete", "certainty", "gibbs_m2", "fleiss_kappa", "cronbach_alpha"),
    "The original against the mode, %": ("consensus", "dissent", "corrective", "erroneous"),
    "Answers": (*VERDICTS, "cut_short"),
    "The answer's risk, %": ("weighed", "auroc", "caught_at_30", "mean_risk", "wrong_share"),
    "Perturbations": QUALITIES,
}
Row = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Ratings:
    """One question. Both lists have None for an agent that was neither right nor wrong."""

    marks: Sequence[bool | None]
    categories: Sequence[int | None]
    allowed: int
    """How many different answers there could be: the paper's k."""

    @property
    def graded(self) -> list[bool]:
        return [mark for mark in self.marks if mark is not None]

    @property
    def counts(self) -> Counter[int]:
        return Counter(category for category in self.categories if category is not None)

    @property
    def mode_is_right(self) -> bool:
        """A tie goes to the answer that came first."""
        return bool(self.marks[self.categories.index(self.counts.most_common(1)[0][0])])

    @property
    def shares(self) -> list[float]:
        return [count / self.counts.total() for count in self.counts.values()]

    @property
    def states(self) -> int:
        return max(self.allowed, len(self.counts), 2)


def measures(questions: Sequence[Ratings]) -> dict[str, float | None]:
    """None stands for a measure that these ratings leave undefined."""
    graded = [q for q in questions if q.graded]
    based = [(bool(q.marks[0]), q.mode_is_right) for q in graded if q.marks[0] is not None]
    several = [q for q in graded if len(q.graded) > 1]
    complete = [q for q in several if None not in q.marks]
    return {
        "questions": len(graded),
        "complete": len(complete),
        "base": _mean(base for base, _ in based),
        "mode": _mean(q.mode_is_right for q in graded),
        "lower": _mean(all(q.graded) for q in graded),
        "upper": _mean(any(q.graded) for q in graded),
        "difficulty": _mean(sum(q.graded) / len(q.graded) for q in graded),
        "certainty": _mean(1 + sum(p * math.log(p, q.states) for p in q.shares) for q in several),
        "gibbs_m2": _mean(_gibbs(q) for q in several),
        "fleiss_kappa": fleiss_kappa([q.counts for q in complete]),
        "cronbach_alpha": cronbach_alpha([q.graded for q in complete]),
        "consensus": _mean(base and mode for base, mode in based),
        "dissent": _mean(base and not mode for base, mode in based),
        "corrective": _mean(mode and not base for base, mode in based),
        "erroneous": _mean(not base and not mode for base, mode in based),
    }


def _gibbs(question: Ratings) -> float:
    return 1 - question.states / (question.states - 1) * (1 - sum(p * p for p in question.shares))


def fleiss_kappa(counts: Sequence[Counter[int]]) -> float | None:
    totals: Counter[int] = Counter()
    for question in counts:
        totals.update(question)
    if len(totals) < 2:
        return None
    raters = counts[0].total()
    pairs = [sum(f * (f - 1) for f in question.values()) for question in counts]
    observed = sum(pairs) / (len(counts) * raters * (raters - 1))
    chance = sum((total / totals.total()) ** 2 for total in totals.values())
    return (observed - chance) / (1 - chance)


def cronbach_alpha(marks: Sequence[Sequence[bool]]) -> float | None:
    """As in the paper, the questions are the test's items and the agents sit the test."""
    table = np.array(marks, dtype=float)
    if len(table) < 2 or not table.sum(0).var():
        return None
    return float(len(table) / (len(table) - 1) * (1 - table.var(1).sum() / table.sum(0).var()))


def _mean(values: Iterable[float]) -> float | None:
    found = list(values)
    return sum(found) / len(found) if found else None


def build_report(trials: Sequence[Trial], settings: Settings) -> dict[str, Any]:
    groups: dict[tuple[int, str, str], list[Trial]] = defaultdict(list)
    datasets = Counter(
        scenario for scenario, _ in {(t.item.scenario, t.item.dataset) for t in trials}
    )
    for trial in trials:
        item = trial.item
        names = ["all", item.scenario]
        names += [f"{item.dataset}.{item.scenario}"] if datasets[item.scenario] > 1 else []
        for level, name in enumerate(names):
            groups[level, name, trial.strategy].append(trial)
    order = sorted(groups, key=lambda key: (*key[:2], key[2] == "multi"))
    return {
        "format_version": FORMAT_VERSION,
        "settings": asdict(settings),
        "groups": [{"group": key[1], "strategy": key[2], **_figures(groups[key])} for key in order],
    }


def _figures(trials: Sequence[Trial]) -> dict[str, Any]:
    ratings = [Ratings(t.marks, t.categories, len(t.item.choices or t.answers)) for t in trials]
    answers = [answer for trial in trials for answer in trial.answers]
    verdicts = Counter(answer.verdict for answer in answers)
    qualities = Counter(quality for trial in trials for quality in trial.qualities)
    return {
        **{name: value and round(value, 4) for name, value in measures(ratings).items()},
        **{verdict: verdicts[verdict] for verdict in VERDICTS},
        "cut_short": sum(answer.cut_short for answer in answers),
        **ranking(
            [(a.risk, a.verdict == "wrong") for a in answers if a.verdict in ("right", "wrong")]
        ),
        **{quality: qualities[quality] for quality in QUALITIES if qualities},
    }


def as_markdown(report: Mapping[str, Any]) -> str:
    lines = [f"# Simulation of {_escaped(report['settings']['model'])}"]
    for title, names in _TABLES.items():
        groups = [group for group in report["groups"] if names[0] in group]
        if groups:
            lines += ["", f"## {title}", "", _row(["group", "strategy", *names])]
            lines.append("|---" * (len(names) + 2) + "|")
            lines += [
                _row([g["group"], g["strategy"].upper(), *(_cell(g[name]) for name in names)])
                for g in groups
            ]
    return "\n".join(lines) + "\n"


def _cell(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,}" if isinstance(value, int) else f"{100 * value:.1f}"


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(_escaped, cells))} |"


def _escaped(text: str) -> str:
    return re.sub(r"[\\|<>\[\]`*]", r"\\\g<0>", " ".join(text.split()))


def write_results(
    folder: Path, trials: Sequence[Trial], settings: Settings, endpoint: str
) -> dict[str, Any]:
    files: dict[str, list[Trial]] = defaultdict(list)
    for trial in trials:
        name = f"{trial.item.dataset}.{trial.item.scenario}.{settings.model}"
        files[re.sub(r"[^\w.-]+", "_", name)[:200]].append(trial)
    for name, own in files.items():
        _update(folder / "outcomes" / f"{name}.jsonl", own, settings.model, endpoint)
    report = build_report(trials, settings)
    write_whole(folder / "report.json", f"{json.dumps(report, indent=2)}\n")
    write_whole(folder / "report.md", as_markdown(report))
    return report


def _update(path: Path, trials: Sequence[Trial], model: str, endpoint: str) -> None:
    """What earlier runs found for other questions, or by the other strategy, stays, unless
    they asked another endpoint: one name must not stand for two LLMs."""
    stored = numbered_rows(path, limit=MAX_BYTES) if path.exists() else ()
    rows = {_identity(row): row for _, row in stored if row.get("endpoint", endpoint) == endpoint}
    for trial in trials:
        if outcome := trial.outcome(model):
            row = _outcome_row(trial.item)
            earlier = rows.get(_identity(row), {}).get("outcomes", [])
            kept = {o.get("source"): o for o in (*earlier, outcome)}
            rows[_identity(row)] = row | {"outcomes": list(kept.values())}
    if rows:
        lines = (json.dumps(row | {"endpoint": endpoint}) for row in rows.values())
        write_whole(path, "".join(f"{line}\n" for line in lines))


def _outcome_row(item: Item) -> Row:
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
