"""What a simulation found, as data and as Markdown."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from hallucibot_training.simulate.grading import VERDICTS
from hallucibot_training.simulate.journal import FORMAT_VERSION
from hallucibot_training.simulate.measures import Ratings, measures
from hallucibot_training.simulate.perturbations import QUALITIES
from hallucibot_training.simulate.settings import Settings
from hallucibot_training.simulate.trial import Trial

_TABLES = {
    "Accuracy, %": ("questions", "base", "mode", "lower", "upper", "difficulty"),
    "Agreement, %": ("complete", "certainty", "gibbs_m2", "fleiss_kappa", "cronbach_alpha"),
    "The original against the mode, %": ("consensus", "dissent", "corrective", "erroneous"),
    "Answers": (*VERDICTS, "cut_short"),
    "Perturbations": QUALITIES,
}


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
