import gzip
import json
import random

import numpy as np
import pytest

from hallucibot_guard.checks.sureness.model import bundled, facts_of, mentions_in
from hallucibot_guard.checks.sureness.words import Answered
from hallucibot_guard.wire.logprobs import Tokens
from hallucibot_training.confidence import picking, recipe
from hallucibot_training.confidence.refit import fit_answer_risk, refitted
from support.sureness import tokens

NAMES = ["Lima", "Oslo", "Quito", "Hanoi", "Accra", "Riga"]


def write(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress("".join(f"{json.dumps(row)}\n" for row in rows).encode()))


def main_fact(pairs, question, picker):
    given = Tokens.of(*zip(*pairs, strict=True))
    return facts_of(given, *mentions_in([Answered(given.text, question)], picker))[0]


def recorded(rng, split, model, is_reversed):
    """The less sure the answer, the more often it is wrong, or else the reverse."""
    chance = rng.uniform(0.02, 0.98)
    wrong = (rng.random() > chance) != is_reversed
    answer = {"model": model, "tokens": ["Lima"], "logprobs": [float(np.log(chance))]}
    answers = [answer | {"p_true": chance, "wrong": wrong}]
    return {"split": split, "question": "Which city?", "answers": answers}


def test_the_fit_learns_from_the_train_split_of_the_models_that_are_not_left_out(tmp_path):
    rng, kinds = random.Random(0), [("train", "m", False), *[("test", "m", True)] * 2]
    for name in ("triviaqa", "nq", "triviaqa_ptrue", "truthfulqa_ptrue"):
        own = kinds if "ptrue" in name else kinds + [("train", recipe.LEFT_OUT[0], True)] * 2
        rows = [recorded(rng, *kind) for kind in own for _ in range(100)]
        write(tmp_path / f"confidence/{name}.jsonl.gz", rows)
    model, _ = recipe.train(tmp_path, bundled().picker)
    sure, unsure = (main_fact([("Oslo", p)], "Which city?", model.picker) for p in (-0.05, -3))
    assert model.logit(sure) < -1 and model.logit(unsure) > 1
    assert model.judge.scale > 0.5 and model.judge_says["yes"] < 0 < model.judge_says["no"]


def test_the_picker_learns_where_the_gold_answer_stands(tmp_path):
    rows = [
        {
            "split": "train",
            "question": "Which city is it?",
            "answers": [gold],
            "outcomes": [{"outputs": [f"Not {other} at all, rather {gold} is the city.", gold]}],
        }
        for gold in NAMES
        for other in NAMES * 4
        if other != gold
    ]
    for name in (*picking.FILES, *picking.FILES_BY_COMPARISON):
        write(tmp_path / f"outcomes/{name}.jsonl.gz", rows)
    picker = picking.fit_picker(list(picking.marked_answers(tmp_path, "train")))
    said = tokens("Not Bern at all, rather Dakar is the city.")
    assert main_fact(said, "Which city is it?", picker).phrases == ["Dakar"]


def test_labels_give_back_the_slope_and_the_offset():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 1.5, 5000)
    wrong = rng.random(5000) < 1 / (1 + np.exp(1 - 0.5 * logits))
    fit = fit_answer_risk(1 / (1 + np.exp(-logits)), wrong)
    assert (fit.scale, fit.bias) == pytest.approx((0.5, -1), abs=0.08)


def test_labels_never_reverse_the_order_of_answers():
    risks, wrong = [0.0, 0.1, 0.9, 1.0] * 20, [True, True, False, False] * 20
    low, high = refitted([0.1, 0.9], fit_answer_risk(risks, wrong))
    assert 0.4 < low < high < 0.6
