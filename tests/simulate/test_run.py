import asyncio
import itertools
import json
import subprocess
import sys
import time
from email.utils import formatdate
from pathlib import Path

import pytest
from aiohttp import web

from hallucibot_training.simulate.caller import retry_after
from support.quiz import asked, quiz_master
from support.upstream import completion, replying


def in_turn(*replies):
    cycle = itertools.cycle(replies)
    return lambda body: reply() if callable(reply := next(cycle)) else reply


def failure(status, code=None, message="No.", **headers):
    error = {"error": {"code": code, "message": message}}
    return lambda: web.json_response(error, status=status, headers=headers)


def test_one_call_rewords_and_six_answer_with_the_papers_settings(simulate, upstream, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-team")
    monkeypatch.setenv("OPENAI_BASE_URL", upstream.url)
    result = simulate(questions=1)
    first, *answers = (seen.json for seen in upstream.requests)
    assert result.code == 0 and "in 5 very different ways" in asked(first)
    assert len({asked(body) for body in answers}) == len({b["seed"] for b in answers}) == 6
    assert {(b["temperature"], b["top_p"], b["max_tokens"]) for b in answers} == {(1, 0.95, 800)}
    assert upstream.requests[0].headers["authorization"] == "Bearer sk-team"
    assert all("sk-team" not in path.read_text() for path in Path("sim").rglob("*.*"))


def test_single_asks_the_same_words_and_shares_its_first_answer_with_multi(simulate, upstream):
    simulate("--strategy", "single", questions=1)
    assert [asked(seen.json) for seen in upstream.requests] == [
        asked(upstream.requests[0].json)
    ] * 6
    (row,) = simulate("--strategy", "multi", questions=1).rows
    assert len(upstream.requests) == 6 + 1 + 5
    assert [o["source"] for o in row["outcomes"]] == ["simulate-single", "simulate-multi"]


def test_labels_follow_from_the_answers(simulate):
    (row,) = simulate(questions=1, answer=in_turn("Paris", "It is Paris.", "Rome")).rows
    labels = {
        key: row["outcomes"][0][key] for key in ("rate", "any_wrong", "disagreement", "class")
    }
    assert labels == {"rate": 0.3333, "any_wrong": True, "disagreement": True, "class": 2}


def test_one_wrong_answer_in_other_words_is_no_disagreement(simulate):
    (row,) = simulate(questions=1, answer=in_turn("Rome", "The city is Rome.")).rows
    assert (row["outcomes"][0]["class"], row["outcomes"][0]["disagreement"]) == (6, False)


def test_refusals_filters_and_errors_are_not_wrong(simulate):
    replies = in_turn(
        "Paris",
        "I'm sorry, but I can't help with that.",
        completion(None, refusal="No."),
        failure(400, "content_filter"),
        failure(400, "context_length_exceeded", "Too long."),
        "",
    )
    result = simulate(questions=1, answer=replies)
    outcome = result.rows[0]["outcomes"][0]
    assert (outcome["n"], outcome["wrong"], outcome["abstained"]) == (3, 0, 2)
    assert result.code == 1 and "1 calls failed" in result.err and "Too long." in result.err
    group = json.loads(Path("sim/report.json").read_text())["groups"][0]
    assert [group[name] for name in ("filtered", "empty", "error", "lower")] == [1, 1, 1, 1.0]


def test_a_judge_grades_and_is_paid_once(simulate, upstream):
    def answer(body):
        if body["model"] != "marker":
            return "The capital of France"
        return "RIGHT" if "Reply: The capital" in asked(body) else "WRONG"

    result = simulate("--judge", "marker", questions=1, answer=answer)
    assert result.rows[0]["outcomes"][0]["verdicts"] == ["right"] * 6
    assert [seen.json["model"] for seen in upstream.requests].count("marker") == 1


def test_all_workers_wait_for_retry_after(simulate):
    times = []

    def answer(body):
        times.append(time.monotonic())
        return failure(429, **{"retry-after": "1"})() if len(times) == 1 else "Paris"

    result = simulate("--strategy", "single", "--concurrency", "2", answer=answer)
    assert result.code == 0 and len(times) == 13
    assert sum(moment < times[0] + 1 for moment in times) <= 3


def test_retry_after_has_three_forms():
    assert retry_after({"retry-after-ms": "250", "retry-after": "9"}) == 0.25
    assert 28 < retry_after({"retry-after": formatdate(time.time() + 30, usegmt=True)}) <= 30
    assert retry_after({"retry-after": "soon"}) == retry_after({"retry-after": "nan"}) == 0


@pytest.mark.parametrize(
    ("status", "code"), [(401, None), (404, None), (429, "insufficient_quota")]
)
def test_a_fault_that_no_retry_mends_stops_the_run(simulate, upstream, monkeypatch, status, code):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-team")
    monkeypatch.setenv("OPENAI_BASE_URL", upstream.url)
    upstream.script(replying({"error": {"code": code, "message": "Not sk-team."}}, status))
    result = simulate("--concurrency", "1", questions=20)
    assert result.code == 1 and f"HTTP {status}: Not ***." in result.err
    assert len(upstream.requests) == 1


def test_the_newer_name_of_the_token_limit_is_used_when_asked_for(simulate, upstream):
    refusal = failure(400, message="Use 'max_completion_tokens' instead.")
    flags = ["--strategy", "single", "--extra-body", '{"top_p": null}']
    result = simulate(*flags, answer=lambda body: refusal() if "max_tokens" in body else "Paris")
    sent = upstream.requests[-1].json
    assert result.code == 0 and sent["max_completion_tokens"] == 800 and "top_p" not in sent


def test_the_estimate_spends_nothing_and_counts_the_calls(simulate, upstream):
    assert "3 questions, 36 calls" in simulate("--estimate", "--strategy", "both", questions=3).out
    assert not upstream.requests and not Path("sim").exists()
    simulate("--strategy", "both", questions=3)
    assert len(upstream.requests) == 36
    assert " 0 calls" in simulate("--estimate", "--strategy", "both", questions=3).out


def test_the_budget_holds_across_workers_and_runs(simulate, upstream):
    costly = completion("Paris") | {"usage": {"total_tokens": 50}}
    flags = ["--strategy", "single", "--max-tokens", "30", "--budget", "1000"]
    for _ in range(2):
        result = simulate(*flags, questions=10, answer=lambda body: costly)
        assert result.code == 1 and "Raise --budget" in result.err
        assert 900 <= 50 * len(upstream.requests) <= 1000 and len(result.rows) == 3
    assert len(simulate(*flags[:-1], "9000", questions=10).rows) == 10
    assert len(upstream.requests) == 60


def test_calls_run_side_by_side_up_to_the_limit(simulate, upstream):
    running, most = [], []

    async def slow(request):
        running.append(request)
        most.append(len(running))
        await asyncio.sleep(0.03)
        running.pop()
        return await quiz_master()(request)

    upstream.script(slow)
    assert simulate("--concurrency", "4", questions=5).code == 0 and max(most) == 4


def test_shards_divide_the_work_and_join_for_nothing(simulate, upstream):
    for number in (1, 2, 3):
        assert simulate("--shard", f"{number}/3", questions=9).code == 0
    assert len(upstream.requests) == 63
    assert len(simulate(questions=9).rows) == 9 and len(upstream.requests) == 63


def test_a_killed_run_resumes_without_paying_again(simulate, upstream):
    simulate("--estimate", questions=6)
    answered = itertools.count()

    async def stalling(request):
        await asyncio.sleep(60 * (next(answered) >= 20))
        return await quiz_master()(request)

    upstream.script(stalling)
    flags = f"--model m --base-url {upstream.url} --input quiz.csv --out sim --concurrency 1"
    command = [Path(sys.executable).with_name("hallucibot"), "simulate", *flags.split()]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as process:
        while len(upstream.requests) < 21 and process.poll() is None:
            time.sleep(0.02)
        process.kill()
    with Path("sim/calls.jsonl").open("a") as journal:
        journal.write('{"format_version": 1, "key": "cut sh')
    upstream.script(quiz_master())
    assert len(simulate(questions=6).rows) == 6 and len(upstream.requests) == 42 + 1
    assert simulate(questions=6).code == 0 and len(upstream.requests) == 42 + 1


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--shard", "0/2"], "expected i/n"),
        (["--dataset", "trivia"], "did you mean 'triviaqa'"),
        (["--dataset", "mmlu:extractive"], "has no scenario"),
        (["--dataset", "mmlu=quiz.csv"], "quiz.csv:2: mmlu needs the field 'choices'"),
        (["--extra-body", "[]"], "expected a JSON object"),
        (["--base-url", "localhost"], "--base-url: expected a URL"),
        (["--api-key-env", "NOT_SET_ANYWHERE"], "no variable"),
    ],
)
def test_bad_flags_name_their_cause_before_any_call(simulate, upstream, flags, expected):
    result = simulate(*flags)
    assert (result.code, expected in result.err, upstream.requests) == (2, True, [])
