import json
from pathlib import Path

import pytest
from aiohttp import web

from support.quiz import asked
from support.sureness import weighed

SINGLE = ("--strategy", "single")


def unsure_when_wrong(body):
    return weighed([("Lyon", -4.0)] if "0" in asked(body) else [("Paris", -0.01)])


def test_answers_are_weighed_and_the_ranking_is_reported(simulate, upstream):
    result = simulate(*SINGLE, questions=4, answer=unsure_when_wrong)
    assert "answer_risk ranks 24 answers with an AUROC of 1.000" in result.out
    for outcome in (row["outcomes"][0] for row in result.rows):
        assert [risk > 0.5 for risk in outcome["answer_risks"]] == [bool(outcome["wrong"])] * 6
    assert "| all | SINGLE | 24 | 100.0 | 100.0 |" in Path("sim/report.md").read_text()
    assert simulate(*SINGLE, questions=4).rows == result.rows and len(upstream.requests) == 24


@pytest.mark.parametrize(("status", "said"), [(400, "No."), (403, "No."), (500, "No logprobs.")])
def test_an_endpoint_that_refuses_them_is_asked_once(simulate, upstream, status, said):
    def answer(body):
        refusal = web.json_response({"error": {"message": said}}, status=status)
        return refusal if "logprobs" in body else "Paris"

    result = simulate(*SINGLE, "--concurrency", 1, answer=answer)
    assert result.code == 0 and "no answer_risk" in result.err and len(upstream.requests) == 13


def test_replies_that_were_stored_without_them_are_not_bought_again(simulate, upstream):
    first = simulate(*SINGLE, "--extra-body", json.dumps({"logprobs": None}))
    assert not any("logprobs" in seen.json for seen in upstream.requests)
    assert simulate(*SINGLE).rows == first.rows and len(upstream.requests) == 12
