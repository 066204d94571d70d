import json
from pathlib import Path

import pytest

from support.toy import outcome_rows, write_rows

MARKUP = "<script>$x^$"


@pytest.fixture
def evaluate(cli):
    rows = outcome_rows({"comet": {"m": 10}, "island": {"m": 0}, "reef": {"m": 0}}, 100)
    write_rows(Path("data/outcomes/toy.jsonl"), rows)
    others = outcome_rows({"moon": {"m": 10}, "bay": {"m": 0}}, 10)
    write_rows(Path("data/outcomes/other.jsonl"), [row | {"dataset": MARKUP} for row in others])

    def run(*flags):
        assert cli("evaluate", "--data", "data", *flags).code == 0
        return json.loads(Path("runs/evaluation/evaluation.json").read_text())

    return run


def test_the_model_always_stands_beside_the_baselines(evaluate):
    report = evaluate()
    models = {model["name"]: model for model in report["models"]}
    assert list(models) == ["bundled", "Flag everything", "Length", "Scenario alone", "TF-IDF"]
    assert report["questions"] == 64 and models["TF-IDF"]["auroc_pooled"] == 1
    assert models["Length"]["auroc_pooled"] == models["Scenario alone"]["auroc_pooled"] == 0.5
    everything = models["Flag everything"]["any_wrong"]
    assert (everything["recall"], everything["f1"]) == (1, round(2 * 22 / (22 + 64), 4))
    page = Path("runs/evaluation/evaluation.html").read_text()
    assert page.count("data:image/svg+xml") == 3 and "<script>" not in page


def test_baselines_do_not_see_a_dataset_that_the_model_did_not(evaluate):
    report = evaluate("--unseen", MARKUP)
    assert report["questions"] == 20 and report["models"][-1]["auroc_pooled"] == 0.5
