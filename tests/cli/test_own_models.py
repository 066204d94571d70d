"""What the commands do with a scorer or a checker that a team has made."""

import json
from pathlib import Path

import pytest

from hallucibot_guard.context.checker import BUNDLED, MANIFEST
from hallucibot_training.checker.rows import read_datasets, training_part
from support.toy import outcome_rows, write_rows


def own_checker(**changes):
    (folder := Path("own")).mkdir()
    for name in ("model.onnx", "tokenizer.json"):
        (folder / name).symlink_to(BUNDLED / name)
    manifest = json.loads((BUNDLED / MANIFEST).read_text())
    (folder / MANIFEST).write_text(json.dumps(manifest | changes))


def test_score_uses_the_configs_bundle_and_needs_none_of_its_keys(cli):
    def risk(*flags):
        printed = cli("score", "Who found comet 7?", "--model", "m", "--json", *flags).out
        return json.loads(printed)["risk"]

    data = write_rows(Path("rows.jsonl"), outcome_rows({"comet": {"m": 9}}))
    cli("calibrate", "--data", data, "--model", "m")
    bundled, calibrated = risk(), risk("--bundle", "runs/calibrated")
    Path("hallucibot.yaml").write_text("scorer: {bundle: runs/calibrated}\nadmin_key: ${UNSET}")
    assert risk() == calibrated != bundled


def test_verify_uses_the_configs_checker_unless_another_is_named(cli):
    own_checker(bias=20)
    Path("hallucibot.yaml").write_text("checker: {model: own}")
    claim = ("verify", "The box is red.", "--source", "The box is red.", "--json")
    assert json.loads(cli(*claim).out)["verdict"] == "fail"
    assert json.loads(cli(*claim, "--checker", "bundled").out)["verdict"] == "pass"


@pytest.mark.parametrize("tests", [0, 2])
def test_a_checker_is_not_measured_on_the_rows_that_trained_it(cli, tests):
    rows = [f"Box {n} is red.,Box {n} is red.,{n % 2},{'test' * (n < tests)}\n" for n in range(12)]
    Path("data").mkdir()
    for name in ("seen", "new"):
        Path(f"data/{name}.csv").write_text("source,claim,inconsistent,split\n" + "".join(rows))
    own_checker(figures={"stages": [{"data": {"seen": 9}}]})
    assert cli("evaluate", "--task", "consistency", "--data", "data", "--checker", "own").code == 0
    figures = json.loads(Path("runs/evaluation/consistency.json").read_text())
    held_out = len(training_part(read_datasets(Path("data"))["seen"])[1])
    assert 0 < held_out < 10
    assert (figures["seen"]["rows"], figures["new"]["rows"]) == (tests or held_out, tests or 12)
