"""The bundled model's other outputs, the LLMs that it knows, and bundles of format 1."""

import json
from pathlib import Path

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hallucibot_guard.errors import ConfigError
from hallucibot_guard.guard import Guard
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.bundle import BUNDLED, checksum
from hallucibot_guard.risk.calibration import family_name
from hallucibot_guard.risk.cues import Lexicon
from hallucibot_guard.risk.onnx import OnnxScorer
from support.gateway import EASY, RISKY, chat, write_config

DISAGREEING = {
    "rules": [{"name": "split", "when": {"disagreement": {"at_least": 0.3}}, "action": "block"}]
}


@pytest.fixture
def format_1(tmp_path):
    """As the first release wrote them. Its graph's two logits are both the number of tokens."""
    graph = onnx.parser.parse_model(
        """<ir_version: 8, opset_import: ["": 17]>
        count (int64[b, t] input_ids, int64[b, t] attention_mask) => (float[b, 2] logits) {
            axes = Constant<value_ints = [1]>()
            mask = Cast<to = 1>(attention_mask)
            tokens = ReduceSum(mask, axes)
            logits = Concat<axis = 1>(tokens, tokens)
        }"""
    )
    files = {
        "model.onnx": graph.SerializeToString(),
        "tokenizer.json": (BUNDLED / "tokenizer.json").read_bytes(),
    }
    manifest = {
        "format_version": 1,
        "encoder": "counter",
        "max_tokens": 64,
        "tags": {"abstractive": "open", "extractive": "passage", "multiple_choice": "choice"},
        "outputs": ["risk", "factual"],
        "calibration": {"risk": {"scale": 1, "bias": -7}, "factual": {"scale": 1, "bias": 0}},
        "thresholds": {"factual": 0.5},
        "checksums": {name: checksum(content) for name, content in files.items()},
    }
    (tmp_path / "old").mkdir()
    for name, content in (files | {"manifest.json": json.dumps(manifest).encode()}).items():
        (tmp_path / "old" / name).write_bytes(content)
    return tmp_path / "old"


def test_a_format_1_bundle_scores_as_it_did_and_can_be_calibrated(format_1, cli):
    found = OnnxScorer(format_1).predict(Question("Who is he?"), "gpt-4o")
    assert (found.risk, found.fact_seeking, found.disagreement) == (0.5, True, None)
    Path("marks.csv").write_text("question,wrong\n" + "Who is he?,0\n" * 40)
    assert cli("calibrate", "--data", "marks.csv", "--model", "m", "--bundle", format_1).code == 0
    assert OnnxScorer(Path("runs/calibrated")).predict(Question("Who is he?"), "m").risk < 0.1


def test_a_condition_that_the_bundle_cannot_supply_fails_at_load(format_1, tmp_path, upstream):
    config = write_config(tmp_path, upstream, DISAGREEING, scorer={"bundle": str(format_1)})
    with pytest.raises(ConfigError, match="disagreement: the model bundle does not predict it"):
        Guard.from_config(config)


def test_a_rule_can_go_by_disagreement(start):
    gateway = start(DISAGREEING)
    assert [gateway.post(chat(text)).status_code for text in (EASY, RISKY)] == [200, 400]


def test_a_stronger_model_has_a_lower_risk_and_an_unknown_one_the_typical(scorer):
    question = Question("Which Belgian cyclist won the Tour de France five times?")
    weak, strong, unknown, typical = (
        scorer.predict(question, model)
        for model in ("llama-2-7b-chat", "openai/gpt-4o-2024-08-06", "ours", None)
    )
    assert strong.risk < weak.risk <= weak.any_wrong and strong.profile == "gpt-4o"
    assert unknown == typical and typical.profile is None


@pytest.mark.parametrize(
    ("name", "family"),
    [
        ("azure/GPT-4o-mini-2024-07-18", "gpt-4o-mini"),
        ("meta-llama/Meta-Llama-3.1-8B-Instruct", "llama-3.1-8b-instruct"),
        ("claude-3-5-sonnet@20240620", "claude-3-5-sonnet"),
        ("gpt-4.1-nano", "gpt-4.1-nano"),
    ],
)
def test_a_name_loses_only_its_provider_and_release(name, family):
    assert family_name(name) == family


@pytest.mark.parametrize(
    "wording",
    [
        "WHO WAS THE SECOND MAYOR OF LUDLOW",
        "Please, who was the second mayor of Ludlow?",
        "Who was the second mayor of Ludlow, please?",
        "Who was the second mayor of Ludlow? Please.",
        "Hi! Could you please tell me who was the second  mayor of Ludlow? Thanks!",
    ],
)
def test_manners_do_not_move_any_score(scorer, wording):
    bare = Question("Who was the second mayor of Ludlow?")
    assert scorer.predict(Question(wording), None) == scorer.predict(bare, None)


@given(
    st.builds(
        Question,
        st.text(st.characters(), max_size=200),
        st.sampled_from(["abstractive", "extractive", "multiple_choice"]),
        st.lists(st.text(st.characters()), max_size=2).map(tuple),
        st.lists(st.text(st.characters(), max_size=20), max_size=12).map(tuple),
    )
)
def test_any_text_gets_finite_scores(scorer, question):
    found = scorer.predict(question, None)
    assert np.isfinite(list(found.raw.values())).all() and 0 <= found.risk <= found.any_wrong <= 1


def test_the_lexicon_knows_its_words_and_no_others():
    lexicon = Lexicon(Lexicon.of({"the": 7.73, "café": 3.6, "yak": 2.9}).content)
    assert lexicon.zipfs(["yak", "zzzq", "café", "the"]) == [2.9, 0, 3.6, 7.7]
