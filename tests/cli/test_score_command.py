import json
from pathlib import Path

import pytest

ROWS = [
    {"question": "In Tromsø, who was mayor?", "context": None, "id": 1},
    {"question": "Who won?", "context": "Ada won."},
    {"question": "Which is a gas?", "choices": ["iron", "neon"]},
    {"question": "Who won?", "context": "Ada won.", "scenario": "abstractive"},
    {"question": "Tell me a joke"},
]
CSV = (
    'Question{d}Context{d}Choices{d}Scenario\n"In Tromsø, who was mayor?"\n'
    'Who won?{d}Ada won.\n\nWhich is a gas?{d}{d}"{choices}"\n'
    "Who won?{d}Ada won.{d}{d}Abstractive\nTell me a joke\n{d}{d}\n"
)


def score_file(cli, name, content):
    Path(name).write_bytes(content)
    return cli("score", "--input", name, "--json")


@pytest.fixture
def expected(cli):
    return score_file(cli, "q.jsonl", "\n".join(map(json.dumps, ROWS)).encode()).out


def test_it_prints_one_line_a_row_in_order(expected):
    rows = [json.loads(line) for line in expected.splitlines()]
    assert list(rows[0])[:5] == ["risk", "disagreement", "factual", "scenario", "skipped"]
    scenarios = ["abstractive", "extractive", "multiple_choice", "abstractive", "abstractive"]
    assert [row["scenario"] for row in rows] == scenarios
    assert (rows[4]["risk"], rows[4]["skipped"]) == (None, "not_factual")


@pytest.mark.parametrize(
    ("delimiter", "encoding", "title", "choices"),
    [
        (",", "utf-8", "", '[""iron"", ""neon""]'),
        (";", "utf-8-sig", "Our questions\n\n", "['iron', 'neon']"),
        ("\t", "utf-16", "", "iron|neon"),
    ],
)
def test_a_spreadsheets_csv_scores_the_same(cli, expected, delimiter, encoding, title, choices):
    text = (title + CSV.format(d=delimiter, choices=choices)).replace("\n", "\r\n")
    assert score_file(cli, "q.csv", text.encode(encoding)).out == expected


def test_a_markdown_fence_is_no_row(cli):
    assert score_file(cli, "q.csv", b"```csv\nquestion\nWho, then?\n```\n").out.count("\n") == 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("q.jsonl", b'{"question": "a"}\n{oops', "q.jsonl:2: not valid JSON"),
        ("q.jsonl", b'{"text": "a"}', "q.jsonl:1: question: is required"),
        ("q.jsonl", b'{"question": "a", "choices": "b"}', "q.jsonl:1: choices: expected a list"),
        ("q.json", b'[{"question": "a"}]', "q.json:1: a JSON array"),
        ("q.csv", b"prompt\nx", "no column named 'question'"),
        ("q.csv", b"question,model\na, b,m", "q.csv:2: more cells than the header"),
        ("q.csv", b'question,model\n"a,m\nb,m', "q.csv:2: not valid CSV"),
        ("q.csv", b"question\ncaf\xe9?", "q.csv:2: this is not UTF-8"),
    ],
)
def test_a_bad_file_names_its_line_and_prints_no_scores(cli, name, content, message):
    result = score_file(cli, name, content)
    assert (result.code, result.out) == (2, "") and message in result.err
