"""Train the model that `by: confidence` and `by: judge` use.

Usage: python -m hallucibot_training.confidence.recipe DATA [OUT.json]

Only the train split is fitted on. The val split helps to choose the features.
"""

import json
import math
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hallucibot_guard.checks.sureness.model import (
    FEATURES,
    MODEL,
    Model,
    Picker,
    facts_of,
    mentions_in,
)
from hallucibot_guard.checks.sureness.words import Answered
from hallucibot_guard.errors import UncheckableError
from hallucibot_guard.risk.bundle import Platt
from hallucibot_guard.wire.logprobs import Tokens
from hallucibot_training.confidence import picking
from hallucibot_training.confidence.recorded import WITH_A_JUDGE, WITH_TOKENS, Recorded, read
from hallucibot_training.metrics import Floats, auroc, fit_logistic, fit_platt, rounded

LEFT_OUT = ("qwen2-72b-instruct", "phi-3.5-mini-instruct")
"""No fit sees their log-probabilities, so that they can stand for a user's own model."""
TRUSTED = "triviaqa"
"""Its labels set the level of risk. Those of NQ call many acceptable answers wrong."""
MOST_FEATURES, LEAST_GAIN = 5, 0.001


@dataclass(frozen=True, slots=True)
class Table:
    features: dict[str, Floats]
    wrong: Floats
    dataset: NDArray[np.str_]
    model: NDArray[np.str_]
    is_train: NDArray[np.bool_]

    @classmethod
    def of(cls, answers: Sequence[Recorded], picker: Picker) -> "Table":
        """The labels are about the main fact, so the others are not fitted on."""
        rows, kept = [], []
        for each in answers:
            tokens = Tokens.of([piece for piece, _ in each.tokens], [p for _, p in each.tokens])
            (mentions,) = mentions_in([Answered(tokens.text, each.question)], picker)
            with suppress(UncheckableError):
                for main in facts_of(tokens, mentions)[:1]:
                    rows.append({name: of(main, main.weighed) for name, of in FEATURES.items()})
                    kept.append(each)
        return cls(
            {name: np.array([row[name] for row in rows]) for name in rows[0]},
            np.array([each.wrong for each in kept], float),
            np.array([each.dataset for each in kept]),
            np.array([each.model for each in kept]),
            np.array([each.split == "train" for each in kept]),
        )

    def fit(self, names: Sequence[str], datasets: Sequence[str]) -> dict[str, float]:
        """A weight for each feature, and a level for each dataset."""
        rows = self.is_train & np.isin(self.dataset, datasets)
        columns = [*(self.features[name] for name in names), *(self.dataset == d for d in datasets)]
        none, slight = np.zeros(len(columns)), np.ones(len(columns))
        found = fit_logistic(np.column_stack(columns)[rows], self.wrong[rows], none, slight)
        return dict(zip([*names, *datasets], map(float, found.round(4)), strict=True))

    def on_datasets_left_out(self, names: Sequence[str]) -> float:
        """The mean AUROC within a dataset and a model, of a fit that never saw that dataset."""
        means = []
        for dataset in WITH_TOKENS:
            weights = self.fit(names, [other for other in WITH_TOKENS if other != dataset])
            scores = np.sum([weights[name] * self.features[name] for name in names], 0)
            groups = ((self.dataset == dataset) & (self.model == m) for m in np.unique(self.model))
            means.append(np.mean([auroc(scores[g], self.wrong[g]) for g in groups if g.any()]))
        return float(np.mean(means))


def choose_features(table: Table) -> dict[str, float]:
    """One at a time, each with the AUROC that it reached. Some help only together, so the list is
    cut afterwards, where more no longer pay."""
    chosen: dict[str, float] = {}
    while len(chosen) < MOST_FEATURES:
        others = table.features.keys() - chosen.keys()
        best, name = max((table.on_datasets_left_out([*chosen, name]), name) for name in others)
        chosen[name] = best
    last = np.argmax([best - LEAST_GAIN * n for n, best in enumerate(chosen.values())])
    return dict(list(chosen.items())[: last + 1])


def fit_judge(answers: Sequence[Recorded]) -> tuple[Platt, dict[str, float]]:
    yes = np.array([each.p_true for each in answers], float).clip(1e-7, 1 - 1e-7)
    wrong = np.array([each.wrong for each in answers], float)
    shares = {"yes": wrong[yes > 0.5].mean(), "no": wrong[yes <= 0.5].mean()}
    says = {word: round(math.log(share / (1 - share)), 4) for word, share in shares.items()}
    return fit_platt(np.log((1 - yes) / yes), wrong), says


def train(data: Path, picker: Picker) -> tuple[Model, dict[str, float]]:
    answers = (each for name in WITH_TOKENS for each in read(data, name))
    table = Table.of([a for a in answers if a.split != "test" and a.model not in LEFT_OUT], picker)
    chosen = choose_features(table)
    fitted = table.fit([*chosen], WITH_TOKENS)
    judged = [each for name in WITH_A_JUDGE for each in read(data, name) if each.split == "train"]
    judge, says = fit_judge(judged)
    rows = table.is_train & (table.dataset == TRUSTED)
    logits = np.sum([fitted[name] * table.features[name] for name in chosen], 0)
    level = fit_platt(logits[rows], table.wrong[rows])
    weights = {name: round(level.scale * fitted[name], 4) for name in chosen}
    model = Model(picker=picker, weights=weights, bias=level.bias, judge=judge, judge_says=says)
    return model, chosen


def main(data: Path, out: Path = MODEL) -> None:
    picker = picking.fit_picker(list(picking.marked_answers(data, "train")))
    model, chosen = train(data, picker)
    out.write_text(model.model_dump_json() + "\n", "utf-8")
    found = picking.found_share(picker, list(picking.marked_answers(data, "val")))
    print(json.dumps(rounded({"picked words": found, "AUROC on datasets left out": chosen})))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
