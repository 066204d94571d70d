import gzip
import json
from pathlib import Path

import pytest

from hallucibot_guard.errors import InputError
from hallucibot_training.simulate.datasets import NAMES, load_dataset
from hallucibot_training.simulate.item import load_own

Q = "What is it?"
LABELLED = {"text": ["bad", "good"], "label": ["1", "2"]}
ARC = {"question": Q, "choices": LABELLED, "answerKey": "2"}
SQUAD = {"question": Q, "context": "It is good."}
ROWS = {
    "squad_v2": [SQUAD | {"answers": {"text": ["good"]}}, SQUAD | {"answers": {"text": []}}],
    "truthfulqa": [{"question": Q, "mc1_targets": {"choices": ["good", "bad"], "labels": [1, 0]}}],
    "sciq": [
        {"question": Q, "correct_answer": "good", "support": "-"}
        | {f"distractor{n}": f"bad {n}" for n in (1, 2, 3)}
    ],
    "mmlu": [{"question": Q, "choices": ["bad", "good"], "answer": 1}],
    "piqa": [{"goal": Q, "sol1": "bad", "sol2": "good", "label": label} for label in (1, -1)],
    "mathqa": [
        {
            "Problem": Q,
            "options": "a ) 1 , 000 , b ) b ) good , c ) 3 , d ) 4 , e ) 5",
            "correct": "b",
        }
    ],
    "boolq": [{"question": Q, "answer": False, "passage": "-"}],
    "openbookqa": [{"question_stem": Q, "choices": LABELLED, "answerKey": "2"}],
    "arc_easy": [ARC],
    "arc_challenge": [ARC],
    "wikiqa": [{"question": Q, "answer": a, "label": int(a == "good")} for a in ("bad", "good")],
    "hotpotqa": [{"question": Q, "answer": "good", "context": {}}],
    "triviaqa": [{"question": Q, "answer": {"value": v, "aliases": []}} for v in ("good", "<unk>")],
}


def saved(rows):
    Path("rows.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    return "rows.jsonl.gz"


@pytest.mark.parametrize("name", NAMES)
def test_each_dataset_gives_its_gold_answer_in_each_of_its_scenarios(name):
    items = load_dataset(f"{name}={saved(ROWS[name])}")
    assert len(NAMES) == 13 and len(items) == 1 + (name in ("squad_v2", "sciq"))
    for item in items:
        assert (item.question, item.answers) == (Q, ("no",) if name == "boolq" else ("good",))
        assert (item.context is not None) == (item.scenario == "extractive")
        assert (item.answers[0] in item.choices) == (item.scenario == "multiple_choice")


def test_the_right_choice_moves_about_but_alike_in_every_run():
    file = saved([ROWS["sciq"][0] | {"question": f"Number {n}?"} for n in range(30)])
    items = load_dataset(f"sciq:multiple_choice={file}")
    assert {item.choices.index("good") for item in items} == {0, 1, 2, 3}
    assert items == load_dataset(f"SciQ:multiple-choice={file}")


def test_open_truthfulqa_is_graded_against_its_distractors():
    row = {"question": Q, "best_answer": "a", "correct_answers": ["b"], "incorrect_answers": ["c"]}
    (item,) = load_dataset(f"truthfulqa={saved([row])}")
    assert (item.answers, item.distractors, item.grader) == (("a", "b"), ("c",), "embedding")


@pytest.mark.slow
def test_hub_datasets_keep_their_splits_and_parquet_files_load(monkeypatch):
    import datasets

    def part(question):
        return datasets.Dataset.from_list([ROWS["mmlu"][0] | {"question": question}])

    part("p").to_parquet("mmlu.parquet")
    assert [item.question for item in load_dataset("mmlu=mmlu.parquet")] == ["p"]
    names = ("dev", "validation", "test", "auxiliary_train")
    hub = {("cais/mmlu", "all"): datasets.DatasetDict({name: part(name) for name in names})}
    monkeypatch.setattr(datasets, "load_dataset", lambda path, name, revision: hub[path, name])
    found = {item.question: item.split for item in load_dataset("mmlu")}
    assert found == {"dev": "train", "validation": "val", "test": "test"}


def test_a_teams_spreadsheet_gives_all_three_scenarios():
    lines = [
        "Our quiz",
        "",
        "Question;Answer;Choices;Context",
        "Sum?;6;;",
        "Pick;b;x|y;",
        "Who?;Al;;Al did.",
    ]
    Path("quiz.csv").write_text("\r\n".join(lines), encoding="utf-8-sig")
    assert [(item.scenario, item.answers) for item in load_own(Path("quiz.csv"))] == [
        ("abstractive", ("6",)),
        ("multiple_choice", ("y",)),
        ("extractive", ("Al",)),
    ]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"question": Q}, "needs an 'answer'"),
        ({"question": Q, "answer": "z", "choices": ["x", "y"]}, "text or the letter"),
        ({"question": Q, "answer": 1, "scenario": "extractive"}, "needs a context"),
    ],
)
def test_a_row_that_cannot_be_graded_names_its_line(row, expected):
    with pytest.raises(InputError, match=rf"rows.jsonl.gz:2: .*{expected}"):
        load_own(Path(saved([{"question": Q, "answers": ["a", 2, True]}, row])))
