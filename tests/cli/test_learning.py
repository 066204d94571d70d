import asyncio
import json
import random
import re
from datetime import UTC, datetime
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from hallucibot_guard.audit.labels import put_labels
from hallucibot_guard.audit.store import AuditStore
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.bundle import Profile
from hallucibot_training.learning.refit import refit
from hallucibot_training.learning.thresholds import Traffic, at_most
from hallucibot_training.metrics import auroc, sigmoid
from support.gateway import (
    BLOCK,
    EASY,
    KEY,
    OTHER_KEY,
    RISKY,
    chat,
    eventually,
    when_risky,
    write_config,
)
from support.records import scored

TEAMS = {"a": {"keys": KEY}, "b": {"keys": OTHER_KEY}}
SUBJECTS = ["France", "the moon", "Oviedo's 1931 cup side", "water", "the Ghurid dynasty", "a dog"]
FORMS = ["What is {}", "How old is {}", "Who first wrote of {}", "What was the exact size of {}"]


@pytest.fixture
def fill(tmp_path, upstream, scorer):
    """Stores 400 records, labelled wrong with the given chance."""

    def fill(chance):
        write_config(tmp_path, upstream, teams=TEAMS)
        store, dice = AuditStore("sqlite:///audit.db"), random.Random(1)
        texts = [
            f"{dice.choice(FORMS).format(dice.choice(SUBJECTS))} in {1600 + n}?" for n in range(400)
        ]
        store.write(entries := [scored(scorer, Question(text)) for text in texts])
        put_labels(store, {e["id"]: dice.random() < chance(e["risk"]) for e in entries}, "import")
        return store, entries

    return fill


def test_a_better_calibration_is_written_and_reloaded_for_that_team_and_model(fill, start, cli):
    fill(lambda risk: risk / 6)
    gateway = start(teams=TEAMS)

    def risk(key=KEY, model="m"):
        return float(gateway.post(chat(RISKY, model=model), key=key).headers["x-hallucibot-risk"])

    before = risk()
    assert cli("calibrate", "--from-audit", "--dry-run").code == 0
    assert not Path("calibration.json").exists()
    assert "The new fit is better" in cli("calibrate", "--from-audit").out
    eventually(lambda: gateway.lines("reloaded"))
    assert risk() < before / 2 and risk(OTHER_KEY) == risk(model="other") == before
    written = Path("calibration.json").read_bytes()
    assert "not clearly better" in cli("calibrate", "--from-audit").out
    assert Path("calibration.json").read_bytes() == written


def test_a_score_that_is_already_right_is_left_alone(fill, cli):
    fill(lambda risk: risk)
    assert "Nothing was written" in cli("calibrate", "--from-audit").err


def test_drift_is_told_only_when_traffic_has_changed(fill, start, cli, scorer):
    store, entries = fill(lambda risk: risk / 6)
    cli("calibrate", "--from-audit")
    gateway = start(teams=TEAMS)
    store.write([scored(scorer, Question(each["question"])) for each in entries])
    asyncio.run(gateway.services.watch_drift())
    assert gateway.services.drifts and not gateway.lines("drift")
    store.write([scored(scorer, Question(f"What is {n} plus 2?")) for n in range(600)])
    asyncio.run(gateway.services.watch_drift())
    assert gateway.lines("drift") and "warn drift" in cli("doctor").out


def test_tuning_meets_a_share_and_draws_it(fill, cli):
    _, entries = fill(lambda risk: risk)
    found = json.loads(cli("policy", "tune", "--escalate", "20%", "--json").out)
    assert sum(each["risk"] >= found["threshold"] for each in entries) == pytest.approx(80, abs=2)
    assert len(ElementTree.parse("tune.svg").findall(".//{*}polyline")) == 3
    impossible = cli("policy", "tune", "--max-wrong", "1%")
    assert impossible.code == 1 and "No threshold can be shown" in impossible.out


def test_the_guarantee_holds_over_many_samples():
    dice, broken, found = np.random.default_rng(0), 0, 0
    for _ in range(200):
        risks = dice.random(1000).round(4)
        wrong = (dice.random(1000) < 0.4 * risks).astype(float)
        if threshold := Traffic(risks, 1000, risks, wrong).for_error(0.1, 0.05):
            found, broken = found + 1, broken + (0.2 * threshold > 0.1)
    assert found > 100 and broken <= 10
    assert at_most(2, 10, 0.5) == pytest.approx(56 / 1024)


def test_the_guarantee_allows_for_answers_that_a_check_kept_from_the_labellers(
    tmp_path, upstream, scorer, cli
):
    write_config(tmp_path, upstream)
    store = AuditStore("sqlite:///audit.db")
    failed = {"action": "block", "verdicts": [{"by": "x", "attempt": 1, "verdict": "fail"}]}
    store.write(seen := [scored(scorer, Question(EASY)) for _ in range(300)])
    put_labels(store, {each["id"]: False for each in seen}, "import")
    assert cli("policy", "tune", "--max-wrong", "5%").code == 0

    store.write([scored(scorer, Question(EASY), status=400, **failed) for _ in range(100)])
    refused = cli("policy", "tune", "--max-wrong", "25%")
    assert refused.code == 1 and "withheld or replaced 100 answers" in refused.err
    assert cli("policy", "tune", "--max-wrong", "35%").code == 0


def test_tuning_does_not_mix_the_scores_of_two_bundles(fill, cli, scorer):
    store, _ = fill(lambda risk: risk)
    earlier = {"bundle_id": "earlier", "time": datetime(2020, 1, 1, tzinfo=UTC)}
    store.write([scored(scorer, Question(RISKY), **earlier) for _ in range(50)])
    result = cli("policy", "tune", "--share", "20%", "--json")
    assert json.loads(result.out)["requests"] == 400 and "Left out 50 records" in result.err


def test_no_error_rate_is_given_for_risks_that_no_label_reaches():
    risks = np.linspace(0, 1, 1000)
    traffic = Traffic(risks, 1000, risks[:500], np.zeros(500))
    assert traffic.at(0.5, 0.05).wrong == 0 and traffic.at(0.8, 0.05).bound is None


@pytest.mark.parametrize("seed", range(8))
def test_a_fit_never_ranks_worse(seed):
    """Only the level is off, so any new weights would be noise."""
    dice, prior = np.random.default_rng(seed), Profile(bias=0, weights={"a": 1})
    rows = [dict(zip("abcdefgh", row, strict=True)) for row in dice.normal(size=(2100, 8))]
    logits = np.array([row["a"] for row in rows])
    wrong = (dice.random(2100) < sigmoid(logits / 2 + 1)).astype(float)
    found = refit(rows[:100], wrong[:100], prior, prior)
    refitted = np.array([found.profile.logit(row) for row in rows[100:]])
    assert auroc(refitted, wrong[100:]) == pytest.approx(auroc(logits[100:], wrong[100:]))
    assert found.is_better and found.new["AUROC"] == found.old["AUROC"]


def test_outputs_are_weighed_anew_when_that_clearly_ranks_better():
    dice, prior = np.random.default_rng(0), Profile(bias=0, weights={"a": 1})
    rows = [dict(zip("ab", row, strict=True)) for row in dice.normal(size=(500, 2))]
    wrong = (dice.random(500) < sigmoid(np.array([2 * row["b"] for row in rows]))).astype(float)
    found = refit(rows, wrong, prior, prior)
    assert found.is_better and found.new["AUROC"] > 0.75 > found.old["AUROC"]


def test_many_more_blocks_need_consent(fill, tmp_path, upstream, cli):
    fill(lambda risk: 0.5 + risk / 2)
    write_config(tmp_path, upstream, when_risky(BLOCK), teams=TEAMS)
    result = cli("calibrate", "--from-audit")
    assert result.code == 1 and re.search(r"\npass +block +\d\d", result.out)
    assert not Path("calibration.json").exists()


def test_labels_of_what_a_check_let_through_do_not_lower_the_question_s_risk(fill, scorer, cli):
    store, _ = fill(lambda risk: risk / 6)
    failed = {"action": "block", "verdicts": [{"by": "x", "attempt": 1, "verdict": "fail"}]}
    store.write([scored(scorer, Question(RISKY), status=400, **failed) for _ in range(100)])
    result = cli("calibrate", "--from-audit")
    assert "400 more are of answers that a check had sifted" in result.out
    assert not Path("calibration.json").exists()


def test_a_calibration_file_of_the_first_format_still_applies(start, scorer):
    spread, prior = {"edges": [0], "shares": [0.5, 0.5]}, {"bias": 0, "weights": {"risk": 1}}
    fit = {"team": "a", "model": "m", "bundle_id": scorer.bundle_id, "time": "2026-01-01T00:00:00Z"}
    fit |= {"profile": {"bias": 0, "weights": {}}, "prior": prior, "traffic": spread}
    Path("calibration.json").write_text(json.dumps({"format_version": 1, "fits": [fit]}))
    assert float(start().post(chat(RISKY)).headers["x-hallucibot-risk"]) == 0.5
