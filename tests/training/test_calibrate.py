import json
import subprocess
import sys
from pathlib import Path

import pytest

from support.toy import outcome_rows, write_rows


def risk(cli, model, bundle):
    flags = ["--model", model, "--bundle", bundle, "--json"]
    return json.loads(cli("score", "Who found comet 7?", *flags).out)["risk"]


def test_a_new_model_gets_its_own_level_and_the_others_keep_theirs(cli):
    data = write_rows(Path("rows.jsonl"), outcome_rows({"comet": {"Weak": 9, "strong": 1}}))
    assert cli("calibrate", "--data", data, "--model", "weak", "--out", "one").code == 0
    flags = ["--model", "strong", "--bundle", "one", "--out", "two"]
    assert "on 200 questions" in cli("calibrate", "--data", data, *flags).out
    assert risk(cli, "WEAK", "two") == pytest.approx(0.9, abs=0.05)
    assert risk(cli, "vendor/strong", "two") == pytest.approx(0.1, abs=0.05)
    for other in ("gpt-4o", "unknown"):
        assert risk(cli, other, "two") == risk(cli, other, "one")


def test_a_spreadsheet_of_marks_is_enough_and_torch_is_not_loaded():
    rows = [f"Who found comet {n}?;{'Yes' if n % 4 else 'no'}" for n in range(80)]
    Path("marks.csv").write_text("\r\n".join(["Question;Wrong", *rows]), encoding="utf-8-sig")
    without = "import sys; sys.modules.update(torch=None, sklearn=None, tqdm=None, scipy=None)"
    code = f"{without}; from hallucibot_gateway.cli import main; main()"
    command = [sys.executable, "-c", code, "calibrate", "--data", "marks.csv", "--model", "ours"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert float(lines[2].split()[-1]) == pytest.approx(0.75, abs=0.05)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (outcome_rows({"comet": {"other": 1}}), "Its models include: other"),
        ([{"question": "Who?", "wrong": 3}], "rows.jsonl:1: outcomes[0]: wrong is 3"),
        ([{"question": "Who?"}], "needs 'wrong'"),
    ],
)
def test_unusable_outcomes_write_nothing(cli, rows, expected):
    result = cli("calibrate", "--data", write_rows(Path("rows.jsonl"), rows), "--model", "ours")
    assert result.code == 2 and expected in result.err and not Path("runs").exists()
