import json

import pytest

from support.gateway import write_config
from support.sureness import is_for_the_judge, weighed
from support.upstream import completion, replying

CITIES = ("Lima", "Oslo", "Rome", "Bern", "Riga", "Kyiv", "Doha", "Baku", "Suva", "Apia")
TO_STRONG = {"action": "escalate", "model": "gpt-4o"}


def policy(tmp_path, step, **when):
    rules = [{"name": "r", "when": when or {"question_matches": "hard"}, **step}]
    (tmp_path / "p.yaml").write_text(json.dumps({"mode": "shadow", "rules": rules}))
    return tmp_path / "p.yaml"


def question(number):
    kind = "old" if number % 4 else "hard"
    return f"Who founded the {kind} club of {CITIES[number % 10]} {number}?"


def figures(tmp_path, measure="wrong"):
    found = json.loads((tmp_path / "runs/evaluation/policy.json").read_text())
    return found, [arm[measure]["value"] for arm in found["arms"].values()]


@pytest.fixture
def records(tmp_path):
    """Only hard questions gain from the strong model, or from a passage. A lenient judge has
    graded the weak model alone."""
    rows = []
    for number in range(40):
        weak = {"model": "gpt-4o-mini", "source": "a", "wrong": int(number % 4 < 2)}
        strong = {"model": "gpt-4o-2024-08-06", "source": "a", "wrong": int(number % 4 == 1)}
        row = {"question": question(number), "split": "test", "dataset": "d"}
        rows.append({**row, "outcomes": [{**weak, "source": "b", "wrong": 0}, weak, strong]})
        passage = question(number) if number % 4 == 0 else "Nothing."
        rows.append({**row, "context": passage, "outcomes": [{**strong, "model": "gpt-4o-mini"}]})
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return ["--data", tmp_path / "rows.jsonl", "--model", "gpt-4o-mini"]


def test_a_stronger_model_is_measured_against_chance(cli, tmp_path, records):
    result = cli("evaluate", "--policy", policy(tmp_path, TO_STRONG), *records)
    found, wrong = figures(tmp_path)
    assert wrong == [0.5, 0.25, 0.4375, 0.25]
    assert found["lift"]["low"] < found["lift"]["value"] == 4 < found["lift"]["high"]
    assert "| everything" in result.out


def test_retrieval_is_measured_on_pairs_with_and_without_a_passage(cli, tmp_path, records):
    step = {"action": "escalate", "retriever": "default"}
    cli("evaluate", "--policy", policy(tmp_path, step, retrieval={"at_least": 0.5}), *records)
    found, tokens = figures(tmp_path, "extra_tokens")
    assert found["chosen"] == {"r": 10} and found["arms"]["policy"]["wrong"]["value"] == 0.25
    assert 0 == tokens[0] < tokens[1] < tokens[3]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ({"action": "rewrite"}, "Evaluate it live"),
        ({"action": "pass"}, "no rule that acts"),
        ({**TO_STRONG, "model": "gpt-4p"}, "did you mean 'gpt-4o'"),
    ],
)
def test_what_records_cannot_show_is_refused(cli, tmp_path, records, step, cause):
    result = cli("evaluate", "--policy", policy(tmp_path, step), *records)
    assert result.code == 2 and cause in result.err


@pytest.fixture
def live(tmp_path, upstream):
    """The weak model is wrong on hard questions, unless they say "Which person"."""

    async def answer(request):
        body = await request.json()
        asked = body["messages"][-1]["content"]
        misses = "hard" in asked and "Which" not in asked and body["model"] == "m"
        return await replying(completion("Bob" if misses else "Ann"))(request)

    async def rewrite(request):
        asked = (await request.json())["messages"][-1]["content"]
        return await replying(completion(asked.replace("Who", "Which person")))(request)

    upstream.script(answer, rewriter=rewrite)
    rows = "".join(f"{question(number)},Ann\n" for number in range(20))
    (tmp_path / "quiz.csv").write_text(f"question,answer\n{rows}")
    write_config(tmp_path, upstream)
    return ["--input", tmp_path / "quiz.csv", "--model", "m"]


def test_a_rewrite_is_judged_by_real_answers_and_resumes(cli, tmp_path, upstream, live):
    arguments = ["evaluate", "--policy", policy(tmp_path, {"action": "rewrite", "min_gain": -1})]
    assert cli(*arguments, *live).code == 0
    found, wrong = figures(tmp_path)
    assert wrong == [0.25, 0, 0.1875, 0] and figures(tmp_path, "extra_tokens")[1] == [
        0,
        1.75,
        1.75,
        7,
    ]
    assert found["transitions"]["r"]["policy"]["accuracy_change"]["value"] == 1
    calls = len(upstream.requests)
    cli(*arguments, *live)
    assert len(upstream.requests) == calls and figures(tmp_path)[1] == wrong


def test_a_block_counts_as_a_refusal(cli, tmp_path, live):
    cli("evaluate", "--policy", policy(tmp_path, {"action": "block"}), *live)
    assert figures(tmp_path)[1] == [0.25, 0, 0.1875, 0]
    assert figures(tmp_path, "refused")[1] == [0, 0.25, 0.25, 1]


def test_a_check_can_have_a_question_answered_again(cli, tmp_path, live):
    check = {"by": "citations", "on_unchecked": TO_STRONG}
    cli("evaluate", "--policy", policy(tmp_path, {"action": "pass", "check": check}), *live)
    assert figures(tmp_path)[1] == [0.25, 0, 0.1875, 0]


def test_a_failed_call_is_no_wrong_answer(cli, tmp_path, upstream, live):
    upstream.script(replying({"error": {"message": "Bad key"}}, 401))
    result = cli("evaluate", "--policy", policy(tmp_path, TO_STRONG), *live)
    assert result.code == 1 and "Bad key" in result.err


CASCADE = {"by": "confidence", "on_fail": TO_STRONG | {"otherwise": {"action": "warn"}}}


def weighing(tmp_path, **check):
    return policy(tmp_path, {"action": "pass", "check": CASCADE | check}, model="*")


@pytest.fixture
def weighed_live(live, upstream):
    """The weak model is unsure of just the answers that it gets wrong."""

    async def answer(request):
        body = await request.json()
        asked = body["messages"][-1]["content"]
        if is_for_the_judge(body):
            top = [("No" if "Bob" in asked else "Yes", -0.001), ("Maybe", -9)]
            return await replying(weighed(top[:1], top))(request)
        misses = "hard" in asked and body["model"] == "m"
        said = [("Bob", -6.0)] if misses else [("Ann", -0.001)]
        return await replying(weighed(said) if body.get("logprobs") else completion(said[0][0]))(
            request
        )

    upstream.script(answer)
    return live


@pytest.mark.parametrize("by", ["confidence", "judge", "auto"])
def test_weighing_is_measured_against_asking_again_by_chance(cli, tmp_path, weighed_live, by):
    arguments = ["evaluate", "--policy", weighing(tmp_path, by=by), *weighed_live]
    result = cli(*arguments)
    found, wrong = figures(tmp_path)
    assert wrong == [0.25, 0, 0.1875, 0] and found["chosen"] == {"r: escalate": 5}
    assert found["answer_risk"]["auroc"] == 1 and "AUROC of 1.000" in result.out
    assert figures(tmp_path, "extra_tokens")[1] == [0, 10.5 if by == "judge" else 1.75, 1.75, 7]


def test_a_budget_holds_live_and_replies_without_log_probabilities_are_bought_again(
    cli, tmp_path, upstream, weighed_live
):
    cli("evaluate", "--policy", policy(tmp_path, TO_STRONG), *weighed_live)
    arguments = ["evaluate", "--policy", weighing(tmp_path, at_most=0.1), *weighed_live]
    cli(*arguments)
    found, wrong = figures(tmp_path)
    assert found["chosen"] == {"r: escalate": 2} and wrong[1] == 0.15
    assert len(upstream.requests) == 80
    cli(*arguments)
    assert len(upstream.requests) == 80 and figures(tmp_path)[1] == wrong


def test_weighing_is_measured_on_what_simulations_recorded(cli, tmp_path, upstream, weighed_live):
    rows = "".join(f"{question(number)},Ann,test\n" for number in range(20))
    (tmp_path / "quiz.csv").write_text(f"question,answer,split\n{rows}")
    for model in ("m", "gpt-4o"):
        flags = ["--base-url", upstream.url, "--strategy", "single", "--perturbations", 1]
        assert cli("simulate", "--input", "quiz.csv", "--model", model, *flags).code == 0
    data = ["--data", "runs/simulation", "--model", "m"]
    for check, wrong, refused in (
        ({}, [0.25, 0, 0.1875, 0], 0),
        ({"by": "auto"}, [0.25, 0, 0.1875, 0], 0),
        ({"on_fail": {"action": "block"}}, [0.25, 0, 0.1875, 0], 0.25),
        ({"on_fail": {"action": "warn"}}, [0.25] * 4, 0),
        ({"threshold": 1}, [0.25, 0.25, 0.25, 0], 0),
        ({"at_most": 0.1}, [0.25, 0.15, 0.225, 0], 0),
    ):
        assert cli("evaluate", "--policy", weighing(tmp_path, **check), *data).code == 0
        assert figures(tmp_path)[1] == wrong and figures(tmp_path, "refused")[1][1] == refused
    assert "live" in cli("evaluate", "--policy", weighing(tmp_path, by="judge"), *data).err


def test_records_without_answer_risks_cannot_show_weighing(cli, tmp_path, records):
    result = cli("evaluate", "--policy", weighing(tmp_path), *records)
    assert result.code == 2 and "no answer_risks" in result.err
