"""Tuning, calibrating and replaying what the checks found of answers."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

from hallucibot_guard.audit.labels import put_labels
from hallucibot_guard.audit.store import AuditStore
from hallucibot_guard.question.types import Question
from support.checked import checking
from support.gateway import RISKY, chat, eventually, write_config
from support.records import entry
from support.sureness import tokens, weighed
from support.upstream import completion, replying

WARN, BLOCK = {"action": "warn"}, {"action": "block"}
STRONG = {"action": "escalate", "model": "strong"}
SURENESS = (-0.001, -0.01, -0.1, -0.4, -1, -2, -4, -8)


async def as_sure_as_asked(request):
    """The request's `seed` picks how sure the answer is. The strong model is always sure."""
    body = await request.json()
    if body["seed"] < 0:
        return await replying(completion("It was 20000."))(request)
    fact = SURENESS[body["seed"] if body["model"] == "m" else 0]
    return await replying(weighed(tokens("It was 20000.", ["20000"], fact=fact)))(request)


@pytest.fixture
def serve(start, upstream):
    def serve(seeds=range(8), mode="enforce", **check):
        upstream.script(as_sure_as_asked)
        gateway = start(checking("confidence", **check) | {"mode": mode, "shadow_sample": 1})
        for seed in seeds:
            gateway.post(chat(RISKY, seed=seed))
        eventually(lambda: len(gateway.lines()) == len(seeds))
        gateway.risks = [each["answer_risk"] for each in gateway.records()]
        return gateway

    return serve


@pytest.fixture
def replay(cli):
    def run(*flags, by="confidence", **check):
        Path("new.yaml").write_text(json.dumps(checking(by, **check)))
        result = cli("policy", "replay", "new.yaml", *flags)
        assert result.code == 0, result.err
        return [json.loads(line) for line in result.out.splitlines()] if flags else result.out

    return run


@pytest.mark.parametrize("mode", ["enforce", "shadow"])
def test_a_new_threshold_or_reaction_is_replayed(serve, replay, cli, mode):
    risks = serve(mode=mode, on_fail=WARN).risks
    failing = sum(risk >= 0.5 for risk in risks)
    assert 2 < failing < 7
    assert cli("policy", "replay", "policy.yaml").out == "0 of 8 decisions would change.\n"
    assert replay(on_fail=WARN | {"message": "Careful."}) == "0 of 8 decisions would change.\n"
    laxer = replay("--json", threshold=risks[-1], on_fail=WARN)
    assert [(each["reacted"], each["would_react"]) for each in laxer] == [(["warn"], [])] * (
        failing - 1
    )
    shown = replay(on_fail=BLOCK)
    assert f"{failing} of 8" in shown and "pass, then warn -> pass, then block" in shown
    assert "could not on 8." in replay(by="judge", on_fail=WARN)


def test_a_replayed_budget_does_what_the_gateway_would(serve, replay, cli):
    seeds = random.Random(0).choices(range(8), k=40)
    budgeted = {"at_most": 0.2, "on_fail": STRONG | {"otherwise": WARN}}
    gateway = serve(seeds)
    would = {each["id"]: each["would_react"][0] for each in replay("--json", **budgeted)}
    expected = [would.get(each["id"], "pass") for each in gateway.records()]
    live = [each["action"] for each in serve(seeds, **budgeted).records()[40:]]
    assert expected == live and 4 <= live.count("escalate") <= 8 and "warn" in live
    since = gateway.records()[44]["time"]
    assert cli("policy", "replay", "policy.yaml", "--since", since).out.startswith("0 of 36")


def test_an_answer_that_could_not_be_weighed_would_be_withheld_by_a_block(serve, replay):
    serve([-1], on_fail=WARN)
    assert replay("--json", on_fail=BLOCK)[0]["would_react"] == ["block"]


def weighed_as(score, second=None, **fields):
    def verdict(attempt, score):
        found = {"status": "checked", "verdict": "pass", "score": score, "raw_score": score}
        return {"by": "confidence", "attempt": attempt, **found}

    if second is None:
        return entry(**{"verdicts": [verdict(1, score)], "answer_risk": score} | fields)
    verdicts = [verdict(1, score) | {"acted": "escalate"}, verdict(2, second)]
    attempts = [{"model_used": "m"}, {"model_used": fields.setdefault("model_used", "strong")}]
    return entry(verdicts=verdicts, attempts=attempts, answer_risk=second, **fields)


@pytest.fixture
def label(tmp_path, upstream):
    write_config(tmp_path, upstream)
    store, dice = AuditStore("sqlite:///audit.db"), random.Random(0)

    def label(entries, chance):
        store.write(entries)
        put_labels(store, {each["id"]: dice.random() < chance(each) for each in entries}, "import")

    return label


def scores(count, low=0.0, high=1.0):
    return np.linspace(low, high, count + 2)[1:-1].round(4).tolist()


@pytest.mark.parametrize("on", ["answer_risk", "Confidence"])
def test_a_check_s_threshold_is_tuned(label, cli, on):
    label([weighed_as(score) for score in scores(1000)], lambda each: each["answer_risk"])
    found = json.loads(cli("policy", "tune", "--on", on, "--share", "30%", "--json").out)
    assert found["threshold"] == pytest.approx(0.7, abs=0.002)
    found = json.loads(cli("policy", "tune", "--on", on, "--max-wrong", "20%", "--json").out)
    assert 0.2 < found["threshold"] < 0.4
    assert "threshold: 0.7" in cli("policy", "tune", "--on", on, "--share", "30%").out


def test_a_label_of_the_second_answer_does_not_vouch_for_the_first(label, cli):
    label([weighed_as(score) for score in scores(300, 0, 0.3)], lambda _: 0)
    label([weighed_as(score, 0.01) for score in scores(700, 0.3, 1)], lambda _: 0)
    result = cli("policy", "tune", "--on", "answer_risk", "--max-wrong", "10%", "--json")
    found = json.loads(result.out)
    assert found["labels"] == {"import": 300} and found["threshold"] <= 0.3
    assert "withheld or replaced 700 answers" in result.err


def test_an_answer_with_a_sentence_left_out_is_not_the_one_that_was_scored(label, cli):
    cut = [weighed_as(0.9) for _ in range(50)]
    for each in cut:
        each["verdicts"][0] |= {"acted": "warn", "cut": True}
    label(cut, lambda _: 0)
    assert "needs labels" in cli("policy", "tune", "--on", "confidence", "--max-wrong", "50%").err


def test_retrieval_is_tuned_on_either_side(label, cli):
    entries = [entry(signals={"retrieval": {"search": score}}) for score in scores(1000)]
    label(entries, lambda each: each["signals"]["retrieval"]["search"] < 0.4)
    tune = ["policy", "tune", "--on", "retrieval"]
    assert "when: {retrieval: {at_least: 0.8" in cli(*tune, "--share", "20%").out
    found = json.loads(cli(*tune, "--below", "--max-wrong", "5%", "--json").out)
    assert 0.37 < found["threshold"] < 0.42 and found["flagged"] == pytest.approx(0.39, abs=0.02)
    when = {"retrieval": {"below": 0.1}}
    rules = [{"name": "r", "when": when, "retriever": "search", **BLOCK}]
    Path("p.yaml").write_text(json.dumps({"rules": rules}))
    assert "{below: 0.19" in cli(*tune, "p.yaml", "--rule", "r", "--share", "20%").out


def test_answers_that_got_passages_do_not_show_what_happens_without(label, cli):
    helped = {"decided": "escalate", "action": "escalate", "passage_ids": ["p"]}
    for low, high, fields in ((0, 0.5, {}), (0.5, 1, helped)):
        found = ({"retrieval": {"search": score}} for score in scores(300, low, high))
        label([entry(signals=each, **fields) for each in found], lambda _: 0)
    result = cli("policy", "tune", "--on", "retrieval", "--max-wrong", "10%", "--json")
    assert json.loads(result.out)["threshold"] <= 0.5


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--on", "answer-risk"], "did you mean 'answer_risk'"),
        (["--on", "grounding"], "none has 'grounding'"),
        (["--below"], "goes with --on retrieval"),
    ],
)
def test_a_score_that_cannot_be_tuned_is_named(label, cli, flags, cause):
    label([weighed_as(0.5)], lambda _: 0)
    result = cli("policy", "tune", "--share", "20%", *flags)
    assert result.code == 2 and cause in result.err


def test_a_fit_shows_its_changes_goes_live_for_its_model_and_is_undone(label, serve, cli):
    label([weighed_as(score) for score in scores(400)], lambda each: each["answer_risk"] / 5)
    gateway = serve(on_fail=WARN)
    before = gateway.risks[-1]

    def verdict(**fields):
        return gateway.record(gateway.post(chat(RISKY, seed=7, **fields)))["verdicts"][0]

    other = verdict(model="strong")["score"]
    refused = cli("calibrate", "--from-audit")
    assert refused.code == 1 and "--yes" in refused.err and "pass, then warn" in refused.out
    assert not Path("calibration.json").exists()
    assert "answer_risk by confidence: 400 labels" in cli("calibrate", "--from-audit", "--yes").out
    eventually(lambda: gateway.lines("reloaded"))
    found = verdict()
    assert found["raw_score"] == before > 0.5 > found["score"] and found["verdict"] == "pass"
    assert verdict(model="strong")["score"] == other
    assert len({each["calibration_id"] for each in gateway.records()[400:]}) == 1
    assert "not clearly better" in cli("calibrate", "--from-audit").out

    assert cli("calibrate", "--undo").code == 0
    eventually(lambda: len(gateway.lines("reloaded")) == 2)
    assert verdict()["score"] == before


def test_a_fit_counts_the_warnings_that_it_would_drop(label, serve, cli):
    label([weighed_as(s, decided=None) for s in scores(400)], lambda each: each["answer_risk"] / 5)
    warned = [each["action"] for each in serve(on_fail=WARN).records()].count("warn")
    shown = cli("calibrate", "--from-audit", "--dry-run").out
    assert f"a: {warned} of its last 8 decisions would change" in shown


def test_labels_of_second_answers_fit_only_second_answers(label, serve, cli):
    label([weighed_as(0.9, score) for score in scores(100)], lambda _: 0.9)
    assert "a on strong, answer_risk" in cli("calibrate", "--from-audit").out
    gateway = serve([], on_fail=STRONG)
    direct, escalated = (
        gateway.record(gateway.post(chat(RISKY, seed=7, model=model))) for model in ("strong", "m")
    )
    assert direct["answer_risk"] == escalated["verdicts"][1]["raw_score"] < 0.3
    assert escalated["answer_risk"] > 0.7


def test_verdicts_alone_fit_nothing(serve, cli):
    serve([*range(8)] * 5, on_fail=WARN)
    assert cli("calibrate", "--from-audit").code == cli("calibrate", "--undo").code == 2


def test_a_record_is_listed_shown_and_explained_with_its_answers_risks(start, upstream, cli):
    upstream.script(as_sure_as_asked)
    gateway = start(checking("confidence", on_fail=STRONG), audit={"answers": True})
    record = gateway.record(gateway.post(chat(RISKY, seed=7)))
    first, second = (each["answer_risk"] for each in record["attempts"])
    shown, explained = (
        cli(*each, record["id"]) for each in (["audit", "show"], ["policy", "explain", "--record"])
    )
    assert json.loads(shown.out)["answer_risk"] == second
    for words in (shown.err, explained.out):
        assert f"The first answer, by m, is {first:.0%} likely to be wrong" in words
        assert 'Most in doubt: "20000". The question was asked again.' in words
        assert f"The second answer, by strong, is {second:.0%} likely" in words
    assert f"About {round(100 * record['risk'])} in 100 answers" in explained.out
    listed = cli("audit", "list", "--min-answer-risk", second).out
    assert f" {second:.2f} " in listed and f"answer risk {first:g}" in listed
    assert cli("audit", "export", "--min-answer-risk", first).out == ""
    eventually(lambda: 'hallucibot_answer_risk_count{team="a"} 1' in gateway.metrics())


def test_a_record_without_text_is_explained_as_far_as_it_goes(start, upstream, cli):
    upstream.script(as_sure_as_asked)
    gateway = start(checking("confidence"), audit={"text": "none"})
    ours = gateway.post(chat(RISKY, seed=7)).headers["x-hallucibot-id"]
    out = cli("policy", "explain", "--record", ours).out
    assert "lacks the text" in out and "were not kept" in out and "20000" not in out


def test_a_question_s_reasons_are_measured(cli, scorer):
    asked = "Who was the third abbot of Quedlinburg's Wiperti monastery?"
    out = cli("policy", "explain", "strict", asked, "--model", "gpt-4o").out
    rest = scorer.predict(Question(asked.replace("abbot ", "")), "gpt-4o").risk
    assert f'The word "abbot" raises the risk. Without it: {rest:.2f}.' in out
    assert "'gpt-4o' is wrong less often than a typical LLM" in out


def test_an_answer_is_explained_from_a_reply_or_a_text(cli):
    Path("p.yaml").write_text(json.dumps(checking("confidence", on_fail=WARN)))
    reply = weighed(tokens("It was 20000.", ["20000"], fact=-6))
    Path("reply.json").write_text(json.dumps(reply), encoding="utf-8-sig")
    explain = ["policy", "explain", "p.yaml", RISKY]
    out = cli(*explain, "--reply", "reply.json").out
    assert 'Most in doubt: "20000"' in out and "What follows: warn." in out
    assert "gave no log-probabilities" in cli(*explain, "--answer", "It was 20000.").out
    Path("reply.json").write_text("data: [DONE]")
    assert "reply.json" in cli(*explain, "--reply", "reply.json").err
